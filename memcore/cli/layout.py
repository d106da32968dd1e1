"""Output for people: columns that line up with Chinese text, entries, and receipts."""

from __future__ import annotations

import sys
import unicodedata

from memcore.util import clock, display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from memcore.cli.invocation import Invocation
    from memcore.model.entry import Entry, Receipt


def width(text: str) -> int:
    """The columns that text takes in a terminal."""
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(letter) else 1 + (unicodedata.east_asian_width(letter) in "WF")
        for letter in text
    )


def folded(text: str, columns: int) -> Iterator[str]:
    """Lines of at most `columns`, broken at a space or between wide characters. textwrap counts characters."""
    line, used = "", 0
    for letter in text:
        if used + width(letter) > columns:
            cut = (
                len(line)
                if width(letter) > 1 or letter == " " or " " not in line
                else line.rindex(" ")
            )
            yield line[:cut]
            line = line[cut + 1 :]
            used = width(line)
        if line or letter != " ":
            line, used = line + letter, used + width(letter)
    yield line


def terminal_width() -> int | None:
    if not sys.stdout.isatty():
        return None
    import shutil

    return shutil.get_terminal_size().columns


def table(rows: Iterable[Sequence[object]], indent: str = "") -> Iterator[str]:
    """Aligned columns. On a terminal, the last one wraps within its own space."""
    cells = [[display.visible(str(cell)) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in list(zip(*cells))[:-1]]
    room = (terminal_width() or 0) - sum(widths) - 2 * len(widths) - len(indent) - 1
    for row in cells:
        lead = indent + "".join(
            cell + " " * (size - width(cell) + 2) for cell, size in zip(row, widths) if size
        )
        for part in folded(row[-1], room) if room > 20 else row[-1:]:
            yield (lead + part).rstrip()
            lead = " " * width(lead)


def standing(entry: Entry) -> str:
    """What is out of the ordinary about an entry's status."""
    if entry["status"] == "proposed":
        if entry.retires:
            return f"proposed: retire {entry.retires}"
        return (
            f"proposed: replace {', '.join(entry.would_replace)}"
            if entry.would_replace
            else "proposed"
        )
    if entry["status"] != "active":
        return f"{entry.status} → {entry.superseded_by}" if entry.superseded_by else entry.status
    if "expires_at" in entry:
        return "expired" if entry.expired else f"until {clock.local(entry.expires_at)}"
    return ""


def entries(listed: Iterable[Entry], indent: str = "") -> Iterator[str]:
    def row(entry: Entry) -> tuple[str, ...]:
        tags = "".join(f" #{tag}" for tag in entry.get("tags", ()))
        return (
            entry["id"],
            entry.date,
            entry["kind"],
            entry["source"],
            standing(entry),
            entry["text"] + tags,
        )

    return table(map(row, listed), indent)


def receipt(call: Invocation, result: Receipt, verb: str | None = None) -> Iterator[str]:
    entry = result.entry
    verb = verb if verb and result.decision not in ("unchanged", "proposed") else result.decision
    replaced = (
        f", replacing {' and '.join(old.id for old in result.replaced)}" if result.replaced else ""
    )
    about = (
        standing(entry)
        if verb == "proposed" and (entry.retires or entry.supersedes)
        else entry.kind
    )
    about = (
        f"a proposal to retire {entry.retires}" if verb == "rejected" and entry.retires else about
    )
    yield f"{verb} {entry.id} ({about}, {entry.source}, {entry.date}){replaced}: {display.visible(entry.text)}"
    yield from (f"  retired: {old.id}: {display.visible(old.text)}" for old in result.replaced)
    yield f"  store:   {result.store}"
    if entry.status == "proposed":
        yield f"  it waits for the user's approval: {call.line('approve', entry.id)}"
    if result.undo:
        yield f"  undo:    {call.line(*result.undo)}"
    for other in result.similar:
        if other.id != entry.supersedes:
            yield f"WARN {other.id} may repeat or contradict it: {display.visible(other.text)}"
            by = ("--by", entry.id) if entry.status == "active" else ()
            yield f"  to retire {other.id}: {call.line('supersede', other.id, *by)}"
    for warning in result.warnings:
        yield f"WARN {warning}"
