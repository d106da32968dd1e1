"""What a prompt asks about: its words, how telling each is, and what else could stand for it."""

from __future__ import annotations

from memcore.model.wrappers import latest_turn as latest_turn
from memcore.recall.text import dates, foreign, lexicon, terms, typos
from memcore.recall.text.grammar import STOP
from memcore.recall.text.lexicon import FIGURE, GENERIC, RELATED, STEERING, TERM
from memcore.util.chinese import simplified

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from memcore.recall.text.lexicon import Row

MAX_CHARACTERS = 6000
MAX_WORDS = 110
LONG_PROMPT = MAX_WORDS // 2  # words
_MAX_SCANNED = 1 << 20  # characters that are searched for repeated lines
_MAX_CLAUSE_CHUNKS = MAX_WORDS // 2  # from each end of a clause
_MAX_RUN = MAX_WORDS * 2  # characters of text without spaces
_MAX_PHRASE = 25  # letters
_KEPT_OF_LAST_WORD = 3  # letters that the stem of a phrase must keep

# The share of a word's weight that each sort of term carries.
_PART_SHARE = 0.8  # one part of an identifier
_WHOLE_SHARE = 0.7  # a whole identifier or phrase
_CHARACTER_SHARE = 0.7
_PAIR_SHARE = 0.3  # two characters of one word
_SEAM_SHARE = 0.15  # two characters of neighbouring words

# How far a related term is trusted, by where it is listed.
_GLOSSARY_TRUST = 0.92
_LANGUAGE_TRUST = 0.6
_BROADER_TENTHS = 7  # for `3.12` in place of `3.12.4`

# A word weighs 1 up to this Zipf frequency, and loses some weight for each unit above it.
_RARE_ZIPF = 3.8
_ASCII_LOSS_PER_ZIPF = 0.22
_OTHER_LOSS_PER_ZIPF = 0.08
_LEAST_WEIGHT = 0.3
_CHARACTER_ZIPF_DISCOUNT = 1.2  # A character's count includes all the words that it is in.
# The share of its weight that a word keeps if it is generic, or in the middle of a long prompt.
_ASCII_GENERIC_WEIGHT = 0.35
_OTHER_GENERIC_WEIGHT = 0.5
_MIDDLE_WEIGHT = 0.7

_CLAUSE_ENDS = (". ", "? ", "! ", "; ", ", ", ": ", "。", "？", "！", "；", "，", "：")
_LONGEST_DIRECT_QUESTION = 120  # characters
_QUESTION_OPENINGS = ("what", "which", "who", "when ", "where", "why", "how")
_CHINESE_QUESTION_WORDS = ("什么", "多少", "多久", "多长", "哪", "谁", "怎么")


class Word:
    """One word of the prompt.

    An entry matches it by holding its `terms`, each worth a share, or a related term.
    """

    def __init__(self, text: str, shares: dict[str, float]) -> None:
        self.text = text
        self.terms = shares
        self.weight = 1.0
        # A word of asking or small talk cannot make an entry relevant by itself.
        self.generic = False
        self.is_steering = False  # as "retry" is, which can be an order or a topic
        self.is_name = False
        self.known = True  # False for what may be a misspelling
        # These are lists of terms from the word data, each with how far it is trusted.
        self.related: list[tuple[str, float]] = []
        self.clauses: set[int] = set()
        self.may_be_unlisted = False  # It is two lone characters, which may well be one word.

    def describe(self, glossary: Row | None, language: Row | None) -> None:
        """Take in the word's rows of the word data."""
        if language:
            self.weight = _weight_by_frequency(self.text, lexicon.zipf(language))
        self.known = bool(glossary or language)
        mark = glossary[FIGURE] if glossary else ""
        self.generic = bool(mark)  # a steering word too, though it keeps its weight
        self.is_steering = mark == STEERING
        if mark == GENERIC or _is_too_short(self.text) or foreign.is_hiragana(self.text):
            self._make_generic()
        if language and language[RELATED] and not self.generic:
            self.related.append((language[RELATED], _LANGUAGE_TRUST))
        if glossary and glossary[RELATED]:
            self.related.append((glossary[RELATED], _GLOSSARY_TRUST))

    def take_as_function_word(self) -> None:
        """It is another language's, so what the word data says of its spelling does not hold."""
        if not self.generic:
            self._make_generic()
        self.is_name = False
        self.known = True
        self.related = []

    def _make_generic(self) -> None:
        self.generic = True
        self.weight *= _ASCII_GENERIC_WEIGHT if self.text.isascii() else _OTHER_GENERIC_WEIGHT


def _weight_by_frequency(text: str, zipf: float) -> float:
    """The commoner a word is in the language, the less it weighs."""
    if len(text) == 1:
        zipf -= _CHARACTER_ZIPF_DISCOUNT
    loss = _ASCII_LOSS_PER_ZIPF if text.isascii() else _OTHER_LOSS_PER_ZIPF
    return max(_LEAST_WEIGHT, min(1.0, 1 - loss * (zipf - _RARE_ZIPF)))


def _is_too_short(text: str) -> bool:
    """Whether it is one letter, or a number below 100."""
    return len(text) <= 2 and text.isascii() and (len(text) <= 1 or text.isdigit())


def parse(prompt: str) -> list[Word]:
    """The prompt's words, each once, with the numbers of the clauses that it is in."""
    words: dict[str, Word] = {}
    clauses = list(enumerate(_clauses(_shortened(prompt))))
    last = len(clauses) - 1
    while clauses and len(words) < MAX_WORDS:
        # People ask before or after what they paste, so clauses are taken from both ends in turn.
        if len(clauses) % 2:
            number, clause = clauses.pop()
        else:
            number, clause = clauses.pop(0)
        for word in _clause_words(clause):
            first_use = words.setdefault(" ".join(word.terms), word)
            first_use.clauses.add(number)
    gives_no_order = _asks_for_a_fact(prompt)
    function_words = foreign.function_words([word.text for word in words.values()])
    for word in words.values():
        if word.text in function_words:
            word.take_as_function_word()
        elif word.is_steering and gives_no_order:
            word.generic = False
    if len(words) > LONG_PROMPT:
        outer_clauses = {0, 1, last - 1, last}
        for word in words.values():
            if word.clauses.isdisjoint(outer_clauses):
                word.weight *= _MIDDLE_WEIGHT
    return list(words.values())


def _shortened(prompt: str) -> str:
    """A long prompt loses its repeated lines, and then its middle."""
    if len(prompt) <= MAX_CHARACTERS:
        return prompt
    lines = _without_middle(prompt, _MAX_SCANNED).splitlines()
    return _without_middle("\n".join(dict.fromkeys(lines)), MAX_CHARACTERS)


def _without_middle(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    half = limit // 2
    return f"{text[:half]}\n{text[-half:]}"


def _clauses(prompt: str) -> list[str]:
    for mark in _CLAUSE_ENDS:
        prompt = prompt.replace(mark, "\n")
    if not prompt.isascii():
        # Between Chinese characters a space stands for a comma.
        pieces = prompt.split(" ")
        rejoined = [pieces[0]]
        for before, piece in zip(pieces, pieces[1:]):
            if terms.is_unspaced(before[-1:]) and terms.is_unspaced(piece[:1]):
                rejoined.append("\n" + piece)
            else:
                rejoined.append(" " + piece)
        prompt = "".join(rejoined)
    return [clause for clause in prompt.splitlines() if clause.strip()]


def _clause_words(clause: str) -> list[Word]:
    chunks = terms.chunks(clause)
    del chunks[_MAX_CLAUSE_CHUNKS:-_MAX_CLAUSE_CHUNKS]
    words: list[Word] = []
    for chunk in chunks:
        if terms.is_unspaced(chunk[0]):
            words += _unspaced_words(chunk[:_MAX_RUN])
        else:
            # A capital at the start of a clause does not show a name.
            words += _spaced_words(chunk, is_name=chunk is not chunks[0] and chunk.istitle())
    return words + _phrases(chunks) + _dates(chunks)


def _spaced_words(chunk: str, is_name: bool) -> list[Word]:
    """One word, or the parts of an identifier and then its whole."""
    found = terms.word_terms(chunk)
    parts = terms.parts(chunk[: terms.MAX_WORD])
    is_identifier = len(parts) > 1
    share = _PART_SHARE if is_identifier else 1.0
    spellings = [part for part in parts if part not in STOP]
    words = []
    for spelling, term in zip(spellings, found):
        word = _looked_up(spelling, term, share)
        word.is_name = is_name and not word.generic
        words.append(word)
    if is_identifier:
        words.append(_looked_up(chunk, found[-1], _WHOLE_SHARE))
    for word in words:
        if is_identifier:
            word.known = True
        elif not word.known and typos.may_be_one(word.text):
            word.related = _related_to_respelling(word.text)
    return words


def _looked_up(text: str, term: str, share: float) -> Word:
    word = Word(text, {term: share})
    word.describe(lexicon.row("glossary", term), lexicon.row("language", term))
    for broader in terms.broader(term):
        word.related.append((f"{broader}:{_BROADER_TENTHS}", 1.0))
    return word


def _related_to_respelling(spelling: str) -> list[tuple[str, float]]:
    """The terms related to the glossary word that a misspelling was meant as."""
    for row in lexicon.rows("glossary", spelling[:3]):
        if len(row[TERM]) >= typos.SHORTEST_WORD and typos.is_slip(spelling, row[TERM]):
            return [(row[RELATED], _GLOSSARY_TRUST * typos.TRUST)]
    return []


def _phrases(chunks: list[str]) -> list[Word]:
    """Neighbouring words that are one term of art, as `rate limit` and `log in` are."""
    candidates: list[tuple[str, ...]] = list(zip(chunks, chunks[1:]))
    for first, middle, last in zip(chunks, chunks[1:], chunks[2:]):
        if middle.lower() in STOP:
            candidates.append((first, middle, last))
    words = []
    for candidate in candidates:
        if word := _phrase(candidate):
            words.append(word)
    return words


def _phrase(chunks: tuple[str, ...]) -> Word | None:
    joined = "".join(chunks).lower()
    if not (joined.isascii() and joined.isalpha() and len(joined) <= _MAX_PHRASE):
        return None
    # Stemming is slow and changes only the last letters, so the start rules most phrases out first.
    if not lexicon.has_start("glossary", joined[: len(chunks[0]) + 2]):
        return None
    term = terms.term(joined)
    row = lexicon.row("glossary", term)
    if not row or row[FIGURE] == GENERIC:
        return None
    # "No need" is not "none": the stem must keep the start of the last word.
    may_lose = max(0, len(chunks[-1]) - _KEPT_OF_LAST_WORD)
    if len(term) < len(joined) - may_lose:
        return None
    word = Word(" ".join(chunks), {term: _WHOLE_SHARE})
    word.describe(row, None)
    return word


def _unspaced_words(run: str) -> list[Word]:
    """The likeliest words of a run, and the pairs of characters between them.

    The index holds characters and pairs, so a wrong cut costs little.
    """
    words: list[Word] = []
    before = None
    from memcore.recall.text import cutting

    for text, glossary, language in cutting.cut(run):
        if text in STOP:
            before = None
            continue
        word = Word(text, _unspaced_shares(text))
        word.describe(glossary, language)
        if before and STOP.isdisjoint(seam := before.text[-1] + text[0]):
            words.append(_seam_word(seam, [before, word]))
        words.append(word)
        before = word
    return words


def _unspaced_shares(text: str) -> dict[str, float]:
    shares = {character: _CHARACTER_SHARE for character in text if character not in STOP}
    return shares | dict.fromkeys(terms.pairs(text), _PAIR_SHARE)


def _seam_word(seam: str, neighbours: list[Word]) -> Word:
    """A pair of characters across a cut may be a phrase, or a word that the tables lack."""
    word = Word(seam, {seam: _SEAM_SHARE})
    for neighbour in neighbours:
        word.generic = word.generic or neighbour.generic
        word.weight = min(word.weight, neighbour.weight)
    are_lone = all(len(neighbour.text) == 1 for neighbour in neighbours)
    word.may_be_unlisted = are_lone and not all(neighbour.generic for neighbour in neighbours)
    return word


def with_held_pairs(words: list[Word], held: Container[str]) -> list[Word]:
    """Two lone characters become one word if a store has them side by side too, as with 年会."""
    joined = []
    replaced: set[str] = set()
    for seam in words:
        if seam.may_be_unlisted and seam.text in held and replaced.isdisjoint(seam.text):
            word = Word(seam.text, _unspaced_shares(seam.text))
            word.clauses = seam.clauses
            joined.append(word)
            replaced.update([seam.text, *seam.text])
    return [word for word in words if word.text not in replaced] + joined


def _dates(chunks: list[str]) -> list[Word]:
    """A date in the prompt, as the terms that file entries by the day they were written."""
    year, month, day = dates.find(chunks)
    words = []
    if year:
        words.append(_date_word(str(year)))
    if month:
        words.append(_date_word(f"-{month:02}"))
    if month and day:
        words.append(_date_word(f"-{month:02}-{day:02}"))
    return words


def _date_word(date: str) -> Word:
    return Word(date.lstrip("-"), {terms.DATE + date: 1.0})


def is_direct_question(prompt: str) -> bool:
    """Whether the prompt is short, and asks for a fact."""
    prompt = prompt.strip()
    is_short = len(prompt) <= _LONGEST_DIRECT_QUESTION
    return (is_short and prompt.endswith(("?", "？"))) or _asks_for_a_fact(prompt)


def _asks_for_a_fact(prompt: str) -> bool:
    """A question mark is not enough, since "can you retry?" is a request."""
    prompt = prompt.strip()
    if len(prompt) > _LONGEST_DIRECT_QUESTION:
        return False
    if prompt.lower().startswith(_QUESTION_OPENINGS):
        return True
    in_simplified = simplified(prompt)
    return any(word in in_simplified for word in _CHINESE_QUESTION_WORDS)
