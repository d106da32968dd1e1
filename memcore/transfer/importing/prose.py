"""Tells the lines of a paragraph that were only wrapped from those that are notes of their own."""

from __future__ import annotations

import re

from memcore.recall.text.terms import is_unspaced

_TIME_OR_TERM = re.compile(r"\d\d?:\d\d |[^.。,，]{1,48}?(?:: |：|:\*\* | [-–—=] )")
_PAUSES = "。！？；：，、"


def are_separate_notes(lines: list[str], is_plain_text: bool) -> bool:
    if len({indentation(line) for line in lines}) > 1 and not lines[0].startswith("\u3000"):
        return False  # some belong to others
    if all(map(_TIME_OR_TERM.match, lines)):
        return True  # a diary or a glossary
    if not is_plain_text or all("|" in line or "\t" in line.strip() for line in lines):
        return False  # the first line of a table governs the others
    # Plain notes are often one to a line. Wrapped prose has full lines that stop in mid-sentence.
    return (
        all(line[:1].isupper() for line in lines)
        or all(line[-1:] in '.。!！?？"”」' for line in lines)
        or all(len(line.encode()) < 56 or len(line) > 160 for line in lines)
    )


def unwrapped(lines: list[str], indent: str = "") -> str:
    """Lines that may only have been wrapped, as one text. `indent` follows a break that stays."""
    parts: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        if parts:
            before, after = parts[-1][-1], line[0]
            parts.append(f"\n{indent}" if _needs_a_break(before, after) else joint(before, after))
        parts.append(line)
    return "".join(parts)


def joint(before: str, after: str) -> str:
    """What stands between two letters in place of a wrap. Chinese takes no space there."""
    return "" if _takes_no_space(before) and _takes_no_space(after) else " "


def _needs_a_break(before: str, after: str) -> bool:
    """In Chinese, nothing tells a wrap from the end of a rule that has no full stop."""
    return before not in _PAUSES and (_takes_no_space(before) or _takes_no_space(after))


def _takes_no_space(letter: str) -> bool:
    is_korean = "\uac00" <= letter <= "\ud7ff" or "\u3130" <= letter <= "\u318f"
    return not is_korean and (is_unspaced(letter) or "\uff00" < letter <= "\uffef")


def indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
