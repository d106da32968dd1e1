"""A lead: an entry's id and opening, by which the model can tell whether to ask for the rest."""

from __future__ import annotations

from memcore.recall.block import mark
from memcore.util import display
from memcore.util.chinese import simplified

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry

# In bytes of text:
LONGEST = 120  # An entry that is no longer than this is given whole.
_USUAL_OPENING = 88
_LONGEST_TURN = 48
_SHORTEST_SENTENCE = 30

_NUMERALS = "0123456789零一二两三四五六七八九十百千万亿兩萬億"

_MOST_SEARCHED = 2000  # characters
_SENTENCE_ENDS = (". ", "! ", "? ", "; ", " - ", "。", "！", "？", "；")
_CLAUSE_ENDS = (*_SENTENCE_ENDS, ", ", "，")
# These turn round the earlier part of their own sentence,
_REVERSING = """
not no never none nor cannot can't don't doesn't isn't aren't wasn't won't mustn't shouldn't unless
except but only instead wrong broken fails avoid avoided removed dropped unsupported unsafe provided
前提 罚 除非 除了 错误 避免 不 没 无 未 勿 别 但 只 仅
"""
# and these take back all that came before them.
_RETRACTING = """
no_longer not_anymore any_more bad_idea forbidden banned prohibited disallowed deprecated obsolete
outdated stopped abandoned rejected reverted superseded discontinued cancelled canceled old_way
禁止 严禁 废弃 废除 弃用 过时 作废 停用 否决 不再 放弃 失效 取消
"""
_REVERSING_WORDS = _REVERSING.split()
_RETRACTING_WORDS = [word.replace("_", " ") for word in _RETRACTING.split()]


def line(entry: Entry) -> str:
    is_shared = entry.scope in ("workspace", "personal")
    label = f"{entry.id} {entry.scope}" if is_shared else entry.id
    return f"- [{label}] {mark(entry)}{opening(display.inert(entry.text))}"


def opening(text: str) -> str:
    """It is never cut so that it turns into its opposite: the words that turn it are kept."""
    if display.size(text) <= LONGEST:
        return text
    start = _start(text, _USUAL_OPENING)
    # A letter whose lower case is longer would shift the positions.
    searched = simplified(text[:_MOST_SEARCHED]).replace("İ", "I").lower().replace("’", "'")
    cut = len(start) - 1  # a Chinese word can lie across the cut
    turn = _first_of(_RETRACTING_WORDS, searched, cut)
    if turn is None:
        turn = _first_of(_REVERSING_WORDS, searched[: _end_of_sentence(searched, cut)], cut)
        sentences = start[: max(start.rfind(end) for end in _SENTENCE_ENDS) + 1].rstrip()
        if turn is not None and display.size(sentences) >= _SHORTEST_SENTENCE:
            return f"{sentences}…"
    if turn is None:
        return f"{start}…"
    turning_words = _around(text, turn)
    room = LONGEST - display.size(f"… {turning_words}…")
    return f"{_start(text[:turn], min(room, _USUAL_OPENING))}… {turning_words}…"


def _start(text: str, size: int) -> str:
    """At most this many bytes, ending with a whole number, and a whole word if there are spaces."""
    start = display.opening(text, size)
    following = text[len(start) : len(start) + 1]
    is_within_word = following.isascii() and following.isalnum() and start[-1:].isascii()
    if is_within_word and " " in start[len(start) // 2 :]:
        start = start.rpartition(" ")[0]
    elif _is_inside_a_number(text, len(start)):
        start = start.rstrip(_NUMERALS + ".,") or start
    return start.rstrip()


def _is_inside_a_number(text: str, position: int) -> bool:
    before, after = text[:position].rstrip(".,")[-1:], text[position:].lstrip(".,")[:1]
    return bool(before and after) and before in _NUMERALS and after in _NUMERALS


def _end_of_sentence(text: str, start: int) -> int:
    ends = [text.find(end, start) for end in _SENTENCE_ENDS]
    return min([end for end in ends if end >= 0], default=len(text))


def _first_of(words: list[str], text: str, start: int) -> int | None:
    """Where the first of these words stands, from `start` on."""
    positions = []
    for word in words:
        position = text.find(word, start)
        while position >= 0 and word.isascii() and _is_inside_a_word(text, position, len(word)):
            position = text.find(word, position + 1)
        if position >= 0:
            positions.append(position)
    return min(positions, default=None)


def _is_inside_a_word(text: str, position: int, length: int) -> bool:
    neighbours = text[position - 1 : position] + text[position + length : position + length + 1]
    return any(letter.isascii() and letter.isalpha() for letter in neighbours)


def _around(text: str, position: int) -> str:
    """The word that stands there, with a little of its clause on either side."""
    before, after = text[:position], text[position:]
    for end in _CLAUSE_ENDS:
        before = before.rpartition(end)[2]
        after = after.partition(end)[0]
    # One word, or else two characters.
    before = before[before.rstrip().rfind(" ") + 1 :] if after[0].isascii() else before[-2:]
    before = before[-12:]
    if _is_inside_a_number(text, position - len(before)):
        before = ""
    return _start(before + after, _LONGEST_TURN)
