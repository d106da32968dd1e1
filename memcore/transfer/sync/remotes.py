"""Which remotes the user has chosen, and for what: all of the home, or one project."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from memcore.editing.transaction import holding
from memcore.errors import MemcoreError
from memcore.model import credentials
from memcore.storage import settings
from memcore.transfer.sync import carrier

if TYPE_CHECKING:
    from memcore.projects.caller import Caller
    from memcore.storage.home import Scope
    from memcore.transfer.types import ChosenRemote, Extent


def _scopes(caller: Caller) -> dict[Extent, Scope | None]:
    """Where each choice is kept. The project's is first, so that its news travels on at once."""
    home_scope = caller.home.redlines if caller.reaches_home else None
    return {"project": caller.project_scope(), "everything": home_scope}


def _known(scope: Scope | None) -> list[str]:
    """The remotes chosen for a scope, the last used at the end."""
    values = settings.read(scope)
    known = values.get("earlier_remotes", [])
    return [*known, values["remote"]] if values.get("remote") else known


def _checked(caller: Caller, remote: str) -> str:
    if remote.startswith("-") or not remote.isprintable():
        raise MemcoreError("sync.bad_remote")
    repository = caller.project().repository
    if repository and remote.isidentifier() and not os.path.exists(remote):  # such as `origin`
        git_settings = dict(carrier.users_settings(repository.top, remote))
        url = git_settings.get(f"remote.{remote}.url", remote)
        beside = os.path.join(repository.top, url)
        remote = beside if os.path.exists(beside) else url
    if credentials.find(remote):
        raise MemcoreError("sync.credential_in_remote")
    return os.path.abspath(remote) if os.path.exists(remote) else remote


def chosen(caller: Caller, remote: str | None, extent: Extent | None) -> list[ChosenRemote]:
    """What a call of sync means. With no remote, that is each one that was last used here."""
    scopes = _scopes(caller)
    if extent and extent not in scopes:
        raise MemcoreError("sync.undecided")
    if extent == "everything":
        caller.require_reach(caller.home.redlines)
    known = {name: _known(scope) for name, scope in scopes.items() if extent in (None, name)}
    if not remote:
        if not any(known.values()):
            raise MemcoreError("sync.no_remote")
        return [{"remote": used[-1], "extent": name} for name, used in known.items() if used]
    remote = _checked(caller, remote)
    for name, used in known.items():
        if extent or remote in used:
            return [{"remote": remote, "extent": name}]
    raise MemcoreError("sync.undecided")


def remember(caller: Caller, choice: ChosenRemote) -> None:
    """Keep a choice, in place of the other one for the same remote."""
    for extent, scope in _scopes(caller).items():
        before = _known(scope)
        after = [remote for remote in before if remote != choice["remote"]]
        if extent == choice["extent"]:
            after.append(choice["remote"])
        if scope and after != before:
            with holding(caller, scope):
                settings.write(scope, "earlier_remotes", after[:-1] or None)
                settings.write(scope, "remote", after[-1] if after else None)
