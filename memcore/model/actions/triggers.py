"""Triggers, `run:PATTERN` and `path:GLOB`, against actions. A malformed one matches nothing."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.actions import Action

_LONGEST_KEY = 80


def fires(trigger: str, action: Action) -> bool:
    """Whether the action runs such a command, or touches such a path in any way."""
    return _matches(trigger, action, [*action.places.edited, *action.places.named])


def forbids(trigger: str, action: Action) -> bool:
    """Whether the action runs such a command, or edits such a path."""
    return _matches(trigger, action, action.places.edited)


def keys_of(trigger: str) -> list[str]:
    """What to index a trigger under. An action that fires it has one of these in `keys_for`."""
    from memcore.model.actions import path_globs, run_patterns

    kind, _, pattern = trigger.partition(":")
    keys = []
    if kind == "run":
        keys = run_patterns.keys_of(pattern)
    elif kind == "path":
        keys = path_globs.keys_of(pattern)
    return list(dict.fromkeys(map(_plain, keys)))


def keys_for(action: Action) -> set[str]:
    keys = set()
    if action.spellings:
        from memcore.model.actions import run_patterns

        keys |= run_patterns.keys_for(action.spellings)
    if action.paths:
        from memcore.model.actions import path_globs

        keys |= path_globs.keys_for(action.places)
    return set(map(_plain, keys))


def _matches(trigger: str, action: Action, names: list[str]) -> bool:
    kind, _, pattern = trigger.partition(":")
    if kind == "run" and action.spellings:
        from memcore.model.actions import run_patterns

        return run_patterns.matches(pattern, action.spellings, action.places)
    if kind == "path" and names:
        from memcore.model.actions import path_globs

        return path_globs.matches(pattern, names, action.places)
    return False


def _plain(key: str) -> str:
    """Without whitespace, and in one case, so that an index is the same on every system."""
    return "".join(filter(str.isprintable, key.casefold()[:_LONGEST_KEY])).replace(" ", "")
