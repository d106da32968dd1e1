"""Looks for an entry's words in a file of notes, without the parser that words entries.

An entry may have been worded by an earlier parser, or from lines that were wrapped otherwise. It
stands if it can be put together from whole items or paragraphs of one section and from what
governs them, and if nothing that it lacks, such as a heading "Never", turns it round.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import TYPE_CHECKING

from memcore.transfer.importing.telling_words import REVERSES

if TYPE_CHECKING:
    from collections.abc import Iterator

_MARKER = re.compile(r"(?m)^[ \t>]*(?:(?:[-*+]|\d{1,3}[.)])[ \t]+|[•·●]|\d{1,3}、|#{1,6}(?=\s))?")
_LAYOUT = re.compile(r"[\s*_`|›#:：;；,，。\\\"']+|\.(?!\w)|(?<!\S)[-–—](?![^\s;])")
_ITEM = re.compile(r"([ \t]*)(?:([-*+][ \t]|[•·●])|\d{1,3}(?:[.)][ \t]|、))")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s|(?=[\u4e00-\u9fff]))")
_RULE = re.compile(r"\s*(?:[-=*_] *){3,}")
_FENCE = re.compile(r"\s*(?:[-*+] )?(?:```|~~~)[^`]*$")
_TABLE_RULE = re.compile(r"(?=.*\|)[ |:]*-[- |:]*")
_COMMENT = re.compile(r"(?ms)^[ \t]*<!--.*?(?:-->|\Z)")
_FRONT_MATTER = re.compile(r"(?s)\s*---\n([\w-]+ ?:.*?)\n(?:---|\.\.\.)(?=\n|\Z)")
_SENTENCE_END = re.compile(r"(?<=[。！？])|(?<=[.!?])\s|(?<=[.!?]\*\*)\s")
_SCOPE = re.compile(r"\n\(applies(?: to|:) (.*)\)\Z")
_POINTS_ON = re.compile(r"(?i)\b(?:following|below|these)\b|以下|下列|下面|如下")
_MOST_STEPS = 5000  # for one entry


def bare(text: str) -> str:
    """A text without its wrapping, its list markers and its emphasis."""
    return _LAYOUT.sub("", _MARKER.sub("", text))


def front_matter(text: str) -> str:
    found = _FRONT_MATTER.match(text)
    return found[1] if found else ""


class _Unit:
    """A sentence, a heading, a table's row or a line of code."""

    def __init__(self, text: str, line: int, section: int, above: tuple[int, ...]) -> None:
        self.text = text
        self.line = line  # its last
        self.section = section
        self.above = above  # the units that govern it
        self.is_heading = False
        self.is_bullet = False  # so its place among its neighbours means nothing
        self.governs = False
        self.block: list[int] = []  # the units of its item or paragraph
        self.nested: list[int] = []  # the units that are nested in its item


class Passages:
    def __init__(self, text: str, path: str) -> None:
        front = front_matter(text)
        self._scopes = bare(front) + path.replace("\\", "/")
        self._labels = {bare(line.partition(":")[2]) for line in front.split("\n")}
        self._units = _Scanner(text).units
        self._by_words: dict[str, list[int]] = {}
        for number, unit in enumerate(self._units):
            self._by_words.setdefault(bare(unit.text), []).append(number)
        self._by_words.pop("", None)
        self._lengths = sorted({len(words) for words in self._by_words}, reverse=True)

    def last_line_of(self, text: str) -> int | None:
        """None if the text does not stand here."""
        if scope := _SCOPE.search(text):
            known = bare(self._scopes)
            if any(bare(part) not in known for part in scope[1].split(",")):
                return None
            text = text[: scope.start()]
        words = bare(text)
        # From its end backwards: how much is still to be found, and the units that are taken.
        waiting: list[tuple[int, tuple[int, ...]]] = []
        for start, numbers in self._ending(words):
            waiting += [(start, (number,)) for number in numbers[: _MOST_STEPS // 4]]
        for _ in range(_MOST_STEPS):
            if not waiting:
                break
            end, taken = waiting.pop()
            rest = words[:end]
            is_found = not rest or rest in self._labels
            if is_found and self._is_whole(taken) and not self._is_turned_round(taken):
                return max(self._units[number].line for number in taken)
            for start, numbers in self._ending(rest):
                waiting += [(start, (*taken, one)) for one in self._before(taken, numbers)]
        return None

    def _ending(self, words: str) -> Iterator[tuple[int, list[int]]]:
        """The units that these words end in, by where they start."""
        for length in self._lengths:
            if length <= len(words) and (numbers := self._by_words.get(words[-length:])):
                yield len(words) - length, numbers

    def _before(self, taken: tuple[int, ...], numbers: list[int]) -> Iterator[int]:
        """Of some units that read alike, those that can come before the last that was taken."""
        last = self._units[taken[-1]]
        place = bisect_left(numbers, taken[-1])
        for number in numbers[max(0, place - 1) : place + 2]:
            unit = self._units[number]
            if number in taken:
                continue
            if number in last.above:
                yield number
            elif number > taken[-1]:
                if unit.is_bullet and last.is_bullet and self._are_siblings(unit, last):
                    yield number
            elif last.is_heading:
                if not unit.is_heading:  # an entry can run over several sections
                    yield number
            elif unit.section == last.section and not unit.governs:
                yield number

    @staticmethod
    def _are_siblings(first: _Unit, second: _Unit) -> bool:
        return first.section == second.section and first.above == second.above

    def _is_whole(self, taken: tuple[int, ...]) -> bool:
        """A sentence or a nested item that has been added may limit or cancel the rest."""
        governing = {above for number in taken for above in self._units[number].above}
        needed: set[int] = set()
        for number in taken:
            unit = self._units[number]
            # What a lead-in introduces can be several entries.
            if not (number in governing and unit.text.rstrip("*_ ").endswith((":", "："))):
                needed.update(unit.block, unit.nested)
        return not any(bare(self._units[number].text) for number in needed.difference(taken))

    def _is_turned_round(self, taken: tuple[int, ...]) -> bool:
        lacking = {above for number in taken for above in self._units[number].above} - set(taken)
        return any(REVERSES.search(self._units[number].text) for number in lacking)


class _Scanner:
    """Cuts a file into units, and notes what governs each."""

    def __init__(self, text: str) -> None:
        self.units: list[_Unit] = []
        self._section = 0
        self._headings: list[tuple[int, int]] = []  # each with its level
        self._items: list[tuple[int, int]] = []  # each with its indent
        self._lead_in: tuple[int, ...] = ()
        self._has_led = False
        self._end_of_prose = 0  # the line
        front = _FRONT_MATTER.match(text)
        if front:
            text = _blank(front) + text[front.end() :]
        self._lines = [line.rstrip() for line in _COMMENT.sub(_blank, text).split("\n")]
        self._at = 0
        while self._at < len(self._lines):
            self._take(self._lines[self._at])

    def _line(self, number: int) -> str:
        return self._lines[number] if number < len(self._lines) else ""

    def _take(self, line: str) -> None:
        following = self._line(self._at + 1)
        self._at += 1
        if not line or _RULE.fullmatch(line):
            return
        if _FENCE.match(line):
            self._take_code(line)
        elif heading := _HEADING.match(line):
            self._take_heading(line, len(heading[1]))
        elif "|" in line and _TABLE_RULE.fullmatch(following):
            self._take_table(line)
        elif re.fullmatch("={3,}|-{3,}", following) and not _ITEM.match(line) and line[-1] != ".":
            self._take_heading(line, 1 if following[0] == "=" else 2)
        else:
            self._take_prose(line)

    def _add(self, text: str) -> _Unit:
        above = (*(n for n, _ in self._headings), *self._lead_in, *(n for n, _ in self._items))
        for number in above:
            self.units[number].governs = True
        self.units.append(_Unit(text, self._at, self._section, above))
        self._has_led = True
        return self.units[-1]

    def _take_heading(self, line: str, level: int) -> None:
        self._section += 1
        self._headings = [outer for outer in self._headings if outer[1] < level]
        self._items, self._lead_in = [], ()
        self._add(line).is_heading = True
        self._headings.append((len(self.units) - 1, level))

    def _take_code(self, fence: str) -> None:
        self._leave_items(fence)
        self._add(fence)
        while self._at < len(self._lines):
            line = self._lines[self._at]
            self._at += 1
            self._add(line)
            if _FENCE.match(line):
                break

    def _take_table(self, header: str) -> None:
        self._leave_items(header)
        names = header.strip().strip("|").split("|")
        self._add(header)
        self._at += 1
        self._add(self._line(self._at - 1))
        while "|" in (row := self._line(self._at)):
            self._at += 1
            cells = re.split(r"(?<!\\)\|", row.strip().strip("|"))
            labelled = [f"{name}: {cell}" for name, cell in zip(names, cells) if cell.strip()]
            self._add(row).is_bullet = True
            self._add("; ".join(labelled)).is_bullet = True

    def _leave_items(self, line: str) -> int:
        """Those that the line is not nested in. Returns its indent."""
        line = line.expandtabs(4)
        indent = len(line) - len(line.lstrip())
        self._items = [outer for outer in self._items if outer[1] + 1 < indent]
        return indent

    def _take_prose(self, line: str) -> None:
        item = _ITEM.match(line)
        follows_a_gap = self._at < 2 or not self._lines[self._at - 2]
        indent = self._leave_items(line)
        is_paragraph = not (item or self._items)
        if is_paragraph and follows_a_gap and self._has_led:
            self._lead_in = ()
        # A heading, a rule, a table or code ends a paragraph as a blank line does.
        goes_on = not (item or follows_a_gap) and self._end_of_prose == self._at - 1
        text = _MARKER.sub("", line, count=1)
        while _goes_on(text, following := self._line(self._at)):
            text += " " + following.lstrip(" \t>")
            self._at += 1
        sentences = [one for one in _SENTENCE_END.split(text) if one.strip()]
        block = self.units[-1].block if goes_on and self.units else []
        self._end_of_prose = self._at
        for sentence in sentences:
            unit = self._add(sentence)
            unit.is_bullet = bool(item and item[2]) or not (item or is_paragraph)
            unit.block = block
            block.append(len(self.units) - 1)
            for outer, _ in self._items:
                self.units[outer].nested.append(len(self.units) - 1)
        if sentences and item:
            self._items.append((len(self.units) - 1, indent))
        elif sentences and is_paragraph and self._leads_in(sentences[-1]):
            self._lead_in, self._has_led = (len(self.units) - 1,), False

    def _leads_in(self, sentence: str) -> bool:
        end = sentence.rstrip("*_ ")[-1:]
        if end in (":", "："):
            return True
        following = self._line(self._at) or self._line(self._at + 1)
        is_open = end not in ".。!！" or _POINTS_ON.search(sentence)
        return bool(is_open and _ITEM.match(following))


def _blank(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _goes_on(text: str, line: str) -> bool:
    """Whether a line is the rest of a sentence that was wrapped."""
    start = line.lstrip(" \t>")[:1]
    if not start or any(kind.match(line) for kind in (_ITEM, _HEADING, _FENCE)):
        return False
    return start.islower() and start.isascii() and text[-1:] not in ".。!！?？"
