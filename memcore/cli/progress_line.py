"""Shows the progress of long work on a terminal, in one line that is rewritten and then cleared."""

from __future__ import annotations

import os
import sys
import threading
import time
from contextlib import contextmanager, suppress

from memcore.cli import columns
from memcore.messages import say
from memcore.util import display, progress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

QUIET_SECONDS = 0.5  # work that is over by then shows nothing
REDRAW_SECONDS = 0.1
_USUAL_WIDTH = 80


class ProgressLine:
    """A thread draws it, so that it moves also while the work has nothing to count."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._keep_drawing, daemon=True)
        self._step: progress.Step | None = None
        self._started = 0.0
        self._shown = ""

    @contextmanager
    def showing(self) -> Iterator[None]:
        try:
            with progress.listening(self._follow):
                yield
        finally:
            self._follow(None)
            self._closed.set()

    @contextmanager
    def set_aside(self) -> Iterator[None]:
        """Leave the terminal to other text."""
        with self._lock:
            self._write("")
            yield

    def _follow(self, step: progress.Step | None) -> None:
        with self._lock:
            if not self._step:
                self._started = time.monotonic()
            self._step = step
            if not step:
                self._write("")
            elif step.may_prompt:  # only now, since drawing later could wipe out the question
                self._draw(step)
        if step and not self._thread.ident:
            self._thread.start()

    def _keep_drawing(self) -> None:
        while not self._closed.wait(REDRAW_SECONDS):
            with self._lock:
                if self._step and not self._step.may_prompt:
                    self._draw(self._step)

    def _draw(self, step: progress.Step) -> None:
        seconds = time.monotonic() - self._started
        if seconds < QUIET_SECONDS:
            return
        figures = f"  {step.done:,}/{step.total:,}" if step.total else ""
        figures += "  " + say("progress.seconds", seconds=int(seconds)) + " "
        # A line that reaches the last column wraps, and could not be rewritten.
        room = _terminal_width() - 1
        text = _shortened(display.visible(step.text), room - columns.width(figures))
        self._write(_opening(text + figures, room))

    def _write(self, line: str) -> None:
        """With spaces, since not every Windows console knows the code that erases a line."""
        if line == self._shown:
            return
        before = min(columns.width(self._shown), _terminal_width() - 1)
        erasure = "\r" + " " * before if columns.width(line) < before else ""
        self._shown = line
        with suppress(OSError):  # a terminal that has gone must not stop the work
            sys.stderr.write(f"{erasure}\r{line}")
            sys.stderr.flush()


def _terminal_width() -> int:
    try:
        return os.get_terminal_size(sys.stderr.fileno()).columns or _USUAL_WIDTH
    except OSError:
        return _USUAL_WIDTH


def _shortened(text: str, room: int) -> str:
    """Without its middle, since a path ends with what tells most."""
    if columns.width(text) <= room:
        return text
    half = (room - len("...")) // 2
    return _opening(text, half) + "..." + _opening(text[::-1], half)[::-1]


def _opening(text: str, room: int) -> str:
    text = text[: max(0, room)]
    while text and columns.width(text) > room:
        text = text[:-1]
    return text
