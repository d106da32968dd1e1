"""Finds the files to import: those in a folder, and those that usually hold an agent's notes."""

from __future__ import annotations

import glob
import json
import os
import re
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from memcore.projects import folders, git, identity
from memcore.transfer.importing import formats
from memcore.transfer.importing.places import NOT_NOTES, PLACES

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.projects.project import Project
    from memcore.projects.registry import Registry

_DAILY_LOG = re.compile(r"\d{4}-\d\d-\d\d.*\.md")
_OPENCLAW_FILES = ("USER.md", "MEMORY.md", "SOUL.md")
_OPENCLAW_STATE = "heartbeat-state.json"  # it lies among the daily logs
_WORKING_FOLDER = re.compile(r'"cwd": ?("(?:[^"\\]|\\.)*")')
_MOST_TRANSCRIPTS = 50


def candidates(registry: Registry, project: Project) -> list[str]:
    """The files and folders in and around a project that look like notes for an agent.

    Only the usual places are looked at, so the size of the repository does not matter.
    """
    if not (project.root and project.folder):
        return []
    paths = [*_Search(registry, project, project.root).notes(), *_claude_memory(project.folder)]
    return list(dict.fromkeys(paths))


def is_inside(path: str, folder: str) -> bool:
    """Both are real paths."""
    return os.path.normcase(path).startswith(os.path.normcase(os.path.join(folder, "")))


class _Search:
    def __init__(self, registry: Registry, project: Project, root: str) -> None:
        self.registry = registry
        self.project = project
        self.root = root
        self.not_notes = {os.path.normpath(os.path.join(root, name)) for name in NOT_NOTES}

    def notes(self) -> Iterator[str]:
        for place, endings in PLACES.items():
            if place == "memory" and not _has_openclaw_memory(self.root):
                continue
            for found in sorted(glob.glob(os.path.join(glob.escape(self.root), place))):
                path = os.path.realpath(found)
                # A link in a cloned repository could lead anywhere.
                if is_inside(path, self.root):
                    yield from self._notes_at(path, endings)

    def _notes_at(self, path: str, endings: tuple[str, ...]) -> list[str]:
        """A folder is offered whole only if all that an import would take from it is notes."""
        if os.path.isfile(path):
            return [path] if self._is_ours(os.path.dirname(path)) else []
        files = list(_files_in(path))
        ours = set(filter(self._is_ours, set(map(os.path.dirname, files))))
        notes = [file for file in files if os.path.dirname(file) in ours]
        if endings:
            notes = [file for file in notes if file.lower().endswith(endings)]
        return [path] if notes and notes == files else notes

    def _is_ours(self, folder: str) -> bool:
        """A nested repository or an anchored subfolder is another project."""
        if not self.not_notes.isdisjoint(folders.upward(folder)):
            return False
        owner = identity.resolve(self.registry, folder)
        if owner.root == self.root or (owner.id and owner.id == self.project.id):
            return True
        return not (owner.repository or owner.name)


def _has_openclaw_memory(root: str) -> bool:
    """Many a folder named `memory` holds source code."""
    try:
        names = os.listdir(os.path.join(root, "memory"))
    except OSError:
        return False
    if any(map(_DAILY_LOG.fullmatch, names)):
        return True
    is_workspace = any(os.path.isfile(os.path.join(root, name)) for name in _OPENCLAW_FILES)
    endings = [ending for _, ending in map(os.path.splitext, names) if ending]
    return is_workspace and 2 * endings.count(".md") >= len(endings)


def _claude_memory(folder: str) -> list[str]:
    """Claude Code gives `my-app` and `my_app` one folder, as it does `商店` and `博客`."""
    claude = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    name = _claude_name(folder)
    kept = os.path.join(claude, "projects", name)
    for other in _working_folders(kept):
        is_namesake = _claude_name(other) == name and os.path.isdir(other)
        if is_namesake and not os.path.samefile(other, folder):
            return []
    memory = os.path.join(kept, "memory")
    return [memory] if any(_files_in(memory)) else []


def _claude_name(folder: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", folder)


def _working_folders(kept: str) -> Iterator[str]:
    """Where the conversations in one of Claude Code's folders began."""
    transcripts = glob.iglob(os.path.join(glob.escape(kept), "*.jsonl"))
    for transcript in islice(transcripts, _MOST_TRANSCRIPTS):
        if found := _WORKING_FOLDER.search(git.text_of(transcript)):
            with suppress(ValueError):
                yield json.loads(found[1])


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
            if formats.by_extension(name) and name != _OPENCLAW_STATE and not os.path.islink(path):
                yield path


def _may_hold_notes(folder_name: str) -> bool:
    return not folder_name.startswith(".") and folder_name != "node_modules"
