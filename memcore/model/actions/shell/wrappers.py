"""Commands that run other commands."""

from __future__ import annotations

from memcore.model.actions.shell.options import leading, values

# Each with its options that take a value.
_WRAPPERS = {
    "sudo": "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir",
    "doas": "-u -C",
    "env": "-u -C --unset --chdir",
    "command": "",
    "builtin": "",
    "exec": "-a",
    "nohup": "",
    "setsid": "",
    "stdbuf": "-i -o -e",
    "time": "-f -o --format --output",
    "timeout": "-k -s --kill-after --signal",
    "nice": "-n --adjustment",
    "ionice": "-c -n",
    "watch": "-n --interval",
    "xargs": "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs",
}
_UV = "-p -w --python --with --from --project --directory --package --extra --group --env-file"
_PYTHON = "-W -X"
# A runner is a command in its own right, as well as the one that it runs.
_RUNNERS = {
    "npx": "-p --package",
    "bunx": "-p --package",
    "npm exec": "-w --package --workspace",
    "pnpm exec": "",
    "pnpm dlx": "--package",
    "yarn exec": "",
    "yarn dlx": "-p --package",
    "bundle exec": "",
    "uv run": _UV,
    "uvx": _UV,
    "poetry run": "",
    "pipenv run": "",
    "pdm run": "",
    "hatch run": "",
    "pipx run": "--spec --python",
    "conda run": "-n -p --name --prefix",
    "python": _PYTHON,
    "py": _PYTHON,
    "source": "",
    ".": "",
}
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh")
_SHELL_OPTIONS = "-o -O --rcfile --init-file"
_WINDOWS_SHELLS = {
    "cmd": ("/c", "/k", "//c"),
    "powershell": ("-command", "-c"),
    "pwsh": ("-command", "-c"),
}


class Layer:
    """A wrapper's `own` words, and the `inner` command."""

    def __init__(self, words: list[str], inner: list[str], *, is_runner: bool = False) -> None:
        self.own = words[: len(words) - len(inner)]
        self.inner = inner
        self.is_runner = is_runner


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.rstrip("+").isidentifier()


def unwrap(words: list[str]) -> Layer | None:
    """The outermost wrapper, if it has a command inside."""
    name = words[0].lower()
    if is_assignment(name):
        count = next((n for n, word in enumerate(words) if not is_assignment(word)), len(words))
        return Layer(words, words[count:]) if words[count:] else None
    if name in _WRAPPERS:
        options, inner = leading(words[1:], _WRAPPERS[name])
        if name == "timeout":
            inner = inner[1:]
        only_looks = name == "command" and values(options, "-v -V")
        return Layer(words, inner) if inner and not only_looks else None
    inner = _run_by(name, words)
    return Layer(words, inner, is_runner=True) if inner else None


def _run_by(name: str, words: list[str]) -> list[str]:
    if name.startswith("python"):
        name = name.rstrip("0123456789.")
    if name in _RUNNERS or name in _SHELLS:
        options, inner = leading(words[1:], _RUNNERS.get(name, _SHELL_OPTIONS))
        runs_no_file = values(options, "-c -s -n" if name in _SHELLS else "-c")
        return [] if runs_no_file or inner[:1] == ["-"] else inner
    pair = " ".join([name, *words[1:2]])
    return leading(words[2:], _RUNNERS[pair])[1] if pair in _RUNNERS else []


def script_in(words: list[str], fed: str) -> tuple[list[str], str] | None:
    """A shell's own words, and the line that it is given there or is `fed`."""
    name = words[0].lower()
    if name == "eval":
        return words[:1], " ".join(words[1:])
    if name in _SHELLS:
        options, rest = leading(words[1:], _SHELL_OPTIONS)
        if rest and values(options, "-c"):
            return words[: -len(rest)], rest[0]
        return (words, fed) if fed else None
    if name in _WINDOWS_SHELLS:
        for count, word in enumerate(words, 1):
            if word.lower() in _WINDOWS_SHELLS[name]:
                return words[:count], _rejoined(words[count:])
    return None


def is_windows_shell(name: str) -> bool:
    return name.lower() in _WINDOWS_SHELLS


def _rejoined(words: list[str]) -> str:
    if len(words) == 1:
        return words[0]
    return " ".join(f'"{word}"' if " " in word else word for word in words)
