"""Reads the words of a shell line: their quotes, escapes and substitutions.

A host does not say which shell it uses. The rules are those of a POSIX shell, except that a
backslash stays where it has nothing to escape, so that Windows paths survive.
"""

from __future__ import annotations

BLANKS = " \t\r"
_WORD_ENDS = BLANKS + "\n;&|()<>"
_ESCAPED = _WORD_ENDS + "\\'\"`$#!"
_ESCAPED_IN_QUOTES = '\\"`$\n'
_C_ESCAPES = {"n": "\n", "t": "\t"}


def _marks(text: bytes, special: str) -> bytes:
    """A zero for each special character, so that `find` can skip all the others at once."""
    return text.translate(bytes.maketrans(special.encode(), bytes(len(special))))


class WordReader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.windows = False  # whether the escape is a backtick, and a backslash is plain
        one_byte_each = text.encode("ascii", "replace") + b"\0"
        self._bare = _marks(one_byte_each, _WORD_ENDS + "\\'\"`$")
        self._quoted = _marks(one_byte_each, '\\"`$')

    def substitution(self, closer: str) -> str:
        """Reads commands up to `closer`, and returns what stands for their output."""
        raise NotImplementedError

    def peek(self) -> str:
        return self.text[self.at : self.at + 1]

    def take(self, *options: str) -> str:
        """Moves past the first of these that comes next, and returns it."""
        for option in options:
            if self.text.startswith(option, self.at):
                self.at += len(option)
                return option
        return ""

    def until(self, end: str) -> str:
        """The text before `end`, or else all that is left. Moves past both."""
        start, stop = self.at, self.text.find(end, self.at)
        if stop < 0:
            stop = len(self.text)
        self.at = min(stop + len(end), len(self.text))
        return self.text[start:stop]

    def skip_blanks(self) -> None:
        while self.take(*BLANKS, "\\\n", "\\\r\n", "`\r\n"):
            pass

    def skip_arithmetic(self) -> None:
        """Moves past the rest of `((...))`, in which `<` and `>` redirect nothing."""
        unclosed = 2
        while unclosed and self.peek():
            unclosed += self.until(")").count("(") - 1

    def word(self, closer: str) -> str:
        if opening := self.take("@'\n", '@"\n', "@'\r\n", '@"\r\n'):  # PowerShell's here-string
            return self.until(f"\n{opening[1]}@")
        start = self.at
        pieces = [self._plain(self._bare)]
        while self.peek() not in _WORD_ENDS and self.peek() != closer:
            pieces += [self._special(start), self._plain(self._bare)]
        return "".join(pieces)

    def _plain(self, marks: bytes) -> str:
        start, self.at = self.at, marks.find(0, self.at)
        return self.text[start : self.at]

    def _special(self, start: int) -> str:
        if self.take("$'"):
            return self._c_string()
        quote = self.take("'", '"')
        if not quote:
            return self._expansion(start, _ESCAPED)
        if self.text.find(quote, self.at) < 0:
            return quote  # an apostrophe, most likely, which must not hide the commands after it
        return self.until("'") if quote == "'" else self._double_quoted()

    def _double_quoted(self) -> str:
        start = self.at
        pieces = [self._plain(self._quoted)]
        while self.peek() and not self.take('"'):
            pieces += [self._expansion(start, _ESCAPED_IN_QUOTES), self._plain(self._quoted)]
        return "".join(pieces)

    def _c_string(self) -> str:
        pieces = []
        while self.peek() and not self.take("'"):
            escaped = self.take("\\")
            character = self._next()
            pieces.append(_C_ESCAPES.get(character, character) if escaped else character)
        return "".join(pieces)

    def _expansion(self, start: int, escaped: str) -> str:
        if self.take("$(("):
            self.skip_arithmetic()
            return "$(())"
        if self.take("$("):
            return self.substitution(")")
        character = self._next()
        if character == "`":
            if self.windows or self.text.find("`", self.at) < 0:
                return self._escaped()
            return self.substitution("`")
        if character == "\\" and self.peek() in escaped and not self._is_windows_path(start):
            return self._escaped()
        return character

    def _is_windows_path(self, start: int) -> bool:
        opening = self.text[start : start + 3]
        return self.windows or opening[1:] == ":\\" or opening.startswith((".\\", "..\\"))

    def _escaped(self) -> str:
        return "" if self.take("\n", "\r\n") else self._next()

    def _next(self) -> str:
        character = self.peek()
        self.at += len(character)
        return character
