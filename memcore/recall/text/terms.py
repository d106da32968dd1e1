"""Text to terms, the same way for entries and for prompts.

A word gives its stem. An identifier gives its parts, and their run-together whole, so that
`db-check`, `db_check` and `dbCheck` are alike. Scripts written without spaces give single
characters and pairs of them.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from itertools import groupby

from memcore.recall.text.grammar import BASE_FORMS, STOP
from memcore.recall.text.stem import stem

MAX_WORD = 64
TOPIC = "#"  # the prefix of a topic, such as #payments
DATE = "@"  # the prefix of a date, such as @2024 or @-05-17
AGAIN = "*"  # the suffix of a term that an entry repeats
LABEL = "^"  # the suffix of a term in an entry's opening `Label: `
_LABEL_REACH = 26  # A label and its colon are within this many characters of the start.
_LONGEST_CLITIC = 2  # letters after an apostrophe, as in "we'll"
# A word of a language that has no stemmer is cut to a length between these.
_SHORTEST_CUT = 4
_LONGEST_CUT = 6

_JOINER = r"['-]|(?<=\d)\.(?=\d)"  # an apostrophe, a hyphen, or a point between digits
_CHUNKS = re.compile(rf"\w+(?:(?:{_JOINER})\w+)*")


def is_unspaced(character: str) -> bool:
    """Whether it is of a script that is written without spaces."""
    # Comparing is quicker than compiling so large a character class.
    return (
        "\u2e80" <= character <= "\ud7ff"  # Chinese, Japanese and Korean
        or character >= "\U00020000"  # rare Chinese characters
        or "\u0e00" <= character <= "\u0e7f"  # Thai
    )


def chunks(text: str) -> list[str]:
    """The words, identifiers and unspaced runs of a text, in order."""
    if text.isascii():
        return _CHUNKS.findall(text)
    found = []
    for chunk in _CHUNKS.findall(unicodedata.normalize("NFKC", text).replace("’", "'")):
        if chunk.isascii():
            found.append(chunk)
            continue
        for _, letters in groupby(chunk, is_unspaced):
            if run := "".join(letters).strip("-_'"):
                found.append(run)
    return found


def parts(chunk: str) -> list[str]:
    """The lower-case words in a chunk of a spaced script."""
    if "'" in chunk:
        if chunk.lower().endswith("n't"):
            return []
        head, _, tail = chunk.rpartition("'")
        if len(tail) <= _LONGEST_CLITIC:
            chunk = head
        chunk = chunk.replace("'", "_")
    if not (chunk.islower() or chunk.isupper() or chunk[1:].islower()):
        chunk = _split_camel_case(chunk)
    return chunk.casefold().replace("-", " ").replace("_", " ").split()


def _split_camel_case(chunk: str) -> str:
    """Put `_` before each capital that starts a word: `db_Check` and `HTTP_Server`, but `URLs`."""
    letters = []
    for before, letter, after in zip(" " + chunk, chunk, chunk[1:] + " "):
        if letter.isupper():
            follows_acronym = before.isalnum() and after.islower() and after != "s"
            if before.islower() or follows_acronym:
                letters.append("_")
        letters.append(letter)
    return "".join(letters)


@lru_cache(maxsize=1 << 16)
def term(word: str) -> str:
    if word.isascii():
        if word.isalpha():
            return stem(BASE_FORMS.get(word, word))
        return word
    decomposed = unicodedata.normalize("NFD", word)
    bare = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    if bare.isascii():
        return stem(bare)
    # With no stemmer for the language, dropping the ending goes most of the way.
    return bare[: max(_SHORTEST_CUT, min(_LONGEST_CUT, len(bare) - 1))]


@lru_cache(maxsize=1 << 16)
def word_terms(chunk: str) -> tuple[str, ...]:
    words = parts(chunk[:MAX_WORD])
    terms = [term(word) for word in words if word not in STOP]
    if len(words) > 1:
        terms.append(term("".join(words)))
    return tuple(terms)


def pairs(run: str) -> list[str]:
    return [first + second for first, second in zip(run, run[1:])]


def index_terms(text: str) -> tuple[list[str], int]:
    """The terms under which a text is filed, and its length."""
    counts = Counter(text_terms(text))
    repeated = [term + AGAIN for term, count in counts.items() if count > 1]
    filed = [*counts, *repeated]
    label, colon, _ = text[:_LABEL_REACH].replace("：", ": ").partition(": ")
    if colon:
        filed += {term + LABEL for term in text_terms(label) if term in counts}
    return filed, len(counts)


def text_terms(text: str) -> list[str]:
    terms: list[str] = []
    for chunk in chunks(text):
        if chunk.isascii() or not is_unspaced(chunk[0]):
            terms += word_terms(chunk)
        else:
            terms += [character for character in chunk if character not in STOP]
            terms += pairs(chunk)
    return terms
