"""Starts automatic learning, at most hourly in each project. It is loaded only when that is on."""

from __future__ import annotations

import os
import time
import zlib

from memcore.messages import language
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.recall.pipeline import Pipeline
    from memcore.storage.home import Home

INTERVAL = 3600  # seconds


def start_if_due(pipeline: Pipeline, host: str) -> None:
    caller, project = pipeline.caller, pipeline.project
    if not (project and caller.cwd):
        return
    # Under both, since a project gets its id with its first proposal, and can have many folders.
    markers = [_marker(caller.home, mark) for mark in {project.tag, project.id or project.tag}]
    if any(map(_is_recent, markers)):
        return
    from memcore.util import detached

    for marker in markers:
        files.replace(marker, b"", is_copy=True)
    arguments = [caller.home.path, caller.cwd, host, language()]
    detached.call("memcore.transfer.learning.automatic", "main", arguments, caller.home.path)


def _marker(home: Home, mark: str) -> str:
    """Among the conversation records, of which the oldest are dropped."""
    return home.join("sessions", f"learn-{zlib.crc32(os.fsencode(mark)):08x}.json")


def _is_recent(marker: str) -> bool:
    return os.path.exists(marker) and abs(time.time() - os.path.getmtime(marker)) < INTERVAL
