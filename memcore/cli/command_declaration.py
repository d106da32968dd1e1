"""How a command is declared. Its help is in `messages/help.json`, under its name."""

from __future__ import annotations

import argparse
import re

from memcore.messages import language, messages_of, say
from memcore.model.entry import KINDS, kind_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from memcore.cli.invocation import Invocation

    Argument = tuple[str, dict[str, Any]]  # as argparse takes them
    Run = Callable[[Invocation], int | None]


class Command:
    def __init__(self, run: Run, arguments: tuple[Argument, ...]) -> None:
        self.run = run
        self.arguments = arguments


def command(*arguments: Argument) -> Callable[[Run], Command]:
    return lambda run: Command(run, arguments)


def argument(name: str, metavar: str | None = None, **details: Any) -> Argument:
    return name, {"metavar": metavar, **details}


def flag(name: str, **details: Any) -> Argument:
    return name, {"action": "store_true", **details}


KIND = argument("--kind", choices=KINDS, type=lambda label: kind_named(label) or label)
_COMMON = (argument("--cwd", "DIR"), flag("--json"))


def summary_of(name: str) -> str:
    """The first sentence of a command's help."""
    return re.split(r"(?<=\.) |(?<=。)", say(f"help.{name}"))[0]


def _help_of(name: str, spelling: str) -> str:
    """An argument that means the same to several commands has its help under its own name."""
    own = f"{name} {spelling}"
    return say(f"help.{own if own in messages_of('help') else spelling}")


def _formatter(prog: str) -> argparse.HelpFormatter:
    # Asking the terminal for its width would import more than most commands need in all.
    return argparse.HelpFormatter(prog, max_help_position=30, width=100)


def _parser_class() -> type[argparse.ArgumentParser]:
    if language() == "en":
        return argparse.ArgumentParser
    from memcore.cli.translated_parser import TranslatedParser

    return TranslatedParser


def parser_for(name: str, declared: Command) -> argparse.ArgumentParser:
    parser = _parser_class()(
        prog=f"memcore {name}",
        description=say(f"help.{name}"),
        allow_abbrev=False,
        formatter_class=_formatter,
        add_help=False,
    )
    parser.add_argument("-h", "--help", action="help", help=say("help.--help"))
    for spelling, details in (*declared.arguments, *_COMMON):
        parser.add_argument(spelling, help=_help_of(name, spelling), **details)
    parser.set_defaults(parser=parser)
    return parser
