"""Whether a command does what a pattern says, though it is written in another way."""

from __future__ import annotations

import posixpath

from memcore.model.actions.places import UNKNOWN, below, folded, is_absolute, joined
from memcore.model.actions.shell import edits, wrappers
from memcore.model.actions.shell.programs import reads_files
from memcore.model.actions.shell.usage import Usage, Word
from memcore.model.actions.spelling import program
from memcore.model.actions.wildcards import choices, stars_match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.actions.places import Places

_OTHER_FILE_TAKERS = ("chmod", "chown", "chgrp", "git add", "git clean")
_HAVE_A_DESTINATION = ("cp", "mv", "ln", "install", "rsync", "git mv")
_HAVE_TARGETS = ("make",)  # Each operand is run, wherever it stands.


def is_like(pattern: list[str], words: list[str], folder: str, places: Places) -> bool:
    if not stars_match(program(pattern[0]).lower(), program(words[0]).lower()):
        return False
    # The options of a wrapped command are not the wrapper's: `sudo sed -i` is no `sudo -i`.
    if layer := wrappers.unwrap(words):
        words = layer.own
        if wanted := wrappers.unwrap(pattern):
            if not _is_same_script(wanted.inner[0], layer.inner[0]):
                return False
            if not is_like(wanted.inner, layer.inner, folder, places):
                return False
            pattern = wanted.own
    name = program(words[0])
    used = Usage([name, *words[1:]])
    return _Comparison(used, folder, places).fits(Usage([name, *pattern[1:]]))


def _is_same_script(wanted: str, given: str) -> bool:
    return "/" not in wanted or stars_match(joined(".", wanted), joined(".", given))


class _Comparison:
    def __init__(self, used: Usage, folder: str, places: Places) -> None:
        self.used = used
        self.folder = folder
        self.places = places
        name = used.name
        self.takes_files = edits.is_editor(name) or reads_files(name) or name in _OTHER_FILE_TAKERS
        for path in used.options.get("-C", ()) if used.program == "git" else ():
            self.folder = places.name_from(self.folder, path)

    def fits(self, wanted: Usage) -> bool:
        for option, values in wanted.options.items():
            if not self._has_option(option):
                return False
            if not all(self._has_value(option, value) for value in values):
                return False
        # In `-X DELETE`, the word goes wherever the option goes.
        operands = [
            each.text
            for each in wanted.operands
            if not (each.after and each.text != "*" and self._has_value(each.after, each.text))
        ]
        given = self.used.operands
        if not (self.takes_files or self.used.name in _HAVE_TARGETS):
            return self._start_with(given, operands)
        if self.used.program == "git" and operands:
            if not stars_match(operands[0], given[0].text):
                return False
            given, operands = given[1:], operands[1:]
        if self.used.name in _HAVE_A_DESTINATION:
            return self._start_with(given, [word for each in operands for word in ("*", each)])
        return all(self._start_with(given, ["*", each]) for each in operands)

    def _has_option(self, wanted: str) -> bool:
        return any(stars_match(wanted, option) for option in self.used.options)

    def _has_value(self, option: str, wanted: str) -> bool:
        values = [each.text for each in self.used.operands if each.after == option]
        values += self.used.options.get(option, ())
        return any(stars_match(wanted, value) for value in values)

    def _start_with(self, given: list[Word], wanted: list[str]) -> bool:
        """Whether the operands start with these, apart from what may be an option's value."""
        reached = {0}  # how many operands the pattern so far can have used
        for text in wanted:
            if text.startswith("*"):
                reached = set(range(min(reached), len(given) + 1))
            if text.strip("*"):
                for count, word in enumerate(given):
                    if word.after and count in reached:
                        reached.add(count + 1)
                reached = {n + 1 for n in reached if n < len(given) and self._is(text, given[n])}
            if not reached:
                return False
        return True

    def _is(self, wanted: str, word: Word) -> bool:
        if stars_match(wanted, word.text):
            return True
        if self.used.name == "git push":
            return ":" not in wanted and stars_match(_branch(wanted), _destination(wanted, word))
        if not (self.takes_files and wanted and word.text):
            return False
        return any(self._is_path(wanted, path) for path in choices(word.text))

    def _is_path(self, wanted: str, path: str) -> bool:
        """A relative path of the pattern may start at the root, or where the command runs."""
        if path != "*" and _as_written(wanted) == _as_written(path):
            return True
        name = folded(self.places.name_from(self.folder, path))
        target = folded(self.places.name_from(self.places.root, wanted))
        if UNKNOWN in (name, target):
            return False
        if _whole(target) == _whole(name):
            return True
        if "*" not in wanted:
            return _expands_to(name, target)
        if is_absolute(joined(".", wanted)):  # `/*` must not match each relative path.
            return stars_match(folded(joined(".", wanted)), folded(joined(".", path)))
        inside = below(name, self.places.root)
        return inside is not None and stars_match(folded(joined(".", wanted)), "/".join(inside))


def _as_written(path: str) -> str:
    return _whole(folded(joined(".", path)))


def _whole(name: str) -> str:
    """`data/*` is as good as `data`."""
    folder, last = posixpath.split(name)
    return (folder or ".") if last in ("*", "**") else name


def _expands_to(glob: str, name: str) -> bool:
    """Whether the shell would make that name of the glob. Its stars skip hidden files."""
    parts, segments = glob.split("/"), name.split("/")
    return len(parts) == len(segments) and all(
        stars_match(part, segment) and (part[:1] == "." or segment[:1] != ".")
        for part, segment in zip(parts, segments)
    )


def _destination(wanted: str, refspec: Word) -> str:
    """Where a refspec pushes to. Its `+` counts only if the pattern asks for one."""
    is_forced = wanted.startswith("+") and refspec.text.startswith("+")
    return "+" * is_forced + _branch(refspec.text.removeprefix("+").rpartition(":")[2])


def _branch(ref: str) -> str:
    return ref.removeprefix("refs/heads/").removeprefix("heads/")
