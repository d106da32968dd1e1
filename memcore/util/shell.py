"""Command lines that run as printed."""

from __future__ import annotations

import os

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
    if shell == "powershell":
        for mark in "'‘’‚‛":  # it takes curly quotes for straight ones
            word = word.replace(mark, mark * 2)
        return f"'{word}'"
    if any(map(_is_control, word)):  # a terminal would act on these
        escapes = "".join(f"\\{byte:03o}" for byte in os.fsencode(word))
        return f"\"$(printf '{escapes}')\""
    import shlex

    return shlex.quote(word)


def _is_control(letter: str) -> bool:
    return letter < " " or "\x7f" <= letter < "\xa0"


def portable(path: str) -> str:
    """A path as every shell takes it. Git Bash would eat backslashes."""
    return path.replace(os.sep, "/")


def join(words: list[str], shell: str) -> str:
    line = " ".join(quote(word, shell) for word in words)
    if shell == "powershell" and line.startswith("'"):  # or it would only print the path
        return f"& {line}"
    return line
