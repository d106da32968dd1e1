"""How a command is declared, and what it is given when it runs."""

from __future__ import annotations

import argparse
import json
import os
import sys
from functools import cached_property

from memcore.errors import MemcoreError
from memcore.hosts import adapter
from memcore.memory import Memory
from memcore.projects import folders, identity
from memcore.projects.registry import Registry
from memcore.storage.home import Home
from memcore.util import display, shell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from memcore.projects.caller import Caller

    Argument = tuple[str, dict[str, Any]]


class Command:
    def __init__(
        self, run: Callable[[Invocation], int | None], arguments: tuple[Argument, ...]
    ) -> None:
        self.run = run
        self.arguments = arguments
        self.summary = (run.__doc__ or "").partition("\n")[0]


def command(*arguments: Argument) -> Callable[[Callable[[Invocation], int | None]], Command]:
    return lambda run: Command(run, arguments)


def argument(name: str, help: str, **details: Any) -> Argument:
    return name, {"help": help, **details}


def flag(name: str, help: str, **details: Any) -> Argument:
    return argument(name, help, action="store_true", **details)


def parser_for(name: str, declared: Command) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=f"memcore {name}",
        description=declared.run.__doc__,
        allow_abbrev=False,
        # Asking the terminal for its width would import more than most commands need in all.
        formatter_class=lambda prog: argparse.HelpFormatter(prog, max_help_position=30, width=100),
    )
    common = (
        argument("--cwd", "act as if in this folder", metavar="DIR"),
        flag("--json", "print JSON"),
    )
    for spelling, details in (*declared.arguments, *common):
        parser.add_argument(spelling, **details)
    parser.set_defaults(usage_error=parser.error)
    return parser


def _agents_folder() -> str | None:
    """An agent that has gone into a plain subfolder is still in its conversation's project."""
    home = Home()
    start = adapter.conversation_folder(home)
    if not start:
        return None
    here = identity.resolve(Registry(home.registry), ".")
    is_inside = (here.folder or "").startswith(os.path.join(folders.real(start), ""))
    return (
        start
        if is_inside and not (here.repository or here.name or folders.is_top_level(start))
        else None
    )


class Invocation:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options

    @cached_property
    def memory(self) -> Memory:
        is_agent = adapter.in_agent_shell()
        folder = self.options.cwd or (_agents_folder() if is_agent else None)
        memory = Memory(folder, actor="agent" if is_agent else "user", on_warning=self.warn)
        if damage := memory.caller.project().damage:
            self.warn(damage)
        return memory

    @cached_property
    def caller(self) -> Caller:
        return self.memory.caller

    @property
    def has_terminal(self) -> bool:
        # Windows calls NUL a terminal, so input alone does not tell.
        return (
            bool(sys.stdin) and sys.stdin.isatty() and (sys.stdout.isatty() or sys.stderr.isatty())
        )

    def text(self, given: str, limit: int = 1 << 20) -> str:
        """The argument itself, or for `-` what is on stdin."""
        if given != "-":
            return given
        data = sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
        if len(data) > limit:
            raise MemcoreError(f"the input is over the limit of {limit >> 20} MB; split it")
        try:
            return data.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise MemcoreError("the input is not UTF-8; convert it and try again") from None

    def line(self, *arguments: str) -> str:
        """A memcore command for the same project, which runs as printed."""
        folder = ("--cwd", shell.portable(self.caller.cwd or "")) if self.options.cwd else ()
        return self.caller.home.command(*arguments, *folder)

    def warn(self, notice: str) -> None:
        print("WARN", display.visible(notice), file=sys.stderr)

    def ask(self, question: str) -> str:
        """The answer in lower case, or "" if nobody is at a terminal."""
        if not self.has_terminal or self.options.json:
            return ""
        print(
            "\n".join(map(display.visible, question.splitlines())),
            end="",
            file=sys.stderr,
            flush=True,
        )
        return sys.stdin.readline().strip().lower()

    def confirm(self, question: str) -> bool:
        return self.ask(f"{question} [y/N] ") in ("y", "yes", "是")

    def show(self, result: object, lines: Iterable[str]) -> None:
        """Print the result as JSON, or else the lines for a person. Pass a generator, so that it runs only then."""
        if self.options.json:
            print(json.dumps(result, ensure_ascii=False))
        else:
            sys.stdout.write("".join(display.visible(line) + "\n" for line in lines))
