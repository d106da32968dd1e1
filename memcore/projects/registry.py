"""The registry: a row for each project, each place that leads to one, workspace and migration."""

from __future__ import annotations

import os

from memcore.errors import MemcoreError
from memcore.projects import folders
from memcore.storage.record_file import RecordFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memcore.projects.types import MigrationRow, PlaceRow, ProjectRow, WorkspaceRow

    # Its rows are of four types, which the methods of Registry tell apart.
    _Rows = RecordFile[Any]
else:
    _Rows = RecordFile

_LONGEST_NAME = 200


def checked_name(name: object) -> str:
    import unicodedata

    if not isinstance(name, str):
        raise MemcoreError("project.bad_name", longest=_LONGEST_NAME)
    name = unicodedata.normalize("NFC", name.strip())
    if not 0 < len(name) <= _LONGEST_NAME or not name.replace("\u3000", " ").isprintable():
        raise MemcoreError("project.bad_name", longest=_LONGEST_NAME)
    return name


def name_digest(name: str) -> str:
    """What stays of a purged project's name, so that no restore or sync brings the project back."""
    import hashlib

    return hashlib.sha256(f"name {name}".encode("utf-8", "replace")).hexdigest()[:16]


def new_id(label: str = "") -> str:
    """The label is only there to help a person who browses the home."""
    import re

    slug = re.sub(r"\W+", "-", label.lower())[:24].strip("-")
    return f"{slug}-{os.urandom(5).hex()}".lstrip("-")


def random_end(project_id: str) -> str:
    """The part of an id that tells nothing of the project's name."""
    return project_id.rpartition("-")[2]


def folder_of(place: PlaceRow) -> str:
    return os.path.normpath(os.path.join(place.get("root", ""), place.get("within", "")))


def _migration_id(source_id: str, target_id: str) -> str:
    return f"{source_id} > {target_id}"


class Registry(_Rows):
    # Projects

    def project(self, project_id: str) -> ProjectRow:
        """Its row, or a new one if the registry has lost it."""
        for row in self.projects_with("id", project_id):
            return row
        return {"id": project_id}

    def projects(self) -> list[ProjectRow]:
        others = {"project", "workspace_name", "migrated", "merged_into"}
        return [row for row in self.records() if others.isdisjoint(row)]

    def projects_with(self, field: str, value: str | None = None) -> list[ProjectRow]:
        """Those that have this field, or this value in it."""
        return self.having(field) if value is None else self.find(field, value)

    def named(self, name: str) -> ProjectRow | None:
        for row in self.projects_with("name", name):
            return row
        for row in self.projects_with("purged_name", name_digest(name)):
            return row
        return None

    def add_project(self, label: str = "") -> str:
        project_id = new_id(label)
        self.append({"id": project_id})
        return project_id

    def give_name(self, project_id: str, name: str) -> None:
        row = self.project(project_id)
        row.pop("purged_name", None)
        row.pop("provisional", None)
        row.pop("awaits", None)
        row.pop("also", None)
        row["name"] = name
        self.put(row)

    def successor(self, project_id: str) -> str:
        """The project that this one was anchored into, or else itself."""
        seen = set()
        while project_id not in seen:
            seen.add(project_id)
            project_id = self.project(project_id).get("merged_into", project_id)
        return project_id

    def is_current(self, project_id: str) -> bool:
        """Whether a project has been neither anchored into another nor purged with its name."""
        was_purged = self.projects_with("was", random_end(project_id))
        return self.successor(project_id) == project_id and not was_purged

    # Places

    def places(self) -> list[PlaceRow]:
        return self.having("project")

    def places_with(self, field: str, value: str) -> list[PlaceRow]:
        return [row for row in self.find(field, value) if "project" in row]

    def places_at(self, folder: str) -> list[PlaceRow]:
        """Those recorded at a path, newest first, whether or not the same folder is still there."""
        places = reversed(self.places_with("path", folders.folded(folder)))
        return [place for place in places if folders.is_same(place.get("root", ""), folder)]

    # Workspaces

    def workspaces(self) -> list[WorkspaceRow]:
        return self.having("workspace_name")

    def workspace_name(self, workspace_id: str | None) -> str | None:
        rows: list[WorkspaceRow] = self.find("id", workspace_id) if workspace_id else []
        return rows[0].get("workspace_name") if rows else None

    def workspace_id(self, name: str) -> str:
        """The workspace of this name, which is added if it is new."""
        rows: list[WorkspaceRow] = self.find("workspace_name", name)
        if rows:
            return rows[0]["id"]
        row: WorkspaceRow = {"id": new_id(name), "workspace_name": name}
        self.append(row)
        return row["id"]

    # Migrations

    def record_migration(self, source_id: str, target_id: str) -> None:
        """So that a purge can follow the copies."""
        self.put({"id": _migration_id(source_id, target_id), "migrated": [source_id, target_id]})

    def has_migrated(self, source_id: str, target_id: str) -> bool:
        return bool(self.find("id", _migration_id(source_id, target_id)))

    def receivers(self, project_id: str) -> set[str]:
        """The projects that have been given copies of this one's entries, however indirectly."""
        migrations: list[MigrationRow] = self.having("migrated")
        steps = [(row["migrated"][0], row["migrated"][1]) for row in migrations]
        for row in self.projects_with("merged_into"):  # those two are one project
            steps += [(row["id"], row["merged_into"]), (row["merged_into"], row["id"])]
        found = {project_id}
        while more := {target for source, target in steps if source in found} - found:
            found |= more
        return found - {project_id}

    # Any row

    def rename_ids(self, renamed: dict[str, str]) -> None:
        """Give projects and workspaces other ids, in every row that names them."""
        rows = self.records()
        for row in rows:
            for field in row.keys() & {"id", "project", "workspace", "merged_into"}:
                row[field] = renamed.get(row[field], row[field])
            if "migrated" in row:
                row["migrated"] = [renamed.get(end, end) for end in row["migrated"]]
                row["id"] = _migration_id(*row["migrated"])
        self.rewrite(rows)
