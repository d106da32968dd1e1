"""How a simple command is named."""

from __future__ import annotations


class Spelling:
    """One way to name a simple command, and the folder in which it runs."""

    def __init__(self, words: list[str], folder: str) -> None:
        self.words = words
        self.folder = folder


def program(word: str) -> str:
    """A program's base name. An assignment in its place stays whole."""
    if word.partition("=")[0].isidentifier():
        return word
    name = word.replace("\\", "/").rpartition("/")[2] or word
    return name[:-4] if name[-4:].lower() in (".exe", ".cmd") else name
