"""Pairs one project with a team's remote.

A name is one person's choice, and the repository is what all have in common, so the origin leads.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.transfer.sync.pairing import Pairing

if TYPE_CHECKING:
    from memcore.projects.project import Project


class Team(Pairing):
    def pair(self, project: Project) -> None:
        project_id = project.id or self.registry.add_project(project.label)  # only in a dry run
        origins = self._own_origins(project, project_id)
        files = self.bind(self.registry.project(project_id), origins) if origins else []
        teams_name = self.name_of(origins)
        name = project.name or teams_name
        if name and teams_name not in (None, name):
            notice = say("sync.synced_under_own_name", theirs=teams_name, ours=name)
            self.apart[project.folder or ""] = notice
            files = []
        if name:
            pair = self.pair_by_name(project_id, name, files)
        else:
            pair = self.add_pair(self.home.project(project_id), project.label, *files)
        for file in pair.files:
            file.is_teams = True

    def _own_origins(self, project: Project, project_id: str) -> list[str]:
        """Its repository's origins, unless they are another project's. Then it needs a name."""
        # A member whose origin becomes a fork is still in the team.
        if binding := self.binding(self.registry.project(project_id)):
            return [binding]
        is_subfolder = bool(project.place and "within" in project.place)
        origins = project.repository.origins() if project.repository and not is_subfolder else []
        others = [
            row for row in self.registry.projects_with("synced_as") if row["id"] != project_id
        ]
        is_taken = any(self.binding(other) in origins for other in others)
        if origins and not is_taken:
            return origins
        if project.name:
            return []
        why = say("sync.second_clone") if is_taken else say("sync.no_key")
        raise MemcoreError("sync.cannot_be_synced", why=why)
