"""Lets long work say how far it is, to whoever listens in this context. Usually nobody does."""

from __future__ import annotations

from contextlib import contextmanager
from contextvars import ContextVar

from memcore.messages import say

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Iterator
    from typing import TypeVar

    T = TypeVar("T")


class Step:
    """The counts change without notice, so a listener reads them as often as it likes."""

    def __init__(self, text: str, may_prompt: bool) -> None:
        self.text = text
        self.may_prompt = may_prompt  # another program may ask the user for a password
        self.done = 0
        self.total = 0  # 0 while nothing is being counted


_listener: ContextVar[Callable[[Step | None], object] | None] = ContextVar("listener", default=None)
_current: ContextVar[Step | None] = ContextVar("step", default=None)


@contextmanager
def listening(listener: Callable[[Step | None], object]) -> Iterator[None]:
    """The listener is given the innermost step whenever that changes, and None after the last."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def step(code: str, /, may_prompt: bool = False, **values: object) -> Iterator[None]:
    """Name the work in a block or a function, by the code of a message."""
    listener = _listener.get()
    if not listener:
        yield
        return
    token = _current.set(Step(say(code, **values), may_prompt))
    try:
        listener(_current.get())
        yield
    finally:
        _current.reset(token)
        listener(_current.get())


def counted(items: Collection[T]) -> Iterable[T]:
    """The items, which the current step counts as they are taken."""
    current = _current.get()
    return _counting(items, current) if current else items


def _counting(items: Collection[T], current: Step) -> Iterator[T]:
    current.done, current.total = 0, len(items)
    for item in items:
        yield item
        current.done += 1
    current.total = 0
