"""Puts each element of a file under the headings and the wrapping tags that govern it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from memcore.transfer.importing import lead_ins
from memcore.transfer.importing.elements import Element
from memcore.transfer.importing.markdown import BANNER_LEVEL
from memcore.util.chinese import either_script

if TYPE_CHECKING:
    from memcore.transfer.importing.ledger import Ledger

_READS_AS_A_NOTE = re.compile(r"(?:\w\S* +){2}\w|[\u2e80-\ud7ff]{7}")
_MOST_HEADINGS = 20  # tags that nest deeper stay in the text
_SAMPLE_LINES = 60
_FOOTER_PARAGRAPHS = 3
_SIGNS_OFF = either_script(
    r"(?i)([*_])[^*_].*\1$"
    r"|[\W_]{0,4}(?:last (?:updated|modified|reviewed)|最[后近]更新|更新[于时日])"
)


class Section(NamedTuple):
    headings: list[Element]  # from the outermost to its own
    elements: list[Element]


def of(elements: list[Element], ledger: Ledger) -> list[Section]:
    return _Outline(elements, ledger).sections()


def _start_of_footer(elements: list[Element]) -> int | None:
    """A footer is a little prose below the last divider. It belongs to no section."""
    breaks = [at for at, element in enumerate(elements) if element.kind == "break"]
    if not breaks or breaks[-1] == 0:
        return None
    before, divider, *footer = elements[breaks[-1] - 1 :]
    if not 0 < len(footer) <= _FOOTER_PARAGRAPHS or lead_ins.goes_on(footer[0]):
        return None
    if before.kind == "heading" or lead_ins.rank(before, divider):
        return None
    if any(one.kind not in ("paragraph", "title") for one in footer):
        return None
    divide_sections = len(breaks) > 1 and all(
        elements[at + 1].kind == "heading" for at in breaks[:-1]
    )
    return breaks[-1] + 1 if divide_sections or _SIGNS_OFF.match(footer[0].text) else None


class _Outline:
    def __init__(self, elements: list[Element], ledger: Ledger) -> None:
        self.ledger = ledger
        self.elements = [one for one in elements if one.kind not in ("comment", "include")]
        self.found: list[Section] = []
        self.above: list[Element] = []
        self.outside: list[list[Element]] = []  # what was above each tag that is open
        self.run: list[Element] = []

    def sections(self) -> list[Section]:
        ends = self._ends_of_tags()
        footer = _start_of_footer(self.elements)
        at = 0
        while at < len(self.elements):
            element = self.elements[at]
            if at == footer:
                self._leave_sections()
            if element.kind == "heading":
                self._add_heading(at)
            elif element.kind == "open" and self._is_a_sample(element, self.elements[ends[at]]):
                at = ends[at]
                last = self.elements[at].last
                text = "\n".join(self.ledger.lines[element.first - 1 : last])
                self.run.append(Element("code", text, element.first, last))
            elif element.kind == "open":
                self.outside.append(self.above)
                self._end_run(*self._taken_lead_in(0), element)
            elif element.kind == "close":
                self._end_run()
                self.above = self.outside.pop()
            else:
                self.run.append(element)
            at += 1
        self._end_run()
        return self.found

    def _leave_sections(self) -> None:
        """Only the title governs a footer, unless a prohibition may reach it."""
        if any(map(lead_ins.prohibits, self.above)):
            return
        titles = [one for one in self.elements if one.kind == "heading" and one.level == 1]
        self._end_run()
        self.above = [one for one in self.above if [one] == titles]

    def _ends_of_tags(self) -> dict[int, int]:
        ends = {}
        starts = []
        for at, element in enumerate(self.elements):
            if element.kind == "open":
                starts.append(at)
            elif element.kind == "close":
                ends[starts.pop()] = at
        return ends

    def _is_a_sample(self, opening: Element, closing: Element) -> bool:
        """A short block below a lead-in is kept as code is, so that the lead-in holds past it."""
        if len(self.above) > _MOST_HEADINGS:
            return True
        if closing.last - opening.first > _SAMPLE_LINES:
            return False
        recent = self.run[-_SAMPLE_LINES:]
        return any(map(lead_ins.rank, recent, [*recent[1:], opening]))

    def _end_run(self, *headings: Element) -> None:
        if self.run:
            self.found.append(Section(self.above, self.run))
            self.run = []
        self.above = [*self.above, *headings]

    def _taken_lead_in(self, level: float) -> list[Element]:
        if self.run and lead_ins.governs_subsections(self.run[-1]):
            self.ledger.explain(self.run[-1:], "bare_heading")
            return [self.run.pop()._replace(level=level)]
        return []

    def _add_heading(self, at: int) -> None:
        heading = self.elements[at]
        following = self.elements[at + 1] if at + 1 < len(self.elements) else None
        is_banner = heading.level == BANNER_LEVEL
        if following and following.kind == "heading" and is_banner:
            heading = heading._replace(level=following.level - 0.5)
        kept = list(self.above)
        while kept and kept[-1].kind != "open" and kept[-1].level >= heading.level:
            kept.pop()
        is_deeper = len(kept) == len(self.above)
        kept += self._taken_lead_in(heading.level - 0.5) if is_deeper else []
        self._end_run()
        governs_nothing = (
            not following
            or following.kind == "close"
            or (following.kind == "heading" and following.level <= heading.level)
        )
        is_a_note = lead_ins.prohibits(heading) or _READS_AS_A_NOTE.search(heading.text)
        if governs_nothing and is_a_note and not is_banner:
            self.found.append(Section(kept, [heading._replace(kind="paragraph")]))
        self.above = [*kept, heading]
