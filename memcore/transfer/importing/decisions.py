"""Tells what is settled from what is not, and finds the decision in a decision record (ADR)."""

from __future__ import annotations

import re
from typing import NamedTuple

from memcore.errors import MemcoreError
from memcore.transfer.importing.blocks import Block

Sections = list[tuple[list[str], list[Block]]]

UNSETTLED = re.compile(
    r"(?i)\W{0,9}(?:open (?:questions?|issues?)|unresolved|(?:to-?dos?(?: list)?|tbd|alternatives|rejected)\W{0,3}$"
    r"|table of contents|(?:rejected|considered|other) (?:options?|alternatives?|ideas?|approach)|pros and cons"
    r"|(?:options?|alternatives?) (?:considered|rejected)|待办|待定|待确认|待讨论|未决|开放问题"
    r"|备选|候选方案|考虑过?的|各(?:选项|方案)|已?否决|放弃的)"
)
_DECISION = "(?:the )?decision(?: outcome)?|决策(?:结果|内容)?|决定|决议"
_STATUS = "status|状态"
_OVER = re.compile(
    r"(?im)^\W{0,4}(?:super[sc]eded|deprecated|rejected|obsolete|withdrawn|已?(?:废弃|取代|否决|拒绝|过时))"
    r"|super[sc]eded by|被.{0,40}(?:取代|替代)"
)
_DRAFT = re.compile(r"(?i)\W{0,4}(?:propos|draft|pending|提议|草案|待)")


class Decision(NamedTuple):
    title: str
    parts: list[Block]
    date: str  # text that holds it, if any does
    status: str
    reason: str | None


def _under(pattern: str, sections: Sections) -> Sections:
    heading = re.compile(rf"(?i)[\d. 、]{{0,4}}(?:{pattern})(?:[:：].*)?")
    return [
        (headings, parts)
        for headings, parts in sections
        if any(map(heading.fullmatch, headings[-2:]))
    ]


def _labelled(pattern: str, sections: Sections, text: str) -> str:
    """What stands under such a heading, or after such a label near the top."""
    lines = [part.text for _, parts in _under(pattern, sections) for part in parts]
    label = re.search(rf"(?im)^[-*_| \t]{{0,6}}(?:{pattern})[*_ ]{{0,3}}[:：|](.*)", text[:4000])
    return "\n".join(lines or ([label[1].strip(" *_|")] if label else []))[:2000]


def _decided(sections: Sections) -> list[Block]:
    parts: list[Block] = []
    for headings, section in _under(_DECISION, sections):
        if not (
            UNSETTLED.match(headings[-1])
            or re.search(r"(?i)consequences|confirmation|后果|影响", headings[-1])
        ):
            says_more = parts or re.search("[:：].", headings[-1])
            parts += [section[0]._replace(kind="heading", text=headings[-1])] * bool(
                says_more
            ) + section
    label = re.compile(rf"(?is)(?:^|\s)[*_]{{0,2}}(?:{_DECISION})[*_]{{0,2}}[:：][*_]{{0,2}}(.+)")
    labelled = (
        (part, label.search(part.text[:20_000])) for _, section in sections for part in section
    )
    return parts or [part._replace(text=found[1].strip()) for part, found in labelled if found]


def find(
    title: str, sections: Sections, front: dict[str, str], text: str, required: bool
) -> Decision | None:
    """The decision, if the file is a record of one."""
    status = front.get("status") or _labelled(_STATUS, sections, text)
    is_log_of_many = (
        len(re.findall(rf"(?im)^[-#*_ \t]{{0,9}}(?:{_STATUS})[*_ ]{{0,3}}(?:[:：]|$)", text)) > 1
    )
    has_context = _under("context.{0,30}|背景", sections) and _under(_DECISION, sections)
    parts = (
        _decided(sections) if required or ((status or has_context) and not is_log_of_many) else []
    )
    if not parts:
        if required:
            raise MemcoreError('it has no "Decision" section')
        return None
    name = re.sub(r"(?i)^(?:adr)?[-\s]{0,2}\d{1,5}\s?[.:：-]?\s", "", title)
    date = f"{_labelled('date|日期', sections, text)} {status}"
    if _OVER.search(status):
        return Decision(name, parts, date, "retired", f"its record says: {status[:200]}")
    return Decision(name, parts, date, "proposed" if _DRAFT.match(status) else "active", None)


def ended(sections: Sections) -> list[list[str]]:
    """In a longer log of decisions, the headings of those that say of themselves that they no longer hold."""
    found = []
    for headings, section in sections:
        if headings and re.fullmatch(f"(?i){_STATUS}", headings[-1]):
            about, statuses = headings[:-1], [section[0].text]
        else:
            labels = (
                re.match(rf"(?i)[*_]{{0,2}}(?:{_STATUS})[*_]{{0,2}}[:：](.*)", part.text)
                for part in section
            )
            about, statuses = headings, [label[1] for label in labels if label]
        if any(map(_OVER.search, statuses)):
            found.append(about)
    return found
