"""Warns of the settings under which a redline's block refuses nothing."""

from __future__ import annotations

from memcore.messages import say
from memcore.model import blocking
from memcore.storage import settings
from memcore.util import shell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.projects.caller import Caller


def in_the_way(caller: Caller, entry: Entry) -> list[str]:
    """A warning for each, with the command that undoes it."""
    if not blocking.is_meant_to_refuse(entry):
        return []
    shared = settings.read(caller.home.redlines)
    own = settings.read(caller.project_scope()) if caller.cwd or caller.name else {}
    warnings = []
    for values in (shared, own):
        if values.get("paused"):
            resume = _remedy(caller, values is shared, ("resume",), "resume()")
            warnings.append(say("blocking.paused", command=resume))
    if (shared | own).get("actions") == "off":
        words, call = ("config", "actions", "on"), 'set_policy("actions", "on")'
        switch_on = _remedy(caller, "actions" not in own, words, call)
        warnings.append(say("blocking.actions_off", command=switch_on))
    return warnings


def _remedy(caller: Caller, is_global: bool, words: tuple[str, ...], call: str) -> str:
    if is_global:
        return caller.home.command(*words, "--global")
    if not caller.cwd:  # no terminal command reaches a tenant
        return f"Memory.{call}"
    return caller.home.command(*words, "--cwd", shell.portable(caller.cwd))
