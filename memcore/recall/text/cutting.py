"""Cuts text that is written without spaces into its likeliest words."""

from __future__ import annotations

from memcore.recall.text import lexicon, terms
from memcore.recall.text.grammar import STOP
from memcore.recall.text.lexicon import TERM

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.recall.text.lexicon import Row

# Text without spaces is cut into the words whose costs add up to the least.
_STOP_CHARACTER_COST = 2.5
_CHARACTER_COST = 4.5
_GLOSSARY_WORD_COST = 3.5
_LANGUAGE_WORD_COST = 9  # less the word's Zipf frequency
_LONGEST_UNSPACED_WORD = 5


def cut(run: str) -> list[tuple[str, Row | None, Row | None]]:
    """Each word of a run, with its rows in the glossary and in the language table."""
    pairs = terms.pairs(run)
    glossary = _rows_starting("glossary", pairs)
    language = _rows_starting("language", pairs)
    starts = _word_starts(run, glossary, language)
    words = []
    end = len(run)
    while end:
        text = run[starts[end] : end]
        if len(text) > 1:
            words.append((text, glossary.get(text), language.get(text)))
        elif text in STOP:
            words.append((text, None, None))
        else:
            words.append((text, lexicon.row("glossary", text), lexicon.row("language", text)))
        end = starts[end]
    words.reverse()
    return words


def _rows_starting(table: str, prefixes: list[str]) -> dict[str, Row]:
    rows = {}
    for prefix in prefixes:
        for row in lexicon.rows(table, prefix):
            rows[row[TERM]] = row
    return rows


def _word_starts(run: str, glossary: dict[str, Row], language: dict[str, Row]) -> list[int]:
    """For each n, where the last word starts in the cheapest cut of the first n characters."""
    costs = [0.0]
    starts = [0]
    for end in range(1, len(run) + 1):
        alone = _STOP_CHARACTER_COST if run[end - 1] in STOP else _CHARACTER_COST
        options = [(costs[-1] + alone, end - 1)]
        for start in range(max(0, end - _LONGEST_UNSPACED_WORD), end - 1):
            text = run[start:end]
            if text in glossary:
                options.append((costs[start] + _GLOSSARY_WORD_COST, start))
            elif text in language:
                word_cost = _LANGUAGE_WORD_COST - lexicon.zipf(language[text])
                options.append((costs[start] + word_cost, start))
        cost, start = min(options)
        costs.append(cost)
        starts.append(start)
    return starts
