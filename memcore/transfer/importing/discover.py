"""Finds the files to import: those in a folder, and those that usually hold an agent's notes."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from memcore.transfer.importing import formats, nm_memory

if TYPE_CHECKING:
    from collections.abc import Iterator

_USUAL_PLACES = (
    "CLAUDE.md",
    "CLAUDE.local.md",
    "AGENTS.md",
    "GEMINI.md",
    "QWEN.md",
    "CODEBUDDY.md",
    "MEMORY.md",
    "GLOSSARY.md",
    ".cursorrules",
    *nm_memory.PROJECT_STORES,
    ".claude/CLAUDE.md",
    ".claude/rules",
    ".claude/memory",
    ".cursor/rules",
    ".github/copilot-instructions.md",
    ".workbuddy/memory",
    ".codebuddy/memory",
    ".codebuddy/rules",
    ".memory/memory.jsonl",
    "adr",
    "doc/adr",
    "docs/adr",
    "docs/decisions",
    "doc/architecture/decisions",
    "docs/architecture/decisions",
    "docs/glossary.md",
)


def candidates(folder: str) -> list[str]:
    """The files and folders in and around a project that look like notes for an agent."""
    paths = []
    for name in _USUAL_PLACES:
        path = os.path.realpath(os.path.join(folder, name))
        # A link in a cloned repository could lead anywhere.
        if path.startswith(os.path.join(folder, "")):
            paths.append(path)
    paths.append(_claude_memory_folder(folder))
    return [path for path in dict.fromkeys(paths) if os.path.exists(path)]


def _claude_memory_folder(folder: str) -> str:
    claude = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    return os.path.join(claude, "projects", re.sub(r"[^A-Za-z0-9]", "-", folder), "memory")


def files_at(paths: list[str]) -> list[str]:
    """The real path of each file that is named or lies in a named folder, once."""
    files: list[str] = []
    for path in paths:
        if os.path.isdir(path):
            files.extend(_files_in(path))
        else:
            files.append(path)
    return list(dict.fromkeys(map(os.path.realpath, files)))


def _files_in(top: str) -> Iterator[str]:
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = sorted(filter(_may_hold_notes, subfolders))
        for name in sorted(names):
            path = os.path.join(folder, name)
            # A link in a cloned folder could lead anywhere.
            if formats.by_extension(name) and not os.path.islink(path):
                yield path


def _may_hold_notes(folder_name: str) -> bool:
    return not folder_name.startswith(".") and folder_name != "node_modules"
