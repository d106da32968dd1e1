"""A command's options and operands, apart from the order and the way in which they are written."""

from __future__ import annotations

from memcore.model.actions.shell.options import scan
from memcore.model.actions.shell.programs import GIT_OPTIONS, Call, valued_options

_KUBECTL = "-n -s --namespace --context --kube-context --kubeconfig --cluster --user --server"
# Programs with subcommands, each with the options that take a value and may come before those.
_DISPATCHERS = {
    "git": GIT_OPTIONS,
    "make": "-C -f -I -o -W --directory --file --makefile --include-dir",
    "just": "-f -d --justfile --working-directory",
    "npm": "-C -w --prefix --workspace --registry --loglevel --userconfig --cache",
    "pnpm": "-C -F --dir --filter --reporter --loglevel",
    "yarn": "--cwd --registry",
    "cargo": "-C -Z --config --color",
    "go": "-C",
    "poetry": "-C -P --directory --project",
    "docker": "-c -H -l --context --host --config --log-level",
    "docker-compose": "-f -p --file --project-name --profile --env-file",
    "kubectl": _KUBECTL,
    "helm": _KUBECTL,
    "terraform": "-chdir",
    "aws": "--profile --region --output --endpoint-url",
    "systemctl": "-H -M -t --host --machine --type",
}
_SWITCHES = "--silent --quiet --verbose --debug --force --yes --global --recursive --all --dry-run"
# With these, `-name` is one option and not four.
_WHOLE_WORDS = "find go java terraform tofu openssl ffmpeg gcc clang xcodebuild pwsh powershell"
_LONGEST_CLUSTER = 6
_SYNONYMS = {
    "rm": {"-R": "-r", "--recursive": "-r", "--force": "-f"},
    "git push": {"-f": "--force", "-d": "--delete"},
}


class Word:
    """An operand. After an option that is not known, it may be that option's value instead."""

    def __init__(self, text: str, after: str = "") -> None:
        self.text = text
        self.after = after


class Usage:
    def __init__(self, words: list[str]) -> None:
        self.program = words[0].lower()
        self.name = Call(words).name if self.program == "git" else self.program
        self.options: dict[str, list[str]] = {}  # each with the values that it surely has
        self.operands: list[Word] = []
        self._synonyms = _SYNONYMS.get(self.name, {})
        is_cmdlet = "-" in self.program and words[0].istitle()
        self._has_clusters = not is_cmdlet and self.program not in _WHOLE_WORDS.split()

        rest = words[1:]
        if self.program == "git":  # `-c` and `-C` mean something else after the subcommand.
            subcommand = _from_subcommand(self.program, rest)
            self._read(rest[: len(rest) - len(subcommand)], GIT_OPTIONS)
            self._read(subcommand, valued_options(self.name))
        else:
            self._read(rest, f"{_DISPATCHERS.get(self.name, '')} {valued_options(self.name)}")
        if self.name == "git push" and any(each.text[:1] == "+" for each in self.operands):
            self.options.setdefault("--force", [])

    def _read(self, words: list[str], valued: str) -> None:
        takes_value = valued.split()
        after = ""
        for argument in scan(words, valued):
            if not argument.names:
                self.operands.append(Word(argument.value, after))
                after = ""
                continue
            names, value = argument.names, argument.value
            if not self._is_cluster(argument.stem, names, value, takes_value):
                name, _, value = argument.words[0].partition("=")
                names, value = [name], "".join(argument.words[1:]) or value
            names = [self._synonyms.get(name, name) for name in names]
            for name in names:
                self.options.setdefault(name, [])
            last = names[-1]
            if value:
                self.options[last].append(value)
            after = "" if value or last in takes_value or self._is_switch(last) else last

    def _is_cluster(self, stem: str, names: list[str], value: str, takes_value: list[str]) -> bool:
        if stem.startswith("--") or not self._has_clusters:
            return False
        if names[-1] in takes_value:
            return True
        return not value and len(names) <= _LONGEST_CLUSTER

    def _is_switch(self, option: str) -> bool:
        if option == "--" or option.startswith("--no-") or option in _SWITCHES.split():
            return True
        # Else `npm -g install publish` would be taken for `npm publish`.
        return self.program in _DISPATCHERS and not self.operands and not option.startswith("--")


def _from_subcommand(program: str, words: list[str]) -> list[str]:
    count = 0
    for argument in scan(words, _DISPATCHERS[program]):
        if not argument.names and not (count and argument.value.isdigit()):  # as in `-j 4`
            break
        count += len(argument.words)
    return words[count:]


def without_leading_options(words: list[str]) -> list[str]:
    """`make deploy` for `make -C api deploy`."""
    program = words[0].lower()
    rest = _from_subcommand(program, words[1:]) if program in _DISPATCHERS else []
    return [words[0], *rest] if rest else words
