"""Cuts Markdown or plain text into blocks: headings, paragraphs, list items, code and table rows."""

from __future__ import annotations

import re
import textwrap
from typing import NamedTuple

from memcore.errors import MemcoreError
from memcore.recall.text.terms import is_unspaced

_FENCE = re.compile(r"\s{0,40}(?:[-*+] )?(`{3,}(?=[^`]*$)|~{3,})")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t\u3000]|(?=[\u4e00-\u9fff])|$)")
_BREAK = re.compile(r" {0,3}([-*_=—＊])(?: {0,3}\1){2,200}")
_ITEM = re.compile(r"([ \t]{0,40})(?:([-*+])[ \t]|([•·●])|(\d{1,3})(?:[.)][ \t]|、))")
_CHAPTER = re.compile(
    r"\s{0,4}(?:(?i:chapter|part|scene) [\dIVXLC]{1,6}\b|第\w{1,6}[章回节幕])[^.。,，]{0,40}"
)
_TABLE_RULE = re.compile(r"[ |:]{0,20}-[- |:]*")


class Block(NamedTuple):
    kind: str  # heading, paragraph, item, step, code, row or break
    text: str
    first: int
    last: int
    level: int = 0


def front_matter(lines: list[str]) -> tuple[dict[str, str], int]:
    """The simple `key: value` pairs at the top of a file, and how many lines they take."""
    start = next((number for number, line in enumerate(lines) if line), 0)
    following = next((line for line in lines[start + 1 : start + 9] if line and line[0] != "#"), "")
    if lines[start] != "---" or not re.match(r"[\w-]{1,60} ?:", following):
        return {}, 0
    values: dict[str, str] = {}
    key = ""
    for number, line in enumerate(lines[start + 1 : start + 300], start + 2):
        if line in ("---", "..."):
            return values, number
        pair = re.match(r"\s{0,8}([\w-]{1,60}) ?:(?!//)(.*)", line)
        if pair:
            key = pair[1].lower()
            values[key] = ", ".join(
                part.strip(" \"'") for part in pair[2].strip(" []>|").split(", ")
            )
        elif line.strip() and key:
            joint = ", " if line.strip().startswith("- ") else " "
            values[key] = joint.join(
                filter(None, (values[key], line.strip().removeprefix("- ").strip("\"'")))
            )
    raise MemcoreError(f"its front matter, opened at line {start + 1}, is never closed with ---")


def unwrapped(lines: list[str]) -> str:
    """Lines that were only wrapped, as one. Chinese takes no space at a wrap."""
    parts: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        touches_wide = (
            parts
            and (is_unspaced(line[0]) or line[0] > "\uff00")
            and (is_unspaced(parts[-1][-1]) or parts[-1][-1] > "\uff00")
        )
        parts += [line] if not parts or touches_wide else [" ", line]
    return "".join(parts)


def _cells(line: str) -> list[str]:
    return [
        cell.strip().replace("\0", "|")
        for cell in line.replace("\\|", "\0").strip().strip("|").split("|")
    ]


class _Reader:
    def __init__(self, lines: list[str], start: int, plain: bool) -> None:
        self.lines = lines
        self.at = start
        self.plain = plain
        self.blocks: list[Block] = []

    def line(self, number: int) -> str:
        return self.lines[number] if number < len(self.lines) else ""

    def emit(self, kind: str, text: str, end: int, level: int = 0) -> None:
        self.blocks.append(Block(kind, text, self.at + 1, end, level))
        self.at = end

    def fence_end(self, start: int) -> int:
        mark = _FENCE.match(self.lines[start])[1]  # type: ignore[index]
        for number in range(start + 1, len(self.lines)):
            line = self.lines[number].strip()
            if line.startswith(mark) and not line.strip(mark[0]):
                return number + 1
        return len(self.lines)

    def is_table(self, number: int) -> bool:
        return (
            "|" in self.line(number)
            and "|" in self.line(number + 1)
            and bool(_TABLE_RULE.fullmatch(self.line(number + 1)))
        )

    def starts_block(self, number: int) -> bool:
        line = self.line(number)
        return (
            not line
            or line.startswith("<!--")
            or self.is_table(number)
            or bool(
                _FENCE.match(line)
                or _HEADING.match(line)
                or _ITEM.match(line)
                or _BREAK.fullmatch(line)
            )
        )

    def read(self) -> list[Block]:
        while self.at < len(self.lines):
            line, underline = self.lines[self.at], self.line(self.at + 1)
            if not line:
                self.at += 1
            elif line.lstrip().startswith("<!--"):
                self.at = (
                    next(
                        (
                            number
                            for number in range(self.at, len(self.lines))
                            if "-->" in self.lines[number]
                        ),
                        len(self.lines),
                    )
                    + 1
                )
            elif _BREAK.fullmatch(line):
                self.emit("break", "", self.at + 1)
            elif item := _ITEM.match(line):
                self.item(item)
            elif _FENCE.match(line):
                end = self.fence_end(self.at)
                self.emit(
                    "code", textwrap.dedent("\n".join(self.lines[self.at : end])).strip(), end
                )
            elif heading := _HEADING.match(line):
                self.emit(
                    "heading",
                    line[heading.end() :].strip().rstrip("#").strip(" *"),
                    self.at + 1,
                    len(heading[1]),
                )
            elif (
                len(underline) > 2
                and set(underline) in ({"="}, {"-"})
                and len(line) < 80
                and line[-1] not in ".。!！"
            ):
                self.emit("heading", line.strip(), self.at + 2, 1 + (underline[0] == "-"))
            elif self.plain and _CHAPTER.fullmatch(line):
                self.emit("heading", line.strip(), self.at + 1, 2)
            elif self.is_table(self.at):
                self.table()
            elif line.startswith(("    ", "\t")) and not self.plain:
                end = next(
                    (
                        number
                        for number in range(self.at, len(self.lines))
                        if self.lines[number][:1] not in " \t"
                    ),
                    len(self.lines),
                )
                self.emit("code", "\n".join(self.lines[self.at : end]).rstrip(), end)
            else:
                self.paragraph()
        return self.blocks

    def table(self) -> None:
        headers = _cells(self.lines[self.at])
        self.at += 2
        while "|" in self.line(self.at):
            cells = _cells(self.lines[self.at])
            labels = headers + [""] * len(cells)
            self.emit(
                "row",
                "; ".join(
                    f"{label}: {cell}" if label else cell
                    for label, cell in zip(labels, cells)
                    if cell
                ),
                self.at + 1,
            )

    def paragraph(self) -> None:
        end = self.at + 1
        while not self.starts_block(end):
            end += 1
        lines = [
            line.lstrip("> ") if line[0] == ">" else line for line in self.lines[self.at : end]
        ]
        is_glossary = all(
            re.match(r"\d\d?:\d\d |[^.。,，]{1,48}?(?:: |：|:\*\* | [-–—=] )", line)
            for line in lines
        )
        # Plain notes are often one to a line. Wrapped prose has full lines that stop in mid-sentence.
        is_unwrapped = self.plain and (
            all(line[:1].isupper() for line in lines)
            or all(line[-1:] in '.。!！?？"”」' for line in lines)
            or all(len(line.encode()) < 56 or len(line) > 160 for line in lines)
        )
        if len(lines) > 1 and (is_glossary or is_unwrapped):
            for line in lines:
                self.emit("paragraph", line.strip(), self.at + 1)
        else:
            self.emit("paragraph", unwrapped(lines), end)

    def item(self, marker: re.Match[str]) -> None:
        """A list item with all that is nested in it."""
        indent = len(marker[1].expandtabs(4))
        groups = [
            [self.lines[self.at][marker.end() :].strip()]
        ]  # wrapped lines are grouped; each group is one line out
        end = number = self.at + 1
        if _FENCE.match(self.lines[self.at]):
            end = number = self.fence_end(self.at)
            groups += [[line] for line in self.lines[self.at + 1 : end]] + [[]]
        while number < len(self.lines):
            line = self.lines[number].expandtabs(4)
            is_nested = len(line) - len(line.lstrip()) > indent + bool(_ITEM.match(line))
            if line and not (is_nested or (number == end and not self.starts_block(number))):
                break
            if line and _FENCE.match(line):
                end = self.fence_end(number)
                groups += [[code] for code in self.lines[number:end]] + [[]]
            elif line:
                if number > end or _ITEM.match(line) or line.lstrip().startswith("|"):
                    groups.append([])
                groups[-1].append(line[indent:])
                end = number + 1
            number = max(number + 1, end)
        text = "\n".join(
            group[0]
            if len(group) == 1
            else group[0][: len(group[0]) - len(group[0].lstrip())] + unwrapped(group)
            for group in groups
            if group
        )
        self.emit("step" if marker[4] else "item", text, end)


def cut(lines: list[str], start: int, plain: bool) -> list[Block]:
    return _Reader(lines, start, plain).read()
