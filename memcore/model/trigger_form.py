"""How a trigger is written: `path:GLOB` or `run:PATTERN`."""

from __future__ import annotations

import re

from memcore.util import display

PREFIX = r"(?i:(path|run) ?[:：])"
_QUOTED = r"""\\.|'[^']*'|"(?:\\.|[^"\\])*\""""
# Within a word, as in `grep a|b`, a `|` or a `;` can be part of an argument.
_OPERATOR = r"&&|\|\||;(?![^ ])|(?<![^ *]);|\|(?![^ *])|(?<![^ *])\|"


def separated(written: str) -> list[str]:
    """As one trigger, `run:a, run:b` would match nothing."""
    return re.split(r"[,;，；、\n]\s*(?=(?i:path|run) ?[:：])", written)


def stored(written: str) -> str | None:
    """The trigger in its stored form, or None if it lacks a known prefix or a pattern."""
    parts = re.match(f"{PREFIX}(.*)", " ".join(display.visible(" ".join(written.split())).split()))
    if not parts:
        return None
    sort, pattern = parts[1].lower(), parts[2].strip()
    if sort == "path":
        # `./` stays, and means the root. As `/`, it would turn `./tmp/` into the disk's `/tmp/`.
        pattern = re.sub(r"^(?:\./+ ?)+", "./", pattern.replace("\\", "/"))
    return None if not pattern or (sort, pattern) == ("path", "./") else f"{sort}:{pattern}"


def patterns(triggers: list[str], sort: str) -> list[str]:
    """Those of one sort, "path" or "run", without their prefix."""
    prefix = f"{sort}:"
    return [trigger[len(prefix) :] for trigger in triggers if trigger.startswith(prefix)]


def operator_in(pattern: str) -> str | None:
    """The shell operator that makes a `run:` pattern more than one simple command."""
    found = re.search(_OPERATOR, re.sub(_QUOTED, "x", pattern))
    return found[0] if found else None


def can_match(trigger: str) -> bool:
    """For a stored trigger. Only a hand edit leaves one that joins commands."""
    return not (trigger.startswith("run:") and operator_in(trigger))
