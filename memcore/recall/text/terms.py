"""Text to terms, the same way for entries and for prompts.

A word gives its stem. An identifier gives its parts, and their run-together whole, so that `db-check`, `db_check` and
`dbCheck` are alike. Scripts written without spaces give single characters and pairs of them.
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
AGAIN, LABEL = "*", "^"  # suffixes: a term that an entry repeats, and one in its opening `Label: `
_CHUNKS = re.compile(r"\w+(?:(?:['-]|(?<=\d)\.(?=\d))\w+)*")


def is_unspaced(character: str) -> bool:
    """Chinese, Japanese, Korean or Thai. Comparing is quicker than compiling so large a character class."""
    return (
        "\u2e80" <= character <= "\ud7ff"
        or character >= "\U00020000"
        or "\u0e00" <= character <= "\u0e7f"
    )


def chunks(text: str) -> list[str]:
    """The words, identifiers and unspaced runs of a text, in order."""
    if text.isascii():
        return _CHUNKS.findall(text)
    found = []
    for chunk in _CHUNKS.findall(unicodedata.normalize("NFKC", text).replace("’", "'")):
        if chunk.isascii():
            found.append(chunk)
        else:
            found += [
                run
                for _, letters in groupby(chunk, is_unspaced)
                if (run := "".join(letters).strip("-_'"))
            ]
    return found


def parts(chunk: str) -> list[str]:
    """The lower-case words in a chunk of a spaced script."""
    if "'" in chunk:
        if chunk.lower().endswith("n't"):
            return []
        head, _, tail = chunk.rpartition("'")
        chunk = (head if len(tail) < 3 else chunk).replace("'", "_")
    if not (chunk.islower() or chunk.isupper() or chunk[1:].islower()):
        chunk = "".join(
            "_" + letter
            if letter.isupper()
            and (before.islower() or (after.islower() and after != "s" and before.isalnum()))
            else letter
            for before, letter, after in zip(" " + chunk, chunk, chunk[1:] + " ")
        )
    return chunk.casefold().replace("-", " ").replace("_", " ").split()


@lru_cache(maxsize=1 << 16)
def term(word: str) -> str:
    if word.isascii():
        return stem(BASE_FORMS.get(word, word)) if word.isalpha() else word
    bare = "".join(
        letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter)
    )
    # With no stemmer for the language, dropping the ending goes most of the way.
    return stem(bare) if bare.isascii() else bare[: max(4, min(6, len(bare) - 1))]


@lru_cache(maxsize=1 << 16)
def word_terms(chunk: str) -> tuple[str, ...]:
    words = parts(chunk[:MAX_WORD])
    terms = [term(word) for word in words if word not in STOP]
    return (*terms, term("".join(words))) if len(words) > 1 else tuple(terms)


def pairs(run: str) -> list[str]:
    return [first + second for first, second in zip(run, run[1:])]


def index_terms(text: str) -> tuple[list[str], int]:
    """The terms under which a text is filed, and its length."""
    counts = Counter(text_terms(text))
    filed = [*counts, *[term + AGAIN for term, count in counts.items() if count > 1]]
    label, colon, _ = text[:26].replace("：", ": ").partition(": ")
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
