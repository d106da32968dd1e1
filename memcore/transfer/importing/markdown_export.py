"""Reads back what `memcore export --format markdown` wrote, in either language."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memcore.messages import messages_of
from memcore.model.entry import KINDS, kind_named, source_named
from memcore.transfer.importing.contents import Piece
from memcore.transfer.markdown_escapes import split, unescaped

if TYPE_CHECKING:
    from memcore.transfer.importing.elements import Element
    from memcore.transfer.importing.ledger import Ledger

_FACTS = re.compile(r"- \*\*[a-z]\d+ · \d{4}-\d\d-\d\d · .+\*\*")


def is_one(elements: list[Element], lines: list[str]) -> bool:
    """Whether it has only headings, and items in the form that an export gives them."""
    items = [element for element in elements if element.kind != "heading"]
    if not items or elements[0].kind != "heading":
        return False
    if not all(_FACTS.fullmatch(lines[item.first - 1]) and "\n  >" in item.text for item in items):
        return False
    return _value("transfer.export_title", elements[0].text) is not None


def pieces(elements: list[Element], lines: list[str], ledger: Ledger) -> list[Piece]:
    groups = {
        wording: group
        for group, wordings in messages_of("heading").items()
        for wording in wordings.values()
    }
    ledger.explain(elements, "about_an_export")
    found = []
    group = ""
    for element in elements:
        if element.kind == "heading":
            group = groups.get(element.text, "")
            ledger.take([element] if group else [])
        else:
            found.append(_piece(element, lines, group, ledger))
    return found


def _piece(item: Element, lines: list[str], group: str, ledger: Ledger) -> Piece:
    facts = split(lines[item.first - 1][4:-2])
    fields = _fields(facts)
    if group in KINDS:
        fields["kind"] = group
    ledger.take([item._replace(last=item.first)])
    quoted = []
    for number in range(item.first + 1, item.last + 1):
        line = lines[number - 1].lstrip()
        if line.startswith(">"):
            quoted.append(unescaped(line[1:].removeprefix(" ")))
        elif cues := _value("transfer.export_cues", line):
            fields["when"] = split(cues)
        elif triggers := _value("transfer.export_triggers", line):
            fields["on"] = split(triggers)
        else:
            continue
        ledger.take([item._replace(first=number, last=number)])
    piece = Piece((item.first, item.last), {"text": "\n".join(quoted), **fields})
    piece.stays_in_project = any(word in facts for word in messages_of("term")["project"].values())
    if group == "retired":
        piece.status = "retired"
        piece.reason = _value("transfer.export_reason", facts[-1])
    elif group == "proposed":
        piece.status = "proposed"
    return piece


def _fields(facts: list[str]) -> dict[str, object]:
    _, date, source, *others = facts
    ends = (_value("standing.until", fact) for fact in others)
    return {
        "created_at": date,
        "source": source_named(source),
        "kind": kind_named(others[0]) if others else None,
        "tags": [fact[1:] for fact in others if fact.startswith("#")],
        "expires_at": next(filter(None, ends), None),
    }


def _value(code: str, text: str) -> str | None:
    """What the text has in place of the message's one placeholder."""
    area, _, name = code.partition(".")
    for wording in messages_of(area)[name].values():
        before, after = re.split(r"\{\w+\}", wording)
        if text.startswith(before) and text.endswith(after):
            return text.removeprefix(before).removesuffix(after)
    return None
