"""Finds the decision in a decision record (ADR), and those in a log that no longer hold."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from memcore.errors import MemcoreError
from memcore.transfer.importing import reasons
from memcore.transfer.importing.statements import UNSETTLED

if TYPE_CHECKING:
    from memcore.model.types import Status
    from memcore.transfer.importing.markdown import Element, Section

_DECISION = "(?:the )?decision(?: outcome)?|决策(?:结果|内容)?|决定|决议"
_STATUS = "status|状态"
_CONTEXT = "context.{0,30}|背景"
_DATE = "date|日期"

_DECISION_LABEL = re.compile(
    rf"(?is)(?:^|\s)[*_]{{0,2}}(?:{_DECISION})[*_]{{0,2}}[:：][*_]{{0,2}}(.+)"
)
_STATUS_HEADING = re.compile(f"(?i){_STATUS}")
_STATUS_LABEL = re.compile(rf"(?i)[*_]{{0,2}}(?:{_STATUS})[*_]{{0,2}}[:：](.*)")
_STATUS_LINE = re.compile(rf"(?im)^[-#*_ \t]{{0,9}}(?:{_STATUS})[*_ ]{{0,3}}(?:[:：]|$)")
_CONSEQUENCES = re.compile(r"(?i)consequences|confirmation|后果|影响")
_SERIAL_NUMBER = re.compile(r"(?i)^(?:adr)?[-\s]{0,2}\d{1,5}\s?[.:：-]?\s")
_NO_LONGER_HOLDS = re.compile(
    r"(?im)^\W{0,4}(?:super[sc]eded|deprecated|rejected|obsolete|withdrawn"
    r"|已?(?:废弃|取代|否决|拒绝|过时))"
    r"|super[sc]eded by|被.{0,40}(?:取代|替代)"
)
_PROPOSED = re.compile(r"(?i)\W{0,4}(?:propos|draft|pending|提议|草案|待)")


class DecisionRecord(NamedTuple):
    title: str
    elements: list[Element]  # what was decided
    date: str  # text that holds it, if any does
    status: Status
    reason: str | None


def find(
    title: str, sections: list[Section], front: dict[str, str], text: str, required: bool
) -> DecisionRecord | None:
    """The decision, if the file is a record of one."""
    status = front.get("status") or _value_of(_STATUS, sections, text)
    if not required and not _looks_like_a_record(status, sections, text):
        return None
    elements = _under_decision_heading(sections) or _after_decision_label(sections)
    if not elements:
        if required:
            raise MemcoreError("importing.no_decision")
        return None
    title = _SERIAL_NUMBER.sub("", title)
    date = f"{_value_of(_DATE, sections, text)} {status}"
    if _NO_LONGER_HOLDS.search(status):
        return DecisionRecord(title, elements, date, "retired", reasons.record_says(status))
    if _PROPOSED.match(status):
        return DecisionRecord(title, elements, date, "proposed", None)
    return DecisionRecord(title, elements, date, "active", None)


def _looks_like_a_record(status: str, sections: list[Section], text: str) -> bool:
    if len(_STATUS_LINE.findall(text)) > 1:
        return False  # a log of many decisions
    if status:
        return True
    return bool(_under(_CONTEXT, sections) and _under(_DECISION, sections))


def _under(name: str, sections: list[Section]) -> list[Section]:
    """The sections that have such a heading, or lie directly below one."""
    heading = re.compile(rf"(?i)[\d. 、]{{0,4}}(?:{name})(?:[:：].*)?")
    return [section for section in sections if any(map(heading.fullmatch, section.headings[-2:]))]


def _value_of(name: str, sections: list[Section], text: str) -> str:
    """What stands under such a heading, or after such a label near the top."""
    lines = []
    for section in _under(name, sections):
        lines += [element.text for element in section.elements]
    label = re.search(rf"(?im)^[-*_| \t]{{0,6}}(?:{name})[*_ ]{{0,3}}[:：|](.*)", text[:4000])
    if label and not lines:
        lines.append(label[1].strip(" *_|"))
    return "\n".join(lines)[:2000]


def _under_decision_heading(sections: list[Section]) -> list[Element]:
    decided: list[Element] = []
    for headings, elements in _under(_DECISION, sections):
        heading = headings[-1]
        if UNSETTLED.match(heading) or _CONSEQUENCES.search(heading):
            continue
        # A subheading says something, as does "Decision: use Redis". A bare "Decision" does not.
        if decided or re.search("[:：].", heading):
            decided.append(elements[0]._replace(kind="heading", text=heading))
        decided += elements
    return decided


def _after_decision_label(sections: list[Section]) -> list[Element]:
    decided = []
    for section in sections:
        for element in section.elements:
            if label := _DECISION_LABEL.search(element.text[:20_000]):
                decided.append(element._replace(text=label[1].strip()))
    return decided


def ended(sections: list[Section]) -> list[list[str]]:
    """In a log of decisions, the headings of those whose status says that they no longer hold."""
    ended_headings = []
    for headings, elements in sections:
        if headings and _STATUS_HEADING.fullmatch(headings[-1]):
            if _NO_LONGER_HOLDS.search(elements[0].text):
                ended_headings.append(headings[:-1])
        elif any(map(_is_ending_label, elements)):
            ended_headings.append(headings)
    return ended_headings


def _is_ending_label(element: Element) -> bool:
    label = _STATUS_LABEL.match(element.text)
    return bool(label and _NO_LONGER_HOLDS.search(label[1]))
