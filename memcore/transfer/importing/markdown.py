"""Cuts Markdown or plain text into elements: headings, paragraphs, items, code and table rows."""

from __future__ import annotations

import re
import textwrap
from itertools import groupby
from typing import Literal, NamedTuple

from memcore.recall.text.terms import is_unspaced
from memcore.transfer.importing import includes

ElementKind = Literal["heading", "paragraph", "item", "step", "code", "row", "break"]
SENTENCE_ENDS = ".。!！"

_FENCE = re.compile(r"\s{0,40}(?:[-*+] )?(?P<mark>`{3,}(?=[^`]*$)|~{3,})")
_HEADING = re.compile(r" {0,3}(?P<hashes>#{1,6})(?:[ \t\u3000]|(?=[\u4e00-\u9fff])|$)")
_BREAK = re.compile(r" {0,3}([-*_=—＊])(?: {0,3}\1){2,200}")
_ITEM = re.compile(
    r"(?P<indent>[ \t]{0,40})(?:[-*+][ \t]|[•·●]|(?P<number>\d{1,3})(?:[.)][ \t]|、))"
)
_CHAPTER = re.compile(
    r"\s{0,4}(?:(?i:chapter|part|scene) [\dIVXLC]{1,6}\b|第\w{1,6}[章回节幕])[^.。,，]{0,40}"
)
_TABLE_RULE = re.compile(r"[ |:]{0,20}-[- |:]*")
_TIME_OR_TERM = re.compile(r"\d\d?:\d\d |[^.。,，]{1,48}?(?:: |：|:\*\* | [-–—=] )")
_UNDERLINE_LEVELS = {"=": 1, "-": 2}


class Element(NamedTuple):
    kind: ElementKind  # a step is a numbered item
    text: str
    first: int  # line, counted from 1
    last: int
    level: int = 0  # of a heading


class Section(NamedTuple):
    headings: list[str]  # from the outermost to its own
    elements: list[Element]


def parse(lines: list[str], start: int, is_plain_text: bool) -> list[Element]:
    """The lines have no trailing spaces. Those before `start` are passed over."""
    return _Parser(lines, start, is_plain_text).parse()


def included(lines: list[str], elements: list[Element]) -> list[tuple[int, str]]:
    """The line and the path of each `@path` outside code."""
    found = []
    for element in elements:
        if element.kind == "code":
            continue
        is_code = False  # an item can hold some
        for number in range(element.first, element.last + 1):
            line = lines[number - 1]
            if _FENCE.match(line):
                is_code = not is_code
            elif "@" in line and not is_code:
                found += [(number, path) for path in includes.paths_in(line)]
    return found


def joined(elements: list[Element]) -> str:
    """Elements as one text, with list markers put back."""
    lines = []
    for _, run in groupby(elements, lambda element: element.kind):
        for number, element in enumerate(run, 1):
            lines.append(_with_marker(element, number))
    return "\n".join(filter(None, lines))


def _with_marker(element: Element, number: int) -> str:
    if element.kind in ("item", "row"):
        return f"- {element.text}"
    if element.kind == "step":
        return f"{number}. {element.text}"
    if element.kind == "heading":
        return f"{element.text}:"
    return element.text


class _Parser:
    def __init__(self, lines: list[str], start: int, is_plain_text: bool) -> None:
        self.lines = lines
        self.at = start
        self.is_plain_text = is_plain_text
        self.elements: list[Element] = []

    def parse(self) -> list[Element]:
        while self.at < len(self.lines):
            if line := self.lines[self.at]:
                self._take_element(line)
            else:
                self.at += 1
        return self.elements

    def _take_element(self, line: str) -> None:
        if line.lstrip().startswith("<!--"):
            self._skip_comment()
        elif _BREAK.fullmatch(line):
            self._emit("break", "", self.at + 1)
        elif includes.is_whole_line(line) and not line.startswith(("    ", "\t")):
            self._emit("break", "", self.at + 1)
        elif marker := _ITEM.match(line):
            self._take_item(marker)
        elif fence := _FENCE.match(line):
            self._take_fenced_code(fence)
        elif heading := self._heading(line):
            self.elements.append(heading)
            self.at = heading.last
        elif self._is_table(self.at):
            self._take_table()
        elif line.startswith(("    ", "\t")) and not self.is_plain_text:
            self._take_indented_code()
        else:
            self._take_paragraph()

    def _line(self, number: int) -> str:
        return self.lines[number] if number < len(self.lines) else ""

    def _emit(self, kind: ElementKind, text: str, end: int) -> None:
        self.elements.append(Element(kind, text, self.at + 1, end))
        self.at = end

    def _is_table(self, number: int) -> bool:
        if "|" not in self._line(number):
            return False
        rule = self._line(number + 1)
        return "|" in rule and bool(_TABLE_RULE.fullmatch(rule))

    def _ends_paragraph(self, number: int) -> bool:
        line = self._line(number)
        if not line or line.startswith("<!--") or self._is_table(number):
            return True
        if _FENCE.match(line) or _HEADING.match(line) or includes.is_whole_line(line):
            return True
        return bool(_ITEM.match(line) or _BREAK.fullmatch(line))

    def _fence_end(self, start: int, fence: re.Match[str]) -> int:
        mark = fence["mark"]
        for number in range(start + 1, len(self.lines)):
            line = self.lines[number].strip()
            if line.startswith(mark) and not line.strip(mark[0]):
                return number + 1
        return len(self.lines)

    def _heading(self, line: str) -> Element | None:
        first = self.at + 1
        if marker := _HEADING.match(line):
            text = line[marker.end() :].strip().rstrip("#").strip(" *")
            return Element("heading", text, first, first, level=len(marker["hashes"]))
        level = _underline_level(self._line(self.at + 1))
        if level and len(line) < 80 and line[-1] not in SENTENCE_ENDS:
            return Element("heading", line.strip(), first, first + 1, level)
        if self.is_plain_text and _CHAPTER.fullmatch(line):
            return Element("heading", line.strip(), first, first, level=2)
        return None

    def _skip_comment(self) -> None:
        while self.at < len(self.lines) and "-->" not in self.lines[self.at]:
            self.at += 1
        self.at += 1

    def _take_fenced_code(self, fence: re.Match[str]) -> None:
        end = self._fence_end(self.at, fence)
        code = "\n".join(self.lines[self.at : end])
        self._emit("code", textwrap.dedent(code).strip(), end)

    def _take_indented_code(self) -> None:
        end = self.at
        while end < len(self.lines) and self.lines[end][:1] in ("", " ", "\t"):
            end += 1
        self._emit("code", "\n".join(self.lines[self.at : end]).rstrip(), end)

    def _take_table(self) -> None:
        headers = _cells(self.lines[self.at])
        self.at += 2
        while "|" in self._line(self.at):
            self._emit("row", _labelled(headers, _cells(self.lines[self.at])), self.at + 1)

    def _take_paragraph(self) -> None:
        end = self.at + 1
        while not self._ends_paragraph(end):
            end += 1
        lines = [_unquoted(line) for line in self.lines[self.at : end]]
        if len(lines) > 1 and _are_separate_notes(lines, self.is_plain_text):
            for line in lines:
                self._emit("paragraph", line.strip(), self.at + 1)
        else:
            self._emit("paragraph", _unwrapped(lines), end)

    def _take_item(self, marker: re.Match[str]) -> None:
        """A list item with all that is nested in it."""
        indent = len(marker["indent"].expandtabs(4))
        text = _ItemText(self.lines[self.at][marker.end() :].strip())
        end = self.at + 1
        if fence := _FENCE.match(self.lines[self.at]):
            end = self._fence_end(self.at, fence)
            text.add_code(self.lines[self.at + 1 : end])
        while (number := self._next_line_of_item(end, indent)) is not None:
            line = self.lines[number].expandtabs(4)
            if fence := _FENCE.match(line):
                end = self._fence_end(number, fence)
                text.add_code(self.lines[number:end])
                continue
            if number > end or _ITEM.match(line) or line.lstrip().startswith("|"):
                text.start_line()
            text.add_wrapped(line[indent:])
            end = number + 1
        self._emit("step" if marker["number"] else "item", text.joined(), end)

    def _next_line_of_item(self, end: int, indent: int) -> int | None:
        number = end
        while number < len(self.lines) and not self.lines[number]:
            number += 1
        if number == len(self.lines):
            return None
        if _is_nested(self.lines[number].expandtabs(4), indent):
            return number
        if number == end and not self._ends_paragraph(number):
            return number  # wrapped without an indent
        return None


class _ItemText:
    """The text of a list item. Lines that were only wrapped become one; the others stay apart."""

    def __init__(self, first_line: str) -> None:
        self._lines = [[first_line]]  # each as it was wrapped

    def start_line(self) -> None:
        self._lines.append([])

    def add_wrapped(self, part: str) -> None:
        self._lines[-1].append(part)

    def add_code(self, lines: list[str]) -> None:
        self._lines += [[line] for line in lines]
        self.start_line()

    def joined(self) -> str:
        lines = []
        for parts in self._lines:
            if len(parts) > 1:
                lines.append(_indentation(parts[0]) + _unwrapped(parts))
            else:
                lines += parts
        return "\n".join(lines)


def _indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _is_nested(line: str, item_indent: int) -> bool:
    depth = len(_indentation(line)) - item_indent
    if _ITEM.match(line):
        return depth > 1  # an item that is one space further in is an untidy sibling
    return depth > 0


def _underline_level(line: str) -> int | None:
    if len(line) > 2 and not line.strip(line[0]):
        return _UNDERLINE_LEVELS.get(line[0])
    return None


def _unquoted(line: str) -> str:
    return line.lstrip("> ") if line.startswith(">") else line


def _are_separate_notes(lines: list[str], is_plain_text: bool) -> bool:
    if all(map(_TIME_OR_TERM.match, lines)):
        return True  # a diary or a glossary
    if not is_plain_text:
        return False
    # Plain notes are often one to a line. Wrapped prose has full lines that stop in mid-sentence.
    return (
        all(line[:1].isupper() for line in lines)
        or all(line[-1:] in '.。!！?？"”」' for line in lines)
        or all(len(line.encode()) < 56 or len(line) > 160 for line in lines)
    )


def _unwrapped(lines: list[str]) -> str:
    """Lines that were only wrapped, as one. Chinese takes no space at a wrap."""
    parts: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        if parts and not (_is_wide(line[0]) and _is_wide(parts[-1][-1])):
            parts.append(" ")
        parts.append(line)
    return "".join(parts)


def _is_wide(letter: str) -> bool:
    return is_unspaced(letter) or letter > "\uff00"


def _cells(line: str) -> list[str]:
    # A file with a NUL is refused, so one can stand in for an escaped bar.
    cells = line.replace("\\|", "\0").strip().strip("|").split("|")
    return [cell.strip().replace("\0", "|") for cell in cells]


def _labelled(headers: list[str], cells: list[str]) -> str:
    parts = []
    for column, cell in enumerate(cells):
        if cell and column < len(headers) and headers[column]:
            parts.append(f"{headers[column]}: {cell}")
        elif cell:
            parts.append(cell)
    return "; ".join(parts)
