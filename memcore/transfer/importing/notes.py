"""Turns Markdown and plain text into entries that each stand alone."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from itertools import groupby

from memcore.errors import MemcoreError
from memcore.model.validation import MAX_TEXT
from memcore.transfer.importing import blocks, decisions
from memcore.transfer.importing.blocks import Block
from memcore.transfer.importing.found import Found, Piece
from memcore.util import clock, display

_DATE = re.compile(rf"(?<!\d)(?:\d{{4}}[-/.年]\d\d?[-/.月]\d\d?|{clock.SPELT})(?!\d)")
_STOCK_TITLE = re.compile(
    r"(?i)\.md\b|instructions|guidelines|^(?:project |agent )?(?:memory|notes"
    r"|rules)|备忘录|项目(?:规范|指南|记忆)|长期记忆"
)
_KINDS = {
    "redline": r"red ?lines?\b|红线",
    "decision": r"decisions?\b|decided|决策|决定",
    "lesson": r"lessons?\b|gotchas?|pitfalls?|learnings?|feedback|教训|踩坑|经验",
    "preference": r"preferences?\b|^user$|偏好|习惯",
}
_GOES_ON = re.compile(
    r"(?i)[*_\s]{0,4}(?:(?:why|reason|rationale|how to apply|example|exceptions?|a"
    r"|answer|原因|理由|为什么|例外|答|示例)[*_]{0,2}[:：]"
    r"|(?:because|otherwise|that is|that's|this is|this keeps|this way|this avoids|this prevents|this ensures"
    r"|except|unless|however)\b|因为|否则|这样|这是|但是|除非|: |[\"“「])"
)
# A sentence before a list that its items depend on: a condition, a prohibition, or one that points at them.
_GOVERNS = re.compile(
    r"(?i)^(?:(?:when|whenever|if|before|after|for|only|in|on|during)\b|当|如果|仅|在|对于)"
    r"|\b(?:following|below|these|never|avoid|do not|don't|must not)\b|以下|下列|下面|如下|禁止|不要|请勿|避免"
)
_INDEX_LINK = re.compile(
    r"[*_]{0,2}\[[^\]\n]{1,200}\]\((?!https?:)[^)\n]{1,300}\)[*_]{0,2}(?:$"
    r"| ?[-–—])|@\S{1,300}$|\[\[[^\]\n]{1,200}\]\]$"
)
_NO_CONTENT = re.compile(
    r"(?i)(?:tb[cd]|n/a|none|todo|无|暂无)[.。]?$|\[?!\[|</?\w[^>\n]{0,300}>$"
    r"|\[[^\]\n]{1,200}\](?:\([^)\n]{1,500}\)$|: http)|\W*$"
)
_FRAGMENT = 48  # bytes; list items this short mean little apart
_AGENT_FILES = ("claude.md", "agents.md", "gemini.md")


def _date_in(text: str) -> str | None:
    found = _DATE.search(text)
    with suppress(MemcoreError):
        return clock.stamp(clock.parse(found[0])) if found else None
    return None


def _kind_of(*labels: str) -> str | None:
    return next(
        (
            kind
            for label in labels
            for kind, pattern in _KINDS.items()
            if re.search(pattern, label, re.IGNORECASE)
        ),
        None,
    )


def _joined(parts: list[Block]) -> str:
    """Blocks as one text, with list markers put back."""
    lines: list[str] = []
    for kind, run in groupby(parts, lambda part: part.kind):
        for number, part in enumerate(run, 1):
            lines.append(
                {"item": "- ", "row": "- ", "step": f"{number}. "}.get(kind, "")
                + part.text
                + ":" * (kind == "heading")
            )
    return "\n".join(filter(None, lines))


class _Notes:
    def __init__(self, found: Found, front: dict[str, str], path: str, project_folder: str) -> None:
        self.found = found
        self.front = front
        self.date = _date_in(front.get("date", "") + front.get("created", "")) or _date_in(
            os.path.basename(path)
        )
        files = front.get("globs") or front.get("paths") or front.get("applyto") or ""
        if front.get("alwaysapply", "").lower() == "true" or files in ("**", "**/*", "*"):
            files = ""
        inside = os.path.dirname(path).removeprefix(project_folder + os.sep)
        if (
            os.path.basename(path).lower() in _AGENT_FILES
            and not os.path.isabs(inside)
            and not inside.startswith(".")
        ):
            files = files or inside.replace(os.sep, "/") + "/"
        self.scope = f"\n(applies to {files})" if files else ""
        if (
            not files
            and front.get("alwaysapply", "").lower() == "false"
            and front.get("description")
        ):
            self.scope = f"\n(applies: {front['description']})"

    def add(
        self, headings: list[str], parts: list[Block], lead: str = "", **fields: str | None
    ) -> Piece:
        section = " › ".join(headings).rstrip(":：") + ": " if headings else ""
        body = parts[0].text if len(parts) == 1 else _joined(parts)
        opening = section + lead + " " * bool(lead)
        if parts[0].kind == "code" or (len(parts) > 1 and parts[0].kind != "paragraph"):
            opening = opening.rstrip() + "\n" * bool(opening)
        date = next(filter(None, map(_date_in, [*reversed(headings), body[:14]])), self.date)
        kind = _kind_of(
            re.split("[:：]", body[:24])[0] if re.search("[:：]", body[:24]) else "",
            *reversed(headings),
            self.front.get("type", ""),
        )
        given = {"kind": kind, "created_at": date} | {
            name: value for name, value in fields.items() if value
        }
        piece = Piece(
            (parts[0].first, parts[-1].last), opening, text=opening + body + self.scope, **given
        )  # type: ignore[arg-type]
        self.found.pieces.append(piece)
        return piece

    def section(self, headings: list[str], parts: list[Block]) -> None:
        """The blocks under one heading."""
        if any(map(decisions.UNSETTLED.match, headings)):
            return self.found.skip(
                (parts[0].first, parts[-1].last),
                "not settled: open questions, to-dos or options that lost",
            )
        units: list[tuple[str, list[Block]]] = []  # each is a lead-in and the blocks of one entry
        for kind, run in groupby(parts, lambda part: part.kind):
            blocks_here = list(run)
            if kind in ("item", "step", "row"):
                self._list(units, blocks_here)
                continue
            for part in blocks_here:
                previous = units[-1][1] if units else []
                is_answer = bool(previous) and previous[-1].text.rstrip("*_").endswith(
                    (":", "：", "?", "？")
                )
                belongs = (
                    kind == "code"
                    or is_answer
                    or (
                        _GOES_ON.match(part.text)
                        and sum(len(other.text) for other in previous) < 1500
                    )
                )
                if previous and belongs and previous[-1].kind != "break" and kind != "break":
                    previous.append(part)
                else:
                    units.append(("", [part]))
        for lead, unit in units:
            if unit[0].kind != "break" and self._is_statement(unit):
                for chunk in _fitting(unit):
                    self.add(headings, chunk, lead)
        return None

    def _list(self, units: list[tuple[str, list[Block]]], items: list[Block]) -> None:
        before = (
            units[-1][1]
            if units and not units[-1][0] and units[-1][1][-1].kind == "paragraph"
            else []
        )
        text = before[-1].text if before else ""
        is_lead = text.rstrip("*_").endswith((":", "：")) or (
            0 < len(text) < 240 and (bool(_GOVERNS.search(text)) or text[-1] not in ".。!！")
        )
        leading = units.pop()[1] if is_lead else []
        lead = _joined(leading)
        if decisions.UNSETTLED.match(lead):
            return self.found.skip(
                (leading[0].first, items[-1].last),
                "not settled: open questions, to-dos or options that lost",
            )
        items = [item for item in items if self._is_statement([item])]
        are_fragments = all(
            display.size(item.text) <= _FRAGMENT and item.text[-1] not in ".。!！" for item in items
        )
        # Steps make one procedure, and fragments one enumeration.
        is_procedure = items and items[0].kind == "step" and display.size(_joined(items)) < 1500
        if len(items) > 1 and (
            is_procedure or (are_fragments and (lead or len(items) > 3) and len(items) < 40)
        ):
            units.append(("", leading + items))
        else:
            units += [(lead, [item]) for item in items]
        return None

    def _is_statement(self, unit: list[Block]) -> bool:
        text, lines = unit[0].text, (unit[0].first, unit[-1].last)
        if len(unit) > 1 or unit[0].kind == "code":
            return True
        if _NO_CONTENT.match(text[:2000]):
            return False
        if text.startswith("~~") and text.rstrip(".。").endswith("~~"):
            self.found.skip(lines, "it is struck out")
        elif _INDEX_LINK.match(text):
            self.found.skip(lines, "a link to another file; import that file")
        elif (
            text.startswith("[ ]")
            or re.fullmatch(r"[^.:。：!！\n]{1,300}[?？][*_]{0,2}", text)
            or re.match(r"(?i)\W{0,4}(?:todo|tbd|open question|待办|待定)\W{0,2}[:：]", text)
        ):
            self.found.skip(lines, "not settled: a question or a to-do")
        else:
            return True
        return False


def _fitting(parts: list[Block]) -> list[list[Block]]:
    """The blocks as one entry if they fit; otherwise in several, cut between blocks or sentences but never in code."""
    room = MAX_TEXT - 1500
    chunks: list[list[Block]] = []
    used = room
    for part in parts:
        is_long = part.kind != "code" and "```" not in part.text and display.size(part.text) > room
        for text in re.split(r"(?<=[。！？])|(?<=[.!?]) ", part.text) if is_long else [part.text]:
            if used + display.size(text) > (3000 if is_long else room):
                chunks.append([])
                used = 0
            chunks[-1].append(part._replace(text=text))
            used += display.size(text) + 4
    return chunks


def read(text: str, path: str, project_folder: str, format: str) -> Found:
    found = Found(format)
    lines = [line.rstrip() for line in text.replace("\xa0", " ").split("\n")]
    front, start = blocks.front_matter(lines)
    cut = blocks.cut(lines, start, plain=format == "text")
    titles = [part.text for part in cut if part.kind == "heading" and part.level == 1]
    title = titles[0] if titles else front.get("title", "")
    sections: list[tuple[list[str], list[Block]]] = []
    above: list[Block] = []
    for is_heading, run in groupby(cut, lambda part: part.kind == "heading"):
        if is_heading:
            for heading in run:
                above = [*(other for other in above if other.level < heading.level), heading]
            continue
        headings = [heading.text for heading in above if heading.text]
        # "Project guidelines" says nothing that the heading below it does not.
        is_stock = (
            len(titles) == 1
            and len(headings) > 1
            and headings[0] == title
            and _STOCK_TITLE.search(title)
            and not _date_in(title)
        )
        sections.append((headings[1:] if is_stock else headings, list(run)))
    notes = _Notes(found, front, path, project_folder)
    body = [part for part in cut if part.kind != "break"]
    if {"name", "type"} <= front.keys() and body and display.size(_joined(body)) < 4000:
        notes.add(
            [front["name"]], body
        )  # one topic of a Claude Code memory folder: the rule, its reason and its use
    elif record := decisions.find(title, sections, front, text, required=format == "adr"):
        found.format = "adr"
        for chunk in (
            _fitting(record.parts)
            if not re.search(r"(?i)template|模板", os.path.basename(path))
            else ()
        ):
            piece = notes.add(
                [record.title] if record.title else [],
                chunk,
                kind="decision",
                created_at=_date_in(record.date),
            )
            piece.status, piece.reason = record.status, record.reason
    else:
        over = decisions.ended(sections)
        for headings, parts in sections:
            if any(headings[: len(ended)] == ended for ended in over):
                found.skip(
                    (parts[0].first, parts[-1].last), "its status says that it no longer holds"
                )
                continue
            notes.section(
                headings or list(filter(None, [front.get("name") or front.get("title")])), parts
            )
    return found
