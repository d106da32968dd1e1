"""The greetings and function words of languages other than English and Chinese."""

from __future__ import annotations

from memcore.recall.text import lexicon
from memcore.recall.text.lexicon import FIGURE, RELATED, SHARED
from memcore.recall.text.terms import is_unspaced


def is_hiragana(word: str) -> bool:
    """Japanese writes its particles, endings and most greetings in this script."""
    return "\u3041" <= word[0] <= "\u309f" and "\u3041" <= word[-1] <= "\u309f"


def function_words(spellings: list[str]) -> set[str]:
    """Those of a prompt's words that are another language's greetings or function words.

    A spelling that English or programming shares, such as `die` or `os`, counts only if the prompt
    has a word of the same language that is not shared.
    """
    listed = {}
    languages: set[str] = set()
    for spelling in spellings:
        if not is_unspaced(spelling[0]) and (row := lexicon.row("foreign", spelling.casefold())):
            listed[spelling] = row[RELATED].split()
            if row[FIGURE] != SHARED:
                languages.update(listed[spelling])
    return {spelling for spelling in listed if not languages.isdisjoint(listed[spelling])}
