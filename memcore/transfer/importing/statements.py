"""Groups the elements of a section into statements that stand alone, and drops the rest."""

from __future__ import annotations

import re
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from memcore.messages import say
from memcore.model.validation import MAX_TEXT
from memcore.transfer.importing.markdown import SENTENCE_ENDS, joined
from memcore.util import display

if TYPE_CHECKING:
    from memcore.transfer.importing.contents import Contents
    from memcore.transfer.importing.markdown import Element, Section

# A heading or a lead-in over open questions, to-dos or options that lost.
UNSETTLED = re.compile(
    r"(?i)\W{0,9}(?:open (?:questions?|issues?)|unresolved"
    r"|(?:to-?dos?(?: list)?|tbd|alternatives|rejected)\W{0,3}$|table of contents"
    r"|(?:rejected|considered|other) (?:options?|alternatives?|ideas?|approach)|pros and cons"
    r"|(?:options?|alternatives?) (?:considered|rejected)|待办|待定|待确认|待讨论|未决|开放问题"
    r"|备选|候选方案|考虑过?的|各(?:选项|方案)|已?否决|放弃的)"
)
# A paragraph that goes on from the one before it.
_CONTINUATION = re.compile(
    r"(?i)[*_\s]{0,4}(?:(?:why|reason|rationale|how to apply|example|exceptions?|a"
    r"|answer|原因|理由|为什么|例外|答|示例)[*_]{0,2}[:：]"
    r"|(?:because|otherwise|that is|that's|this is|this keeps|this way|this avoids|this prevents"
    r"|this ensures|except|unless|however)\b|因为|否则|这样|这是|但是|除非|: |[\"“「])"
)
# A sentence that the list below it depends on: a condition, a prohibition, or a pointer to it.
_GOVERNS_A_LIST = re.compile(
    r"(?i)^(?:(?:when|whenever|if|before|after|for|only|in|on|during)\b|当|如果|仅|在|对于)"
    r"|\b(?:following|below|these|never|avoid|do not|don't|must not)\b"
    r"|以下|下列|下面|如下|禁止|不要|请勿|避免"
)
_LINK_TO_A_FILE = re.compile(
    r"[*_]{0,2}\[[^\]\n]{1,200}\]\((?!https?:)[^)\n]{1,300}\)[*_]{0,2}(?:$| ?[-–—])"
    r"|@\S{1,300}$|\[\[[^\]\n]{1,200}\]\]$"
)
# A placeholder, an image, a lone tag or link, or only punctuation.
_NO_CONTENT = re.compile(
    r"(?i)(?:tb[cd]|n/a|none|todo|无|暂无)[.。]?$|\[?!\[|</?\w[^>\n]{0,300}>$"
    r"|\[[^\]\n]{1,200}\](?:\([^)\n]{1,500}\)$|: http)|\W*$"
)
_QUESTION = re.compile(r"[^.:。：!！\n]{1,300}[?？][*_]{0,2}")
_TO_DO = re.compile(r"(?i)\[ \]|\W{0,4}(?:todo|tbd|open question|待办|待定)\W{0,2}[:：]")
_BETWEEN_SENTENCES = re.compile(r"(?<=[。！？])|(?<=[.!?]) ")

_FRAGMENT_BYTES = 48  # list items this short mean little apart
_MOST_FRAGMENTS = 40
_PROCEDURE_BYTES = 1500
_CONTINUED_LENGTH = 1500  # a statement this long takes no more paragraphs
_LEAD_IN_LENGTH = 240
_ENTRY_BYTES = MAX_TEXT - 1500  # the rest is for the headings and the lead-in
_PROSE_CHUNK_BYTES = 3000


class Statement(NamedTuple):
    lead_in: str  # what stands before the list that it is an item of
    elements: list[Element]


def of_section(section: Section, contents: Contents) -> list[Statement]:
    """What is left out is reported to `contents`."""
    if any(map(UNSETTLED.match, section.headings)):
        contents.skip(section.elements[0].first, say("importing.unsettled_section"))
        return []
    statements: list[Statement] = []
    for kind, run in groupby(section.elements, lambda element: element.kind):
        if kind in ("item", "step", "row"):
            _add_list(statements, list(run), contents)
            continue
        for element in run:
            if statements and _continues(statements[-1].elements, element):
                statements[-1].elements.append(element)
            else:
                statements.append(Statement("", [element]))
    return [statement for statement in statements if _is_kept(statement.elements, contents)]


def _continues(previous: list[Element], element: Element) -> bool:
    if "break" in (previous[-1].kind, element.kind):
        return False
    if element.kind == "code":
        return True
    if previous[-1].text.rstrip("*_").endswith((":", "：", "?", "？")):
        return True
    if not _CONTINUATION.match(element.text):
        return False
    return sum(len(other.text) for other in previous) < _CONTINUED_LENGTH


def _add_list(statements: list[Statement], items: list[Element], contents: Contents) -> None:
    leading = []
    if statements and _leads_into_a_list(statements[-1]):
        leading = statements.pop().elements
    lead_in = joined(leading)
    if UNSETTLED.match(lead_in):
        contents.skip(leading[0].first, say("importing.unsettled_section"))
        return
    items = [item for item in items if _is_kept([item], contents)]
    if len(items) > 1 and (_is_procedure(items) or _is_enumeration(items, lead_in)):
        statements.append(Statement("", leading + items))
    else:
        statements += [Statement(lead_in, [item]) for item in items]


def _leads_into_a_list(statement: Statement) -> bool:
    last = statement.elements[-1]
    if statement.lead_in or last.kind != "paragraph":
        return False
    if last.text.rstrip("*_").endswith((":", "：")):
        return True
    if not 0 < len(last.text) < _LEAD_IN_LENGTH:
        return False
    return bool(_GOVERNS_A_LIST.search(last.text)) or last.text[-1] not in SENTENCE_ENDS


def _is_procedure(items: list[Element]) -> bool:
    return items[0].kind == "step" and display.size(joined(items)) < _PROCEDURE_BYTES


def _is_enumeration(items: list[Element], lead_in: str) -> bool:
    if len(items) >= _MOST_FRAGMENTS or (len(items) <= 3 and not lead_in):
        return False
    return all(map(_is_fragment, items))


def _is_fragment(item: Element) -> bool:
    return display.size(item.text) <= _FRAGMENT_BYTES and item.text[-1] not in SENTENCE_ENDS


def _is_kept(elements: list[Element], contents: Contents) -> bool:
    element = elements[0]
    if len(elements) > 1 or element.kind == "code":
        return True
    if element.kind == "break" or _NO_CONTENT.match(element.text[:2000]):
        return False
    if reason := _reason_to_skip(element.text):
        contents.skip(element.first, reason)
        return False
    return True


def _reason_to_skip(text: str) -> str | None:
    if text.startswith("~~") and text.rstrip(".。").endswith("~~"):
        return say("importing.struck_out")
    if _LINK_TO_A_FILE.match(text):
        return say("importing.link_to_a_file")
    if _TO_DO.match(text) or _QUESTION.fullmatch(text):
        return say("importing.question_or_to_do")
    return None


def split_to_fit(elements: list[Element]) -> list[list[Element]]:
    """The elements of each entry: cut between elements or sentences, but never in code."""
    chunks: list[list[Element]] = []
    used = 0
    for element in elements:
        parts = [element]
        room = _ENTRY_BYTES
        if _is_overlong_prose(element):
            sentences = _BETWEEN_SENTENCES.split(element.text)
            parts = [element._replace(text=sentence) for sentence in sentences]
            room = _PROSE_CHUNK_BYTES
        for part in parts:
            size = display.size(part.text)
            if not chunks or used + size > room:
                chunks.append([])
                used = 0
            chunks[-1].append(part)
            used += size + 4  # for a marker and a line break
    return chunks


def _is_overlong_prose(element: Element) -> bool:
    has_code = element.kind == "code" or "```" in element.text
    return not has_code and display.size(element.text) > _ENTRY_BYTES
