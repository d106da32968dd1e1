"""A lead: an entry's id and opening, by which the model can tell whether to ask for the rest."""

from __future__ import annotations

from memcore.util import display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry

LONGEST = 120  # bytes of text; an entry that is no longer than this is given whole
_USUAL = 92  # bytes of an opening
_SHORTEST_SENTENCE = 30
_SENTENCE_ENDS = (". ", "! ", "? ", "; ", " - ", "。", "！", "？", "；")
# Words that can turn round what comes before them in a sentence.
_REVERSING = """
not no never none nor cannot can't don't doesn't isn't aren't wasn't won't mustn't shouldn't unless
except but only instead forbidden banned prohibited disallowed deprecated obsolete wrong broken
fails avoid avoided removed dropped rejected unsupported unsafe
禁止 严禁 除非 除了 废弃 弃用 过时 错误 避免 不 没 无 未 勿 别 但 只 仅
"""
_REVERSING_WORDS = frozenset(_REVERSING.split())
_REVERSING_CHINESE = [word for word in _REVERSING.split() if not word.isascii()]


def line(entry: Entry) -> str:
    return f"- [{entry.id}] {opening(display.inert(entry.text))}"


def opening(text: str) -> str:
    """It is cut where it cannot turn into its opposite."""
    if display.size(text) <= LONGEST:
        return text
    start = _whole_words(text)
    reversal = _reversal_in(_rest_of_sentence(text[len(start) :]))
    if not reversal:
        return f"{start}…"
    sentences = start[: max(start.rfind(end) for end in _SENTENCE_ENDS) + 1].rstrip()
    if display.size(sentences) >= _SHORTEST_SENTENCE:
        return f"{sentences}…"
    return f"{start}… {reversal}…"


def _whole_words(text: str) -> str:
    start = display.opening(text, _USUAL)
    is_within_word = start[-1].isascii() and text[len(start)].isascii() and text[len(start)] != " "
    if is_within_word and " " in start[len(start) // 2 :]:
        start = start.rpartition(" ")[0]
    elif text[len(start) - 1 : len(start) + 1] in _REVERSING_CHINESE:  # it lies across the cut
        start = start[:-1]
    return start.rstrip()


def _rest_of_sentence(text: str) -> str:
    for end in _SENTENCE_ENDS:
        text = text.partition(end)[0]
    return text


def _reversal_in(text: str) -> str:
    for word in text.replace("’", "'").split():
        bare = word.strip('*_,:.()"`').lower()
        if bare in _REVERSING_WORDS:
            return bare
    for word in _REVERSING_CHINESE:
        if word in text:
            return text[text.index(word) :][:3]
    return ""
