"""Tells a command's options from its operands."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator


class Argument:
    """An operand, or one word of options with the value of the last of them."""

    def __init__(self, words: list[str], names: list[str], value: str = "", stem: str = "") -> None:
        self.words = words
        self.names = names  # `-am` has two, and an operand has none
        self.value = value
        self.stem = stem or words[0]  # the first word, without the value

    def is_one_of(self, options: str) -> bool:
        return not set(self.names).isdisjoint(options.split())


def scan(words: list[str], valued: str = "") -> Iterator[Argument]:
    """`valued` lists the options that take a value, with spaces between them."""
    takes_value = valued.split()
    rest = iter(words)
    for word in rest:
        if word == "--":
            yield Argument([word], [word])
            yield from (Argument([operand], [], operand) for operand in rest)
        elif word.startswith("-") and word != "-":
            yield _option(word, rest, takes_value)
        else:
            yield Argument([word], [], word)


def _option(word: str, rest: Iterator[str], takes_value: list[str]) -> Argument:
    stem, equals, value = word.partition("=")
    names = [stem]
    if not word.startswith("--") and stem not in takes_value:
        names = _letters(word, takes_value)
        stem, equals, value = word[: len(names) + 1], "", word[len(names) + 1 :]
    if names[-1] in takes_value and not (equals or value):
        value = next(rest, "")
        return Argument([word, value] if value else [word], names, value)
    return Argument([word], names, value, stem)


def _letters(word: str, takes_value: list[str]) -> list[str]:
    names = [word[:2]]
    for letter in word[2:]:
        if names[-1] in takes_value or not letter.isalnum():
            break
        names.append(f"-{letter}")
    return names


def operands(arguments: Iterable[Argument]) -> list[str]:
    return [each.value for each in arguments if not each.names and each.value not in ("", "-")]


def values(arguments: Iterable[Argument], options: str) -> list[str]:
    """One for each use of these options, even of those that take no value."""
    return [each.value for each in arguments if each.is_one_of(options)]


def leading(words: list[str], valued: str = "") -> tuple[list[Argument], list[str]]:
    """The options before the first operand, and the words from there on."""
    options, count = [], 0
    for argument in scan(words, valued):
        if not argument.names:
            break
        options.append(argument)
        count += len(argument.words)
    return options, words[count:]
