"""Adds to an import the files that its notes include, each with the scope that it comes under."""

from __future__ import annotations

import os
from collections import deque
from typing import TYPE_CHECKING, NamedTuple

from memcore.messages import say
from memcore.model.lists import TRIGGERS
from memcore.transfer.importing import labels, references
from memcore.transfer.importing.contents import Reach
from memcore.transfer.importing.formats import NOTES_FORMATS
from memcore.transfer.importing.places import PLACES

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from memcore.transfer.importing.contents import Contents
    from memcore.transfer.importing.prepared import PreparedFile
    from memcore.transfer.importing.references import Reference

MAX_DEPTH = 5  # as in Claude Code
_FOLLOWED_FORMATS = (*NOTES_FORMATS, "unknown")  # a file that cannot be read is reported as such


class _Route(NamedTuple):
    """One way in which a file is included."""

    top: str
    reach: Reach


def with_includes(
    named: list[PreparedFile],
    earlier_tops: Iterable[str],
    root: str | None,
    read: Callable[[str], PreparedFile],
) -> list[PreparedFile]:
    """The named files, and then those that they include, each once.

    `earlier_tops` included files in earlier imports. They are read but not imported, so that a file
    which they still include keeps its scope when it is imported by itself or through another.
    """
    graph = _Graph(named, root, read)
    paths = dict.fromkeys(file.path for file in named)
    for file in named:
        paths.update(dict.fromkeys(graph.walk(file.path)))
    for top in earlier_tops:
        if top not in paths:
            graph.walk(top)
    referenced = graph.referenced()
    for path in paths:
        graph.files[path].referenced = referenced
        graph.put_under_its_tops(graph.files[path])
        graph.list_references(graph.files[path], paths)
    return [graph.files[path] for path in paths]


def is_loaded_by_itself(path: str, root: str | None) -> bool:
    return path.removeprefix(os.path.join(root or "", "")).replace(os.sep, "/") in PLACES


class _Graph:
    def __init__(
        self, named: list[PreparedFile], root: str | None, read: Callable[[str], PreparedFile]
    ) -> None:
        self.root = root
        self.read = read
        self.files = {file.path: file for file in named}
        self.routes: dict[str, list[_Route]] = {}
        self._references: dict[str, list[Reference]] = {}

    def _contents(self, path: str) -> Contents:
        if path not in self.files:
            self.files[path] = self.read(path)
        return self.files[path].contents

    def _references_in(self, path: str) -> list[Reference]:
        if path not in self._references:
            self._references[path] = [
                references.resolve(line, written, path, self.root)
                for line, written in self._contents(path).includes
            ]
        return self._references[path]

    def referenced(self) -> set[str]:
        """The paths that the walked files name, even if there is no file now."""
        return {reference.path for found in self._references.values() for reference in found}

    def _leads_to_notes(self, reference: Reference) -> bool:
        """A `.txt` file can turn out to be a chat log or an export."""
        return not reference.obstacle and self._contents(reference.path).format in _FOLLOWED_FORMATS

    def walk(self, top: str) -> list[str]:
        """Note the routes from `top`, and return where they lead. The shortest one counts."""
        reaches = {top: self._contents(top).reach}
        waiting = deque([(top, 0)])
        while waiting:
            including, depth = waiting.popleft()
            for reference in self._references_in(including) if depth < MAX_DEPTH else ():
                path = reference.path
                if path in reaches or not self._leads_to_notes(reference):
                    continue
                is_its_own = self._stands_alone(path)
                reaches[path] = self._contents(path).reach if is_its_own else reaches[including]
                self.routes.setdefault(path, []).append(_Route(top, reaches[path]))
                waiting.append((path, depth + 1))
        return list(reaches)

    def _stands_alone(self, path: str) -> bool:
        """Whether a file says where it holds, or is one that tools load for the whole project."""
        return is_loaded_by_itself(path, self.root) or bool(self._contents(path).reach.last_line)

    def put_under_its_tops(self, file: PreparedFile) -> None:
        routes = sorted(self.routes.get(file.path, ()), key=self._rank)
        if not routes:
            return
        # A file that is only a link in the chain is no top, even if it was named too.
        routes = [route for route in routes if not self._is_a_link(route.top)] or routes
        file.tops = [route.top for route in routes]
        reach = _joined([route.reach for route in routes])
        if reach.last_line and not self._stands_alone(file.path):
            file.is_scoped = True
            for piece in file.contents.pieces:
                piece.fields["text"] = f"{piece.fields['text']}{reach.last_line}"
                if reach.triggers:
                    piece.fields["on"] = list(reach.triggers)

    def _is_a_link(self, top: str) -> bool:
        return top in self.routes and not self._stands_alone(top)

    def _rank(self, route: _Route) -> tuple[bool, bool, bool, str]:
        """First comes the top that a host is likeliest to have loaded."""
        is_scoped = bool(self._contents(route.top).reach.last_line)
        return is_scoped, not self._stands_alone(route.top), route.top in self.routes, route.top

    def list_references(self, file: PreparedFile, imported: dict[str, None]) -> None:
        """Report each reference that was not followed, and each line that is only a reference."""
        contents = file.contents
        if not contents.includes:
            return
        accounted_for = {skipped["line"] for skipped in contents.skipped}
        for piece in contents.pieces:
            accounted_for.update(range(piece.lines[0], piece.lines[1] + 1))
        for reference in dict.fromkeys(self._references_in(file.path)):
            is_alone = reference.line not in accounted_for
            if reference.path in imported:
                if is_alone:
                    contents.skip(reference.line, say("importing.include_followed"))
            elif is_alone or not reference.may_be_no_file:
                contents.skip(reference.line, self._why_not_followed(reference))

    def _why_not_followed(self, reference: Reference) -> str:
        if reference.obstacle:
            return say(reference.obstacle, path=reference.written)
        if self._leads_to_notes(reference):
            return say("importing.include_too_deep", path=reference.written, depth=MAX_DEPTH)
        return say("importing.include_not_notes", path=reference.written)


def _joined(reaches: list[Reach]) -> Reach:
    """A file that several include holds wherever any of them does."""
    lines = list(dict.fromkeys(reach.last_line for reach in reaches))
    if "" in lines:
        return Reach()
    last_line = "".join(lines)
    if all(map(labels.has_file_scope, lines)):
        last_line = last_line.replace(")\n(applies to ", ", ")
    triggers = TRIGGERS.distinct([trigger for reach in reaches for trigger in reach.triggers])
    return Reach(last_line, tuple(triggers[: TRIGGERS.most]))
