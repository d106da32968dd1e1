"""Cuts Markdown or plain text into elements. Each line with anything on it is in one of them."""

from __future__ import annotations

import re
import textwrap
from typing import TYPE_CHECKING

from memcore.transfer.importing import includes, lead_ins, prose
from memcore.transfer.importing.elements import (
    SENTENCE_ENDS,
    Element,
    ends_with_a_colon,
    is_a_sentence,
)
from memcore.util.chinese import either_script

if TYPE_CHECKING:
    from memcore.transfer.importing.elements import ElementKind

BANNER_LEVEL = 7  # of `=== Tests ===`, which ranks below every other heading

_FENCE = re.compile(r"\s{0,40}(?:[-*+] )?(?P<mark>`{3,}(?=[^`]*$)|~{3,})")
_HEADING = re.compile(r" {0,3}(?P<hashes>#{1,6})(?:[ \t\u3000]|(?=[\u4e00-\u9fff])|$)")
_TRAILING_OPTIONAL = re.compile("<!-- optional -->$")  # left over from the MADR template
_BANNER = re.compile(
    r" {0,3}(?:==|---|\*\*\* |[━─═—＝]{2})[-=*━─═—＝ ]{0,80}(?P<text>[^-=*━─═—＝ ].{0,80}?)"
    r"[-=*━─═—＝ ]{0,80}(?:==|---| \*\*\*|[━─═—＝]{2})"
)
_BREAK = re.compile(r" {0,3}(?:([-*_=—＊━─═])(?: {0,3}\1){2,200}|[§⁂]{1,9})")
_ITEM = re.compile(
    r"(?P<indent>[ \t]{0,40})(?:[-*+][ \t]|[•·●]|(?P<number>\d{1,3})(?:[.)][ \t]|、))"
)
_CHAPTER = either_script(
    r"\s{0,4}(?:(?i:chapter|part|scene) [\dIVXLC]{1,6}\b|第\w{1,6}[章回节幕])[^.。,，]{0,40}"
)
_UNDERLINE = re.compile(r" {0,3}(?:={2,}|-{2,}|([~^+━─═])\1{3,})")
_TABLE_RULE = re.compile(r"[ |:]{0,20}-[- |:]*")
_OPENING_TAG = re.compile(r"\s*<(?P<text>(?P<name>[^\W\d][\w.-]{0,60})(?: [^<>]{0,300})?)(?<!/)>")
_CLOSING_TAG = re.compile(r"</([^<>]{1,80})>")
_ANY_TAG = re.compile(r"</?\w[^<>]{0,300}>")
_HEADING_TAG = re.compile(r"(?i)summary|title|h([1-6])")
_WHOLE_TAG = re.compile(r"(?i)table|pre|[uod]l")  # what they hold means little apart
_LAYOUT_TAG = re.compile(r"(?i)details|div|p|center|span|a|picture|br|hr|img|source")
_LABEL_LENGTH = 40


def parse(lines: list[str], start: int, is_plain_text: bool) -> list[Element]:
    """The lines have no trailing spaces. Those before `start` are passed over."""
    return _Parser(lines, start, is_plain_text).parse()


def included(lines: list[str], elements: list[Element]) -> list[tuple[int, str]]:
    """The line and the path of each `@path` outside code."""
    found = []
    for element in elements:
        if "@" not in element.text or element.kind in ("code", "comment"):
            continue
        is_code = False  # an item can hold some
        for number in range(element.first, element.last + 1):
            line = lines[number - 1]
            if _FENCE.match(line):
                is_code = not is_code
            elif not is_code:
                found += [(number, path) for path in includes.paths_in(line)]
    return list(dict.fromkeys(found))


class _Parser:
    def __init__(self, lines: list[str], start: int, is_plain_text: bool) -> None:
        self.lines = list(lines)  # a tag or a comment is taken off its line once it is read
        self.at = start
        self.is_plain_text = is_plain_text
        self.elements: list[Element] = []
        self.open_tags: list[str] = []
        self.last_closed: dict[str, int] = {}  # the last line that has each closing mark
        for number, line in enumerate(lines):
            if ">" in line:
                self.last_closed.update(dict.fromkeys(_CLOSING_TAG.findall(line), number))
                if "-->" in line:
                    self.last_closed["!--"] = number

    def parse(self) -> list[Element]:
        while self.at < len(self.lines):
            line = self.lines[self.at]
            if not line:
                self.at += 1
            elif "<" not in line or not self._take_markup(line):
                self._take_element(line)
                if self.open_tags:
                    self._take_trailing_tag()
        for name in reversed(self.open_tags):
            self.elements.append(Element("close", name, self.at, self.at))
        return self.elements

    def _take_element(self, line: str) -> None:
        if _BREAK.fullmatch(line):
            self._emit("break", "", self.at + 1)
        elif heading := self._marked_heading(line):
            self._emit("heading", heading[0], self.at + 1, heading[1])
        elif line.startswith(("    ", "\t")) and self._is_indented_code(line):
            self._take_indented_code()
        elif includes.is_whole_line(line):
            self._emit("include", line, self.at + 1)
        elif marker := _ITEM.match(line):
            self._take_item(marker)
        elif fence := _FENCE.match(line):
            end = self._fence_end(self.at, fence)
            self._emit("code", self._dedented(end), end)
        elif level := self._underline_level(self.at):
            self._emit("heading", line.strip(), self.at + 2, level)
        elif self._is_table(self.at):
            self._take_table()
        else:
            self._take_prose()

    def _line(self, number: int) -> str:
        return self.lines[number] if number < len(self.lines) else ""

    def _emit(self, kind: ElementKind, text: str, end: int, level: float = 0) -> None:
        self.elements.append(Element(kind, text, self.at + 1, end, level))
        self.at = end

    def _is_table(self, number: int) -> bool:
        if "|" not in self._line(number):
            return False
        rule = self._line(number + 1)
        return "|" in rule and bool(_TABLE_RULE.fullmatch(rule))

    def _dedented(self, end: int) -> str:
        return textwrap.dedent("\n".join(self.lines[self.at : end])).strip()

    def _ends_paragraph(self, number: int) -> bool:
        line = self._line(number)
        if not line or _ITEM.match(line) or _FENCE.match(line) or _BREAK.fullmatch(line):
            return True
        if self._marked_heading(line) or self._is_table(number) or includes.is_whole_line(line):
            return True
        return self._is_at_markup(number)

    def _fence_end(self, start: int, fence: re.Match[str]) -> int:
        mark = fence["mark"]
        for number in range(start + 1, len(self.lines)):
            line = self.lines[number].strip()
            if line.startswith(mark) and not line.strip(mark[0]):
                return number + 1
        return len(self.lines)

    def _marked_heading(self, line: str) -> tuple[str, int] | None:
        if line[0].isalnum() and not self.is_plain_text:
            return None
        if marker := _HEADING.match(line):
            text = _TRAILING_OPTIONAL.sub("", line[marker.end() :]).strip()
            if text.rstrip("#")[-1:] in ("", " "):  # the `#` of `C#` closes nothing
                text = text.rstrip("#")
            return text.strip(" *"), len(marker["hashes"])
        if banner := _BANNER.fullmatch(line):
            return banner["text"], BANNER_LEVEL
        if self.is_plain_text and _CHAPTER.fullmatch(line):
            return line.strip(), 2
        return None

    def _underline_level(self, number: int) -> int:
        line, below = self.lines[number], self._line(number + 1).strip()
        if not _UNDERLINE.fullmatch(below) or len(line) >= 80 or is_a_sentence(line):
            return 0
        if below[0] == "~" and (len(below) < len(line) or ends_with_a_colon(line)):
            return 0  # it opens a block of code
        return {"=": 1, "-": 2}.get(below[0], 3)

    def _is_at_markup(self, number: int) -> bool:
        """Whether a comment or a wrapping tag starts this line, or a tag closed the one before."""
        if self.open_tags and self._ends_with_closing_tag(self.lines[number - 1]):
            return True
        line = self.lines[number].lstrip()
        if not line.startswith("<"):
            return False
        if line.startswith(("<!--", "</")):
            return True
        tag = _OPENING_TAG.match(line)
        return bool(tag and (self._wraps(tag, number) or _HEADING_TAG.fullmatch(tag["name"])))

    def _wraps(self, tag: re.Match[str], number: int) -> bool:
        if f"</{tag['name']}>" in tag.string:
            return False
        return tag.end() == len(tag.string) or self.last_closed.get(tag["name"], 0) > number

    def _take_markup(self, line: str) -> bool:
        """Takes the comment or the tag that opens the line, if any does."""
        line = line.lstrip()
        if line.startswith("<!--") and self.last_closed.get("!--", -1) >= self.at:
            self._take_up_to("-->", "comment")
            return True
        if closing := _CLOSING_TAG.match(line):
            self._close(closing[1], self.at + 1)
            self.lines[self.at] = line[closing.end() :].strip()
            return True
        tag = _OPENING_TAG.match(line)
        return bool(tag and self._take_tag(tag))

    def _take_tag(self, tag: re.Match[str]) -> bool:
        name = tag["name"]
        is_closed = self.last_closed.get(name, -1) >= self.at
        if is_closed and _WHOLE_TAG.fullmatch(name):
            self._take_up_to(f"</{name}>", "code")
        elif is_closed and (heading := _HEADING_TAG.fullmatch(name)):
            self._take_up_to(f"</{name}>", "heading")
            text = " ".join(_ANY_TAG.sub("", self.elements[-1].text).split())
            self.elements[-1] = self.elements[-1]._replace(text=text, level=int(heading[1] or 0))
        elif self._wraps(tag, self.at):
            text = "" if _LAYOUT_TAG.fullmatch(name) else tag["text"]
            if is_closed:
                self.open_tags.append(name)
                self.elements.append(Element("open", text, self.at + 1, self.at + 1))
            else:
                rank = lead_ins.MARKED_TITLE
                kind: ElementKind = "title" if text else "comment"
                self.elements.append(Element(kind, tag[0], self.at + 1, self.at + 1, rank))
            self.lines[self.at] = tag.string[tag.end() :].strip()
        else:
            return False
        return True

    def _take_up_to(self, mark: str, kind: ElementKind) -> None:
        """What follows the mark on its line is left to be read."""
        end = self.at
        while mark not in self.lines[end] and end + 1 < len(self.lines):
            end += 1
        inside, found, rest = self.lines[end].partition(mark)
        self.lines[end] = inside + found
        self._emit(kind, self._dedented(end + 1), end + 1)
        self.at = end
        self.lines[end] = rest.strip()

    def _ends_with_closing_tag(self, text: str) -> bool:
        name = self.open_tags[-1]
        return text.endswith(f"</{name}>") and text.count(f"</{name}>") > text.count(f"<{name}")

    def _take_trailing_tag(self) -> None:
        element = self.elements[-1]
        if element.kind != "code" and self._ends_with_closing_tag(element.text):
            name = self.open_tags[-1]
            text = element.text.removesuffix(f"</{name}>").rstrip()
            self.elements[-1] = element._replace(text=text)
            self._close(name, element.last)

    def _close(self, name: str, line: int) -> None:
        if name not in self.open_tags:
            self.elements.append(Element("comment", f"</{name}>", line, line))
            return
        while True:
            inner = self.open_tags.pop()
            self.elements.append(Element("close", inner, line, line))
            if inner == name:
                return

    def _is_indented_code(self, line: str) -> bool:
        return not (self.is_plain_text or self.open_tags or _ITEM.match(line) or _FENCE.match(line))

    def _take_indented_code(self) -> None:
        end = self.at
        while end < len(self.lines) and self.lines[end][:1] in ("", " ", "\t"):
            end += 1
        self._emit("code", "\n".join(self.lines[self.at : end]).rstrip(), end)

    def _take_table(self) -> None:
        headers = _cells(self.lines[self.at])
        self._emit("columns", "; ".join(filter(None, headers)), self.at + 2)
        while "|" in (line := self._line(self.at)) and not _HEADING.match(line):
            self._emit("row", _labelled(headers, _cells(line)), self.at + 1)

    def _take_prose(self) -> None:
        """Lines with no blank one between them: paragraphs, and the titles among them."""
        start = self.at
        end = start + 1
        while not self._ends_paragraph(end):
            end += 1
        for number in range(start, end):
            line = _unquoted(self.lines[number]).strip()
            if len(line) > lead_ins.TITLE_LENGTH or line.endswith(SENTENCE_ENDS):
                continue
            rank = lead_ins.title_rank(line, number == start)
            if number == start:
                rank = rank or self._rank_of_a_first_line(line, end)
            if rank:
                self._take_paragraph(number)
                self._emit("title", line, number + 1, rank)
        self._take_paragraph(end)

    def _rank_of_a_first_line(self, line: str, end: int) -> int:
        if len(line) > _LABEL_LENGTH or is_a_sentence(line):
            return lead_ins.NONE
        if ends_with_a_colon(line):
            return lead_ins.SENTENCE if end > self.at + 1 else lead_ins.NONE
        if not self.is_plain_text or re.search("[:：,，?？]", line):
            return lead_ins.NONE
        below = (self._line(self.at + 1) or self._line(self.at + 2)).strip()
        is_over_sentences = is_a_sentence(below) and not below[0].islower()
        return lead_ins.PLAIN_TITLE if is_over_sentences else lead_ins.NONE

    def _take_paragraph(self, end: int) -> None:
        lines = [_unquoted(line) for line in self.lines[self.at : end]]
        if len(lines) > 1 and prose.are_separate_notes(lines, self.is_plain_text):
            for line in lines:
                self._emit("paragraph", line.strip(), self.at + 1)
        elif lines:
            self._emit("paragraph", prose.unwrapped(lines), end)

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
            text.add_wrapped(line[:indent].lstrip() + line[indent:])
            end = number + 1
        self._emit("step" if marker["number"] else "item", text.joined(), end)

    def _next_line_of_item(self, end: int, indent: int) -> int | None:
        number = end
        while number < len(self.lines) and not self.lines[number]:
            number += 1
        if number == len(self.lines):
            return None
        line = self.lines[number]
        if self.open_tags and line.lstrip() == f"</{self.open_tags[-1]}>":
            return None
        if _is_nested(line.expandtabs(4), indent):
            return number
        if number > end or self._ends_paragraph(number):
            return None
        # It was wrapped without an indent, unless it leads into what follows it.
        is_lead_in = ends_with_a_colon(line) and not line[0].islower()
        if is_lead_in or lead_ins.title_rank(line, line.isupper()) or self._underline_level(number):
            return None
        return number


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
                indent = prose.indentation(parts[0])
                lines.append(indent + prose.unwrapped(parts, f"{indent}  "))
            else:
                lines += parts
        return "\n".join(lines)


def _is_nested(line: str, item_indent: int) -> bool:
    depth = len(prose.indentation(line)) - item_indent
    if depth == 1 and _ITEM.match(line):
        return False  # an item that is one space further in is an untidy sibling
    return depth > 0


def _unquoted(line: str) -> str:
    return line.lstrip("> ") if line.startswith(">") else line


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
