"""Which remotes the user has chosen, and for what: all of the home, or one project."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, NamedTuple

from memcore.editing.transaction import holding
from memcore.errors import MemcoreError
from memcore.model import credentials
from memcore.storage import settings
from memcore.transfer.sync import carrier

if TYPE_CHECKING:
    from memcore.projects.caller import Caller
    from memcore.storage.home import Scope

EVERYTHING, PROJECT = "everything", "project"


class Choice(NamedTuple):
    remote: str
    extent: str


class UndecidedError(MemcoreError):
    """The user has not said what this remote is to be given."""


def _scopes(caller: Caller) -> dict[str, Scope | None]:
    """Where each sort of choice is kept. The project's comes first, so that its news travels on in the same run."""
    return {PROJECT: caller.project_scope(), EVERYTHING: caller.home.redlines}


def _known(scope: Scope | None) -> list[str]:
    """The remotes chosen for a scope, the last used at the end."""
    values = settings.read(scope)
    return [*values.get("earlier_remotes", ()), *filter(None, [values.get("remote")])]


def _checked(caller: Caller, remote: str) -> str:
    if remote.startswith("-") or not remote.isprintable():
        raise MemcoreError("name a git remote by its address or its path")
    repository = caller.project().repository
    if repository and remote.isidentifier() and not os.path.exists(remote):  # such as `origin`
        url = dict(carrier.users_settings(repository.top, remote)).get(
            f"remote.{remote}.url", remote
        )
        beside = os.path.join(repository.top, url)
        remote = beside if os.path.exists(beside) else url
    if credentials.find(remote):
        raise MemcoreError(
            "the remote's address holds a credential; use SSH or git's credential helper instead"
        )
    return os.path.abspath(remote) if os.path.exists(remote) else remote


def chosen(caller: Caller, remote: str | None, extent: str | None) -> list[Choice]:
    """What a call of sync means. With no remote, that is each one that was last used here."""
    known = {
        kind: _known(scope) for kind, scope in _scopes(caller).items() if extent in (None, kind)
    }
    if not remote:
        choices = [Choice(remotes[-1], kind) for kind, remotes in known.items() if remotes]
        if not choices:
            raise MemcoreError(
                "name a git remote the first time: `sync REMOTE --everything` or `sync REMOTE --project`"
            )
        return choices
    remote = _checked(caller, remote)
    for kind, remotes in known.items():
        if extent or remote in remotes:
            return [Choice(remote, kind)]
    raise UndecidedError(
        "say what this remote is to be given: --everything, for your own other machines, "
        "or --project, for this project's memory alone"
    )


def remember(caller: Caller, choice: Choice) -> None:
    """Keep a choice, in place of the other one for the same remote."""
    for kind, scope in _scopes(caller).items():
        before = _known(scope)
        after = [remote for remote in before if remote != choice.remote]
        if kind == choice.extent:
            after.append(choice.remote)
        if scope and after != before:
            with holding(caller, scope):
                settings.write(scope, "earlier_remotes", after[:-1] or None)
                settings.write(scope, "remote", after[-1] if after else None)
