"""Reads Markdown and plain text, as pieces that each carry what governs them."""

from __future__ import annotations

import os
import re
from functools import partial
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.model.validation import MAX_TEXT
from memcore.transfer.importing import (
    decision_records,
    file_scope,
    former_texts,
    front_matter,
    labels,
    markdown,
    markdown_export,
    places,
    reasons,
    sections,
    statements,
    statuses,
    stock,
)
from memcore.transfer.importing.contents import Contents, Piece, Reach
from memcore.transfer.importing.elements import Element, joined
from memcore.transfer.importing.ledger import Ledger
from memcore.transfer.importing.statements import Statement
from memcore.util import display

if TYPE_CHECKING:
    from memcore.transfer.importing.decision_records import DecisionRecord
    from memcore.transfer.importing.sections import Section
    from memcore.transfer.importing.types import Format

_INDEX = re.compile(r"(?i)memory\.md|memory index")
_LINK_TO_A_NOTE = re.compile(r"[*_]{0,2}\[[^\]\n]{1,200}\]\((?!https?:)[^)\n]{1,300}\.md\)[^\n]*")
_NO_WORDS = re.compile(
    r"(?:\[?!\[[^\]]*\]\([^)]*\)(?:\]\([^)]*\))?\s*)+|\[[^\]]*\]\(#[^)]*\)|<(?:img|br|hr)\b[^>]*>"
    r"|[\s!-/:-@\[-_{-~]*"
)
_USUAL_REASONS = {"heading": "bare_heading", "columns": "bare_heading", "comment": "comment"}
_TOPIC_BYTES = 4000
_ENTRY_BYTES = MAX_TEXT - 1500  # the rest is for the headings and the scope
_DATE_LENGTH = 14  # a date further into a text is what it is about, not when it was written


def read(text: str, path: str, project_folder: str, format: Format) -> Contents:
    lines = [line.rstrip() for line in text.replace("\xa0", " ").split("\n")]
    notes = _Notes(lines, path, project_folder, format)
    notes.add_all()
    notes.ledger.report(notes.contents)
    return notes.contents


class _Notes:
    """Makes the pieces of one file."""

    def __init__(self, lines: list[str], path: str, project_folder: str, format: Format) -> None:
        self.contents = Contents(format)
        self.contents.lines = self.lines = lines
        self.ledger = Ledger(lines)
        self.path = path
        self.file_name = os.path.basename(path)
        self.front, start = front_matter.read(lines)
        front = self.front
        self.ledger.explain([Element("comment", "", 1, start)], "front_matter")
        self.elements = markdown.parse(lines, start, is_plain_text=format == "text")
        self.titles = [one for one in self.elements if one.kind == "heading" and one.level == 1]
        self.title = self.titles[0].text if self.titles else front.get("title", "")
        self.date = labels.date_in(front.get("date", "") + front.get("created", ""), self.file_name)
        self.folder = file_scope.folder(path, project_folder)
        self.applicability = places.mode_of(path) + labels.applicability(front, path, self.folder)
        self.triggers = file_scope.triggers(lines[:start], front, path, project_folder)
        self.contents.reach = Reach(self.applicability, tuple(self.triggers))
        self.is_index = any(map(_INDEX.fullmatch, (self.file_name, self.title)))
        self.former = former_texts.FormerTexts(lines, self.elements, front, self.folder)

    def add_all(self) -> None:
        if markdown_export.is_one(self.elements, self.lines):
            self.contents.pieces = markdown_export.pieces(self.elements, self.lines, self.ledger)
            return
        self.contents.includes = markdown.included(self.lines, self.elements)
        for element in self.elements:
            if element.kind == "include":
                self.ledger.take([element])
            elif element.kind in _USUAL_REASONS:
                self.ledger.explain([element], _USUAL_REASONS[element.kind])
        if self._add_memory_topic():
            return
        found = sections.of(self._worth_keeping(), self.ledger)
        required = self.contents.format == "adr"
        if record := decision_records.find(found, self.titles, self.front, self.path, required):
            self._add_record(record, found)
        else:
            self._add_sections(found, self.front.get("status", ""))

    def _worth_keeping(self) -> list[Element]:
        """A table's header is in each of its rows."""
        kept = []
        for element, following in zip(self.elements, [*self.elements[1:], None]):
            if element.kind == "columns" and following and following.kind == "row":
                self.ledger.take([element] if following.text else [])
            elif reason := self._reason_to_skip(element):
                self.ledger.explain([element], reason)
            else:
                kept.append(element)
        return kept

    def _reason_to_skip(self, element: Element) -> str | None:
        text = element.text
        if element.kind not in ("paragraph", "title", "item", "step", "row", "columns"):
            return None
        if text.startswith("~~") and re.fullmatch(r"~~(?:[^~]|~(?!~))*~~[.。]?", text):
            return "struck_out"
        if element is self.elements[0] and stock.names_a_tools_file(text):
            return "stock_title"
        if stock.is_text(text):
            return "stock_text"
        if self.is_index and _LINK_TO_A_NOTE.fullmatch(text):
            return "link_to_a_file"
        return "no_words" if len(text) < 2000 and _NO_WORDS.fullmatch(text) else None

    def _add_memory_topic(self) -> bool:
        """A file of a Claude Code memory folder stays whole: the rule, its reason and its use."""
        if "name" not in self.front or "type" not in self.front:
            return False
        body = [one for one in self.elements if one.kind not in ("break", "comment", "include")]
        text = joined(body)
        if not text or display.size(text) >= _TOPIC_BYTES:
            return False
        self._add(self._named(), Statement([], body), self.front.get("status", ""))
        return True

    def _named(self) -> list[Element]:
        """The name in the front matter, as a heading that stands on no line."""
        return [Element("heading", self.front.get("name") or self.front.get("title", ""), 1, 0)]

    def _add_record(self, record: DecisionRecord, found: list[Section]) -> None:
        self.contents.format = "adr"
        is_template = decision_records.is_template(self.path)
        for headings, elements in found:
            reason = "template" if is_template else "around_a_decision"
            self.ledger.explain([*headings, *elements], reason)
        if is_template:
            return
        headings, elements = record.decision
        for piece in self._add(headings or self._named(), Statement([], elements), record.status):
            piece.fields["kind"] = "decision"
        self._add_sections(record.others, record.status)
        if date := self._date_of(record):
            for piece in self.contents.pieces:
                piece.fields["created_at"] = date

    def _date_of(self, record: DecisionRecord) -> str | None:
        """A date that cannot be read is reported, and does not cost the decision its entry."""
        for text in (record.date, self.front.get("date", "")):
            try:
                if date := decision_records.day_in(text):
                    return date
            except MemcoreError as refusal:
                written = text.split()[0]
                line = next((n for n, one in enumerate(self.lines, 1) if written in one), 1)
                self.contents.skip(line, say("importing.date_not_used", why=str(refusal)))
                break
        return None

    def _add_sections(self, found: list[Section], file_status: str) -> None:
        if stock_title := stock.title_among(self.elements):
            self.ledger.explain([stock_title], "stock_title")
        placed = [
            (headings, statement)
            for headings, elements in found
            for statement in statements.of(elements)
        ]
        for headings, statement, status in statuses.governing(placed, self.lines):
            named = [heading for heading in headings if heading.text] or self._named()
            shown = [heading for heading in named if heading != stock_title]
            self._add(shown, statement, status or file_status)

    def _add(self, headings: list[Element], statement: Statement, status: str) -> list[Piece]:
        elements = [element for element in statement.elements if element.text]
        if not elements:
            return []
        headings = [heading for heading in headings if heading.text]
        above = headings + statement.lead_ins
        self.ledger.take(above + elements)
        names = [heading.text for heading in headings]
        lead_in = " ".join(map(_as_lead_in, statement.lead_ins))
        pieces = []
        for chunk in statements.split_to_fit(elements, _ENTRY_BYTES - display.size(lead_in)):
            piece = self._piece(names, lead_in, chunk, self._status_line(status))
            piece.former = partial(self.former.of, above, chunk)
            if status:
                self._follow_status(piece, status)
            pieces.append(piece)
        self.contents.pieces += pieces
        return pieces

    def _standing(self, status: str) -> statuses.Standing:
        return statuses.standing(status, is_a_record=self.contents.format == "adr")

    def _follow_status(self, piece: Piece, status: str) -> None:
        if self._status_line(status):
            return
        if self._standing(status) == "dead":
            piece.status = "retired"
            piece.reason = reasons.record_says(status)
        elif self._standing(status) == "draft":
            piece.status = "proposed"

    def _status_line(self, status: str) -> str:
        """A status that memcore does not act on stays in the text."""
        if not status:
            return ""
        standing = self._standing(status)
        if self.contents.format == "adr":
            is_shown = standing == "unknown"
        elif standing == "dead":  # in a diary, it may be the status of a build or of a request
            is_shown = labels.is_a_diary(self.title, self.file_name)
        else:
            is_shown = standing == "draft"
        return f"\n(status: {' '.join(status[:200].split())})" if is_shown else ""

    def _piece(self, names: list[str], lead_in: str, chunk: list[Element], status: str) -> Piece:
        opening = _opening(names, lead_in, chunk)
        body = chunk[0].text if len(chunk) == 1 else joined(chunk)
        nearest_first = names[::-1]
        # A label such as "Lessons:" names the kind of a list that stays together.
        label = labels.opening_label(lead_in if lead_in and opening.endswith("\n") else body)
        fields = {
            "text": opening + body + status + self.applicability,
            "kind": labels.kind_in(label, *nearest_first, self.front.get("type", "")),
            "created_at": (
                labels.date_in(*nearest_first, lead_in[:_DATE_LENGTH], body[:_DATE_LENGTH])
                or self.date
            ),
            "on": self.triggers or None,
        }
        return Piece((chunk[0].first, chunk[-1].last), fields, opening)


def _as_lead_in(element: Element) -> str:
    """A bare title would run into the text below it."""
    return f"{element.text}:" if element.text[-1:].isalnum() else element.text


def _opening(headings: list[str], lead_in: str, elements: list[Element]) -> str:
    opening = ""
    if headings:
        opening = " › ".join(heading.rstrip(":：") for heading in headings) + ": "
    if lead_in:
        opening += f"{lead_in} "
    kind = elements[0].kind
    needs_its_own_line = kind == "code" or (len(elements) > 1 and kind != "paragraph")
    if opening and needs_its_own_line:
        return opening.rstrip() + "\n"
    return opening
