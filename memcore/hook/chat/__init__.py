"""The commands that a user types at the start of a prompt, such as `+remember`."""

from __future__ import annotations

from memcore.editing import moves
from memcore.errors import MemcoreError, describe
from memcore.hook.chat import errands, impersonation, syntax, undoing
from memcore.hook.chat.commands import COMMANDS, READING
from memcore.hook.user_input import refuse_placeholder
from memcore.messages import say

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hook.chat.conversation import Chat
    from memcore.hook.chat.syntax import Command
    from memcore.hook.protocols import Event
    from memcore.hook.user_input import UserInput

# Refusals that speak of the terminal or quote the system's English, and their wordings for a chat.
_IN_A_CHAT = {
    "project.not_a_folder": "chat.folder_is_gone",
    "storage.cannot_read": "chat.cannot_read",
    "storage.cannot_write": "chat.cannot_write",
    "storage.cannot_lock": "chat.cannot_write",
    "storage.busy": "chat.busy",
}


def carry_out(chat: Chat, command: Command, typed: UserInput, event: Event) -> None:
    """Adds the receipt to the chat. It also tells of a failure."""
    try:
        _refuse_if_doubtful(command)
        caller = chat.caller
        folders = [folder for folder in (caller.cwd, event.cwd) if folder]
        impersonation.refuse(chat.adapter, chat.transcript, folders, typed.first_line)
        text = typed.with_pastes(command.text)
        if command.name != "project":  # whose text runs on into the request
            refuse_placeholder(text)
        if caller.cwd and caller.project().is_unsettled:
            moves.settle(caller)
        if command.name in READING:
            COMMANDS[command.name](chat, text)
        else:
            with undoing.on_record(chat, f"{command.name} {text}"):
                COMMANDS[command.name](chat, text)
        if syntax.parse(command.rest):
            chat.say("chat.only_the_first")
        elif command.rest and command.name in syntax.SAVING:
            chat.say("chat.rest_not_saved")
    except Exception as error:
        chat.say("chat.failed", command=command.word, error=_cause(chat, error))


def report_errand(chat: Chat) -> None:
    """Tell how a purge or a move ended that outlasted its own prompt."""
    try:
        errands.collect(chat)
    except Exception as error:
        chat.say("chat.errand_failed", error=_cause(chat, error))


def _cause(chat: Chat, error: Exception) -> str:
    if isinstance(error, MemcoreError) and error.code not in _IN_A_CHAT:
        return str(error)
    chat.pipeline.errors.append(describe(error))  # the log keeps the details
    return say(_IN_A_CHAT[error.code] if isinstance(error, MemcoreError) else "chat.unexpected")


def _refuse_if_doubtful(command: Command) -> None:
    if command.may_be_a_sentence:
        raise MemcoreError("chat.not_set_off")
    if command.may_be_code:
        raise MemcoreError("chat.reads_as_code")
    if command.name in syntax.BARE and command.text:
        raise MemcoreError("chat.takes_no_text")
