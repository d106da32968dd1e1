"""The files that each program writes, creates, moves or deletes."""

from __future__ import annotations

import posixpath

from memcore.model.actions.places import LONGEST, is_local
from memcore.model.actions.shell.options import operands, values
from memcore.model.actions.wildcards import choices

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from memcore.model.actions.places import Places
    from memcore.model.actions.shell.programs import Call

_NO_FILES = ("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty", "$null", "nul", "-")
_OUTPUT_OPTIONS = {"curl": "-o --output", "wget": "-O --output-document", "sort": "-o --output"}
_BEFORE_FINDS_FOLDERS = ("-H", "-L", "-P", "-E", "-X", "-x", "-s", "--")  # GNU's and BSD's
_MOST_STARS = 3  # Each can multiply the folders to be listed.
_MOST_FOUND = 1000


def note(call: Call, places: Places) -> None:
    if call.name in _EDITORS:
        _EDITORS[call.name](call, places)


def is_editor(name: str) -> bool:
    return name in _EDITORS


def write(paths: Iterable[str], places: Places) -> None:
    for path in _expanded(paths, places):
        if path.lower() not in _NO_FILES and not path.startswith("/dev/fd/"):
            places.edit(path)


def _expanded(paths: Iterable[str], places: Places) -> list[str]:
    """The paths, and those that the shell would make of their braces and stars."""
    chosen = [choice for path in paths for choice in choices(path)]
    return [each for path in chosen for each in (path, *_found(path, places))]


def _found(path: str, places: Places) -> list[str]:
    if not 0 < path.count("*") <= _MOST_STARS or not is_local(name := places.name(path)):
        return []
    import glob
    from itertools import islice

    try:
        found = islice(glob.iglob(name.replace("[", "[[]")), _MOST_FOUND)
        return sorted(each.replace("\\", "/") for each in found)
    except (OSError, ValueError, RecursionError):
        return []


def _write_operands(call: Call, places: Places) -> None:
    write(operands(call.arguments), places)


def _write_output(call: Call, places: Places) -> None:
    write(values(call.arguments, _OUTPUT_OPTIONS[call.name]), places)


def _mkdir(call: Call, places: Places) -> None:
    """It changes no file. What is then put in the folder is an edit of its own."""
    for path in _expanded(operands(call.arguments), places):
        places.read(path)


def _dd(call: Call, places: Places) -> None:
    write((word[3:] for word in call.rest if word.startswith("of=")), places)


def _sed(call: Call, places: Places) -> None:
    if values(call.arguments, "-i --in-place"):
        _write_operands(call, places)


def _perl(call: Call, places: Places) -> None:
    if values(call.arguments, "-i"):
        files = operands(call.arguments)
        write(files if values(call.arguments, "-e -E") else files[1:], places)


def _remove(call: Call, places: Places) -> None:
    if values(call.arguments, "--cached --dry-run"):
        return
    deep = bool(values(call.arguments, "-r -R --recursive"))
    for path in _expanded(operands(call.arguments), places):
        is_emptied = deep and posixpath.basename(path) == "*"
        places.remove(path[:-1] + "./" if is_emptied else path, deep=deep)


def _copy(call: Call, places: Places) -> list[str]:
    """Notes the destinations, and returns the sources."""
    sources = [choice for path in operands(call.arguments) for choice in choices(path)]
    folders = values(call.arguments, "-t --target-directory") if call.name != "rsync" else []
    if len(sources) + len(folders) < 2:
        return []
    target = (folders[0] if folders else sources.pop())[:LONGEST]
    is_into = folders or len(sources) > 1 or places.is_folder(target)
    sources = _expanded(sources, places)
    if is_into:
        for source in sources:
            places.edit(posixpath.join(target, _last_segment(source)))
    else:
        write([target], places)
    for source in sources:
        places.read(source)
    return sources


def _last_segment(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2]


def _move(call: Call, places: Places) -> None:
    for source in _copy(call, places):
        places.remove(source, deep=True)


def _restore(call: Call, places: Places) -> None:
    if values(call.arguments, "-W --worktree") or not values(call.arguments, "-S --staged"):
        _write_operands(call, places)


def _checkout(call: Call, places: Places) -> None:
    if "--" in call.rest:
        write(call.rest[call.rest.index("--") + 1 :], places)


def _find(call: Call, places: Places) -> None:
    if "-delete" in call.rest:
        write(_starts(call), places)


def _starts(find: Call) -> list[str]:
    words = [word for word in find.rest if word not in _BEFORE_FINDS_FOLDERS]
    count = next((n for n, word in enumerate(words) if word[:1] in "-(!"), len(words))
    return words[:count] or ["."]


def run_by_find(call: Call) -> list[str]:
    """The command of `find -exec`, for some file below the first folder that is searched."""
    for count, word in enumerate(call.rest if call.name == "find" else (), 1):
        if word in ("-exec", "-execdir"):
            words = call.rest[count:]
            end = next((n for n, each in enumerate(words) if each in (";", "+")), len(words))
            if "{}" in words:
                words[words.index("{}")] = _starts(call)[0] + "/{}"
            return words[:end]
    return []


_EDITORS: dict[str, Callable[[Call, Places], object]] = {
    **dict.fromkeys(("tee", "touch", "truncate", "shred"), _write_operands),
    **dict.fromkeys(_OUTPUT_OPTIONS, _write_output),
    **dict.fromkeys(("rm", "rmdir", "unlink", "git rm"), _remove),
    **dict.fromkeys(("cp", "ln", "install", "rsync"), _copy),
    **dict.fromkeys(("mv", "git mv"), _move),
    "mkdir": _mkdir,
    "dd": _dd,
    "sed": _sed,
    "perl": _perl,
    "find": _find,
    "git restore": _restore,
    "git checkout": _checkout,
}
