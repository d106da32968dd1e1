"""Text to terms, the same way for entries and for prompts.

A word gives its stem. An identifier gives its parts, and their run-together whole, so that
`db-check`, `db_check` and `dbCheck` are alike. Scripts written without spaces give single
characters and pairs of them, with Chinese in its Simplified form. A name made with symbols is spelt
out, so that `C#` is `csharp`.
"""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache
from itertools import groupby

from memcore.recall.text import lexicon
from memcore.recall.text.grammar import BASE_FORMS, STOP
from memcore.recall.text.stem import stem
from memcore.util.chinese import simplified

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
_SHORTEST_ROOT = 3  # letters that are left when an article or the last vowels are dropped
_ENDING_VOWELS = "аеиоуыэюяієьαεηιουω"  # Cyrillic and Greek
_ARABIC_ARTICLES = ("ال", "وال", "بال", "لل")
_STROKED_LETTERS = str.maketrans("đłøı", "dloi")  # Unicode does not take these apart.
_SHORTEST_COMPOUND = 12  # letters
_SHORTEST_COMPOUND_START = 4
_SHORTEST_COMPOUND_END = 6
_SHORTEST_NUMBERED_NAME = 3  # letters, as in `php8`
_DIGITS = "0123456789"

# Each is a sign, a pattern, and how a match is spelt out. A pattern is compiled only when a text
# has its sign.
_SYMBOL_NAMES = (
    ("#", r"(?<![\w/&%\\])([A-Za-z])#(?![A-Za-z#])", r"\1sharp "),  # C#, F#
    ("++", r"\b([A-Za-z])\+\+", r"\1pp "),  # C++, g++
    ("++", r"(?<=[A-Za-z])\+\+", "_pp "),  # Notepad++
    (".net", r"(?:(?<![\w*])\.(?i:net)|\.NET|(?i:(?<=\basp)\.net))(?![A-Za-z])", " dotnet "),
    (".js", r"(?<![\w./-])([A-Z]?[a-z\d]+)\.(?:js|JS)\b", r"\1_js"),  # Node.js
    (".io", r"(?<![\w./-])([A-Z]?[a-z\d]+)\.(?:io|IO)\b", r"\1_io"),  # Socket.IO
)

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
        return _CHUNKS.findall(_spelt_out(text))
    import unicodedata

    text = unicodedata.normalize("NFKC", text).replace("’", "'").replace("♯", "#")
    found = []
    for chunk in _CHUNKS.findall(_spelt_out(simplified(text))):
        if chunk.isascii():
            found.append(chunk)
            continue
        for _, letters in groupby(chunk, is_unspaced):
            if run := "".join(letters).strip("-_'"):
                found.append(run)
    return found


def _spelt_out(text: str) -> str:
    lowered = text.lower()
    for sign, pattern, spelling in _SYMBOL_NAMES:
        if sign in lowered:
            text = re.sub(pattern, spelling, text, flags=re.ASCII)
    return text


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
    words = chunk.casefold().replace("-", " ").replace("_", " ").split()
    if "." in chunk:
        return [piece for word in words for piece in _split_version(word)]
    return words


def _split_version(word: str) -> list[str]:
    """`python3.12` is a name and a version, and `v3.12` is only a version."""
    name = word.rstrip(_DIGITS + ".")
    version = word[len(name) :]
    if "." not in version or not name.isalpha():
        return [word]
    return [version] if name == "v" else [name, version]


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
    bare = without_accents(word)
    if bare.isascii():
        return stem(bare)
    return _root(bare)


def without_accents(word: str) -> str:
    import unicodedata

    decomposed = unicodedata.normalize("NFD", word).translate(_STROKED_LETTERS)
    return "".join(letter for letter in decomposed if not unicodedata.combining(letter))


def _root(word: str) -> str:
    """With no stemmer for the language, dropping the article and ending goes most of the way."""
    for article in _ARABIC_ARTICLES:
        if word.startswith(article) and len(word) - len(article) >= _SHORTEST_ROOT:
            word = word.removeprefix(article)
            break
    if "\u0370" <= word[0] <= "\u052f":  # Greek and Cyrillic endings are mostly vowels.
        kept = len(word[:_LONGEST_CUT].rstrip(_ENDING_VOWELS))
        return word[: max(_SHORTEST_ROOT, kept)]
    return word[: max(_SHORTEST_CUT, min(_LONGEST_CUT, len(word) - 1))]


def broader(versioned: str) -> list[str]:
    """Looser ways to name a version: `3.12` and `3` for `3.12.4`, `node` and `18` for `node18`."""
    if versioned[-1:] not in _DIGITS:
        return []
    numbers = versioned.split(".")
    if len(numbers) == 3:  # Two numbers may be a fraction, and four an address.
        return [".".join(numbers[:2]), numbers[0]]
    name = versioned.rstrip(_DIGITS)
    number = versioned[len(name) :]
    if name == "v":
        return [number]
    if len(name) >= _SHORTEST_NUMBERED_NAME and name.isalpha():
        return [term(name), number]
    return []


@lru_cache(maxsize=1 << 16)
def _compound_end(compound: str) -> list[str]:
    """The software term that ends a long unlisted word, as in `Datenbankmigration`."""
    if lexicon.row("language", term(compound)) or lexicon.row("glossary", term(compound)):
        return []
    for start in range(_SHORTEST_COMPOUND_START, len(compound) - _SHORTEST_COMPOUND_END + 1):
        row = lexicon.row("glossary", term(compound[start:]))
        if row and not row[lexicon.FIGURE]:
            return [row[lexicon.TERM]]
    return []


def _implied(text_chunks: list[str], held: Counter[str]) -> list[str]:
    """The further terms by which a prompt may find a text."""
    found = []
    for one in held:
        if one[-1:] in _DIGITS:
            found += broader(one)
    for chunk in text_chunks:
        if len(chunk) >= _SHORTEST_COMPOUND and chunk.isalpha() and chunk[1:].islower():
            found += _compound_end(chunk[:MAX_WORD].casefold())
    return [one for one in dict.fromkeys(found) if one not in held]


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
    text_chunks = chunks(text)
    counts = Counter(_chunk_terms(text_chunks))
    repeated = [term + AGAIN for term, count in counts.items() if count > 1]
    filed = [*counts, *repeated, *_implied(text_chunks, counts)]
    label, colon, _ = text[:_LABEL_REACH].replace("：", ": ").partition(": ")
    if colon:
        filed += {term + LABEL for term in text_terms(label) if term in counts}
    return filed, len(counts)


def text_terms(text: str) -> list[str]:
    return _chunk_terms(chunks(text))


def _chunk_terms(text_chunks: list[str]) -> list[str]:
    terms: list[str] = []
    for chunk in text_chunks:
        if chunk.isascii() or not is_unspaced(chunk[0]):
            terms += word_terms(chunk)
        else:
            terms += [character for character in chunk if character not in STOP]
            terms += pairs(chunk)
    return terms
