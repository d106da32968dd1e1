"""What a prompt asks about: its words, how telling each one is, and what else could stand for it."""

from __future__ import annotations

from memcore.recall.text import lexicon, terms, typos
from memcore.recall.text.grammar import STOP

MAX_CHARACTERS = 6000
MAX_WORDS = 110
LONG_PROMPT = MAX_WORDS // 2  # words

# The share of a word's weight that each sort of term carries.
_PART, _WHOLE = 0.8, 0.7  # of an identifier or a phrase
_CHARACTER, _PAIR, _SEAM = 0.7, 0.3, 0.15
# How far a related term is trusted, by where it is listed.
_GLOSSARY, _LANGUAGE = 0.92, 0.6
_MIDDLE = 0.7  # of its weight is left to a word that is only in the middle of a long prompt
_RARE = 3.8  # at this Zipf frequency and below, a word has its full weight
_CLAUSE_ENDS = (". ", "? ", "! ", "; ", ", ", ": ", "。", "？", "！", "；", "，", "：")
_WRAPPERS = {
    "<system-reminder": "</system-reminder>",
    "<hook_context>": "</hook_context>",
    "[memcore]": "[/memcore]",
}
_MONTHS = ("january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
           "november", "december")  # fmt: skip


class Word:
    """One word of the prompt. An entry matches it by holding its `terms`, each worth a share, or a related term."""

    __slots__ = ("clauses", "generic", "is_name", "known", "related", "terms", "text", "weight")

    def __init__(self, text: str, shares: dict[str, float]) -> None:
        self.text = text
        self.terms = shares
        self.weight = 1.0
        self.generic = (
            False  # a word of asking or small talk, which cannot make an entry relevant by itself
        )
        self.is_name = False
        self.known = True  # False for what may be a misspelling
        self.related: list[
            tuple[str, float]
        ] = []  # lists from the word data, each with how far it is trusted
        self.clauses: set[int] = set()

    def describe(self, glossary: list[str] | None, language: list[str] | None) -> Word:
        """Take in the word's rows of the word data. The commoner it is in the language, the less it weighs."""
        spaced = self.text.isascii()
        if language:
            zipf = int(language[1]) / 10 - (
                1.2 if len(self.text) == 1 else 0
            )  # a character is in many words
            self.weight = max(0.3, min(1.0, 1 - (0.22 if spaced else 0.08) * (zipf - _RARE)))
        self.known = bool(glossary or language)
        self.generic = bool(glossary and glossary[1])
        if (glossary and glossary[1] == "g") or (
            spaced and len(self.text) < (3 if self.text.isdigit() else 2)
        ):
            self.generic = True
            self.weight *= 0.35 if spaced else 0.5
        listed = ((language if not self.generic else None, _LANGUAGE), (glossary, _GLOSSARY))
        self.related = [(row[2], trust) for row, trust in listed if row and row[2]]
        return self


def latest_turn(prompt: str) -> str:
    """The user's last message, where a host sends the whole conversation, without what was injected into it."""
    _, opened, turn = prompt.rpartition("<user_query>")
    if opened:
        prompt = turn.partition("</user_query>")[0]
    for opening, closing in _WRAPPERS.items():
        if opening in prompt and closing in prompt:
            first, *rest = prompt.split(opening)
            prompt = first + "".join(
                piece.partition(closing)[2] if closing in piece else opening + piece
                for piece in rest
            )
    return prompt


def _bounded(prompt: str) -> str:
    """People ask before or after what they paste, so the middle of a long prompt goes first."""
    if len(prompt) > MAX_CHARACTERS:
        half = 1 << 19
        prompt = prompt if len(prompt) <= 2 * half else f"{prompt[:half]}\n{prompt[-half:]}"
        prompt = "\n".join(dict.fromkeys(prompt.splitlines()))
    if len(prompt) > MAX_CHARACTERS:
        prompt = f"{prompt[: MAX_CHARACTERS // 2]}\n{prompt[-MAX_CHARACTERS // 2 :]}"
    return prompt


def _clauses(prompt: str) -> list[str]:
    for mark in _CLAUSE_ENDS:
        prompt = prompt.replace(mark, "\n")
    if not prompt.isascii():
        # Between Chinese characters a space stands for a comma.
        pieces = prompt.split(" ")
        prompt = pieces[0] + "".join(
            ("\n" if terms.is_unspaced(before[-1:]) and terms.is_unspaced(piece[:1]) else " ")
            + piece
            for before, piece in zip(pieces, pieces[1:])
        )
    return [clause for clause in prompt.splitlines() if clause.strip()]


def parse(prompt: str) -> list[Word]:
    words: dict[str, Word] = {}
    clauses = list(enumerate(_clauses(_bounded(prompt))))
    last = len(clauses) - 1
    while clauses and len(words) < MAX_WORDS:
        # From both ends inward, for the same reason.
        number, clause = clauses.pop(-(len(clauses) % 2))
        chunks = terms.chunks(clause)
        chunks[MAX_WORDS // 2 : -MAX_WORDS // 2] = []
        found: list[Word] = []
        for chunk in chunks:
            if terms.is_unspaced(chunk[0]):
                found += _unspaced_words(chunk[: MAX_WORDS * 2])
            else:
                found += _spaced_words(chunk, chunk is not chunks[0] and chunk.istitle())
        for word in found + _phrases(chunks) + _dates(chunks):
            words.setdefault(" ".join(word.terms), word).clauses.add(number)
    if len(words) > LONG_PROMPT:
        ends = {0, 1, last - 1, last}
        for word in words.values():
            word.weight *= 1 if word.clauses & ends else _MIDDLE
    return list(words.values())


def _spaced_words(chunk: str, is_name: bool) -> list[Word]:
    found = terms.word_terms(chunk)
    spellings = terms.parts(chunk[: terms.MAX_WORD])
    compound = len(spellings) > 1
    spellings = [word for word in spellings if word not in STOP] + ["".join(spellings)]
    words = []
    for index, (term, spelling) in enumerate(zip(found, spellings), 1):
        whole = compound and index == len(found)
        word = Word(
            chunk if whole else spelling, {term: _WHOLE if whole else _PART if compound else 1.0}
        )
        word.describe(lexicon.row("glossary", term), lexicon.row("language", term))
        word.known |= compound
        if not word.known and typos.may_be_one(spelling):
            # What the misspelt word stands for is worth finding too.
            meant = [
                row
                for row in lexicon.rows("glossary", spelling[:3])
                if len(row[0]) > 4 and typos.is_slip(spelling, row[0])
            ]
            word.related = [(row[2], _GLOSSARY * typos.TRUST) for row in meant[:1]]
        word.is_name = is_name and not (whole or word.generic)
        words.append(word)
    return words


def _phrases(chunks: list[str]) -> list[Word]:
    """Neighbouring words that are one term of art, as `rate limit` and `log in` are."""
    found = []
    for size in (2, 3):
        for start in range(len(chunks) - size + 1):
            joined = "".join(chunks[start : start + size]).lower()
            if not (joined.isascii() and joined.isalpha() and len(joined) < 26):
                continue
            if size == 3 and chunks[start + 1].lower() not in STOP:
                continue
            # An ending can only change the last few letters of the term, so the rest rules most pairs out.
            if lexicon.rows("glossary", joined[: len(chunks[start]) + 2]):
                term = terms.term(joined)
                row = lexicon.row("glossary", term)
                # "No need" is not "none": the stem must keep the start of the last word.
                if (
                    row
                    and row[1] != "g"
                    and len(term) >= len(joined) - max(0, len(chunks[start + size - 1]) - 3)
                ):
                    found.append(
                        Word(" ".join(chunks[start : start + size]), {term: _WHOLE}).describe(
                            row, None
                        )
                    )
    return found


def _unspaced_words(run: str) -> list[Word]:
    """Cut a run into its likeliest words. The index holds characters and pairs, so a wrong cut costs little."""
    known: dict[str, dict[str, list[str]]] = {"glossary": {}, "language": {}}
    for pair in terms.pairs(run):
        for name, rows in known.items():
            rows.update((row[0], row) for row in lexicon.rows(name, pair))
    glossary, language = known.values()
    # best[n] is the cost of the cheapest cut of the first n characters, and where its last word starts.
    best = [(0.0, 0)]
    for end in range(1, len(run) + 1):
        options = [(best[-1][0] + (2.5 if run[end - 1] in STOP else 4.5), end - 1)]
        for start in range(max(0, end - 5), end - 1):
            text = run[start:end]
            if text in glossary or text in language:
                options.append(
                    (
                        best[start][0]
                        + (3.5 if text in glossary else 9 - int(language[text][1]) / 10),
                        start,
                    )
                )
        best.append(min(options))
    words: list[Word] = []
    end = len(run)
    while end:
        start = best[end][1]
        text = run[start:end]
        shares = {character: _CHARACTER for character in text if character not in STOP}
        if len(text) > 1:
            word = Word(text, shares | dict.fromkeys(terms.pairs(text), _PAIR))
            words.append(word.describe(glossary.get(text), language.get(text)))
        elif shares:
            word = Word(text, {text: _CHARACTER})
            words.append(
                word.describe(lexicon.row("glossary", text), lexicon.row("language", text))
            )
        seam = run[end - 1 : end + 1]
        if len(seam) == 2 and not STOP.intersection(seam):
            # A pair across a cut is a phrase, or a word that the table lacks.
            word = Word(seam, {seam: _SEAM})
            word.generic = any(other.generic for other in words[-2:])
            word.weight = min([other.weight for other in words[-2:]], default=1.0)
            words.insert(len(words) - 1, word)
        end = start
    return words[::-1]


def _dates(chunks: list[str]) -> list[Word]:
    """A date in the prompt, as the terms under which entries are filed by the day they were written."""
    year = month = day = 0
    lowered = [chunk.lower() for chunk in chunks]
    for index, chunk in enumerate(lowered):
        if chunk[:2] == "20" and chunk[:4].isdecimal() and chunk[4:5] in ("", "-"):
            year = int(chunk[:4])
            figures = [
                int(figure[:2]) for figure in chunk.split("-")[1:3] if figure[:2].isdecimal()
            ]
            month, day = [*figures, 0][:2] if figures else (month, day)
        elif chunk in _MONTHS and (chunk != "may" or (index and chunks[index] == "May")):
            month = _MONTHS.index(chunk) + 1
            beside = [other.rstrip("stndrh") for other in lowered[max(0, index - 1) : index + 2]]
            day = next((int(other) for other in beside if other.isdecimal() and len(other) < 3), 0)
        elif (
            chunk[0] == "月"
            and index
            and lowered[index - 1].isdecimal()
            and len(lowered[index - 1]) < 3
        ):
            month = int(lowered[index - 1])
            following = "".join(lowered[index + 1 : index + 2])
            day = (
                int(following)
                if chunk == "月" and following.isdecimal() and len(following) < 3
                else 0
            )
    found = (
        [f"@{year}"] * bool(year)
        + [f"@-{month:02}"] * bool(month)
        + [f"@-{month:02}-{day:02}"] * bool(month and day)
    )
    return [Word(term.strip("@-"), {term: 1.0}) for term in found]
