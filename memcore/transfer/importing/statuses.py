"""Reads the status that a decision record, or a section of notes, gives itself."""

from __future__ import annotations

import re
from itertools import groupby
from typing import TYPE_CHECKING, Literal

from memcore.util.chinese import either_script

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.transfer.importing.elements import Element
    from memcore.transfer.importing.statements import Statement

Standing = Literal["dead", "draft", "live", "unknown"]

NAME = "(?:current |decision |adr )?status|(?:当前|决策)?状态"
_HEADING = either_script(rf"(?i)[\W\d_]{{0,6}}(?:{NAME})[\W_]{{0,4}}")
_LABEL = either_script(rf"(?im)(?:^[\W_]{{0,6}}|[;|·] |[.\d] [*_]*)(?:{NAME})[*_ ]{{0,3}}[:：](.+)")
_ROW = either_script(rf"(?i)^(?:[^:;]*: )?[*_]*(?:{NAME})[*_:：]*; (?:[^:;]*: )?(.+)")
_MENTION = either_script("[Ss]tatus|STATUS|状态")
_DEAD = (
    "super[sc]eded|deprecated|rejected|obsoleted?|withdrawn|abandoned|cancell?ed|declined|retired"
    "|replaced|revoked|rescinded|reverted|reversed|repealed|overruled|overridden|overturned"
    "|dropped|discarded|archived|outdated|out of date|expired|inactive|invalid(?:ated)?|void"
    "|defunct|dead|discontinued|denied|refused|removed|shelved|sunset(?:ted)?|historical"
    "|rolled back|won['’]?t (?:do|fix)|not (?:accepted|adopted|approved)|no longer \\w+(?: \\w+)?"
    "|(?:已经?)?被?(?:废[弃止除]|弃用|作废|取代|替代|替换|否决|拒绝|驳回|过[时期]|失效|无效"
    "|撤[销回]|取消|放弃|停用|淘汰|推翻|归档|封存|[终中]止|回滚|下线|搁置)"
    "|[不未]予?(?:采[纳用]|通过|接受)|不再\\w{2}"
)
_DRAFT = (
    "propos|draft|pending|rfc|wip|open|(?:in|under) (?:review|discussion)|deferred|postponed"
    "|on hold|已?提[议案出]|草[案稿]|待|讨论中|[评审][审核]中|暂缓"
)
_LIVE = (
    "accepted|approved|adopted|active|decided|agreed|final|implemented|done|current|in effect"
    "|已?被?(?:接受|采[纳用]|批准|通过|生效|实[施现]|决定|确[定认]|完成)"
)
_OPENS_DEAD = either_script(rf"(?i)[\W\d_]*(?:{_DEAD})(?![a-z])")
# "Deprecated since May" is a status. "Deprecated calls are gone" is not.
_IS_DEAD = either_script(
    rf"(?i)[\W\d_]*(?:(?:but|and|then|now|later|since|was|is|现|后) ?){{0,3}}"
    rf"(?:(?:{_DEAD})(?:[\W\d_]*$"
    r"|[*_]* (?:by|in|on|since|as of|with|see|because|due)\b|[*_ ]*[\[:：])"
    r"|(?:已经?)?[被由].{0,80}(?:取代|替代|替换|推翻))"
)
_SUCCESSOR = re.compile(r"(?i)(?<!partially )(?<!partly )super[sc]eded[*_ -]{1,3}by")
_NO_SUCCESSOR = r"super[sc]eded[*_ -]{1,3}by[*_:： -]*(?:n/a|none|nothing|tbd|—|$)"
_OPENS_DRAFT = either_script(rf"(?i)[\W\d_]*(?:{_DRAFT})")
_OPENS_LIVE = either_script(rf"(?i)[\W\d_]*(?:{_LIVE})")
_NOT_IN_EFFECT = re.compile(rf"(?im)~~.*?~~|\[ \][^\[\n]*|\]\([^)\n]*\)|{_NO_SUCCESSOR}")
_BETWEEN_CLAUSES = re.compile(r"[,;(|/\n，；。（→—]|\. |->| - ")


def is_its_heading(text: str) -> bool:
    return bool(_HEADING.fullmatch(text))


def after_label(text: str) -> str:
    """The `accepted` of `Status: accepted`."""
    label = _LABEL.search(text[:300])
    return label[1].strip(" *_|") if label else ""


def among(elements: list[Element]) -> list[str]:
    """The statuses that these give with a label, on its line or below it."""
    found = []
    for at, element in enumerate(elements):
        text = element.text
        if element.kind == "code" or not _MENTION.search(text, 0, 300):
            continue
        if element.kind in ("row", "columns") and (cell := _ROW.search(text)):
            found.append(cell[1])
        elif status := after_label(text):
            found.append(status)
        elif is_its_heading(text) and element.kind != "heading":
            found += [below.text for below in elements[at + 1 : at + 2]]
    return found


def standing(status: str, is_a_record: bool) -> Standing:
    """Outside a decision record, a "Status" can be about anything, so it must be plain."""
    status = _NOT_IN_EFFECT.sub("", status[:2000]).replace("[x]", "").strip()
    if not is_a_record:
        status = status.partition("\n")[0]
    clauses = _BETWEEN_CLAUSES.split(status)
    if is_a_record and (_OPENS_DEAD.match(status) or _SUCCESSOR.search(status)):
        return "dead"
    if any(
        map(_IS_DEAD.match, clauses if is_a_record or _OPENS_LIVE.match(status) else clauses[:1])
    ):
        return "dead"
    if _OPENS_DRAFT.match(status):
        return "draft"
    return "live" if _OPENS_LIVE.match(status) else "unknown"


def governing(
    placed: list[tuple[list[Element], Statement]], lines: list[str]
) -> Iterator[tuple[list[Element], Statement, str]]:
    """Each statement with its headings, and the status of the nearest part that has one.

    A part is what lies below a heading or a title. One with several statuses stays together.
    """
    if not _MENTION.search("\n".join(lines)):  # as in most files
        yield from ((headings, statement, "") for headings, statement in placed)
        return
    by_part: dict[tuple[Element, ...], list[str]] = {}
    for headings, statement in placed:
        above = (*headings, *statement.lead_ins)
        # A status line that stands right above a list is taken for the list's lead-in.
        for depth in range(len(headings), len(above)):
            its_list = above[: depth + 1]
            if its_list not in by_part and (status := after_label(above[depth].text)):
                by_part[its_list] = [status]
                by_part.setdefault(above[:depth], []).append(status)
        if above and is_its_heading(above[-1].text):
            first = statement.elements[0].text
            by_part.setdefault(above[:-1], [after_label(first) or first])
        # The status in a row, or nested in an item, is its own.
        elif found := among([one for one in statement.elements if _speaks_for_its_part(one)]):
            by_part.setdefault(above, []).extend(found)
    for above, run in groupby(placed, lambda one: (*one[0], *one[1].lead_ins)):
        parts = (by_part.get(above[:depth], []) for depth in range(len(above), -1, -1))
        found = next(filter(None, parts), [])
        status = found[0] if len(found) == 1 else ""
        group = list(run)
        if above in by_part and len(found) > 1 and any(map(_is_dead, found)):
            headings, first_statement = group[0]
            elements = [element for _, statement in group for element in statement.elements]
            group = [(headings, first_statement._replace(elements=elements))]
        for headings, statement in group:
            yield headings, statement, status


def _speaks_for_its_part(element: Element) -> bool:
    return element.kind != "row" and "\n" not in element.text


def _is_dead(status: str) -> bool:
    return standing(status, is_a_record=False) == "dead"
