"""The files that a host puts before its model by itself, as its adapter lists them under `loads`.

In doubt a file counts as not loaded: it is better to say a thing twice than never.
"""

from __future__ import annotations

import os

from memcore.projects.folders import is_inside
from memcore.recall.origins.records import LEFT, UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.model.entry import Entry
    from memcore.model.types import JsonObject
    from memcore.recall.origins import Origins
    from memcore.recall.origins.records import Record
    from memcore.recall.types import Loads

_ALL = UNKNOWN - 1  # bytes
_DEEPEST_IMPORT = 4
_MOST_IMPORTS = 20


class HostFiles:
    def __init__(self, origins: Origins, adapter: JsonObject, start: str) -> None:
        """`start` is the folder that the host was started in."""
        self.origins = origins
        self.adapter = adapter
        self.loads: Loads = adapter["loads"]
        self.start = os.path.realpath(start)
        self.folders = [self.start]  # from the top of the repository down
        repository = origins.project.repository
        while repository and is_inside(self.folders[0], repository.top):
            if os.path.dirname(self.folders[0]) == self.folders[0]:
                break
            self.folders.insert(0, os.path.dirname(self.folders[0]))
        self._loaded: list[tuple[Record, int]] | None = None

    def holding(self, entry: Entry) -> str | None:
        """The name of a loaded file in which an imported entry's text stands."""
        if self._loaded is None:
            self._loaded = self._find_loaded()
        for record, bytes_loaded in [*self._loaded, *self._rule_file_of(entry)]:
            # By its path, since a record is replaced when more entries are looked for.
            latest = self.origins.records[record.path] or record
            if LEFT < (latest.verdict(entry) or LEFT) <= bytes_loaded:
                return self.origins.places.name_of(record.path)
        return None

    def _paths(self, pattern: str, folders: list[str]) -> list[str]:
        if pattern.startswith("~/"):
            return [os.path.join(self._settings_folder(), pattern[2:])]
        if pattern.startswith("./"):
            return [os.path.join(self.start, pattern[2:])] if self.start in folders else []
        if pattern.startswith("/"):
            return [os.path.join(folders[0], pattern[1:])] if self.folders[0] in folders else []
        return [os.path.join(folder, pattern) for folder in folders]

    def _settings_folder(self) -> str:
        name = self.adapter["folders"][0]
        chosen = os.environ.get(self.adapter.get("folder_variable", ""), "").strip()
        if chosen and not self.adapter.get("variable_names_parent"):
            return os.path.expanduser(chosen)
        parent = chosen or os.environ.get(self.adapter.get("home_variable", ""), "").strip()
        if parent:
            name = os.path.basename(name)
        return os.path.expanduser(os.path.join(parent or "~", name))

    def _existing(self, patterns: list[str], folders: list[str]) -> Iterator[str]:
        """In each folder, the first of each pattern's alternatives."""
        for folder in folders:
            for pattern in patterns:
                paths = [path for one in pattern.split("|") for path in self._paths(one, [folder])]
                for path in filter(os.path.isfile, paths):
                    yield path
                    break

    def _project_files(self) -> list[str]:
        patterns = [one for one in self.loads.get("files", []) if not one.startswith("~/")]
        found = list(self._existing(patterns, self.folders))
        if found or "otherwise" not in self.loads:
            return found
        above, names = self.folders[0], [one for one in patterns if "/" not in one]
        while above != (above := os.path.dirname(above)):
            if any(self._existing(names, [above])):
                return []
        return list(self._existing(self.loads["otherwise"], self.folders))

    def _find_loaded(self) -> list[tuple[Record, int]]:
        """Each file, with how many of its bytes the host loads."""
        loaded = []
        room = self.loads.get("most_bytes", _ALL)
        paths = self._project_files()
        for path in paths:
            if room > 0 and (record := self._whole(path)):
                loaded.append((record, room))
                room -= record.size
        loaded += [(record, _ALL) for record in self._imported_by([one for one, _ in loaded])]
        own = [one for one in self.loads.get("files", []) if one.startswith("~/")]
        for path in self._existing(own, [self.start]):
            if record := self._whole(path):
                loaded.append((record, _ALL))
        return loaded

    def _whole(self, path: str) -> Record | None:
        """None for a file that the host would drop or abridge."""
        record = self.origins.record_of(os.path.realpath(path))
        limits = self.loads.get("most_characters", {})
        limit = limits.get(os.path.basename(path), limits.get("*", _ALL))
        return record if record and (record.header["characters"] or 0) <= limit else None

    def _imported_by(self, level: list[Record]) -> list[Record]:
        """The files that `@file` lines bring in."""
        reach = self.loads.get("imports")
        within = self.start if reach == "start" else self.folders[0]
        found: dict[str, Record] = {}
        for _ in range(_DEEPEST_IMPORT if reach else 0):
            paths = [path for record in level for path in record.header["imports"]]
            level = []
            for path in map(os.path.realpath, (one for one in paths if is_inside(one, within))):
                is_new = path not in found and len(found) < _MOST_IMPORTS
                if is_new and is_inside(path, within) and (record := self._whole(path)):
                    found[path] = record
                    level.append(record)
        return list(found.values())

    def _rule_file_of(self, entry: Entry) -> list[tuple[Record, int]]:
        """A folder can have any number of rules, so only the entry's own file is looked at."""
        path = self.origins.places.of(entry) or ""
        for pattern in self.loads.get("rules", []):
            folder, _, ending = pattern.partition("/*")
            for rules in self._paths(folder, self.folders) if path.endswith(ending) else ():
                if is_inside(path, os.path.normpath(rules)):
                    record = self._whole(path)
                    is_loaded = record and not record.header["is_conditional"]
                    return [(record, _ALL)] if record and is_loaded else []
        return []
