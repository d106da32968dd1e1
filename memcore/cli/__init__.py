"""The command line. Only the module of the command that was asked for is loaded."""

from __future__ import annotations

import io
import os
import sys
from importlib import import_module

from memcore import __version__
from memcore.cli.invocation import Invocation, parser_for
from memcore.errors import MemcoreError
from memcore.util import display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.cli.invocation import Command

# module -> heading, commands
GROUPS = {
    "entries": (
        "Memories",
        ("capture", "supersede", "restore", "approve", "reject", "purge", "list", "search", "show"),
    ),
    "projects": (
        "Projects",
        (
            "where",
            "anchor",
            "migrate",
            "projects",
            "workspace join",
            "workspace leave",
            "pause",
            "resume",
        ),
    ),
    "recall": (
        "Recall",
        ("replay", "log", "config", "case add", "case list", "case remove", "case run"),
    ),
    "audit": ("Audit", ("audit", "feedback", "stats", "console")),
    "transfer": (
        "Bringing and keeping",
        (
            "import",
            "source add",
            "source flush",
            "source extractor",
            "export",
            "backup create",
            "backup verify",
            "backup restore",
        ),
    ),
    "sync": ("Sharing", ("sync",)),
    "hosts": ("Hosts", ("install", "uninstall", "doctor", "mcp")),
}
COMMANDS = {name: module for module, (_, names) in GROUPS.items() for name in names}


def command_named(name: str) -> Command:
    command: Command = getattr(
        import_module(f"memcore.cli.{COMMANDS[name]}"), "run_" + name.replace(" ", "_")
    )
    return command


def _overview(word: str = "") -> str:
    lines = ["usage: memcore COMMAND [--cwd DIR] [--json] ...    (memcore COMMAND --help for more)"]
    for heading, names in GROUPS.values():
        rows = [
            f"  {name:17} {command_named(name).summary}" for name in names if name.startswith(word)
        ]
        lines += ["", heading, *rows] if rows else []
    return "\n".join(lines)


def _dispatch(arguments: list[str]) -> int:
    start = 0
    while arguments[start:] and arguments[start].partition("=")[0] in ("--cwd", "--json"):
        start += 2 if arguments[start] == "--cwd" else 1
    for size in (1, 2):
        name = " ".join(arguments[start : start + size])
        if name in COMMANDS:
            command = command_named(name)
            options = parser_for(name, command).parse_args(
                arguments[:start] + arguments[start + size :]
            )
            return command.run(Invocation(options)) or 0
    word = "".join(arguments[start : start + 1])
    if word == "--version":
        print("memcore", __version__)
        return 0
    is_group = any(name.startswith(word + " ") for name in COMMANDS)
    wants_help = word == "help" or arguments[-1:] in (["-h"], ["--help"])
    if word and not (is_group or wants_help):
        print(
            f"memcore: {word[:40]!r} is not a command; `memcore --help` lists them", file=sys.stderr
        )
    else:
        print(
            _overview(word + " " if is_group else ""), file=sys.stdout if wants_help else sys.stderr
        )
    return 0 if wants_help else 2


def main(arguments: list[str] | None = None) -> int:
    """Exit 0 on success, 1 on a refusal, 2 on bad usage."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        status = _dispatch(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (MemcoreError, OSError) as error:
        cause = (
            f"{error.filename}: {error.strerror}"
            if isinstance(error, OSError) and error.filename
            else str(error)
        )
        print("memcore:", display.visible(" ".join(cause.splitlines())), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
