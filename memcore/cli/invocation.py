"""What a command is given when it runs: its options, its Memory, and the terminal."""

from __future__ import annotations

import json
import sys
from contextlib import nullcontext
from functools import cached_property

from memcore.errors import MemcoreError
from memcore.hosts import adapter, working_folder
from memcore.memory import Memory
from memcore.messages import say
from memcore.util import display, shell

TYPE_CHECKING = False
if TYPE_CHECKING:
    import argparse
    from collections.abc import Iterable
    from contextlib import AbstractContextManager
    from typing import NoReturn

    from memcore.cli.progress_line import ProgressLine


class Invocation:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self._progress_line: ProgressLine | None = None

    def showing_progress(self) -> AbstractContextManager[None]:
        if not (sys.stderr and sys.stderr.isatty()):
            return nullcontext()
        from memcore.cli.progress_line import ProgressLine

        self._progress_line = ProgressLine()
        return self._progress_line.showing()

    @cached_property
    def memory(self) -> Memory:
        if adapter.in_agent_shell():
            folder = self.options.cwd or working_folder.of_agent_shell()
            memory = Memory(folder, actor="agent", on_warning=self.warn)
        else:
            memory = Memory(self.options.cwd, on_warning=self.warn)
        if damage := memory.damage():
            self.warn(damage)
        return memory

    @property
    def has_terminal(self) -> bool:
        if not (sys.stdin and sys.stdin.isatty()):
            return False
        return sys.stdout.isatty() or sys.stderr.isatty()  # Windows calls NUL a terminal

    def usage_error(self, code: str) -> NoReturn:
        parser: argparse.ArgumentParser = self.options.parser
        parser.error(say(code))

    def text(self, given: str, limit: int = 1 << 20) -> str:
        """The argument itself, or for `-` what is on stdin."""
        if given != "-":
            return given
        data = sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
        if len(data) > limit:
            raise MemcoreError("cli.input_too_large", megabytes=limit >> 20)
        try:
            return data.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise MemcoreError("cli.input_not_utf8") from None

    def line(self, *arguments: str) -> str:
        """A memcore command for the same project, which runs as printed."""
        if self.options.cwd:
            arguments += ("--cwd", shell.portable(self.memory.cwd or ""))
        return self.memory.command(*arguments)

    def warn(self, notice: str) -> None:
        self.tell(say("cli.warning", notice=notice))

    def tell(self, step: str) -> None:
        """Of work in progress, apart from the result."""
        with self._progress_line.set_aside() if self._progress_line else nullcontext():
            print(display.visible(step), file=sys.stderr)

    def ask(self, question: str) -> str:
        """The answer in lower case, or "" if nobody is at a terminal."""
        if not self.has_terminal or self.options.json:
            return ""
        question = "\n".join(map(display.visible, question.splitlines()))
        print(question, end="", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip().lower()

    def confirm(self, question: str) -> bool:
        return self.ask(f"{question} [y/N] ") in ("y", "yes", "是")

    def show(self, result: object, lines: Iterable[str]) -> None:
        """Print the result as JSON, or else the lines, which a generator then makes."""
        if self.options.json:
            print(json.dumps(result, ensure_ascii=False))
        else:
            sys.stdout.write("".join(display.visible(line) + "\n" for line in lines))
