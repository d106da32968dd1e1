"""Keeps the hook alive until its answer has been read.

CodeBuddy stops reading when it notices that the hook has exited. If it was busy meanwhile, and
another of its children ended too, it notices that first and the whole answer is lost.
"""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress

_STDOUT = 1
_PAUSE = 0.0002  # seconds


def wait_until_read() -> None:
    """The hook's deadline ends the wait. Where the system cannot tell, there is none."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.fsync(_STDOUT)  # on a pipe, it returns when the other end has read everything
        elif sys.platform == "linux":
            import fcntl
            import termios

            # Node gives its children a socket, for which this counts the unread bytes.
            while any(fcntl.ioctl(_STDOUT, termios.TIOCOUTQ, bytes(4))):
                time.sleep(_PAUSE)
