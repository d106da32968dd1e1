"""Finds the piece that says what an entry does, under a title or heading that has been renamed."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memcore.recall.text import terms
from memcore.transfer.importing.telling_words import ENVIRONMENT, REVERSES, SCOPE, STATUS, found

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.transfer.importing.contents import Contents, Piece

_IN_A_TITLE = (REVERSES, STATUS, ENVIRONMENT)
_IN_A_HEADING = (*_IN_A_TITLE, SCOPE)
_TITLE = re.compile(r"(?m)^# +(.{1,200}?)[ #:：]*$|^(\S.*)\n={3,}$")
_HEADING = re.compile(r"(?m)^ {0,3}#{1,6} *([^#\s].{0,200}?)[ #:：]*$|^(\S.*)\n(?:={3,}|-{3,})$")
_CODE = re.compile(r"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)")
_END_OF_HEADINGS = re.compile(r":(?: |$)")
_MOST_PIECES_ALIKE = 50


class Renames:
    def __init__(self, contents: Contents) -> None:
        prose = _CODE.sub("", "\n".join(contents.lines))
        titles = _TITLE.findall(prose)
        written = {_split(_flat("".join(one)) + ":")[0][-1] for one in _HEADING.findall(prose)}
        self._title = _flat("".join(titles[0])) if len(titles) == 1 else None
        self._by_rest: dict[str, list[tuple[list[str], Piece]]] = {}
        self._paths: set[tuple[str, ...]] = set()  # of the sections that the file has now
        for piece in contents.pieces if contents.lines else ():
            text = _flat(str(piece.fields.get("text", "")))
            headings, rest = _split(text) if piece.opening else ([], text)
            if headings and headings[-1] not in written:
                continue  # it opens with a lead-in, and to change that is an edit
            self._by_rest.setdefault(rest, []).append((headings, piece))
            self._paths.update(tuple(headings[: end + 1]) for end in range(len(headings)))

    def pieces_for(self, text: str) -> Iterator[Piece]:
        """The pieces that differ from an entry's text only by a rename that keeps its meaning."""
        old, rest = _split(_flat(text))
        if not old or tuple(old) in self._paths:  # its section is still there, so it has moved
            return
        for new, piece in self._by_rest.get(rest, [])[:_MOST_PIECES_ALIKE]:
            if self._mean_the_same(old, new):
                yield piece

    def _mean_the_same(self, old: list[str], new: list[str]) -> bool:
        has_title = new[:1] == [self._title]
        if has_title and len(new) == len(old) + 1:
            old = ["", *old]
        elif self._title and not has_title and new and len(old) == len(new) + 1:
            new = ["", *new]  # entries leave out a title such as "Project guidelines"
        if len(old) != len(new):
            return False
        for depth, (before, after) in enumerate(zip(old, new)):
            is_title = depth == 0 and (has_title or not after)
            kinds = _IN_A_TITLE if is_title else _IN_A_HEADING
            if found(before, *kinds) != found(after, *kinds):
                return False
            if not (is_title or _keeps_its_subject(before, after)):
                return False
        return True


def _keeps_its_subject(before: str, after: str) -> bool:
    """Words may be added or dropped, but "Postgres" is not "Redis"."""
    old, new = set(terms.text_terms(before)), set(terms.text_terms(after))
    return old <= new or new <= old


def _flat(text: str) -> str:
    return " ".join(text.split())


def _split(text: str) -> tuple[list[str], str]:
    """The headings that open a text, and the rest. One of them may have a colon of its own."""
    # A › after the first colon may be the text's own, as in a menu path.
    last = max(0, text.rfind(" › "))
    first = _END_OF_HEADINGS.search(text)
    is_past_title = first and " › " in text[: first.start()]
    end = first if is_past_title else _END_OF_HEADINGS.search(text, last) or first
    if not end:
        return [], text
    return text[: end.start()].split(" › "), text[end.end() :]
