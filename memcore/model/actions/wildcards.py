"""Stars and braces, without regular expressions, which take too long to compile."""

from __future__ import annotations

_MOST_CHOICES = 256
_LONGEST_WITH_CHOICES = 1024


def stars_match(pattern: str, text: str) -> bool:
    """Whether the whole text fits a pattern in which only `*` is special."""
    if "*" not in pattern:
        return pattern == text
    first, *middle, last = pattern.split("*")
    if not text.startswith(first):
        return False
    position = len(first)
    for piece in middle:  # The earliest place is always the best, so nothing is tried twice.
        position = text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return text.endswith(last, position)


def choices(text: str) -> list[str]:
    """What `{a,b}` stands for. A text that stands for too much is taken as it is."""
    if "{" not in text or len(text) > _LONGEST_WITH_CHOICES:
        return [text]
    done: list[str] = []
    waiting = [text]
    while waiting:
        if len(done) + len(waiting) > _MOST_CHOICES:
            return [text]
        current = waiting.pop()
        if expanded := _first_choice(current):
            waiting += reversed(expanded)
        else:
            done.append(current)
    return list(dict.fromkeys(done))


def _first_choice(text: str) -> list[str]:
    position = 0
    while (end := text.find("}", position)) >= 0:
        start = text.rfind("{", position, end)
        if start >= 0 and "," in (inside := text[start + 1 : end]):
            return [text[:start] + choice + text[end + 1 :] for choice in inside.split(",")]
        position = end + 1
    return []
