"""`+project`: which project this folder is in."""

from __future__ import annotations

from memcore.editing import advice, anchor, unanchor
from memcore.errors import MemcoreError
from memcore.hook import continuity
from memcore.hook.chat import project_names
from memcore.hook.user_input import refuse_placeholder
from memcore.messages import say
from memcore.projects import hints
from memcore.recall import elsewhere
from memcore.storage.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hook.chat.conversation import Chat
    from memcore.recall.types import Offer

_MOST_NAMED = 8
_MOST_COMPARED = 10


def project(chat: Chat, text: str) -> None:
    names = recent_names(chat)
    if not text:
        _say_where(chat, names)
        return
    name, request = project_names.quoted(text)
    if not name:
        name, request = project_names.existing(text, names)
    is_certain = bool(name)
    if not is_certain:
        name, request = project_names.new(text)
    chat.rest = f"{request}\n{chat.rest}".strip()
    refuse_placeholder(name)
    # A name that a sync has brought is not among the others, since no folder here leads to it.
    if is_certain or (name and chat.caller.registry().named(name)):
        join(chat, name)
    elif meant := project_names.nearest(name or text, names):
        _ask(chat, meant, name)
    elif name:
        join(chat, name)
    else:
        raise MemcoreError("chat.no_name")


def _ask(chat: Chat, meant: str, typed: str) -> None:
    row = chat.caller.registry().named(meant)
    if chat.session and row:
        ids = elsewhere.bearing_on(chat.caller.home, row["id"], chat.rest)
        chat.session.offer("project", ids, row["id"])
        chat.state.pop("joining", None)
    chat.say("chat.did_you_mean_project" if chat.session else "chat.similar_project", name=meant)
    if typed:
        chat.say("chat.to_insist", name=typed)


def join_offered(chat: Chat, offer: Offer) -> None:
    """The offer's ids are of that project's entries for the prompt that caused it."""
    window = chat.window()
    continues = "joining" in chat.state and chat.state["joining"]["continues"]
    if window and window.needs_asking_again():
        chat.say("window.asked_again")
        chat.pass_on(window.offer(offer["project"], offer["ids"], continues))
        return
    row = chat.caller.registry().project(offer["project"])
    if "name" in row:
        join(chat, row["name"])
    else:
        _join_window(chat, row["id"])
    if continues:
        chat.lines.append(continuity.hand_over(chat.pipeline, chat.transcript))
    if offer["ids"]:
        chat.pipeline.asked_for = offer["ids"]
        chat.pipeline.block.notes.append("The recalled entries bear on the user's last request.")


def _join_window(chat: Chat, project_id: str) -> None:
    before = chat.caller.registry()
    if not before.places_with("project", project_id):
        raise MemcoreError("chat.offer_is_outdated")
    copied = anchor.share(chat.caller, project_id)
    if tie := unanchor.tie_made(chat.caller, before):
        chat.undo = {"what": "join", "tie": tie}
    chat.say("chat.joined_window")
    _say_what_came(chat, copied)


def _say_what_came(chat: Chat, copied: int) -> None:
    """An entry that was saved apart from a project has not been compared with that project's."""
    scope = chat.caller.project_scope()
    if not (copied and scope):
        return
    chat.say("chat.came_along", copied=copied)
    store = Store(scope)
    for entry in store.records(max(0, store.size - min(copied, _MOST_COMPARED))):
        for other, old, new in advice.changed_by(entry, scope, hurried=True):
            if other.number < entry.number:
                chat.say("editing.changes_a_figure", id=other.id, old=old, new=new)
                chat.say_of(other, "chat.similar")


def join(chat: Chat, name: str) -> None:
    """Put the folder in a named project, in a way that `+undo` knows of."""
    if chat.session and chat.state.get("offer", {"what": ""})["what"] == "project":
        del chat.state["offer"]  # the user has chosen
    before = chat.caller.registry()
    anchored = anchor.anchor(chat.caller, name)
    tie = unanchor.tie_made(chat.caller, before)
    if not tie:
        chat.say("chat.in_project", name=anchored["name"])
        return
    chat.undo = {"what": "join", "tie": tie}
    chat.say("chat.joined" if anchored["joined"] else "chat.created", name=anchored["name"])
    _say_what_came(chat, anchored["copied"])
    if anchored["left"]:
        chat.say("chat.left_behind", left=anchored["left"])
    for folder in anchored["below"]:
        chat.say("chat.out_of_sight", folder=folder)


def _say_where(chat: Chat, names: list[str]) -> None:
    here = chat.caller.project()
    if here.name:
        chat.say("chat.in_project", name=here.name)
    elif chat.adapter.is_window(here):
        chat.say("chat.in_no_project")
    else:
        chat.say("chat.in_unnamed_project", folder=here.label)
    if others := [name for name in names if name != here.name]:
        chat.say("chat.recent_projects", names=listed(others))
    chat.say("chat.how_to_join")


def recent_names(chat: Chat) -> list[str]:
    return hints.recent_names(chat.caller.home, chat.caller.registry())


def listed(names: list[str]) -> str:
    return say("chat.comma").join(names[:_MOST_NAMED]) or say("chat.none")
