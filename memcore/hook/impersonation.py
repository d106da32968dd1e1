"""Tells when a model, and not the user, has put a command where the user's prompts arrive.

A host marks neither a prompt that its model scheduled, nor one that an agent gave it from a shell. But the call that
scheduled it is on record by then, and a shell's variables are inherited.
"""

from __future__ import annotations

import glob
import json
import os
import time
from contextlib import suppress

from memcore.errors import MemcoreError
from memcore.hosts import adapter as adapters
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.hosts.adapter import Adapter
    from memcore.storage.record_file import Record

_OTHER_CONVERSATIONS = 5  # a job outlives a cleared conversation
_JOB_LIFE = 7 * 24 * 3600


def refuse(adapter: Adapter, payload: Record, folders: list[str], line: str) -> None:
    """Raise if the command on this line may not be the user's."""
    for name in adapters.names():
        markers = adapters.Adapter.named(name).nested_markers
        if markers and all(map(os.environ.get, markers)):
            raise MemcoreError(f"this host was started from an agent's shell ({markers[0]} is set)")
    if any(_can_become(prompt, line) for prompt in _scheduled(adapter, payload, folders)):
        raise MemcoreError(
            "the model has scheduled a prompt with these words, so they may not be yours; "
            "if they are, send them again with a word added"
        )


def _can_become(scheduled: str, line: str) -> bool:
    """A host drops tags and what they hold from a prompt, so the line need only be in it in order."""
    remaining = iter(scheduled)
    return all(letter in remaining for letter in line.strip() if not letter.isspace())


def _scheduled(adapter: Adapter, payload: Record, folders: list[str]) -> Iterator[str]:
    for folder in folders if adapter.schedule_file else ():
        with suppress(ValueError, RecursionError):
            yield from _prompts(
                json.loads((files.read(os.path.join(folder, adapter.schedule_file)) or [b""])[0])
            )
    transcript = payload.get("transcript_path")
    if adapter.scheduling_tools and isinstance(transcript, str) and transcript:
        for path in _transcripts(transcript):
            for row in _rows_naming(path, adapter.scheduling_tools):
                for arguments in _calls(row, adapter.scheduling_tools):
                    yield from _prompts(arguments)


def _transcripts(own: str) -> list[str]:
    """This conversation's, its subagents', and those of the last few in the same project."""
    beside = glob.glob(os.path.join(glob.escape(os.path.dirname(own)), "*.jsonl"))
    recent = [path for path in beside if os.path.getmtime(path) > time.time() - _JOB_LIFE]
    subagents = glob.glob(
        os.path.join(glob.escape(os.path.splitext(own)[0]), "**", "*.jsonl"), recursive=True
    )
    return list(
        dict.fromkeys(
            [own, *subagents, *sorted(recent, key=os.path.getmtime)[-_OTHER_CONVERSATIONS:]]
        )
    )


def _rows_naming(path: str, tools: list[str]) -> Iterator[object]:
    needles = [tool.encode() for tool in tools]
    with suppress(FileNotFoundError), open(path, "rb", 1 << 20) as transcript:
        for line in transcript:
            if any(needle in line for needle in needles):
                with suppress(ValueError, RecursionError):
                    yield json.loads(line)


def _calls(value: object, tools: list[str]) -> Iterator[object]:
    """The arguments of each call of these tools. Arguments can be JSON in a string, and can hold another call."""
    if isinstance(value, list):
        for item in value:
            yield from _calls(item, tools)
    elif isinstance(value, dict):
        is_call = value.get("name") in tools or value.get("toolName") in tools
        for field, item in value.items():
            is_arguments = field in ("input", "arguments", "params")
            if is_arguments and isinstance(item, str):
                with suppress(ValueError):
                    item = json.loads(item)
            yield from [item] if is_call and is_arguments else _calls(item, tools)


def _prompts(value: object) -> Iterator[str]:
    if isinstance(value, dict) and isinstance(value.get("prompt"), str):
        yield value["prompt"]
    elif isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _prompts(item)
