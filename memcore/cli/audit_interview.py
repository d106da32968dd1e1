"""The audit in a terminal: one key for each item, and each answer is saved at once."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from memcore.cli import audit_report, keyboard, layout
from memcore.errors import MemcoreError
from memcore.hosts import guard
from memcore.messages import say
from memcore.model import blocking, expiry

if TYPE_CHECKING:
    from memcore.cli.invocation import Invocation
    from memcore.review.types import Answer, AuditItem

# A section's menu, and the keys in it.
_MENUS = {
    "pairs": ("interview.pair_menu", "k12es"),
    "proposals": ("interview.proposal_menu", "kers"),
    "disputed": ("interview.disputed_menu", "kers"),
}
_USUAL_MENU = ("interview.menu", "keros")
_OUTDATED_MENU = ("interview.outdated_menu", "rs")


def conduct(call: Invocation) -> None:
    with suppress(ImportError):
        import readline  # noqa: F401  (line editing for input(), with wide characters)
    agenda = call.memory.audit_agenda()
    print(audit_report.title(agenda["project"], agenda["audited_at"]))
    interview = _Interview(call)
    items = agenda["items"]
    try:
        while True:
            for number, item in enumerate(items, 1):
                interview.ask(item, f"{number}/{len(items)}")
            items = interview.finish()
            if not (items and _wants_more()):
                return
    except (EOFError, KeyboardInterrupt):
        print(f"\n{say('interview.stopped')}")


def _wants_more() -> bool:
    with suppress(EOFError, KeyboardInterrupt):
        return keyboard.choose(say("interview.more_menu"), "c") == "c"
    return False


class _Interview:
    def __init__(self, call: Invocation) -> None:
        self.call = call
        self.gone: set[str] = set()  # retired by an earlier answer, so not asked about
        self.skipped: list[str] = []

    def finish(self) -> list[AuditItem]:
        """Returns the items that have not been shown yet."""
        outcome = self.call.memory.finish_audit()
        print("", say("audit.finished"), *outcome["summary"], sep="\n")
        if not outcome["remaining"]:
            return []
        print(say("interview.to_go_on", command=self.call.line("audit")))
        return self.call.memory.audit_agenda(self.skipped)["items"]

    def ask(self, item: AuditItem, progress: str) -> None:
        section = item["section"]
        if any(entry.id in self.gone for entry in item["entries"]):
            return
        print(f"\n{progress}  {say(f'audit.section.{section}')}")
        print(*audit_report.item_lines(item["entries"]), sep="\n")
        print(f"  {item['question']}")
        menu, keys = _MENUS.get(section, _USUAL_MENU)
        if item["entries"][0].outdated:
            menu, keys = _OUTDATED_MENU
        is_answered = False
        while not is_answered:
            try:
                is_answered = self._act(keyboard.choose(say(menu), keys), item)
            except MemcoreError as error:
                print(f"  {error}")
                is_answered = error.code == "review.item_changed"

    def _act(self, key: str, item: AuditItem) -> bool:
        """Returns whether the item is done with."""
        ids = [entry.id for entry in item["entries"]]
        if key == "o":
            self.call.memory.feedback(ids[0], "overruled", input(f"  {say('interview.note')}"))
            print(f"  {say('interview.noted')}")
            return False
        if key == "s":
            self.skipped.append(item["key"])
            return True
        if key not in "ke":
            self._answer(item, "retire", ids[::-1] if key == "2" else ids)
            return True
        text = until = None
        if key == "e" and not (text := input(f"  {say('interview.wording')}").strip()):
            return False
        if item["asks_until"] and not (until := input(f"  {say('interview.until')}").strip()):
            return False
        if text:
            self._answer(item, "reword", ids[::-1], text, until)  # of a pair, the newer one
            self.gone.update(ids)
        else:
            self._answer(item, "keep", ids, until=until)
        return True

    def _answer(
        self,
        item: AuditItem,
        answer: Answer,
        ids: list[str],
        text: str | None = None,
        until: str | None = None,
    ) -> None:
        receipt = self.call.memory.answer_audit(
            item["section"], answer, ids, text, until=until, version=item["version"]
        )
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
        if until and entry.in_force:
            print(f"  {expiry.renewed(entry)}")
        if sentence := blocking.sentence(entry, receipt.lifted):
            print(f"  {sentence}")
        for notice in guard.warn_if_missing(self.call.memory.caller.home, receipt).warnings:
            print(f"  {layout.warning(notice)}")
