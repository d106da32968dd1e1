"""The commands that a user types at the start of a prompt, such as `+remember`."""

from __future__ import annotations

import re

from memcore.editing import moves
from memcore.errors import MemcoreError, describe
from memcore.hook.chat import impersonation, syntax
from memcore.hook.chat.commands import COMMANDS, Chat
from memcore.hook.user_input import PLACEHOLDER
from memcore.messages import say
from memcore.util import display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hook.chat.syntax import Command
    from memcore.hook.protocols import Event
    from memcore.hook.user_input import UserInput
    from memcore.hosts.adapter import Adapter
    from memcore.projects.caller import Caller

_FAR_REACHING = ("redline", "rule", "personal", "project")


def carry_out(
    caller: Caller, adapter: Adapter, command: Command, typed: UserInput, event: Event
) -> str:
    """Returns the receipt, which also tells of a failure."""
    chat = Chat(caller, adapter, command.rest)
    try:
        _refuse_if_doubtful(command)
        folders = [folder for folder in (caller.cwd, event.cwd) if folder]
        impersonation.refuse(adapter, event.transcript_path, folders, typed.first_line)
        text = typed.with_pastes(command.text)
        if placeholder := re.search(PLACEHOLDER, text):
            raise MemcoreError("chat.placeholder", placeholder=placeholder[0])
        if caller.cwd and caller.project().is_unsettled:
            moves.settle(caller)
        COMMANDS[command.name](chat, text)
        if syntax.parse(command.rest):
            chat.say("chat.only_the_first")
        elif command.rest and command.name in syntax.SAVING:
            chat.say("chat.rest_not_saved")
    except Exception as error:
        chat.say("chat.failed", command=command.word, error=_cause(error))
    return "\n".join(map(display.visible, chat.lines))


def _cause(error: Exception) -> str:
    if isinstance(error, MemcoreError) and error.code == "project.not_a_folder":
        return say("chat.folder_is_gone")  # its own wording speaks of --cwd
    return describe(error)


def _refuse_if_doubtful(command: Command) -> None:
    # Chinese has no spaces, so "+个人中心…" may be no command at all.
    if command.name in _FAR_REACHING and not command.is_set_off:
        raise MemcoreError("chat.not_set_off")
    if command.may_be_code:
        raise MemcoreError("chat.reads_as_code")
