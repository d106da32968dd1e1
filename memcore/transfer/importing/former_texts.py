"""The texts that release 0.1.0 may have made of the same lines.

A purge leaves only a digest of a text, so a piece that is worded otherwise now must be tried under
its former wordings. A wording that was never used does no harm.
"""

from __future__ import annotations

import re
from functools import cached_property
from itertools import groupby, product
from typing import TYPE_CHECKING

from memcore.transfer.importing import prose
from memcore.transfer.importing.elements import joined

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.transfer.importing.elements import Element

_NO_PROSE = re.compile(r"$| {0,3}#{1,6}\s|\s*(?:[-*+] |\d+[.)] |```|<!--)|[-=*_]{3,}$")
_KOREAN_WRAP = re.compile("(?<=[\u2e80-\ud7ff])\n\\s*(?=[\u2e80-\ud7ff])")
_MOST_LINES = 200
_MOST_JOINED = 4


class FormerTexts:
    def __init__(self, lines: list[str], front: dict[str, str], folder: str | None) -> None:
        self.lines = lines
        self.front = front
        self.folder = folder

    def of(
        self, headings: list[Element], lead_ins: list[Element], elements: list[Element]
    ) -> Iterator[str]:
        above = [one for one in (*headings, *lead_ins) if not self._was_a_heading(one)]
        leads = {"", *(one.text for one in above[-2:])}
        leads.update(self._paragraph(one) for one in above[-1:])
        leads.add(joined(above[-2:]))
        bodies = self._bodies(elements)
        for opening, lead, body in product(self._openings(headings), leads, bodies):
            for before, between in ((" ", " "), (" ", "\n"), ("\n", "\n")):
                text = (opening and opening + before) + (lead and lead + between) + body
                yield from (text + scope for scope in self._scopes)

    def _was_a_heading(self, element: Element) -> bool:
        line = self.lines[element.first - 1].lstrip()
        return element.kind == "heading" and not line.startswith(("<", "=", "-", "*"))

    def _openings(self, headings: list[Element]) -> set[str]:
        names = [one.text.rstrip("#") for one in headings if self._was_a_heading(one)]
        name = self.front.get("name") or self.front.get("title") or ""
        paths = {
            " › ".join(names),
            " › ".join(names[1:] or names),
            *names[:1],
            *[name][len(names) :],
        }
        return {path and path.rstrip(":：") + ":" for path in paths}

    def _bodies(self, elements: list[Element]) -> set[str]:
        bodies = {joined(elements)}
        for at, element in enumerate(elements[:_MOST_LINES]):
            bodies.update((element.text, self._paragraph(element)))
            bodies.update(joined(elements[at : at + more]) for more in range(2, _MOST_JOINED + 1))
        bodies.update(joined(list(run)) for _, run in groupby(elements, lambda one: one.kind))
        return bodies

    def _paragraph(self, element: Element) -> str:
        """All the prose that touches the element, which used to be read as one."""
        if element.kind not in ("paragraph", "title"):
            return element.text
        start, end = element.first - 1, element.last
        while start > max(0, end - _MOST_LINES) and not _NO_PROSE.match(self.lines[start - 1]):
            start -= 1
        while end < min(len(self.lines), start + _MOST_LINES):
            if _NO_PROSE.match(self.lines[end]):
                break
            end += 1
        text = _KOREAN_WRAP.sub("", "\n".join(line.lstrip("> ") for line in self.lines[start:end]))
        return prose.unwrapped(text.split("\n"))

    @cached_property
    def _scopes(self) -> set[str]:
        front = self.front
        files = front.get("globs") or front.get("paths") or front.get("applyto") or self.folder
        scopes = {""}
        if files:
            scopes.add(f"\n(applies to {files})")
        if front.get("description"):
            scopes.add(f"\n(applies: {front['description']})")
        return scopes
