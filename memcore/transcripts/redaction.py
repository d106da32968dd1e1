"""Leaves the credentials out of what was said in a conversation."""

from __future__ import annotations

import re
from itertools import groupby

from memcore.util.chinese import simplified

LEFT_OUT = "[credential left out]"
_PRIVATE_KEY = r"(?s)-----BEGIN [A-Z ]{0,30}PRIVATE KEY.*?(?:-----END [A-Z ]{1,50}-----|\Z)"
_AFTER_A_SENTENCE = r"(?<=\n)|(?<=[.!?] )|(?<=[。！？])"
_AFTER_A_CLAUSE = r"(?<=[，；])"  # an ASCII comma can be part of a value, or of a list of words
_FEWEST_HANZI = 4  # in a clause that says something of its own
_REACH = 4  # sentences, from a cue to its value


def without_credentials(text: str) -> str:
    """The text, with a mark in place of each line, sentence or Chinese clause that holds one."""
    from memcore.model import credentials

    if not credentials.find(text):
        return text
    # Only the first line of a private key is known by its look.
    text = re.sub(_PRIVATE_KEY, LEFT_OUT, text)
    pieces = re.split(_AFTER_A_SENTENCE, text)
    # The cue can be in one sentence and the value in the next, so runs of them are tried too.
    telling: set[int] = set()
    for length in range(1, _REACH + 1):
        found: set[int] = set()
        for start in range(len(pieces) - length + 1):
            run = range(start, start + length)
            is_explained = not telling.isdisjoint(run)
            if not is_explained and credentials.find("".join(pieces[start : run.stop])):
                found.update(run)
        telling |= found
    telling |= _values_beside(pieces, telling)
    kept = "".join(_remains_of(piece) if n in telling else piece for n, piece in enumerate(pieces))
    return LEFT_OUT if credentials.find(kept.replace(LEFT_OUT, "…")) else kept


def _values_beside(pieces: list[str], telling: set[int]) -> set[int]:
    """The neighbours whose only cue is in a sentence that goes, as in a list of passwords."""
    from memcore.model import credentials

    found = set(telling)
    for number in range(len(pieces)):
        is_near = not found.isdisjoint(range(number - _REACH, number + _REACH))
        if is_near and credentials.find(f"(password and key) {pieces[number]}"):
            found.add(number)
    return found


def _remains_of(sentence: str) -> str:
    """Chinese joins with commas what English would say in several sentences."""
    from memcore.model import credentials

    clauses = re.split(_AFTER_A_CLAUSE, sentence)
    # If no one clause tells, there is no knowing which has the value.
    if len(clauses) == 1 or not any(map(credentials.find, clauses)):
        return _mark_for(sentence)
    kept = ""
    for is_harmless, run in groupby(clauses, _is_harmless):
        words = "".join(run)
        kept += words if is_harmless else _mark_for(words) + "，" * words.endswith(("，", "；"))
    return kept


def _is_harmless(clause: str) -> bool:
    """It is prose, speaks of no secret, and has no word that could be one."""
    from memcore.model import credentials
    from memcore.model.credentials import cues

    hanzi = sum("\u4e00" <= letter <= "\u9fff" for letter in clause)
    any_cue = f"(?i){cues.PASSWORD}|{cues.KEY}|{cues.LOGIN}"
    if hanzi < _FEWEST_HANZI or re.search(any_cue, simplified(clause)):
        return False
    words = re.findall("[!-~０-９Ａ-Ｚａ-ｚ]+", clause)
    return not any(credentials.find(f"密码是 {word}") for word in words)


def _mark_for(piece: str) -> str:
    words = piece.rstrip()
    return LEFT_OUT + piece[len(words) :] if words else piece
