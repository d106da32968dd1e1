"""The audit in a chat: an item for each message, with the terminal's questions and answers.

It imports `review` late, because that loads `typing`, which the other commands do without.
"""

from __future__ import annotations

from memcore.editing import lifecycle, lifting
from memcore.errors import MemcoreError
from memcore.hook.chat import deciding, listing, rewording, syntax
from memcore.messages import name_of, say
from memcore.model import expiry
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from memcore.hook.chat.conversation import Chat
    from memcore.model.entry import Entry
    from memcore.recall.types import AuditQuestion, Offer
    from memcore.review.types import Answer

    Action = Callable[[Chat, str], None]

_MENUS = {
    "pairs": "chat.audit_pair_menu",
    "proposals": "chat.audit_proposal_menu",
    "disputed": "chat.audit_disputed_menu",
}
_LONGEST_TEXT = 1500
_MOST_NAMED = 8
_SURVEY_UNTIL = 1.0  # seconds from the start of the hook


def start(chat: Chat, _text: str) -> None:
    """What was answered in an audit that was stopped, here or anywhere, is not asked again."""
    from memcore.review import audit, audit_items

    state = chat.state
    earlier = state.get("audit")
    skipped = earlier.get("skipped", []) if earlier and earlier["project"] == _project(chat) else []
    agenda = audit.agenda(chat.caller, chat.pipeline.check, skipped)
    if agenda["skipped"] and not agenda["items"]:  # all else is done, so their turn has come again
        skipped = []
        agenda = audit.agenda(chat.caller, chat.pipeline.check)
    items: list[AuditQuestion] = []
    for item in agenda["items"]:
        ids, uids = ([entry[field] for entry in item["entries"]] for field in ("id", "uid"))
        last = audit_items.last_answer(item["section"], item["entries"])
        items.append({"section": item["section"], "ids": ids, "uids": uids, "last_answer": last})
    state["audit"] = {
        "project": _project(chat),
        "items": items,
        "at": 0,
        "skipped": skipped,
    }
    state.get("undo", {}).pop("audit_at", None)  # that was a place in another list
    date = clock.local(agenda["audited_at"]) if agenda["audited_at"] else say("audit.never")
    chat.say("interview.title", project=agenda["project"], date=date)
    _ask_next(chat)


def _project(chat: Chat) -> str:
    here = chat.caller.project()
    return here.id or here.tag


# Asking


def _ask_next(chat: Chat) -> None:
    progress = chat.state["audit"]
    while progress["at"] < len(progress["items"]):
        item = progress["items"][progress["at"]]
        if entries := _still_in_question(chat, item):
            _ask(chat, item["section"], entries)
            return
        progress["at"] += 1
    _finish(chat)


def _still_in_question(chat: Chat, item: AuditQuestion) -> list[Entry]:
    """An earlier answer may have retired one of them."""
    from memcore.review import audit_items

    entries = chat.still_there(item["ids"], item["uids"])
    if not entries or not audit_items.is_open(chat.caller, item["section"], entries):
        return []
    last = audit_items.last_answer(item["section"], entries)
    return entries if item.get("last_answer", last) == last else []


def _ask(chat: Chat, section: str, entries: list[Entry]) -> None:
    from memcore.review import audit_items
    from memcore.review.audit import Evidence

    progress = chat.state["audit"]
    title = say(f"audit.section.{section}")
    chat.lines.append(f"{progress['at'] + 1}/{len(progress['items'])} {title}")
    for entry in map(Evidence(chat.caller).added_to, entries):
        listing.show(chat, [entry], _LONGEST_TEXT)
        origin = name_of(f"term.{entry.source}")
        chat.say("chat.audit_facts", **entry, date=entry.date, origin=origin)
        if entry.blocks or entry["refused"]:
            chat.say("audit.refused", count=entry["refused"])
        chat.lines += [f"“{note}”" for note in entry["notes"]]
    [first] = lifting.all_marked(chat.caller, entries[:1])
    chat.lines.append(audit_items.question(section, first))
    menu = _MENUS.get(section, "chat.audit_menu")
    if audit_items.asks_until(section, entries[0]):
        menu = "chat.audit_expired_menu"
    if first.outdated:
        menu = "chat.audit_outdated_menu"
    chat.say(menu, first=entries[0].id, last=entries[-1].id)
    chat.offer("audit", entries)


def _finish(chat: Chat) -> None:
    from memcore.review import audit_outcome

    _close_question(chat)
    outcome = audit_outcome.finish(chat.caller, chat.pipeline.check)
    if not (chat.adapter.window_folder and _name_other_projects(chat)):
        chat.say("audit.finished")
    chat.lines += outcome["summary"]
    if outcome["remaining"]:
        chat.say("chat.audit_go_on")


def _name_other_projects(chat: Chat) -> bool:
    """Where each conversation starts afresh, an audit is easily taken for one of everything.

    Their entries are not asked about here, since facts never cross projects.
    """
    from memcore.review import unaudited

    names, folders = unaudited.others(chat.caller, chat.pipeline.started + _SURVEY_UNTIL)
    if names or folders:
        chat.say("chat.audited_only_here")
    if names:
        chat.say("chat.audit_projects", names=_some_of(names), first=names[0])
    if folders:
        chat.say("chat.audit_folders", folders=_some_of(folders))
    return bool(names or folders)


def _some_of(names: list[str]) -> str:
    return say("chat.comma").join(names[:_MOST_NAMED]) + ("…" if names[_MOST_NAMED:] else "")


def _is_asking(chat: Chat) -> bool:
    offer = chat.session.state.get("offer") if chat.session else None
    return offer is not None and offer["what"] == "audit"


def _close_question(chat: Chat) -> None:
    if _is_asking(chat):
        del chat.state["offer"]


def go_back(chat: Chat, position: int) -> None:
    """After an answer has been undone."""
    if "audit" in chat.state:
        chat.state["audit"]["at"] = position
        _ask_next(chat)


# Answering


def _question(chat: Chat) -> AuditQuestion:
    progress = chat.state["audit"]
    if progress["project"] != _project(chat):
        _close_question(chat)
        raise MemcoreError("chat.audit_project_changed")
    return progress["items"][progress["at"]]


def _answering(action: Action) -> Action:
    def answer(chat: Chat, text: str) -> None:
        if chat.is_resent:  # it would answer the next question, which the user has not seen
            chat.say("chat.done_already")
        elif _is_asking(chat):
            action(chat, text)
        else:
            raise MemcoreError("chat.no_audit")

    return answer


def _decide(
    chat: Chat,
    answer: Answer,
    reverse: bool = False,
    text: str | None = None,
    end: str | None = None,
) -> None:
    from memcore.review import audit_answers, audit_items

    chat.is_repeat = False  # the same word, to another question
    item = _question(chat)
    entries = _still_in_question(chat, item)
    if not entries:
        chat.say("chat.audit_item_changed")
        _ask_next(chat)
        return
    section: Any = item["section"]
    ids = item["ids"][::-1] if reverse else item["ids"]
    needs_end = audit_items.asks_until(section, entries[0])
    if end and not needs_end:
        raise MemcoreError("chat.audit_not_expired")
    if needs_end and answer == "keep" and not end:
        chat.say("chat.audit_until")
        return
    if needs_end and answer == "reword":  # a message gives one answer, so the date is asked next
        end = entries[0].expires_at
    receipt = audit_answers.decide(chat.caller, section, answer, ids, text, end)
    if needs_end and answer == "reword":
        _ask_for_its_end_next(chat, receipt.entry)
    if answer == "reword":
        chat.say_of(receipt.entry, "chat.reworded")
    elif section == "proposals":
        (deciding.say_approved if answer == "keep" else deciding.say_rejected)(chat, receipt.entry)
    elif answer == "retire":
        chat.say_of(receipt.entry, "chat.retired")
    elif end:
        chat.lines.append(expiry.renewed(receipt.entry))
    else:
        chat.say("chat.kept", ids=", ".join(ids))
    chat.say_what_followed(receipt)
    _move_on(chat)


def _ask_for_its_end_next(chat: Chat, entry: Entry) -> None:
    progress = chat.state["audit"]
    item: AuditQuestion = {"section": "expired", "ids": [entry.id], "uids": [entry.uid]}
    progress["items"].insert(progress["at"] + 1, item)


def _move_on(chat: Chat) -> None:
    progress = chat.state["audit"]
    chat.undo = {"what": "entries", "audit_at": progress["at"]}
    progress["at"] += 1
    _ask_next(chat)


def keep(chat: Chat, offer: Offer) -> None:
    chat.state["offer"] = offer  # the question stays open if this is refused
    _decide(chat, "keep")


def reword(chat: Chat, text: str) -> None:
    """It answers the open question, unless it names another entry."""
    has_id = syntax.starts_with_id(text) and text[0].islower()  # "P1" may begin the new wording
    entry_id, wording = syntax.id_and_rest(text) if has_id else ("", text)
    if chat.is_resent:
        chat.say("chat.done_already")
    elif _is_asking(chat) and (not has_id or entry_id in _question(chat)["ids"]):
        _decide(chat, "reword", reverse=True, text=wording)  # of a pair, the newer one
    else:
        rewording.reword(chat, text)


@_answering
def until(chat: Chat, text: str) -> None:
    if not text.strip():  # which would be a plain "keep", whatever the item
        raise MemcoreError("chat.audit_until")
    _decide(chat, "keep", end=text.strip())


@_answering
def skip(chat: Chat, _text: str) -> None:
    from memcore.review import audit_items

    item = _question(chat)
    key = audit_items.key(item["section"], item["ids"])
    chat.state["audit"].setdefault("skipped", []).append(key)
    _move_on(chat)


@_answering
def stop(chat: Chat, _text: str) -> None:
    _close_question(chat)
    del chat.state["audit"]
    chat.say("chat.audit_stopped")


def or_else(word: str, command: Action) -> Action:
    """A command that answers the open question, unless it names other entries."""

    def either(chat: Chat, text: str) -> None:
        named = syntax.mentioned_ids(text)
        if chat.is_resent and "audit_at" in chat.last:
            chat.say("chat.done_already")
        elif _is_asking(chat) and _fits(chat, word, named):
            _answer_with(chat, word, named, text)
        else:
            command(chat, text)

    return either


def _fits(chat: Chat, word: str, named: list[str]) -> bool:
    if len(named) > 1 or not set(named) <= set(chat.state["offer"]["ids"]):
        return False
    section = _question(chat)["section"]
    if word == "overruled":
        return section not in _MENUS
    return word == "retire" or section == "proposals"


def _answer_with(chat: Chat, word: str, named: list[str], text: str) -> None:
    ids = _question(chat)["ids"]
    if word == "overruled":
        [entry] = chat.offered(chat.state["offer"])
        note = syntax.ids_and_note(text, True)[1] if syntax.starts_with_id(text) else text
        lifecycle.feedback(chat.caller, entry.id, "overruled", note or None)
        chat.say("interview.noted")
        chat.say("chat.audit_menu")
    elif word == "approve":
        _decide(chat, "keep")
    elif len(ids) > 1 and not syntax.starts_with_id(text):
        raise MemcoreError("chat.audit_which", first=ids[0], last=ids[1])
    else:
        _decide(chat, "retire", reverse=named == ids[1:])
