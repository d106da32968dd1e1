"""Reads conversations that are rows: hosts' transcripts, and turns of any shape, as sources."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore import transcripts
from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.model import wrappers
from memcore.transcripts import rows as transcript_rows
from memcore.transcripts import whole
from memcore.transcripts.formats import is_in_a_subagents_folder
from memcore.transcripts.given_secrets import GivenSecrets
from memcore.transfer.importing import row_dates, row_status, turn_rows
from memcore.transfer.importing.contents import Contents
from memcore.util import clock

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.model.types import JsonObject
    from memcore.transfer.importing.types import Rows

_ROWS_THAT_TELL = 50


def read_rows(contents: Contents, rows: Rows) -> None:
    for lines, row in rows:
        message = turn_rows.unwrapped(row)
        if row_status.of(message) == "retired":
            contents.skip(lines[0], say("importing.no_longer_holds"))
            continue
        said = [
            (who, kept)
            for who, words in turn_rows.said_in(message)
            if (kept := wrappers.without_blocks(words).strip())
        ]
        if not said:
            contents.skip(lines[0], say("importing.nothing_said"))
            continue
        written = row_dates.created(message)
        said_at = date_of(contents, lines[0], written)
        # The source's id comes from its text, which should not depend on this machine's zone.
        shown = written if str(written)[4:5] == "-" or not said_at else said_at
        for who, words in said:
            contents.messages.append((lines, _as_source(shown, who, words), said_at))


def date_of(contents: Contents, line: int, written: object) -> str | None:
    """A message is kept even if its date cannot be read."""
    try:
        return clock.stored(written) if written else None
    except MemcoreError as error:
        is_ambiguous = error.code == "storage.ambiguous_date"
        reason = say("importing.date_is_ambiguous" if is_ambiguous else "importing.date_is_unread")
        contents.skip(line, reason)
        return None


def read_transcript(path: str) -> Contents:
    """It is read a row at a time, since one with pictures can be larger than any other file."""
    contents = Contents("chat")
    lines: list[int] = []

    def each_row() -> Iterator[tuple[int, JsonObject]]:
        for line, row in transcript_rows.numbered(path):
            if row is None:  # no fault, since the host may be writing it
                contents.skip(line, say("importing.line_is_no_object"))
            else:
                lines.append(line)
                yield len(lines) - 1, row

    rows = each_row()
    messages = [] if is_in_a_subagents_folder(path) else whole.messages(rows)
    for _ in rows:  # the rest of a subagent's file is reported too
        pass
    return _from_a_host(contents, messages, lines)


def are_a_hosts(rows: Rows) -> bool:
    return any(whole.is_hosts_own(row) for _, row in rows[:_ROWS_THAT_TELL])


def read_hosts_rows(contents: Contents, rows: Rows) -> Contents:
    contents.format = "chat"
    messages = whole.messages(enumerate(row for _, row in rows))
    return _from_a_host(contents, messages, [lines[0] for lines, _ in rows])


def _from_a_host(
    contents: Contents, messages: list[transcripts.Message], lines: list[int]
) -> Contents:
    """`lines` has the line of each row."""
    secrets = GivenSecrets(messages)
    for message in messages:
        words = secrets.left_out_of(message.text)
        text = _as_source(message.time, message.role, words)
        contents.messages.append(((lines[message.row], lines[message.row]), text, message.time))
    spoken = {message.row for message in messages}
    reason = say("importing.nothing_said")
    for row, line in enumerate(lines):
        if row not in spoken:
            contents.skip(line, reason)
    return contents


def _as_source(time: object, who: str, words: str) -> str:
    said = f"{who}: {words}" if who else words
    return f"[{time}] {said}" if time else said
