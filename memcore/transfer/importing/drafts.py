"""Checks the pieces of a file, and gives each the evidence by which a later import knows it."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.model import validation
from memcore.projects.folders import is_inside
from memcore.storage.repair import uid_of
from memcore.util import progress

if TYPE_CHECKING:
    from memcore.model.types import Draft, JsonObject
    from memcore.projects.project import Project
    from memcore.transfer.importing.contents import Contents, Piece

    Drafts = dict[Piece, Draft]  # in the order of the file


def checked(contents: Contents, path: str, project: Project) -> Drafts:
    """The pieces that may be stored. The others are reported by line."""
    place = _place(project, path)
    drafts = {}
    for piece in progress.counted(contents.pieces):
        try:
            draft = _draft(piece)
        except MemcoreError as error:
            contents.skip_refused(piece.lines[0], error, last=piece.lines[1])
            continue
        draft["evidence"] = _evidence(piece, draft, path, place)
        drafts[piece] = draft
    return drafts


def _draft(piece: Piece) -> Draft:
    if "\ufffd" in str(piece.fields["text"]):
        raise MemcoreError("importing.garbled")
    draft = validation.checked({**piece.fields, "reason": piece.reason}, agent=False)
    # The uid comes from the text, so that two machines that import one file make one entry.
    draft["uid"] = uid_of(draft["text"])
    return draft


def _evidence(piece: Piece, draft: Draft, path: str, place: str | None) -> JsonObject:
    evidence: JsonObject = {"file": path, "lines": list(piece.lines), "digest": draft["uid"][:16]}
    if place:
        evidence["place"] = place
    if piece.name:
        evidence["record"] = piece.name
    if piece.status != "active":
        evidence["status"] = piece.status
    if piece.opening and draft["text"].startswith(piece.opening):
        evidence["own_words"] = uid_of(draft["text"].removeprefix(piece.opening).strip())
    return evidence


def _place(project: Project, path: str) -> str | None:
    """A name for a file of the repository that holds in worktrees and clones, and after a move."""
    repository = project.repository
    if not repository or not is_inside(path, repository.top):
        return None
    origin = repository.origin()
    if project.name and not origin:
        return None  # a named project can cover several repositories
    inside = os.path.relpath(path, repository.top).replace(os.sep, "/")
    return f"{origin}:{inside}"


def tops_in(evidence: JsonObject | None) -> list[str]:
    """The files that included the one that an entry came from."""
    if not evidence or "via" not in evidence:
        return []
    others = evidence.get("also_via")
    return list(map(str, [evidence["via"], *(others if isinstance(others, list) else ())]))


def file_names(evidence: JsonObject | None) -> set[str]:
    """The names of the file that an entry came from."""
    if not evidence:
        return set()
    return {str(evidence[field]) for field in ("file", "place") if field in evidence}
