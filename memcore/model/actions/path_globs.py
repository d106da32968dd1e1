"""The globs of `path:` triggers, which are like the lines of a .gitignore."""

from __future__ import annotations

from memcore.model.actions.places import below, folded, has_drive, is_absolute, segments
from memcore.model.actions.wildcards import choices, stars_match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.model.actions.places import Places

_ANY_PATH = "path:*"
_ANY_FOLDER = "removed:*"
_ROOT, _HOME, _DISK = "root", "home", "disk"  # where a glob may start


def matches(glob: str, names: list[str], places: Places) -> bool:
    for start, parts in _readings(glob):
        paths = _seen_from(start, names, places)
        if start == _ROOT and parts[0] == "**" and not is_absolute(places.root):
            # The project has no folder, but a glob for any depth holds wherever its root is.
            paths += _seen_from(_DISK, names, places)
        if any(_covers(parts, path) for path in paths):
            return True
        if any(_lies_in(parts, folder) for folder in _removed_from(start, places)):
            return True
    return False


def keys_of(glob: str) -> list[str]:
    keys = []
    for _, parts in _readings(glob):
        keys += [_best_key(parts), _ANY_FOLDER]
        if _is_literal(parts[0]):
            keys.append(f"removed:{parts[0]}")
    return keys


def keys_for(places: Places) -> set[str]:
    keys = {_ANY_PATH}
    for part in {part for name in {*places.edited, *places.named} for part in segments(name)}:
        keys.add(f"path:{part}")
        if "." in part:
            keys.add(f"path:*.{part.rpartition('.')[2]}")
    for start in (_ROOT, _HOME, _DISK) if places.removed else ():
        for folder in _removed_from(start, places):
            keys.add(f"removed:{folder[0]}" if folder else _ANY_FOLDER)
    return keys


def _best_key(parts: list[str]) -> str:
    for part in reversed(parts):
        if _is_literal(part):
            return f"path:{part}"
    _, dot, extension = parts[-1].rpartition(".")
    return f"path:*.{extension}" if dot and _is_literal(extension) else _ANY_PATH


def _readings(glob: str) -> Iterator[tuple[str, list[str]]]:
    """Each thing that a glob can mean: where it starts, and its segments from there."""
    for choice in _alternatives(folded(glob.strip().replace("\\", "/"))):
        parts = [each for part in segments(choice) for each in _split_double_star(part)]
        if not parts:
            continue
        if parts[0] == "~" and not choice.startswith("./"):
            yield _HOME, parts[1:] or ["**"]
        elif "/" not in choice.rstrip("/"):
            yield _ROOT, ["**", *parts]
        elif not has_drive(choice):
            yield _ROOT, parts
        # `/*.md` is only anchored: it would be a surprise if it reached over the whole disk.
        if is_absolute(choice) and _is_literal(parts[0]):
            yield _DISK, parts


def _alternatives(glob: str) -> list[str]:
    """Commas separate globs, as in Cursor's rules, but a file's name can have one too."""
    whole = choices(glob)
    listed = [each.strip() for choice in whole if "{" not in choice for each in choice.split(",")]
    return list(dict.fromkeys(whole + listed))


def _split_double_star(part: str) -> list[str]:
    return ["**", part[1:]] if part.startswith("**") and part != "**" else [part]


def _bases(start: str, places: Places) -> list[str]:
    return places.roots() if start == _ROOT else places.homes()


def _seen_from(start: str, names: list[str], places: Places) -> list[list[str]]:
    if start == _DISK:
        return [segments(folded(name)) for name in set(names) if is_absolute(name)]
    paths = (below(folded(name), base) for base in _bases(start, places) for name in set(names))
    return [path for path in paths if path is not None]


def _removed_from(start: str, places: Places) -> list[list[str]]:
    """The removed folders. One that holds the start itself has no segments."""
    folders = _seen_from(start, places.removed, places)
    if start != _DISK:
        bases = _bases(start, places)
        if any(below(base, name) is not None for base in bases for name in places.removed):
            folders.append([])
    return folders


def _covers(parts: list[str], path: list[str]) -> bool:
    """Whether the glob matches the path, or a folder that the path is in."""
    reached = [0]  # how many of the path's segments the glob so far can have used, in order
    for part in parts:
        if part == "**":
            reached = list(range(reached[0], len(path) + 1))
        else:
            reached = [n + 1 for n in reached if n < len(path) and _fits(part, path[n])]
        if not reached:
            return False
    return True


def _lies_in(parts: list[str], folder: list[str]) -> bool:
    """Whether the glob spells out a way through the folder. `*.sql` does not: it fits any."""
    way = parts[: len(folder)]
    if len(way) < len(folder) or "**" in way or (way and not _is_literal(way[0])):
        return False
    return all(map(_fits, way, folder))


def _is_literal(part: str) -> bool:
    return not any(special in part for special in "*?[]")


def _fits(part: str, segment: str) -> bool:
    if part == segment:  # Some frameworks have folders such as `[id]`.
        return True
    if "?" not in part and "[" not in part:
        return stars_match(part, segment)
    import fnmatch
    import re

    try:
        return fnmatch.fnmatchcase(segment, part.replace("[^", "[!"))
    except re.error:  # a range that runs backwards, in older versions of Python
        return False
