"""The audit in a terminal: one key for each item, and each answer is saved at once."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from memcore.cli import audit_report, keyboard, layout
from memcore.errors import MemcoreError
from memcore.hosts import guard
from memcore.messages import say
from memcore.model import blocking

if TYPE_CHECKING:
    from memcore.cli.invocation import Invocation
    from memcore.review.types import Answer, AuditItem, Section

# A section's menu, and the keys in it.
_MENUS = {
    "pairs": ("interview.pair_menu", "k12es"),
    "proposals": ("interview.proposal_menu", "kers"),
    "disputed": ("interview.disputed_menu", "kers"),
}
_USUAL_MENU = ("interview.menu", "keros")


def conduct(call: Invocation) -> None:
    with suppress(ImportError):
        import readline  # noqa: F401  (line editing for input(), with wide characters)
    agenda = call.memory.audit_agenda()
    print(audit_report.title(agenda["project"], agenda["audited_at"]))
    interview = _Interview(call)
    try:
        for number, item in enumerate(agenda["items"], 1):
            interview.ask(item, f"{number}/{len(agenda['items'])}")
    except (EOFError, KeyboardInterrupt):
        print(f"\n{say('interview.stopped')}")
        return
    call.memory.finish_audit()
    print()
    if agenda["postponed"]:
        print(say("interview.postponed", count=agenda["postponed"]))
    print(say("audit.finished"))


class _Interview:
    def __init__(self, call: Invocation) -> None:
        self.call = call
        self.gone: set[str] = set()  # retired by an earlier answer, so not asked about

    def ask(self, item: AuditItem, progress: str) -> None:
        section = item["section"]
        ids = [entry.id for entry in item["entries"]]
        if not self.gone.isdisjoint(ids):
            return
        print(f"\n{progress}  {say(f'audit.section.{section}')}")
        print(*audit_report.item_lines(item["entries"]), sep="\n")
        if section == "redlines":
            print(f"  {say('audit.questions')}")
        menu, keys = _MENUS.get(section, _USUAL_MENU)
        is_answered = False
        while not is_answered:
            try:
                is_answered = self._act(keyboard.choose(say(menu), keys), section, ids)
            except MemcoreError as error:
                print(f"  {error}")

    def _act(self, key: str, section: Section, ids: list[str]) -> bool:
        """Returns whether the item is done with."""
        if key == "o":
            self.call.memory.feedback(ids[0], "overruled", input(f"  {say('interview.note')}"))
            print(f"  {say('interview.noted')}")
            return False
        if key == "e":
            text = input(f"  {say('interview.wording')}").strip()
            if not text:
                return False
            self._answer(section, "reword", ids[::-1], text)  # of a pair, the newer one
            self.gone.update(ids)
        elif key == "k":
            self._answer(section, "keep", ids)
        elif key != "s":
            self._answer(section, "retire", ids[::-1] if key == "2" else ids)
        return True

    def _answer(
        self, section: Section, answer: Answer, ids: list[str], text: str | None = None
    ) -> None:
        receipt = self.call.memory.answer_audit(section, answer, ids, text)
        entry = receipt.entry
        if entry.status == "retired":
            self.gone.add(entry.id)
            outcome = say("interview.retired", id=entry.id)
        elif answer == "reword":
            outcome = say("interview.reworded", id=entry.id)
        else:
            outcome = say("interview.kept", id=entry.id)
        if receipt.undo:
            outcome += say("interview.undo", command=self.call.line(*receipt.undo))
        print(f"  {outcome}")
        if sentence := blocking.sentence(entry, receipt.lifted):
            print(f"  {sentence}")
        for notice in guard.warn_if_missing(self.call.memory.caller.home, receipt).warnings:
            print(f"  {layout.warning(notice)}")
