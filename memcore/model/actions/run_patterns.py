"""The patterns of `run:` triggers, in which `*` stands for anything."""

from __future__ import annotations

from memcore.model.actions.spelling import program
from memcore.model.actions.wildcards import stars_match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.actions.places import Places
    from memcore.model.actions.spelling import Spelling

_ANY_PROGRAM = "run:*"


def matches(pattern: str, spellings: list[Spelling], places: Places) -> bool:
    words = _pattern_words(pattern)
    if not words:
        return False
    if "*" not in words[0]:
        spellings = [each for each in spellings if _words(each.words[:1])[:1] == words[:1]]
    if not spellings:
        return False
    arguments = _pattern_arguments(pattern)
    has_phrase = any(" " in each for each in arguments) or _has_half_a_phrase(words)
    # Each word has a space of its own on both sides, so a lone star can stand for no word at all.
    wanted = "".join(f" {word} " if word.strip("*") else "*" for word in words) + "*"
    if any(stars_match(wanted, _text(each.words, has_phrase)) for each in spellings):
        return True
    if words[0].startswith("*") or len(arguments) < 2:
        return False
    from memcore.model.actions.shell.likeness import is_like

    return any(
        is_like(arguments, [each.words[0], *map(_plain, each.words[1:])], each.folder, places)
        for each in spellings
        if stars_match(words[0], "".join(_words(each.words[:1])[:1]))
    )


def _text(command: list[str], has_phrase: bool) -> str:
    """Only a phrase may match the words inside an argument, so for others they are joined."""
    if not has_phrase:
        command = [command[0], *(_plain(each).replace(" ", "\0") for each in command[1:])]
    return f" {'  '.join(_words(command))} "


def _has_half_a_phrase(words: list[str]) -> bool:
    """Two words with a star at only one end, as in `psql *DROP TABLE` or `psql * DROP TABLE*`."""
    pairs = zip(words, words[1:]) if words[0].startswith("*") else zip(words[1:], words[2:])
    return any(
        first[-1].isalnum() and second[0].isalnum() and "*" in (first[0], second[-1])
        for first, second in pairs
    )


def _pattern_arguments(pattern: str) -> list[str]:
    """A phrase is one argument. It is in quotes, or goes from `*DROP` to `TABLE*`."""
    arguments: list[str] = []
    quote, is_starred = "", False
    for word in pattern.split():
        if quote or is_starred:
            arguments[-1] += f" {word}"
        else:
            arguments.append(word)
            is_starred = word.startswith("*")
        is_starred &= not word.endswith("*")
        for character in word:
            if character == quote or (not quote and character in "\"'"):
                quote = "" if quote else character
    if is_starred and not quote:  # `*.sql -f` never closed, so it is no phrase.
        arguments[-1:] = arguments[-1].split()
    return [*map(_plain, arguments)]


def _plain(word: str) -> str:
    return " ".join(word.replace('"', "").replace("'", "").split())


def keys_of(pattern: str) -> list[str]:
    return [_ANY_PROGRAM if "*" in word else f"run:{word}" for word in _pattern_words(pattern)[:1]]


def keys_for(spellings: list[Spelling]) -> set[str]:
    programs = (word for each in spellings for word in _words(each.words)[:1])
    return {_ANY_PROGRAM, *(f"run:{word}" for word in programs)}


def _pattern_words(pattern: str) -> list[str]:
    pattern = pattern.strip()
    if pattern.startswith(('"', "'")):
        first, _, rest = pattern[1:].partition(pattern[0])
    else:
        first, _, rest = " ".join(pattern.split()).partition(" ")
    # The base name of `scripts/*` would match every command.
    if not first.startswith("*") and not program(first).startswith("*"):
        first = program(first)
    return _words([first.removeprefix("./"), rest])


def _words(command: list[str]) -> list[str]:
    """Without quotes and spacing. The case of a program's name does not matter."""
    words = _plain(" ".join(command)).split()
    if words:
        name, star, rest = words[0].partition("*")
        words[0] = name.lower() + star + rest
    return words
