"""Tells whether a file is the record of one decision (ADR), and finds the decision in it."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, NamedTuple

from memcore.errors import MemcoreError
from memcore.transfer.importing import labels, statuses
from memcore.transfer.importing.sections import Section
from memcore.util import date_spellings
from memcore.util.chinese import either_script

if TYPE_CHECKING:
    from memcore.transfer.importing.elements import Element


def _heading(names: str) -> re.Pattern[str]:
    """It may have a number before it, and a translation or more words after it."""
    return either_script(
        rf"(?i)(?:[\W\d_]|[一二三四五六七八九]、){{0,6}}(?:{names})(?: ?[(（][^)）]*[)）])?"
        r"[*_]*(?:[:：](?P<more>.*))?"
    )


_DECISION_NAMES = "(?:the )?decision(?: outcome)?|决策(?:结果|内容)?|决[定议]"
_DECISION = _heading(_DECISION_NAMES)
_STAND_IN = _heading("rationale|outcome|resolution|solution|conclusion|chosen.*|结论|理由|解决方案")
_CONTEXT = _heading("context.{0,30}|背景.{0,9}|上下文")
_OPTIONS = _heading("considered options|options considered|考虑过?的(?:选项|方案)")
_DATE = _heading("date|日期")
# The usual parts of a record that surround its decision.
_BACKGROUND = _heading(
    f"{statuses.NAME}|date|(?:decision )?context.{{0,30}}|background|problem.*"
    "|decision drivers|deciders"
    "|(?:considered |rejected |other )?(?:options|alternatives)(?: considered)?|pros and cons.*"
    "|(?:positive |negative )?consequences|confirmation|rationale|links|references|related.*"
    "|more information|日期|背景.{0,9}|上下文|问题.{0,4}|决策(?:者|驱动.*)|(?:备选|候选|替代)方案"
    "|考虑过?的.*|各(?:选项|方案).*|.{0,2}(?:后果|影响)|理由|参考.*|相关.*"
)
_DECISION_LABEL = either_script(
    rf"(?is)(?:(?P<mark>\*\*|__)(?:{_DECISION_NAMES})(?:[:：](?P=mark)|(?P=mark)[:：])"
    rf"|(?:{_DECISION_NAMES})[:：])\s*(?P<text>.*)"
)
_SUCCESSOR_LABEL = re.compile(r"(?i)[*_]*super[sc]eded[ -]by[*_]*:[*_ ]*(?!null|none|n/a)[\w\[]")
_NAMED = either_script(r"(?i)(?<![a-z])adr(?![a-z])|decision record\b|决策记录")
_FOLDER = re.compile(r"(?i)adrs?|(?:architecture-)?decisions|decision-records")
_TEMPLATE = re.compile(r"(?i)(?:m?adr|[\W\d_nx])*(?:template|模板)(?:m?adr|[\W\d_])*\.\w+")
_IN_FIGURES = re.compile(r"(?<![\w./-])\d\d?([-/.])\d\d?\1\d{4}(?!\d)")
SERIAL_NUMBER = re.compile(r"(?i)^(?:adr)?[-\s]{0,2}\d{1,5}\s?[.:：-]?\s")


class DecisionRecord(NamedTuple):
    decision: Section
    others: list[Section]  # neither the decision nor a usual part of a record
    status: str  # as it is written
    date: str  # text that holds it, if any does


def is_template(path: str) -> bool:
    return bool(_TEMPLATE.fullmatch(os.path.basename(path)))


def day_in(text: str) -> str | None:
    """A record's date may be in figures, as `13/02/2016`. Raises if those give no one day."""
    figures = _IN_FIGURES.search(text)
    if not figures or labels.date_in(text[: figures.start()]):
        return labels.date_in(text)
    try:
        return labels.date_in(date_spellings.read(figures[0]).isoformat())
    except ValueError:
        raise MemcoreError("storage.bad_date", text=figures[0]) from None


def find(
    sections: list[Section],
    headings: list[Element],
    front: dict[str, str],
    path: str,
    required: bool,
) -> DecisionRecord | None:
    """`headings` are those of the first level. `required` says that the user named the format."""
    decided = _under(_DECISION, sections)
    written = _statuses(sections)
    status = front.get("status") or "\n".join(written)
    if not required and not _is_one_record(sections, decided, written, status, path):
        return None
    status = "\n".join(filter(None, [status, *_successors(sections, front)]))
    parts = decided or _after_label(sections) or _under(_STAND_IN, sections)
    if not parts:
        if required:
            raise MemcoreError("importing.no_decision")
        return None
    decision = _as_one(parts)
    if not decision.elements:
        return None
    if not decision.headings:  # its title can be of the same level as its parts
        titles = [one for one in headings if not _DECISION.fullmatch(one.text)][:1]
        titles = [one for one in titles if not _BACKGROUND.fullmatch(one.text)]
        decision = Section(titles, decision.elements)
    taken = {id(part.headings) for part in parts}
    others = [
        section
        for section in sections
        if id(section.headings) not in taken
        and section.headings not in ([], decision.headings)
        and _position(_BACKGROUND, section) is None
    ]
    return DecisionRecord(_unnumbered(decision), others, status, f"{_date(sections)} {status}")


def _is_one_record(
    sections: list[Section], decided: list[Section], written: list[str], status: str, path: str
) -> bool:
    decision_headings = {part.headings[_position(_DECISION, part) or 0] for part in decided}
    if len(written) > 1 or len(decision_headings) > 1 or not sections:
        return False  # a log of many decisions
    title = sections[0].headings[0].text if sections[0].headings else ""
    folder, name = os.path.split(path)
    has_context = bool(_under(_CONTEXT, sections))
    has_grounds = has_context or bool(_under(_OPTIONS, sections))
    if _NAMED.search(f"{title} {name}") or _FOLDER.fullmatch(os.path.basename(folder)):
        return bool(status or (decided and has_grounds))
    if labels.is_a_diary(title, name):
        return False
    if decided:
        return has_grounds or bool(status)
    is_known = statuses.standing(status, is_a_record=False) != "unknown"
    return is_known and (has_context or len(sections) == 1)


def _position(name: re.Pattern[str], section: Section) -> int | None:
    for position, heading in enumerate(section.headings):
        if name.fullmatch(heading.text):
            return position
    return None


def _under(name: re.Pattern[str], sections: list[Section]) -> list[Section]:
    """A title such as "Decision: the queue" does not make the whole file its decision."""
    found = [section for section in sections if _position(name, section) is not None]
    if len(found) == len(sections) > 1:
        return [
            part for part in found if any(name.fullmatch(one.text) for one in part.headings[1:])
        ]
    return found


def _statuses(sections: list[Section]) -> list[str]:
    found = []
    for headings, elements in sections:
        if headings and statuses.is_its_heading(headings[-1].text):
            texts = [statuses.after_label(one.text) or one.text for one in elements]
            found.append("\n".join(texts)[:2000])
        else:
            found += statuses.among([*headings[-1:], *elements])
    return found


def _successors(sections: list[Section], front: dict[str, str]) -> list[str]:
    """A record can name its successor on a line of its own, and leave its status as it was."""
    found = [one.text for part in sections[:1] for one in part.elements]
    found += [f"{key.replace('_', ' ')}: {value}" for key, value in front.items()]
    return [text for text in found if _SUCCESSOR_LABEL.match(text)]


def _date(sections: list[Section]) -> str:
    for headings, elements in sections:
        if headings and _DATE.fullmatch(headings[-1].text):
            return elements[0].text
        for element in elements:
            if label := re.search(r"(?i)(?:^|[\s*_])(?:date|日期)[*_ ]*[:：;](.*)", element.text):
                return label[1]
    return ""


def _after_label(sections: list[Section]) -> list[Section]:
    """The one `Decision:` of a record without such a heading, up to the next usual label."""
    found = []
    for headings, elements in sections:
        decided: list[Element] | None = None
        for element in elements:
            if label := _DECISION_LABEL.fullmatch(element.text):
                decided = [element._replace(text=label["text"])]
                found.append(Section(headings, decided))
            elif _BACKGROUND.fullmatch(element.text.partition("\n")[0]):
                decided = None
            elif decided is not None:
                decided.append(element)
    return found if len(found) == 1 else []


def _as_one(parts: list[Section]) -> Section:
    """The decision, with its subheadings in its text."""
    headings = parts[0].headings
    named = [
        position
        for position, heading in enumerate(headings)
        if _DECISION.fullmatch(heading.text) or _STAND_IN.fullmatch(heading.text)
    ]
    depth = named[-1] if named else len(headings)
    elements: list[Element] = []
    seen = set()
    for part in parts:
        if any(_BACKGROUND.fullmatch(heading.text) for heading in part.headings[depth + 1 :]):
            continue
        for heading in part.headings[depth:]:
            # "Decision: use Redis" says something. A bare "Decision" does not.
            name = _DECISION.fullmatch(heading.text) or _STAND_IN.fullmatch(heading.text)
            if heading not in seen and (not name or name["more"]):
                elements.append(heading)
            seen.add(heading)
        elements += [element for element in part.elements if element.text]
    return Section(headings[:depth], elements)


def _unnumbered(section: Section) -> Section:
    headings = [one._replace(text=SERIAL_NUMBER.sub("", one.text)) for one in section.headings]
    return Section(headings, section.elements)
