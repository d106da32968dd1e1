"""Reads Markdown and plain text, as pieces that each carry the headings that they depend on."""

from __future__ import annotations

import os
import re
from itertools import groupby
from typing import TYPE_CHECKING

from memcore.messages import say
from memcore.transfer.importing import (
    decision_records,
    file_scope,
    front_matter,
    labels,
    markdown,
    places,
    statements,
)
from memcore.transfer.importing.contents import Contents, Piece, Reach
from memcore.transfer.importing.markdown import Section
from memcore.util import display

if TYPE_CHECKING:
    from memcore.transfer.importing.decision_records import DecisionRecord
    from memcore.transfer.importing.markdown import Element
    from memcore.transfer.importing.types import Format

_STOCK_TITLE = re.compile(
    r"(?i)\.md\b|instructions|guidelines|^(?:project |agent )?(?:memory|notes|rules)"
    r"|备忘录|项目(?:规范|指南|记忆)|长期记忆"
)
_TEMPLATE_NAME = re.compile(r"(?i)template|模板")
_TOPIC_BYTES = 4000
_DATE_LENGTH = 14  # a date further into a text is what it is about, not when it was written


def read(text: str, path: str, project_folder: str, format: Format) -> Contents:
    lines = [line.rstrip() for line in text.replace("\xa0", " ").split("\n")]
    front, start = front_matter.read(lines)
    elements = markdown.parse(lines, start, is_plain_text=format == "text")
    triggers = file_scope.triggers(lines[:start], front, path, project_folder)
    notes = _Notes(format, front, path, project_folder, triggers)
    notes.contents.includes = markdown.included(lines, elements)
    if topic := _memory_topic(front, elements):
        notes.add([front["name"]], topic)
        return notes.contents
    titles = [element.text for element in elements if element.level == 1]
    title = titles[0] if titles else front.get("title", "")
    sections = _sections(elements)
    if len(titles) == 1:
        _drop_stock_title(title, sections)
    if record := decision_records.find(title, sections, front, text, required=format == "adr"):
        notes.add_decision(record)
    else:
        notes.add_sections(sections)
    return notes.contents


def _memory_topic(front: dict[str, str], elements: list[Element]) -> list[Element]:
    """A file of a Claude Code memory folder stays whole: the rule, its reason and its use."""
    if "name" not in front or "type" not in front:
        return []
    body = [element for element in elements if element.kind != "break"]
    if display.size(markdown.joined(body)) >= _TOPIC_BYTES:
        return []
    return body


def _sections(elements: list[Element]) -> list[Section]:
    sections = []
    above: list[Element] = []
    for is_heading, run in groupby(elements, lambda element: element.kind == "heading"):
        if is_heading:
            for heading in run:
                above = [other for other in above if other.level < heading.level]
                above.append(heading)
        else:
            headings = [heading.text for heading in above if heading.text]
            sections.append(Section(headings, list(run)))
    return sections


def _drop_stock_title(title: str, sections: list[Section]) -> None:
    """A title such as "Project guidelines" says nothing that the heading below it does not."""
    if not _STOCK_TITLE.search(title) or labels.date_in(title):
        return
    for headings, _ in sections:
        if len(headings) > 1 and headings[0] == title:
            del headings[0]


class _Notes:
    """Makes the pieces of one file."""

    def __init__(
        self,
        format: Format,
        front: dict[str, str],
        path: str,
        project_folder: str,
        triggers: list[str],
    ) -> None:
        self.contents = Contents(format)
        self.front = front
        self.file_name = os.path.basename(path)
        self.date = labels.date_in(front.get("date", "") + front.get("created", ""), self.file_name)
        self.applicability = labels.applicability(front, path, project_folder)
        self.applicability = places.mode_of(path) + self.applicability
        self.triggers = triggers
        self.contents.reach = Reach(self.applicability, tuple(triggers))

    def add_decision(self, record: DecisionRecord) -> None:
        self.contents.format = "adr"
        if _TEMPLATE_NAME.search(self.file_name):
            return
        headings = [record.title] if record.title else []
        for chunk in statements.split_to_fit(record.elements):
            piece = self.add(headings, chunk)
            piece.fields["kind"] = "decision"
            if date := labels.date_in(record.date):
                piece.fields["created_at"] = date
            piece.status = record.status
            piece.reason = record.reason

    def add_sections(self, sections: list[Section]) -> None:
        ended = decision_records.ended(sections)
        name = self.front.get("name") or self.front.get("title")
        for headings, elements in sections:
            if any(headings[: len(outer)] == outer for outer in ended):
                self.contents.skip(elements[0].first, say("importing.no_longer_holds"))
            elif name and not headings:
                self._add_section(Section([name], elements))
            else:
                self._add_section(Section(headings, elements))

    def _add_section(self, section: Section) -> None:
        for statement in statements.of_section(section, self.contents):
            for chunk in statements.split_to_fit(statement.elements):
                self.add(section.headings, chunk, statement.lead_in)

    def add(self, headings: list[str], elements: list[Element], lead_in: str = "") -> Piece:
        opening = _opening(headings, lead_in, elements)
        body = elements[0].text if len(elements) == 1 else markdown.joined(elements)
        nearest_first = headings[::-1]
        file_type = self.front.get("type", "")
        fields = {
            "text": opening + body + self.applicability,
            "kind": labels.kind_in(labels.opening_label(body), *nearest_first, file_type),
            "created_at": labels.date_in(*nearest_first, body[:_DATE_LENGTH]) or self.date,
            "on": self.triggers or None,
        }
        piece = Piece((elements[0].first, elements[-1].last), fields, opening)
        self.contents.pieces.append(piece)
        return piece


def _opening(headings: list[str], lead_in: str, elements: list[Element]) -> str:
    opening = ""
    if headings:
        opening = " › ".join(headings).rstrip(":：") + ": "
    if lead_in:
        opening += f"{lead_in} "
    kind = elements[0].kind
    needs_its_own_line = kind == "code" or (len(elements) > 1 and kind != "paragraph")
    if opening and needs_its_own_line:
        return opening.rstrip() + "\n"
    return opening
