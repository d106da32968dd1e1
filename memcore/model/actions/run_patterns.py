"""The patterns of `run:` triggers, in which `*` stands for anything."""

from __future__ import annotations

from memcore.model.actions.wildcards import stars_match

_ANY_PROGRAM = "run:*"


def program(word: str) -> str:
    """A program's base name. An assignment in its place stays whole."""
    if word.partition("=")[0].isidentifier():
        return word
    name = word.replace("\\", "/").rpartition("/")[2] or word
    return name[:-4] if name[-4:].lower() in (".exe", ".cmd") else name


def matches(pattern: str, spellings: list[list[str]]) -> bool:
    words = _pattern_words(pattern)
    if not words:
        return False
    # Each word has a space of its own on both sides, so a lone star can stand for no word at all.
    wanted = "".join(f" {word} " if word.strip("*") else "*" for word in words) + "*"
    return any(stars_match(wanted, f" {'  '.join(_words(each))} ") for each in spellings)


def keys_of(pattern: str) -> list[str]:
    return [_ANY_PROGRAM if "*" in word else f"run:{word}" for word in _pattern_words(pattern)[:1]]


def keys_for(spellings: list[list[str]]) -> set[str]:
    return {_ANY_PROGRAM, *(f"run:{word}" for each in spellings for word in _words(each)[:1])}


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
    words = " ".join(command).replace('"', "").replace("'", "").split()
    if words:
        name, star, rest = words[0].partition("*")
        words[0] = name.lower() + star + rest
    return words
