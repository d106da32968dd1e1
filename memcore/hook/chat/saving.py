"""The commands that save an entry."""

from __future__ import annotations

from memcore.editing import capture
from memcore.hosts.adapter import window_warning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hook.chat.conversation import Chat

_MOST_SIMILAR = 2


def remember(chat: Chat, text: str) -> None:
    _save(chat, "chat.saved", text=text)


def redline(chat: Chat, text: str) -> None:
    _save(chat, "chat.saved_redline", text=text, kind="redline", scope="global")


def rule(chat: Chat, text: str) -> None:
    _save(chat, "chat.saved_rule", text=text, kind="redline", scope="project")


def personal(chat: Chat, text: str) -> None:
    _save(chat, "chat.saved_personal", text=text, kind="preference", scope="personal")


def _save(chat: Chat, code: str, **fields: str) -> None:
    receipt = capture.capture(chat.caller, {"source": "user", **fields})
    entry = receipt.entry
    project = chat.caller.project() if entry.scope == "project" else None
    if receipt.decision == "unchanged":
        chat.say_of(entry, "chat.already_saved")
    else:
        chat.say_of(entry, code, project=project.label if project else "")
    chat.say_what_is_blocked(entry, receipt.lifted)
    for other in receipt.similar[:_MOST_SIMILAR]:
        chat.say_of(other, "chat.similar")
    chat.lines += receipt.warnings
    if project and chat.adapter.is_window(project):
        _say_where_it_stays(chat, entry.text)


def _say_where_it_stays(chat: Chat, text: str) -> None:
    """It may correct what another window holds, and that one would go on giving the old text."""
    window = chat.window()
    if window and (offer := window.offer_for_prompt(text)):
        chat.pass_on(offer)
    elif not chat.session or chat.session.first_time("stays in the window"):
        chat.lines.append(window_warning())
