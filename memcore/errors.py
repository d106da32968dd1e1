"""Refusals, and how any failure is put into one line."""

from __future__ import annotations

from memcore.messages import say


class MemcoreError(Exception):
    """A refusal.

    Its `code`, such as "entry.not_found", is the same in every release and language. Its message
    is one line in the user's language, with the cause and the way out.
    """

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(say(code, **values))
        self.code = code

    def __reduce__(self) -> tuple[object, ...]:
        return type(self).__new__, (type(self), *self.args), self.__dict__


class BusyError(MemcoreError):
    """Another process is at work on the same store. Nothing was changed; try again."""


class SecretError(MemcoreError):
    """The text seems to hold a credential."""


def describe(error: BaseException) -> str:
    """One line on a failure that is safe to log: a bug's own message could quote a prompt."""
    if isinstance(error, (MemcoreError, OSError)):
        return str(error)
    name = type(error).__name__
    place = error.__traceback__
    if not place:
        return name
    while place.tb_next:
        place = place.tb_next
    return f"{name} in {place.tb_frame.f_globals.get('__name__')}, line {place.tb_lineno}"
