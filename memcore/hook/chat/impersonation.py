"""Tells when a model, and not the user, has put a command where the user's prompts arrive.

A host marks neither a prompt that its model scheduled, nor one that an agent gave it from a shell.
But the call that scheduled it is on record by then, and a shell's variables are inherited.
"""

from __future__ import annotations

import glob
import json
import os
import time
from contextlib import suppress
from itertools import chain

from memcore.errors import MemcoreError
from memcore.hosts import adapter as adapters
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.hosts.adapter import Adapter

_OTHER_CONVERSATIONS = 5  # a job outlives a cleared conversation
_JOB_LIFE = 7 * 24 * 3600


def refuse(adapter: Adapter, transcript: str, folders: list[str], line: str) -> None:
    """Raise if the command on this line may not be the user's."""
    if marker := adapters.nesting_marker():
        raise MemcoreError("chat.started_by_an_agent", variable=marker)
    scheduled = chain(_in_schedule_files(adapter, folders), _in_transcripts(adapter, transcript))
    if any(_can_become(prompt, line) for prompt in scheduled):
        raise MemcoreError("chat.scheduled_by_the_model")


def _can_become(scheduled: str, line: str) -> bool:
    """A host drops tags and their content from a prompt, so the letters need only be in order."""
    remaining = iter(scheduled)
    return all(letter in remaining for letter in line.strip() if not letter.isspace())


def _in_schedule_files(adapter: Adapter, folders: list[str]) -> Iterator[str]:
    if not adapter.schedule_file:
        return
    for folder in folders:
        with suppress(ValueError, RecursionError):
            schedule = files.content(os.path.join(folder, adapter.schedule_file))
            yield from _prompts(json.loads(schedule))


def _in_transcripts(adapter: Adapter, transcript: str) -> Iterator[str]:
    tools = adapter.scheduling_tools
    if not (tools and transcript):
        return
    for path in _transcripts(transcript):
        for row in _rows_naming(path, tools):
            for arguments in _calls(row, tools):
                yield from _prompts(arguments)


def _transcripts(own: str) -> list[str]:
    """This conversation's, its subagents', and those of the last few in the same project."""
    own_folder = glob.escape(os.path.splitext(own)[0])
    subagents = glob.glob(os.path.join(own_folder, "**", "*.jsonl"), recursive=True)
    beside = glob.glob(os.path.join(glob.escape(os.path.dirname(own)), "*.jsonl"))
    recent = [path for path in beside if _written_at(path) > time.time() - _JOB_LIFE]
    recent.sort(key=_written_at)
    return list(dict.fromkeys([own, *subagents, *recent[-_OTHER_CONVERSATIONS:]]))


def _written_at(path: str) -> float:
    try:
        return os.path.getmtime(path)
    except FileNotFoundError:  # a host clears out old transcripts as it runs
        return 0


def _rows_naming(path: str, tools: list[str]) -> Iterator[object]:
    needles = [tool.encode() for tool in tools]
    with suppress(FileNotFoundError), open(path, "rb", 1 << 20) as transcript:
        for line in transcript:
            if any(needle in line for needle in needles):
                with suppress(ValueError, RecursionError):
                    yield json.loads(line)


def _calls(value: object, tools: list[str]) -> Iterator[object]:
    """The arguments of each call of these tools. They can be JSON in a string, or hold a call."""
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
            if is_call and is_arguments:
                yield item
            else:
                yield from _calls(item, tools)


def _prompts(value: object) -> Iterator[str]:
    if isinstance(value, dict) and isinstance(value.get("prompt"), str):
        yield value["prompt"]
    elif isinstance(value, dict):
        yield from _prompts(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _prompts(item)
