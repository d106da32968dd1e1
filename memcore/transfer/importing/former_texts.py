"""The texts that release 0.1.0 may have made of the same lines.

A purge leaves only a digest of a text, so a piece that is worded otherwise now must be tried under
its former wordings. A wording that was never used does no harm.
"""

from __future__ import annotations

import re
from bisect import bisect
from functools import cached_property
from itertools import groupby, product
from typing import TYPE_CHECKING

from memcore.transfer.importing import prose
from memcore.transfer.importing.decision_records import SERIAL_NUMBER
from memcore.transfer.importing.elements import joined

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.transfer.importing.elements import Element

_NO_PROSE = re.compile(r"$| {0,3}#{1,6}\s|\s*(?:[-*+] |\d+[.)] |```|<!--)|[-=*_]{3,}$")
_KOREAN_WRAP = re.compile("(?<=[\u2e80-\ud7ff])\n\\s*(?=[\u2e80-\ud7ff])")
_WRAP = re.compile(r"(?<=(\S))\n *(?![-*+] |\d+[.)] |```|\|)(?=(\S))")
_MOST_LINES = 200
_MOST_JOINED = 4


class FormerTexts:
    def __init__(
        self, lines: list[str], elements: list[Element], front: dict[str, str], folder: str | None
    ) -> None:
        self.lines = lines
        self.elements = elements
        self.front = front
        self.folder = folder

    def of(self, above: list[Element], elements: list[Element]) -> Iterator[str]:
        """`above` are the headings and the lead-ins that govern the elements now."""
        above = [one for one in above if not self._was_a_heading(one)][-2:]
        leads = {"", joined(above), *(one.text for one in above), *map(self._paragraph, above[-1:])}
        starts, openings = self._openings
        under = openings[bisect(starts, elements[0].first) - 1]
        for opening, lead, body in product(under, leads, self._bodies(elements)):
            for text in {
                " ".join(filter(None, (opening, lead, body))),
                "\n".join(filter(None, (f"{opening} {lead}".strip(), body))),
            }:
                yield from (text + scope for scope in self._scopes)

    def _was_a_heading(self, element: Element) -> bool:
        line = self.lines[element.first - 1].lstrip()
        return element.kind == "heading" and not line.startswith(("<", "=", "-", "*"))

    @cached_property
    def _openings(self) -> tuple[list[int], list[set[str]]]:
        """The line of each heading, and how the entries below it may have opened."""
        name = self.front.get("name") or self.front.get("title")
        starts, openings = [0], [{"", f"{name}:"} if name else {""}]
        above: list[Element] = []
        for heading in filter(self._was_a_heading, self.elements):
            above = [*(one for one in above if one.level < heading.level), heading]
            names = [one.text.rstrip("#") for one in above]
            title = SERIAL_NUMBER.sub("", names[0])  # all that a decision record kept
            paths = {" › ".join(names), " › ".join(names[1:]), title, name}
            starts.append(heading.first)
            openings.append({path.rstrip(":：") + ":" for path in paths if path})
        return starts, openings

    def _bodies(self, elements: list[Element]) -> set[str]:
        glued = [one._replace(text=_glued(one.text)) for one in elements]
        return self._forms(elements) | (self._forms(glued) if glued != elements else set())

    def _forms(self, elements: list[Element]) -> set[str]:
        bodies = {joined(elements)}
        for line in self.lines[elements[-1].last : elements[-1].last + 1]:
            if not _NO_PROSE.match(line):  # a tag or a title below an item was a part of it
                bodies.add(_glued(f"{elements[-1].text}\n{line.strip()}"))
                bodies.add(prose.unwrapped([elements[-1].text, line]))
        for at, element in enumerate(elements[:_MOST_LINES]):
            bodies.update((element.text, self._paragraph(element)))
            bodies.update(joined(elements[at : at + more]) for more in range(2, _MOST_JOINED + 1))
        bodies.update(joined(list(run)) for _, run in groupby(elements, lambda one: one.kind))
        return bodies

    def _paragraph(self, element: Element) -> str:
        """All the prose that touches the element, which used to be read as one."""
        if element.kind not in ("paragraph", "title"):
            return _glued(element.text)
        start, end = element.first - 1, element.last
        while start > max(0, end - _MOST_LINES) and not _NO_PROSE.match(self.lines[start - 1]):
            start -= 1
        while end < min(len(self.lines), start + _MOST_LINES):
            if _NO_PROSE.match(self.lines[end]):
                break
            end += 1
        text = _KOREAN_WRAP.sub("", "\n".join(line.lstrip("> ") for line in self.lines[start:end]))
        return _glued(prose.unwrapped(text.split("\n")))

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


def _glued(text: str) -> str:
    """Without the line breaks that Chinese now keeps."""
    return _WRAP.sub(lambda wrap: prose.joint(wrap[1], wrap[2]), text)
