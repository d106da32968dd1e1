"""The command line. Only the module of the command that was asked for is loaded."""

from __future__ import annotations

import io
import os
import sys
from importlib import import_module

from memcore.cli.command_declaration import parser_for, summary_of
from memcore.cli.invocation import Invocation
from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.util import display
from memcore.version import VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.cli.command_declaration import Command

# The module of each command, whose function there is `run_` and its name.
MODULES = {
    "changing": ("capture", "supersede", "amend", "restore", "approve", "reject", "purge"),
    "reading": ("list", "search", "show"),
    "projects": ("where", "anchor", "migrate", "projects", "workspace join", "workspace leave"),
    "recall": ("replay", "log", "config", "pause", "resume"),
    "handoff": ("handoff",),
    "cases": ("case add", "case list", "case remove", "case run"),
    "audit": ("audit", "feedback", "stats", "console"),
    "importing": ("import", "source add", "source flush", "source extractor"),
    "learning": ("learn",),
    "models": ("embedder", "judge", "embed"),
    "export_and_backup": ("export", "backup create", "backup verify", "backup restore"),
    "sync": ("sync",),
    "hosts": ("install", "uninstall", "doctor", "mcp"),
}
COMMANDS = {name: module for module, names in MODULES.items() for name in names}
_BAD_USAGE = 2
_INTERRUPTED = 130


def command_named(name: str) -> Command:
    module = import_module(f"memcore.cli.{COMMANDS[name]}")
    command: Command = getattr(module, "run_" + name.replace(" ", "_"))
    return command


def _overview(prefix: str = "") -> str:
    lines = [say("cli.usage")]
    for module, names in MODULES.items():
        rows = [f"  {name:17} {summary_of(name)}" for name in names if name.startswith(prefix)]
        if rows:
            lines += ["", say(f"help.group {module}"), *rows]
    return "\n".join(lines)


def _start_of_command(arguments: list[str]) -> int:
    """The common options may come before it."""
    start = 0
    while start < len(arguments) and arguments[start].partition("=")[0] in ("--cwd", "--json"):
        start += 2 if arguments[start] == "--cwd" else 1
    return start


def _dispatch(arguments: list[str]) -> int:
    start = _start_of_command(arguments)
    for end in (start + 1, start + 2):
        name = " ".join(arguments[start:end])
        if name in COMMANDS:
            command = command_named(name)
            options = parser_for(name, command).parse_args(arguments[:start] + arguments[end:])
            call = Invocation(options)
            with call.showing_progress():
                return command.run(call) or 0
    word = arguments[start] if start < len(arguments) else ""
    wants_help = word == "help" or arguments[-1:] in (["-h"], ["--help"])
    return _without_command(word, wants_help)


def _without_command(word: str, wants_help: bool) -> int:
    if word == "--version":
        print("memcore", VERSION)
        return 0
    is_group = any(name.startswith(f"{word} ") for name in COMMANDS)
    prefix = f"{word} " if is_group else ""
    if wants_help:
        print(_overview(prefix))
        return 0
    if is_group or not word:
        print(_overview(prefix), file=sys.stderr)
    else:
        print("memcore:", say("cli.no_such_command", word=repr(word[:40])), file=sys.stderr)
    return _BAD_USAGE


def main(arguments: list[str] | None = None) -> int:
    """Exit 0 on success, 1 on a refusal, 2 on bad usage."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if arguments is None:
        arguments = sys.argv[1:]
    try:
        status = _dispatch(arguments)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (MemcoreError, OSError) as error:
        cause = display.visible(" ".join(_cause(error).splitlines()))
        if isinstance(error, MemcoreError) and "--json" in arguments:
            cause += f" [{error.code}]"
        print("memcore:", cause, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
