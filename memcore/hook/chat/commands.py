"""Which function carries out each command, and which accepts each sort of offer."""

from __future__ import annotations

from memcore.errors import MemcoreError
from memcore.hook import continuity
from memcore.hook.chat import audit, deciding, joining, listing, relayed, removing, saving, undoing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from memcore.hook.chat.conversation import Chat
    from memcore.recall.types import Offer

# By the offer's `what`.
OFFERS: dict[str, Callable[[Chat, Offer], None]] = {
    "proposal": deciding.approve_offered,
    "relayed": relayed.approve_offered,  # a tool made it, and the model was to tell the user
    "unshown": relayed.approve_offered,  # the same, while a question of memcore's was open
    "project": joining.join_offered,
    "deletion": removing.forget_offered,
    "audit": audit.keep,
    "undo": undoing.undo_offered,
}


def hand_over(chat: Chat, _text: str) -> None:
    window = chat.window()
    if window and (offer := window.offer_to_continue(chat.rest)):
        chat.pass_on(offer)
    else:
        chat.lines.append(continuity.hand_over(chat.pipeline, chat.transcript))


def yes(chat: Chat, _text: str) -> None:
    offer = chat.state.get("offer")
    # In an audit, the next question is waiting by the time that a prompt comes again.
    if chat.is_resent or (chat.is_repeat and not offer):
        chat.say("chat.done_already")
        return
    if not offer or offer["what"] not in OFFERS:
        raise MemcoreError("chat.nothing_offered")
    chat.is_repeat = False  # the same word, to another question
    del chat.state["offer"]
    chat.require_session().save()  # it is spent, even if time runs out
    OFFERS[offer["what"]](chat, offer)


# Each takes the text after its word, and adds to the receipt. The words are in syntax.CHINESE.
COMMANDS: dict[str, Callable[[Chat, str], None]] = {
    "remember": saving.remember,
    "redline": saving.redline,
    "rule": saving.rule,
    "personal": saving.personal,
    "approve": audit.or_else("approve", deciding.approve),
    "reject": audit.or_else("reject", deciding.reject),
    "retire": audit.or_else("retire", deciding.retire),
    "overruled": audit.or_else("overruled", deciding.overruled),
    "restore": deciding.restore,
    "forget": removing.forget,
    "move": removing.move,
    "list": listing.list_entries,
    "search": listing.search_entries,
    "help": listing.list_commands,
    "project": joining.project,
    "continue": hand_over,
    "yes": yes,
    "undo": undoing.undo,
    "audit": audit.start,
    "reword": audit.reword,
    "until": audit.until,
    "skip": audit.skip,
    "stop": audit.stop,
}
READING = ("list", "search", "help", "continue", "audit", "stop")  # `+undo` looks past these
