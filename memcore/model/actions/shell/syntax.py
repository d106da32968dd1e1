"""Splits a shell line into simple commands."""

from __future__ import annotations

from memcore.model.actions.places import TOP_LEVEL
from memcore.model.actions.shell.words import WordReader

_DEEPEST = 24
_REDIRECTIONS = ("<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>", ">>", ">|", ">&", ">")
_KEYWORDS = {"if", "then", "elif", "else", "fi", "while", "until", "do", "done", "esac", "!"}
_HEADS = ("for", "select", "case", "function")  # The words after these are no command.


class Command:
    """A simple command, or else a subshell, which has only `inner` commands."""

    def __init__(self, inner: list[Command] | None = None) -> None:
        self.inner = inner or []
        self.words: list[str] = []
        self.written: list[str] = []
        self.read: list[str] = []
        self.input = ""  # from a heredoc or a here-string
        self.piped_from: Command | None = None

    def output(self) -> str:
        """What it prints, where the line itself tells."""
        if self.words[:1] in (["echo"], ["printf"]):
            return self.words[-1]
        if self.words == ["pwd"]:
            return "$PWD"
        if self.words == ["git", "rev-parse", "--show-toplevel"]:
            return TOP_LEVEL
        return self.input if self.words == ["cat"] else ""


def parse(line: str, *, windows: bool) -> list[Command]:
    return _Parser(line, windows).commands("")


class _List:
    """The commands of one level, as far as they have been read."""

    def __init__(self, closer: str) -> None:
        self.closer = closer
        self.done: list[Command] = []
        self.current = Command()
        self.in_label = False  # before the `)` of a branch of `case`

    def end_command(self, *, piped: bool = False) -> None:
        last = self.current
        if not (last.words or last.written or last.read):
            return
        if (piped or last.written) and len(last.words) == 1 and " " in last.words[0]:
            last.words.insert(0, "echo")  # PowerShell prints a string that stands alone.
        if not self.in_label and not (last.words and last.words[0] in _HEADS):
            self.done.append(last)
        self.current = Command()
        self.current.piped_from = last if piped else None

    def add_word(self, word: str) -> None:
        words = self.current.words
        if word in _KEYWORDS and not words:
            self.in_label = False
            return
        words.append(word)
        if words[0] == "case" and words[2:3] == ["in"]:
            self.end_command()
            self.in_label = True


class _Parser(WordReader):
    def __init__(self, line: str, windows: bool) -> None:
        super().__init__(line)
        self._all_windows = windows
        self._levels: list[_List] = []
        self._heredocs: list[tuple[Command, str, bool]] = []  # whose bodies follow this line

    def commands(self, closer: str) -> list[Command]:
        if len(self._levels) > _DEEPEST:
            return []  # The level above reads them as its own.
        level, windows = _List(closer), self.windows
        self._levels.append(level)
        self.skip_blanks()
        while self.peek() and (level.in_label or not (closer and self.take(closer))):
            self._step(level)
            self.skip_blanks()
        level.end_command()
        self._levels.pop()
        self.windows = windows
        return level.done

    def substitution(self, closer: str) -> str:
        inner = self.commands(closer)
        self._levels[-1].done.append(Command(inner))
        # A fallback, as in `$(git rev-parse --show-toplevel || pwd)`, is not needed in a project.
        first = inner[0].output() if inner else ""
        return (first if len(inner) == 1 or first == TOP_LEVEL else "") or "$()"

    def _step(self, level: _List) -> None:
        character = self.peek()
        if character == "#":
            self.until("\n")
            self._end_line(level)
        elif character not in "\n;&|()<>":
            self._word(level)
        elif self.take("\n"):
            self._end_line(level)
        elif self.take("<(", ">("):
            level.add_word(self.substitution(")"))
        elif operator := self.take(*_REDIRECTIONS):
            self._redirect(level, operator)
        elif character in "()":
            self._parenthesis(level)
        else:
            operator = self.take(";;", "&&", "||", "|&", character)
            level.end_command(piped=operator in ("|", "|&"))
            level.in_label |= operator == ";;"

    def _word(self, level: _List) -> None:
        words = level.current.words
        if not words:
            self.windows = self._all_windows
        start = self.at
        word = self.word(level.closer) if self.peek() != level.closer else self.take(level.closer)
        is_bare = self.at - start == len(word)
        if is_bare and word in ("{", "}"):
            level.end_command()
        elif not (is_bare and (word.isdigit() or word == "*") and self.peek() in ("<", ">")):
            if not words and "-" in word and word.istitle():  # a cmdlet, such as Remove-Item
                self.windows = True
            level.add_word(word)

    def _parenthesis(self, level: _List) -> None:
        words = level.current.words
        if level.in_label:
            level.end_command()
            level.in_label = self.take("(", ")") == "("
        elif self.take("(("):
            self.skip_arithmetic()
        elif self.take("()"):  # The name of a function is no call of it.
            words.clear()
        elif self.take(")"):
            level.end_command()
        else:
            is_array = self.text.endswith("=", 0, self.at)
            self.take("(")
            inner = self.commands(")")
            level.done += [each for each in inner if each.inner] if is_array else [Command(inner)]

    def _redirect(self, level: _List, operator: str) -> None:
        self.skip_blanks()
        command, target = level.current, self.word(level.closer)
        if operator == "<<<":
            command.input = target
        elif operator.startswith("<<"):
            self._heredocs.append((command, target.removeprefix("\\"), operator == "<<-"))
        elif operator == "<":
            command.read.append(target)
        elif operator.endswith("&") and (target.isdigit() or target == "-"):
            pass  # from one stream to another
        elif command.words[:1] != ["[["]:
            command.written.append(target)

    def _end_line(self, level: _List) -> None:
        level.end_command()
        for command, delimiter, is_indented in self._heredocs:
            command.input = self._heredoc(delimiter, is_indented)
        self._heredocs.clear()

    def _heredoc(self, delimiter: str, is_indented: bool) -> str:
        text, start = self.text, self.at
        while self.peek() and (found := text.find(delimiter, self.at)) >= 0:
            line_start = text.rfind("\n", 0, found) + 1
            indent = text[line_start:found]
            self.at = found + len(delimiter)
            may_end = not (indent.strip("\t") if is_indented else indent)
            if may_end and self.peek() == ")" == self._levels[-1].closer:
                return text[start:line_start]
            if not self.until("\n").strip("\r") and may_end:
                return text[start:line_start]
        self.at = len(text)
        return text[start:]
