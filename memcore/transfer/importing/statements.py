"""Groups the elements of a section into statements, each with the lead-ins that govern it.

Where it is unclear whether a prohibition reaches some text, the two stay together as written.
"""

from __future__ import annotations

import re
import textwrap
from typing import TYPE_CHECKING, NamedTuple

from memcore.transfer.importing import lead_ins, markdown
from memcore.transfer.importing.elements import (
    LIST_KINDS,
    SENTENCE_ENDS,
    ends_with_a_colon,
    joined,
)
from memcore.util import display

if TYPE_CHECKING:
    from memcore.transfer.importing.elements import Element

_BETWEEN_SENTENCES = re.compile(r"(?<=[。！？])|(?<=[.!?]) ")

_FRAGMENT_BYTES = 48  # list items this short mean little apart
_MOST_FRAGMENTS = 40
_PROCEDURE_BYTES = 1500
_CONTINUED_LENGTH = 1500  # a statement this long takes no more paragraphs
_QUALIFIED_BYTES = 3000  # how far up a list an exception reaches
_LEAD_IN_LENGTH = 1500  # a longer one is not repeated for each item
_LABEL_LENGTH = 60
_MOST_LEAD_INS = 5
_ITEM_BYTES = 12_000
_PROSE_CHUNK_BYTES = 3000


class Statement(NamedTuple):
    lead_ins: list[Element]  # from the outermost
    elements: list[Element]


def of(elements: list[Element]) -> list[Statement]:
    """Each element but a break is in a statement, or among the lead-ins of one."""
    return _Grouping(elements, []).statements()


class _Grouping:
    def __init__(self, elements: list[Element], above: list[Element]) -> None:
        self.elements = elements
        self.above = above
        self.ranks = [*map(lead_ins.rank, elements, elements[1:]), lead_ins.NONE]
        self.found: list[Statement] = []
        self.previous: list[Element] = []  # of the last statement, until a break ends it

    def statements(self) -> list[Statement]:
        at = 0
        while at < len(self.elements):
            element = self.elements[at]
            if self.ranks[at]:
                at = self._add_governed(at)
            elif element.kind in LIST_KINDS:
                at = self._add_list(at)
            else:
                self._add_element(element)
                at += 1
        return self.found

    def _add(self, statements: list[Statement]) -> None:
        self.found += statements
        self.previous = statements[-1].elements if statements else []

    def _add_element(self, element: Element) -> None:
        if element.kind == "break":
            self.previous = []
        elif self._continues(element):
            self._extend([element])
        else:
            self._add([Statement(self.above, [element])])

    def _extend(self, elements: list[Element]) -> None:
        """Adds to the last statement."""
        if self.previous and any(map(lead_ins.qualifies, elements)):
            self._rejoin_list()
        self.previous += elements

    def _rejoin_list(self) -> None:
        """An exception may be to any item above it, so none of them may stand without it."""
        while len(self.found) > 1 and _are_of_one_list(*self.found[-2:]):
            if display.size(joined(self.previous)) > _QUALIFIED_BYTES:
                break
            last = self.found.pop()
            self.previous = self.found[-1].elements
            self.previous += last.elements

    def _continues(self, element: Element) -> bool:
        if not self.previous:
            return False
        last = self.previous[-1].text
        if element.kind == "code" or ends_with_a_colon(last) or lead_ins.qualifies(element):
            return True
        if last.rstrip("*_").endswith(("?", "？")):
            return True
        if not lead_ins.goes_on(element):
            return False
        return sum(len(other.text) for other in self.previous) < _CONTINUED_LENGTH

    def _add_list(self, start: int) -> int:
        end = start + 1
        kind = self.elements[start].kind
        while end < len(self.elements) and self.elements[end].kind == kind and not self.ranks[end]:
            end += 1
        items = self.elements[start:end]
        is_led = start == 0 and bool(self.above)
        stays_whole = len(items) > 1 and (_is_procedure(items) or _is_enumeration(items, is_led))
        if stays_whole and self._is_an_exception(items[0]):
            self._extend(items)
        elif stays_whole:
            self._add([Statement(self.above, items)])
        else:
            for item in items:
                if self._is_an_exception(item):
                    self._extend([item])
                else:
                    self._add(self._of_item(item))
        return end

    def _is_an_exception(self, element: Element) -> bool:
        return bool(self.previous) and lead_ins.qualifies(element)

    def _of_item(self, item: Element) -> list[Statement]:
        """An item that is too long for one entry leads into what is nested in it."""
        if len(item.text) > _ITEM_BYTES // 4 and display.size(item.text) > _ITEM_BYTES:
            head, _, nested = item.text.partition("\n")
            if nested and len(head) < _LEAD_IN_LENGTH and len(self.above) < _MOST_LEAD_INS:
                parts = markdown.parse(textwrap.dedent(nested).split("\n"), 0, is_plain_text=False)
                parts = [part._replace(first=item.first, last=item.last) for part in parts]
                return _Grouping(parts, [*self.above, item._replace(text=head)]).statements()
        return [Statement(self.above, [item])]

    def _add_governed(self, at: int) -> int:
        """Adds a lead-in with all that it governs, and returns where that ends."""
        lead_in = self.elements[at]
        start = at + 1
        while start < len(self.elements) and self.elements[start].kind == "break":
            start += 1
        if start == len(self.elements):
            self._add_element(lead_in)
            return start
        prohibits = lead_ins.prohibits(lead_in) and (
            self.elements[start].kind != "code" or len(lead_in.text) < _LABEL_LENGTH
        )
        end = self._reach(at, start, prohibits)
        # A bold label may be meant as a heading, or only for the list or the code below it.
        is_unclear = prohibits or (
            self.ranks[at] == lead_ins.MARKED_LABEL
            and self.elements[start].kind in (*LIST_KINDS, "code")
        )
        sure = end
        if is_unclear or self.ranks[at] <= lead_ins.SENTENCE:
            sure = self._surely_governed(lead_in, start, end, is_unclear)
        if not is_unclear:
            end = sure
        if self._is_an_exception(lead_in) or (
            lead_in.kind not in LIST_KINDS
            and lead_ins.goes_on(lead_in)
            and self._continues(lead_in)
        ):
            self._extend([lead_in, *self.elements[start:end]])
        elif len(lead_in.text) > _LEAD_IN_LENGTH or len(self.above) >= _MOST_LEAD_INS:
            self._add([Statement(self.above, [lead_in, *self.elements[start:end]])])
        else:
            above = [*self.above, lead_in]
            governed = _Grouping(self.elements[start:sure], above).statements()
            self._add(governed or [Statement(above, [])])
            self._extend(self.elements[sure:end])
        return end

    def _reach(self, at: int, start: int, prohibits: bool) -> int:
        """Where a lead-in ends at the latest: at a break, or at another that takes its place."""
        own, inner = self.ranks[at], self.ranks[start]
        is_a_stance = lead_ins.is_a_stance(self.elements[at].text)
        for end in range(start + 1, len(self.elements)):
            element, rank = self.elements[end], self.ranks[end]
            if element.kind == "break":
                return end
            if not rank:
                continue
            if is_a_stance and rank != lead_ins.ITEM and lead_ins.is_a_stance(element.text):
                return end
            if rank == inner and (prohibits or rank != own):
                continue  # the next of a series below it
            is_an_aside = self.elements[end + 1].kind == "code" or lead_ins.goes_on(element)
            if rank >= own and not (prohibits and is_an_aside and rank == lead_ins.SENTENCE):
                return end
        return len(self.elements)

    def _surely_governed(self, lead_in: Element, start: int, end: int, is_unclear: bool) -> int:
        """A lead-in surely governs what has the same form as the first thing below it."""
        first = self.elements[start]
        if self.ranks[start] > lead_ins.ITEM:
            return start if is_unclear else end
        sure = start + 1
        for at in range(start + 1, end):
            element = self.elements[at]
            if first.kind in LIST_KINDS and element.kind in LIST_KINDS:
                belongs = at == sure or not is_unclear
            elif element.kind == "code" or first.kind in (*LIST_KINDS, "code"):
                belongs = at == sure and element.kind == "code"
            elif first.first == lead_in.last + 1:  # no blank line sets the lead-in apart
                belongs = at == sure and element.first == self.elements[at - 1].last + 1
            else:
                belongs = at == sure and not (is_unclear and self.ranks[at])
            if belongs:
                sure = at + 1
        return sure


def _are_of_one_list(first: Statement, second: Statement) -> bool:
    if first.lead_ins != second.lead_ins or not first.elements:
        return False
    kind = first.elements[0].kind
    return kind in LIST_KINDS and kind == second.elements[0].kind


def _is_procedure(items: list[Element]) -> bool:
    return items[0].kind == "step" and display.size(joined(items)) < _PROCEDURE_BYTES


def _is_enumeration(items: list[Element], is_led: bool) -> bool:
    if len(items) >= _MOST_FRAGMENTS or (len(items) <= 3 and not is_led):
        return False
    return all(map(_is_fragment, items))


def _is_fragment(item: Element) -> bool:
    return display.size(item.text) <= _FRAGMENT_BYTES and not item.text.endswith(SENTENCE_ENDS)


def split_to_fit(elements: list[Element], room: int) -> list[list[Element]]:
    """The elements of each entry: cut between elements or sentences, but never in code."""
    if len(elements) == 1 and len(elements[0].text) < room // 4:
        return [elements]
    chunks: list[list[Element]] = []
    used = 0
    for element in elements:
        parts = [element]
        limit = room
        has_code = element.kind == "code" or "```" in element.text
        if not has_code and display.size(element.text) > room:
            sentences = _BETWEEN_SENTENCES.split(element.text)
            parts = [element._replace(text=sentence) for sentence in sentences if sentence]
            limit = _PROSE_CHUNK_BYTES
        for part in parts:
            size = display.size(part.text)
            if not chunks or used + size > limit:
                chunks.append([])
                used = 0
            chunks[-1].append(part)
            used += size + 4  # for a marker and a line break
    return chunks
