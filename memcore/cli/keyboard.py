"""Reads single keys from a terminal."""

from __future__ import annotations

import os
import sys
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterator

_QUITTING = ("q", "", "\x03", "\x04")  # with the end of input, Ctrl-C and Ctrl-D

if sys.platform == "win32":
    import msvcrt

    @contextmanager
    def _single_keys() -> Iterator[None]:
        yield

    def _next_key() -> str:
        key = msvcrt.getwch()
        if key in "\x00\xe0":  # an arrow or function key comes as two
            key += msvcrt.getwch()
        return key

else:
    import select
    import termios
    import tty

    @contextmanager
    def _single_keys() -> Iterator[None]:
        saved = termios.tcgetattr(0)
        try:
            tty.setcbreak(0, termios.TCSANOW)
            yield
        finally:
            termios.tcsetattr(0, termios.TCSANOW, saved)

    def _next_key() -> str:
        key = os.read(0, 1)
        # The tail of an arrow or function key is no answer.
        if key == b"\x1b" and select.select([0], [], [], 0.05)[0]:
            key += os.read(0, 16)
        return key.decode("ascii", "replace")


def choose(menu: str, keys: str) -> str:
    """Show a menu, and wait for one of its keys. Raises EOFError if the user quits."""
    with _single_keys():
        print(f"  {menu} ", end="", flush=True)
        key = _next_key().lower()
        while key not in (*keys, *_QUITTING):
            key = _next_key().lower()
    print(key if key.isprintable() else "")
    if key in _QUITTING:
        raise EOFError
    return key
