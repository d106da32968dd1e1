"""Turns the files that a rule file is for into `path:` triggers, relative to the project's root."""

from __future__ import annotations

import os
import re

from memcore.errors import MemcoreError
from memcore.model import validation
from memcore.model.lists import TRIGGERS
from memcore.transfer.importing import front_matter, labels

# Of Cursor and Windsurf, Claude Code, Copilot, and Kiro.
_KEYS = ("globs", "paths", "applyto", "filematchpattern")
# Windsurf and Kiro leave the patterns in a file whose rule no longer goes by them.
_MODES = {"trigger": "glob", "inclusion": "filematch"}
_RULE_FOLDERS = (
    ".agent",
    ".agents",
    ".claude",
    ".clinerules",
    ".codebuddy",
    ".continue",
    ".cursor",
    ".github",
    ".kiro",
    ".qwen",
    ".trae",
    ".windsurf",
)
_EVERYTHING = re.compile(r"(?:\*\*/)*\*\*?")
_UP_TO_A_COMMA = re.compile(r"(?:\{[^{}]{0,400}\}|[^,])+")


def triggers(front_lines: list[str], front: dict[str, str], path: str, root: str) -> list[str]:
    """`front_lines` are the lines that `front` was read from."""
    globs = _globs(front_lines) if _goes_by_its_globs(front) else []
    governed = labels.governed_folder(path, root) if root else None
    if not globs or any(map(_EVERYTHING.fullmatch, globs)):
        globs = ["**"] if governed else []
    base = governed or _above_the_rule_folder(path, root)
    found = [trigger for glob in globs for trigger in _checked(_below(base, glob))]
    return TRIGGERS.distinct(found)[: TRIGGERS.most]


def folder(path: str, root: str) -> str | None:
    """The subfolder of the project that a rule file holds for, by where it lies."""
    return labels.governed_folder(path, root) or _above_the_rule_folder(path, root) or None


def _goes_by_its_globs(front: dict[str, str]) -> bool:
    if front.get("alwaysapply", "").lower() == "true":
        return False
    return all(front.get(key, mode).lower() == mode for key, mode in _MODES.items())


def _globs(front_lines: list[str]) -> list[str]:
    globs = []
    for key in _KEYS:
        for value in front_matter.as_written(front_lines, key):
            globs += [item.strip(" \"'") for item in _UP_TO_A_COMMA.findall(value)]
    # A trigger cannot make an exception, as a `!` does.
    usable = [glob for glob in globs if glob not in ("", "null", "~") and glob[0] != "!"]
    return [re.sub(r"^\./", "/", glob) for glob in usable]


def _above_the_rule_folder(path: str, root: str) -> str:
    """The rules in `web/.cursor/rules` name their files from `web/`."""
    inside = os.path.join(root, "")
    folders = path.removeprefix(inside).split(os.sep)[:-1] if path.startswith(inside) else []
    for depth, folder in enumerate(folders):
        if root and folder in _RULE_FOLDERS:
            return "".join(f"{above}/" for above in folders[:depth])
    return ""


def _below(base: str, glob: str) -> str:
    if base and "/" not in glob.rstrip("/") and glob != "**":  # it holds at any depth
        glob = f"**/{glob}"
    # A folder such as `[id]` is a name here, and no pattern.
    literal = re.sub(r"[\[*?{]", r"[\g<0>]", base)
    return literal + glob.lstrip("/")


def _checked(glob: str) -> list[str]:
    """A pattern that cannot be a trigger must not cost the file its entries."""
    try:
        return validation.checked_triggers(f"path:{glob}")
    except MemcoreError:
        return []
