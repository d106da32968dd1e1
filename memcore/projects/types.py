"""The rows of the registry. Only type checkers import this."""

from __future__ import annotations

from typing import TypedDict


class _Row(TypedDict):
    id: str


class ProjectRow(_Row, total=False):
    name: str
    provisional: bool  # a model chose the name, and the user has not yet used it
    workspace: str  # its id
    has_folder: bool  # its folder in the home has been made
    merged_into: str  # it was anchored into that project
    purged_name: str  # a digest of the name that it had
    was: str  # and the random end of the id that it had then
    awaits: str  # the origin for whose first clone a sync has brought it
    also: list[str]  # other spellings of that origin
    awaited: list[str]  # the origins that it waited for until it was named on another machine
    synced_as: dict[str, str]  # remote -> the origin under which it is synced there
    origins: list[str]  # of the repositories that were anchored to it, in format 1


class Inheritance(TypedDict):
    """How much memory a project had when another repository took it over."""

    project: str
    named: bool
    next_id: int
    sources: int


class _Tie(_Row):
    project: str
    root: str  # the folder, or the repository's main checkout
    path: str  # the root in the form in which it is looked up
    mark: str  # tells that folder from a later one at its path


class PlaceRow(_Tie, total=False):
    """A folder, or a folder within a repository, that is tied to a project."""

    anchor: bool
    within: str
    git: str
    token: str  # a random id that is kept in the git directory too
    origin: str
    restored: bool  # it came from a backup, so any clone of its origin may be looking for it
    heir_of: str  # the token of the repository whose memory this one was given
    inherited: Inheritance
    relative: list[str]  # the id and the folder of a project that it was parted from


class WorkspaceRow(_Row):
    workspace_name: str


class MigrationRow(_Row):
    migrated: list[str]  # the ids of the source and the target
