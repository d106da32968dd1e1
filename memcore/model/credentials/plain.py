"""Keeps only what cannot be a credential, for where there is no time to look for one.

It compiles no pattern, and in return leaves out much that is harmless.
"""

from __future__ import annotations

from itertools import groupby

from memcore.model.credentials import cues
from memcore.util.chinese import simplified

GAP = "…"
_OF_SHAPES = ("phrase", "mnemonic", "助记词", "bearer", "basic", "opens")
_CLUES = (*cues.PASSWORD_CLUES, *cues.KEY_CLUES, *_OF_SHAPES)
# The secret that one of these brings in can be a plain word, or a number. A key cannot.
_IN_ENGLISH = "pass pw pin psk cvv identified combination secret seed phrase mnemonic opens unlock"
_OF_PASSWORDS = (*_IN_ENGLISH.split(), *(clue for clue in _CLUES if not clue.isascii()))
# After one of these, a word such as "password" is part of a subject's name.
_SUBJECTS = (
    "reset field form page hash hashing policy check validation rotation manager strength "
    "change expiry prompt input screen flow storage scanning data script"
)
_LINKS = ("is", "was", "be", "are", "it's", "now")
_SIGNS = ":=\"'`：是为“「"
_ONLY_AT_A_WORDS_START = ("sk", "pin", "lock")  # and not in "task", "mapping" or "block"
_LONGEST_WORD = 15
_LONGEST_NUMBER = 3
_LONGEST_LABEL = 8


def opening(text: str) -> str:
    """The text up to where a secret may be brought in, less the words that may be one."""
    pieces = ["".join(letters) for _, letters in groupby(text, _is_part_of_a_word)]
    lowered = [simplified(piece.lower()) for piece in pieces]
    passwords = [n for n in range(len(pieces)) if _brings_in_a_password(lowered, n)]
    said = ""
    is_cued = False
    for number, piece in enumerate(pieces):
        is_word = _is_part_of_a_word(piece[0])
        is_safe = not is_word or _is_plain(piece) or (not passwords and _is_label(piece))
        said += piece if is_safe else GAP
        is_cued = is_cued or has_a_clue(lowered[number])
        is_link = lowered[number] in _LINKS or any(sign in lowered[number] for sign in _SIGNS)
        is_option = piece.startswith("-") and piece != "-"
        is_wide = is_word and not piece.isascii()
        if is_option or is_wide or number in passwords or (is_cued and is_link):
            return said if said == text or said.endswith(GAP) else said + GAP
    return said


def _brings_in_a_password(pieces: list[str], number: int) -> bool:
    """Words and what lies between them take turns, so the next word is two pieces on."""
    piece = pieces[number]
    if piece.startswith("code") and number > 1 and pieces[number - 2] in cues.LOCKED_THINGS:
        return True
    following = "".join(pieces[number + 2 : number + 3]).rstrip(".,")
    names_a_subject = piece.isalpha() and following in _SUBJECTS.split()
    return has_a_clue(piece, _OF_PASSWORDS) and not names_a_subject


def _is_part_of_a_word(letter: str) -> bool:
    """Full-width letters and figures count too."""
    return "!" <= letter <= "~" or ("！" <= letter <= "～" and letter.isalnum())


def has_a_clue(piece: str, clues: tuple[str, ...] = _CLUES) -> bool:
    for clue in clues:
        if clue not in piece:
            continue
        if clue not in _ONLY_AT_A_WORDS_START or "unlock" in piece or _starts_a_word(clue, piece):
            return True
    return False


def _starts_a_word(clue: str, piece: str) -> bool:
    """Any of its places counts, as the second does in "shipping_pin"."""
    position = piece.find(clue)
    while position > 0 and piece[position - 1].isalpha():
        position = piece.find(clue, position + 1)
    return position >= 0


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


def _is_label(word: str) -> bool:
    """The number of an issue, a version, or a year."""
    word = word.rstrip(".,:;!?)").lstrip("(")
    if len(word) > _LONGEST_LABEL or not word.isascii():
        return False
    if word.isdecimal():
        return len(word) == 4 and word.startswith(("19", "20"))
    figures = word[1:] if word.startswith(("#", "v")) else word
    return figures.replace(".", "").isdecimal()
