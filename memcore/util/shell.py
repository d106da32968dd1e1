"""Command lines that run as printed."""

from __future__ import annotations

import os
import sys

from memcore.storage.home import PACKAGE, Home

_PLAIN = frozenset("_-./:+")


def current() -> str:
    """The kind of shell that the user is in: `bash` stands for every POSIX shell."""
    if os.name != "nt" or "MSYSTEM" in os.environ:
        return "bash"
    return "cmd" if "PROMPT" in os.environ else "powershell"


def quote(word: str, shell: str = "bash") -> str:
    if word and all(letter.isalnum() or letter in _PLAIN for letter in word):
        return word
    if shell == "cmd":
        return '"' + word.replace('"', '""') + '"'
    if shell == "powershell":  # it takes curly quotes for straight ones
        return "'" + "".join(letter * 2 if letter in "'‘’‚‛" else letter for letter in word) + "'"
    if any(letter < " " or "\x7f" <= letter < "\xa0" for letter in word):  # a terminal would act on these
        escapes = "".join(f"\\{byte:03o}" for byte in os.fsencode(word))
        return f"\"$(printf '{escapes}')\""
    import shlex

    return shlex.quote(word)


def portable(path: str) -> str:
    """A path as every shell takes it. Git Bash would eat backslashes."""
    return path.replace(os.sep, "/")


def join(words: list[str], shell: str) -> str:
    line = " ".join(quote(word, shell) for word in words)
    return f"& {line}" if shell == "powershell" and line[0] == "'" else line


def command(home: Home, *arguments: str, shell: str | None = None) -> str:
    """How to run memcore on this home with these arguments."""
    shell = shell or current()
    launcher = home.join("bin", "memcore" if shell == "bash" else "memcore.cmd")
    if _is_on_path():
        return join(["memcore", *arguments], shell)
    if os.path.exists(launcher):
        return join([portable(launcher), *arguments], shell)
    return join([portable(sys.executable), portable(PACKAGE), *arguments], shell)


def _is_on_path() -> bool:
    """Whether a bare `memcore` is what is running now. Another project has a command of that name."""
    running = os.environ.get("MEMCORE_LAUNCHER") or (sys.argv[0] if sys.argv else "")
    if not os.path.basename(running).startswith("memcore"):
        return False
    import shutil

    found = shutil.which("memcore")
    return bool(found) and os.path.dirname(os.path.realpath(found or "")) == os.path.dirname(os.path.realpath(running))
