"""The names by which an entry can speak of an action's files and commands."""

from __future__ import annotations

import os

from memcore.recall.index.reader import GLOBS
from memcore.recall.text import lexicon, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from memcore.model.actions import Action
    from memcore.model.entry import Entry

_MOST_FILES = 8
_MOST_COMMANDS = 8
_LONGEST_NAME = 120
_SHORTEST_WORD = 4
_EVERYDAY_ZIPF = 4.6
_LISTED = 3  # lines or code spans, with which an entry is a list
_OPENING = 40  # characters, which say what a list is about
# After these, the next word says what is run.
_DISPATCHERS = ("run", "exec", "-m", "compose", "container", "tool")
_SCAFFOLDING = ("cd", "pushd", "sleep", "echo", "head", "tail", "cat", "grep", "ls")  # of a line
_OTHERS_CODE = {"node_modules", "site-packages", "vendor"}
# By itself, such a name says nothing of what a program or a file is for.
_PLAIN_WORDS = """
bash cargo curl deno docker helpers init layout mkdir node perl pnpm powershell pwsh python python3
readme ruby setup timeout util utils wget yarn
"""


class Name:
    """Words that an entry must hold as they stand."""

    doubt = 0.0  # the entries of the surest names go first
    most_entries = 12
    counts_in_cues = True
    counts_in_a_list = False

    def __init__(self, text: str) -> None:
        self.text = text
        self.needle = text.lower()
        self.terms = list(dict.fromkeys(terms.text_terms(text)))

    def among(self, entries: Iterable[Entry]) -> list[Entry]:
        """Those that are about this name."""
        naming = [entry for entry in entries if self._is_in(entry)]
        if len(naming) > self.most_entries:  # it is only the project's everyday vocabulary
            return []
        about = [entry for entry in naming if not self._is_only_listed(entry.text)]
        if about or not self.counts_in_a_list:
            return about
        return sorted(naming, key=lambda entry: entry.text.lower().find(self.needle))[:1]

    def _is_only_listed(self, text: str) -> bool:
        """A list of commands has no news for an agent that has just run one of them."""
        is_list = text.count("\n") + 1 >= _LISTED or text.count("`") // 2 >= _LISTED
        return is_list and self.needle not in text[:_OPENING].partition("\n")[0].lower()

    def _is_in(self, entry: Entry) -> bool:
        cues = entry.when if entry.when and self.counts_in_cues else []
        text = "\n".join([entry.text, *cues]).lower().replace("\\", "/")
        start = text.find(self.needle)
        while start >= 0:
            if self._fits(text[:start], text[start + len(self.needle) :]):
                return True
            start = text.find(self.needle, start + 1)
        return False

    def _fits(self, before: str, after: str) -> bool:
        """Whether this is the name, and not a part of a longer one."""
        goes_on = after[:1] in (".", ":") and _is_in_a_word(after[1:2])
        return not (goes_on or _is_in_a_word(after[:1]) or _is_in_a_word(before[-1:]))


class _File(Name):
    """A file's name. A path in front of it must lead to this file."""

    counts_in_a_list = True

    def __init__(self, path: str) -> None:
        self.folder, _, name = f"/{path}".lower().rpartition("/")
        super().__init__(path[-len(name) :])

    def _fits(self, before: str, after: str) -> bool:
        if after[:1] == ":":  # a line number
            after = ""
        if before.endswith("/"):
            folders = _last_path(before).strip("/").removeprefix("./")
            if folders not in ("", ".") and not self._may_lie_in(folders):
                return False
        return not before.endswith(".") and super()._fits(before, after)

    def _may_lie_in(self, folders: str) -> bool:
        """Either can start higher up than the other."""
        own, named = self.folder, f"/{folders}"
        return own.endswith(named) or (bool(own) and named.endswith(own))


class _Sort(Name):
    """A sort of file, which an entry names with a glob such as `*_test.go`."""

    doubt = 1.0
    counts_in_a_list = True
    counts_in_cues = False

    def __init__(self, path: str) -> None:
        self.path = f"/{path}".lower()
        extension = os.path.splitext(path)[1]
        super().__init__(extension)
        self.terms.append(GLOBS)
        self.text = f"*{extension}"

    def _fits(self, before: str, after: str) -> bool:
        from fnmatch import fnmatchcase

        glob = _last_path(before).replace("**/", "*").lstrip("/") + self.needle
        is_whole = "*" in glob and super()._fits("", after)
        return is_whole and fnmatchcase(self.path, f"*/{glob}")


class _Command(Name):
    doubt = 0.5
    most_entries = 6


class _Word(Name):
    """A program alone, or a file without its extension, which is a name only if it is rare."""

    doubt = 2.0
    most_entries = 2
    counts_in_cues = False

    def _fits(self, before: str, after: str) -> bool:
        is_in_a_path = before.endswith(("/", ".")) or after.startswith("/")
        return not is_in_a_path and super()._fits(before, after)


def _is_in_a_word(letter: str) -> bool:
    return letter.isascii() and (letter.isalnum() or letter in ("_", "-"))


def _last_path(text: str) -> str:
    start = len(text)
    while start and (_is_in_a_word(text[start - 1]) or text[start - 1] in "./*"):
        start -= 1
    return text[start:]


def of(action: Action) -> list[Name]:
    found: list[Name] = []
    for path in action.paths[:_MOST_FILES]:
        if _OTHERS_CODE.isdisjoint(path.split("/")):
            found += _of_file(path, is_edited=path in action.edited)
    if not action.only_reads:
        for words in action.commands[:_MOST_COMMANDS]:
            if words[0] not in _SCAFFOLDING:
                found += _of_command(words)
    return [name for name in found if len(name.text) <= _LONGEST_NAME]


def _of_file(path: str, is_edited: bool) -> Iterator[Name]:
    name = path.rpartition("/")[2]
    stem, extension = os.path.splitext(name)
    # A bare word may be a folder or a branch, but `.env` and `Makefile` are files.
    if "." in name or name.endswith("file") or name.isupper():
        yield _File(path)
    if extension:
        yield _Sort(path)
    if is_edited and extension and _is_telling(stem):
        yield _Word(stem)


def _of_command(words: list[str]) -> Iterator[Name]:
    length = 2
    while words[length - 1 : length] and words[length - 1] in _DISPATCHERS:
        length += 1
    if len(words) > 1:
        yield _Command(" ".join(words[:length]))
    has_subcommand = len(words) > 1 and words[1].isalpha()
    if "." in words[0]:  # a script
        yield _Command(words[0])
    elif not has_subcommand and _is_telling(words[0]):
        yield _Word(words[0])


def _is_telling(word: str) -> bool:
    word = word.lower().strip("_")
    if len(word.encode("utf-8", "replace")) < _SHORTEST_WORD or word in _PLAIN_WORDS.split():
        return False
    row = lexicon.row("language", terms.term(word))
    return not row or lexicon.zipf(row) < _EVERYDAY_ZIPF
