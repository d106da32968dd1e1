"""Follows a shell line, and notes what it would run and touch."""

from __future__ import annotations

from memcore.model.actions.shell import edits, wrappers
from memcore.model.actions.shell.options import operands, values
from memcore.model.actions.shell.programs import Call
from memcore.model.actions.shell.syntax import parse
from memcore.model.actions.shell.usage import without_leading_options
from memcore.model.actions.shell.windows import as_posix
from memcore.model.actions.spelling import Spelling, program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.actions.places import Places
    from memcore.model.actions.shell.syntax import Command

_DEEPEST = 12  # wrappers within wrappers, and shells within shells


class Shell:
    def __init__(self, places: Places) -> None:
        self.places = places
        places.in_shell = True
        self.commands: list[list[str]] = []
        self.spellings: list[Spelling] = []
        self.only_reads = True
        self._last_folder = places.folder  # where `cd -` leads
        self._pushed_folders: list[str] = []

    def follow(self, line: str, depth: int = 0, *, windows: bool = False) -> None:
        self._subshell(parse(line, windows=windows), depth)

    def _subshell(self, commands: list[Command], depth: int) -> None:
        before = self.places.folder, self._last_folder, list(self._pushed_folders)
        for command in commands:
            if command.inner:
                self._subshell(command.inner, depth)
            edits.write(command.written, self.places)
            for path in command.read:
                self.places.read(path)
            if command.words:
                piped = command.piped_from.output() if command.piped_from else ""
                self._run(command.words, command.input or piped, depth)
        self.places.folder, self._last_folder, self._pushed_folders = before

    def _run(self, words: list[str], fed: str, depth: int) -> list[str]:
        """Notes a command, and returns its words without the mere text."""
        path = words[0].replace("\\", "/")
        words = [program(words[0]), *words[1:]]
        may_nest = depth < _DEEPEST
        if may_nest and (layer := wrappers.unwrap(words)):
            shown = self._wrapped(layer, fed, depth)
        elif may_nest and (script := wrappers.script_in(words, fed)):
            shown, line = script
            self.follow(line, depth + 1, windows=wrappers.is_windows_shell(words[0]))
        elif wrappers.is_assignment(words[0]) or words[0] in ("export", "local"):
            shown = _without_sentences(words)
        else:
            shown = self._call(Call(words), fed, depth)
        self._spell(shown)
        if "/" in path and not wrappers.is_assignment(path):
            self.places.read(path)
            for each in {path, path.removeprefix("./")}:
                self._spell([each, *shown[1:]])
        return shown

    def _spell(self, words: list[str]) -> None:
        self.spellings.append(Spelling(words, self.places.folder))

    def _wrapped(self, layer: wrappers.Layer, fed: str, depth: int) -> list[str]:
        position = len(self.commands)
        inner = self._run(layer.inner, fed, depth + 1)
        own = _without_sentences(layer.own)
        if layer.is_runner:
            # The runner's own spelling has the script as it was given, not by its base name.
            self._spell(own + inner)
            inner = [layer.inner[0], *inner[1:]]
            self.commands.insert(position, own + inner)
            self.only_reads = False
            if "." in inner[0] and "-m" not in own:
                self.places.read(inner[0])
        else:  # `sudo rm` is also what `sudo -u root rm` does.
            self._spell(own[:1] + inner)
        return own + inner

    def _call(self, call: Call, fed: str, depth: int) -> list[str]:
        found = edits.run_by_find(call)
        shown = call.words(with_global_options=True)
        self.commands.append(without_leading_options(call.words()))
        if call.global_options:
            self._spell(call.words())
        if found and depth < _DEEPEST:
            self._run(found, "", depth + 1)
        if call.name in ("apply_patch", "applypatch"):
            self._patch("\n".join([fed, *call.rest]))
            self.commands[-1] = shown = shown[:1]
        elif posix := as_posix(shown):
            self._touch(Call(posix))
        else:
            self._touch(call)
        return shown

    def _patch(self, patch: str) -> None:
        from memcore.model.actions.patches import files_in

        self.only_reads = False
        for path in files_in(patch):
            self.places.edit(path)

    def _touch(self, call: Call) -> None:
        self.only_reads &= call.only_reads()
        if call.name in ("cd", "pushd", "popd"):
            self._change_folder(call)
            return
        folder = self.places.folder
        for path in values(call.global_options, "-C"):
            self.places.folder = self.places.name(path)
        edits.note(call, self.places)
        for path in call.files():
            self.places.read(path)
        self.places.folder = folder

    def _change_folder(self, call: Call) -> None:
        if call.name == "popd":
            if not self._pushed_folders:
                return
            target = self._pushed_folders.pop()
        elif "-" in call.rest:
            target = self._last_folder
        else:
            target = self.places.name(["~", *operands(call.arguments)][-1])
        if call.name == "pushd":
            self._pushed_folders.append(self.places.folder)
        self._last_folder, self.places.folder = self.places.folder, target


def _without_sentences(words: list[str]) -> list[str]:
    """A variable that holds several words is mere text."""
    return [
        word.partition("=")[0] + "=" if " " in word and wrappers.is_assignment(word) else word
        for word in words
    ]
