"""The file commands of PowerShell and cmd, put as the POSIX commands that do the same."""

from __future__ import annotations

import posixpath

_EQUIVALENTS = {
    "tee": "set-content add-content clear-content out-file tee-object new-item ni",
    "rm": "remove-item ri del erase rd",
    "cp": "copy-item cpi copy",
    "mv": "move-item mi move",
    "rename": "rename-item rni ren",
    "cat": "get-content gc",
    "cd": "set-location sl chdir",
    "pushd": "push-location",
    "popd": "pop-location",
}
_POSIX_NAMES = {name: posix for posix, names in _EQUIVALENTS.items() for name in names.split()}
_ALIASES = {"rm": "rm", "rmdir": "rm", "cp": "cp", "mv": "mv"}  # POSIX has these names too
_PATH = ("-path", "-literalpath", "-filepath")
_DESTINATION = ("-destination", "-newname")
_DEEP = ("-recurse", "-r", "/s")
_CMD_SWITCHES = ("/s", "/q", "/f", "/y", "/d")
_VALUED = (
    "-value -encoding -itemtype -type -name -filter -include -exclude -erroraction -ea"
    " -inputobject -width -totalcount -head -tail"
)


def as_posix(words: list[str]) -> list[str] | None:
    name = words[0].lower()
    posix = _POSIX_NAMES.get(name)
    if name in _ALIASES and {*_PATH, *_DESTINATION, "/s"}.intersection(map(str.lower, words)):
        posix = _ALIASES[name]
    if not posix:
        return None
    flags, paths = _arguments(words[1:])
    if "-whatif" in flags:
        return None
    if posix == "tee":
        paths = paths[:1]  # The text may follow.
    elif posix == "rename" and len(paths) == 2:
        folder = posixpath.dirname(paths[0].replace("\\", "/"))
        posix, paths = "mv", [paths[0], posixpath.join(folder, paths[1])]
    listed = [each.replace("\\", "/") for path in paths for each in path.split(",") if each]
    return [posix, *(["-r"] if flags.intersection(_DEEP) else []), "--", *listed]


def _arguments(words: list[str]) -> tuple[set[str], list[str]]:
    """The switches, and the paths with the destination last."""
    flags = set()
    named, unnamed, destination = [], [], []
    rest = iter(words)
    for word in rest:
        option = word.lower()
        if option in _PATH:
            named.append(next(rest, ""))
        elif option in _DESTINATION:
            destination.append(next(rest, ""))
        elif not option.startswith("-") and option not in _CMD_SWITCHES:
            unnamed.append(word)
        elif option in _VALUED.split():
            next(rest, "")
        else:
            flags.add(option)
    return flags, named + unnamed + destination
