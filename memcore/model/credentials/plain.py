"""Keeps only what cannot be a credential, for where there is no time to look for one.

It compiles no pattern, and in return leaves out much that is harmless.
"""

from __future__ import annotations

from itertools import groupby

from memcore.model.credentials import cues

GAP = "…"
_OF_SHAPES = ("phrase", "mnemonic", "助记词", "bearer", "basic", "opens")
_CLUES = (*cues.PASSWORD_CLUES, *cues.KEY_CLUES, *_OF_SHAPES)
_ONLY_AT_A_WORDS_START = ("sk", "pin", "lock")  # and not in "task", "mapping" or "block"
_LONGEST_WORD = 15
_LONGEST_NUMBER = 3


def opening(text: str) -> str:
    """The text up to its first word that may bring in a secret, less the words that may be one."""
    kept = []
    for is_word, letters in groupby(text, _is_part_of_a_word):
        piece = "".join(letters)
        kept.append(piece if not is_word or _is_plain(piece) else GAP)
        is_option = piece.startswith("-") and piece != "-"
        if is_option or _has_a_clue(piece.lower()) or (is_word and not piece.isascii()):
            said = "".join(kept)
            return said if said == text or said.endswith(GAP) else said + GAP
    return "".join(kept)


def _is_part_of_a_word(letter: str) -> bool:
    """Full-width letters and figures count too."""
    return "!" <= letter <= "~" or ("！" <= letter <= "～" and letter.isalnum())


def _has_a_clue(piece: str) -> bool:
    for clue in _CLUES:
        position = piece.find(clue)
        is_within = position > 0 and piece[position - 1].isalpha() and "unlock" not in piece
        if position >= 0 and not (is_within and clue in _ONLY_AT_A_WORDS_START):
            return True
    return False


def _is_plain(word: str) -> bool:
    """A word of prose, a small number, or the name of a file in small letters."""
    if not word.isascii():
        return False
    word = word.rstrip(".,:;!?)").lstrip("(@")
    if len(word) <= _LONGEST_NUMBER:
        return True
    if word.replace("'", "").isalpha():
        return len(word) <= _LONGEST_WORD and (word[1:].islower() or word.isupper())
    is_file = "." in word[-5:] and word[0] != "-"
    return is_file and all("a" <= letter <= "z" or letter in "./_-" for letter in word)
