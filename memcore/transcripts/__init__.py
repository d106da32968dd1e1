"""Reads the hosts' transcripts: what the user typed, what the assistant said, and what it edited.

Handoff and learning read through `read`. Each row shows which host wrote it, so the reading can
start anywhere in a file. Import reads through `whole`, which knows the hosts' older rows too.
"""

from __future__ import annotations

from memcore.transcripts import formats, rows
from memcore.transcripts.redaction import without_credentials
from memcore.transcripts.turns import Message, Turns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

__all__ = ["Message", "is_transcript", "read", "without_credentials"]

_TELLING_BYTES = 1 << 18


def read(path: str, start: int = 0, stop: int | None = None) -> Iterator[Message]:
    """The messages whose rows lie between two byte offsets. A file that cannot be read has none.

    Chat commands are left out with their answers, since they hold the text of entries that may
    have been purged since. Credentials are still in: see `without_credentials`.
    """
    if formats.is_in_a_subagents_folder(path):
        return
    turns = Turns(is_midway=start > 0)
    for number, (row, end) in enumerate(rows.between(path, start, stop), 1):
        if formats.opens_a_subagents_file(row):
            return
        if message := formats.message_in(row, turns):
            message.time = rows.time_of(row)
            message.exact_time = rows.time_of(row, "milliseconds")
            message.row, message.end = number, end
            yield message


def is_transcript(path: str) -> bool:
    """Whether the first rows of a file show that one of the hosts wrote it."""
    opening = rows.between(path, 0, _TELLING_BYTES)
    return any(formats.is_hosts_own(row) for row, _ in opening)
