"""Shares memory between machines through a git remote.

Git is only the carrier: each sync fetches into a throw-away folder, merges by uid, and pushes one commit to the
branch `memcore`. No copy of the remote stays in the home, where a purge would have to find it.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import tempfile
from collections import defaultdict
from typing import TYPE_CHECKING

from memcore import configure, credentials, files, ledger, merge, purge, settings
from memcore import registry as registries
from memcore.bulk import without_cycle_collection
from memcore.errors import MemcoreError
from memcore.ledger import Ledger
from memcore.store import Store
from memcore.transaction import changing

if TYPE_CHECKING:
    from memcore.context import Context
    from memcore.home import Home, Scope
    from memcore.ledger import Record

BRANCH = "refs/heads/memcore"
_ATTEMPTS = 4
_OPTIONS = (
    "core.autocrlf=false",
    "core.symlinks=false",
    "core.hooksPath=" + os.devnull,
    "commit.gpgsign=false",
    "gc.auto=0",
    "protocol.ext.allow=never",
    "user.name=memcore",
    "user.email=memcore@localhost",
)


class _Shared(Ledger):
    """One file on the remote: a snapshot, and in its header the key of what it is a snapshot of."""

    required = "text"

    def snapshot(self) -> merge.Snapshot:
        return merge.Snapshot.read(self.records(), self.header.get("purged"), self.header.get("key") == "redlines")


def _git(folder: str, *arguments: str, may_fail: bool = False) -> str | None:
    environment = {
        name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    }
    command = [shutil.which("git") or "", *(word for option in _OPTIONS for word in ("-c", option)), *arguments]
    if not command[0]:
        raise MemcoreError("sync needs git; install it and try again")
    try:
        done = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", errors="replace", timeout=600
        )
    except subprocess.TimeoutExpired:
        raise MemcoreError(f"git {arguments[0]} took over ten minutes; check the remote and try again") from None
    if done.returncode and not may_fail:
        lines = [line for line in done.stderr.splitlines() if line.strip()] or ["no reason given"]
        cause = next((line for line in lines if line.startswith(("fatal", "remote:", " !"))), lines[0])
        raise MemcoreError(
            f"git {arguments[0]} failed ({cause.strip()}); nothing is lost, so check the remote and sync again"
        )
    return None if done.returncode else done.stdout


def _checked_remote(home: Home, remote: str | None) -> str:
    remote = remote or settings.read(home.redlines).get("remote")
    if not remote or remote.startswith("-"):
        raise MemcoreError("name a git remote the first time: `sync REMOTE`")
    if credentials.find(remote):
        raise MemcoreError("the remote's address holds a credential; use SSH or git's credential helper instead")
    return os.path.abspath(remote) if os.path.exists(remote) else remote


def _keys(home: Home) -> tuple[dict[str, list[Scope]], list[str]]:
    """This home's stores by the key that matches them across machines, and the folders of those that have none."""
    records = Ledger(home.registry).records()
    places = {record["project"]: record for record in records if "project" in record}
    keyed: dict[str, list[Scope]] = defaultdict(list, redlines=[home.redlines], personal=[home.personal])
    unmatched = []
    for record in records:
        origin = record.get("awaits") or places.get(record["id"], {}).get("origin")
        for earlier in record.get("origins", ()):
            keyed[f"origin {earlier}"].append(home.project(record["id"]))
        if "workspace_name" in record:
            keyed["workspace " + record["workspace_name"]].append(home.workspace(record["id"]))
        elif "name" in record or (origin and "project" not in record):
            keyed["name " + record["name"] if "name" in record else f"origin {origin}"].append(
                home.project(record["id"])
            )
        elif record["id"] in places and os.path.exists(home.project(record["id"]).store):
            unmatched.append(registries.folder_of(places[record["id"]]))
    return keyed, unmatched


def _make_room(home: Home, keys: list[str]) -> None:
    """Register what has arrived. A repository's memory waits for the first clone of its origin."""
    with ledger.editing(home.registry) as registry:
        for kind, _, name in (key.partition(" ") for key in keys):
            if kind == "workspace":
                configure.workspace_id(registry, name)
            elif kind in ("name", "origin") and name:
                registries.add_project(
                    registry, name.rpartition("/")[2], **{"name" if kind == "name" else "awaits": name}
                )


def run(context: Context, remote: str | None = None) -> Record:
    context.require_user("sync")
    remote = _checked_remote(context.home, remote)
    if context.project().id:
        registries.register(context)  # its origin may be new
    result: Record = {
        "remote": remote,
        "added": 0,
        "updated": 0,
        "purged": 0,
        "sent": 0,
        "redlines": [],
        "problems": [],
    }
    for attempts_left in range(_ATTEMPTS - 1, -1, -1):
        with tempfile.TemporaryDirectory() as folder:
            _git(folder, "init", "-q")
            if _git(folder, "ls-remote", remote, BRANCH):
                _git(folder, "fetch", "-q", "--depth", "1", remote, BRANCH)
                _git(folder, "checkout", "-q", "--detach", "FETCH_HEAD")
            written = _exchange(context, folder, result)
            if written:
                _git(folder, "add", "--force", "--", *written)
                _git(folder, "commit", "-q", "-m", "Sync memory")
            # A push fails when another machine got there first; then merge again.
            if (
                not written
                or _git(folder, "push", "-q", remote, f"HEAD:{BRANCH}", may_fail=bool(attempts_left)) is not None
            ):
                result["sent"] = len(written)
                break
    if settings.read(context.home.redlines).get("remote") != remote:
        settings.write(context.home.redlines, "remote", remote)
    return result


def _file_name(key: str) -> str:
    return f"{key.partition(' ')[0]}-{hashlib.sha256(key.encode('utf-8', 'replace')).hexdigest()[:16]}.json"


@without_cycle_collection()
def _exchange(context: Context, folder: str, result: Record) -> list[str]:
    """Merge both ways. Returns the names of the files that now differ from the remote's."""
    theirs: dict[str, _Shared] = {}
    unreadable = set()
    result["problems"] = []
    for name in sorted(name for name in os.listdir(folder) if name.endswith(".json")):
        try:
            shared = _Shared(os.path.join(folder, name))
            if shared.damage or _file_name(str(shared.header.get("key"))) != name:
                raise MemcoreError(shared.damage or "it is not one of memcore's")
            theirs[shared.header["key"]] = shared
        except MemcoreError as error:
            unreadable.add(name)
            result["problems"].append(f"{name} on the remote was left alone: {str(error).replace(folder + os.sep, '')}")
    known = _keys(context.home)[0]
    _make_room(context.home, [key for key in theirs if key not in known])
    keyed, result["not_synced"] = _keys(context.home)
    named = {os.path.basename(scope.folder) for key in keyed if key.startswith("name ") for scope in keyed[key]}
    written = []
    for key, scopes in keyed.items():
        # A project that has been named since keeps up an origin's file that exists, and starts none.
        is_named = key.startswith("origin ") and all(os.path.basename(scope.folder) in named for scope in scopes)
        if _file_name(key) in unreadable or (is_named and key not in theirs):
            continue
        merged = remote = theirs[key].snapshot() if key in theirs else merge.Snapshot({})
        for store in (stores := [Store(scope) for scope in scopes]):
            merged = merged.joined(merge.snapshot(store))
        for store in stores:
            if (merged.entries or merged.purged) and (key in theirs or len(stores) > 1):
                _receive(context, store.scope, merged, result)
        if (merged.entries, merged.purged) != (remote.entries, remote.purged):
            lines = [ledger.encode({"id": uid, **entry}) for uid, entry in merged.entries.items()]
            files.replace(
                os.path.join(folder, _file_name(key)),
                b"{" + ledger.body({"key": key, "purged": sorted(merged.purged)}, lines),
            )
            written.append(_file_name(key))
    return written


def _receive(context: Context, scope: Scope, merged: merge.Snapshot, result: Record) -> None:
    with changing(context, scope) as store:
        outcome = merge.absorb(store, merged)
    purge.scrub(scope, outcome.purged)
    for name in ("added", "updated", "purged"):
        result[name] += outcome.counts[name]
    if scope.name == "global":
        result["redlines"] += outcome.changed
