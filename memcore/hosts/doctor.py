"""Answers "why is my memory not arriving?". Nothing that it reports holds memory text."""

from __future__ import annotations

import os
import re
import sqlite3
import subprocess
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

import memcore
from memcore.errors import MemcoreError
from memcore.hosts import install, trial
from memcore.hosts.host_folder import is_ours, sites
from memcore.hosts.registration import Plan, hook_places
from memcore.recall import block
from memcore.recall.index import reader as index_reader
from memcore.recall.index import writer as index_writer
from memcore.recall.pipeline import is_disabled
from memcore.review import project_list
from memcore.storage import deploy, injection_log, settings
from memcore.storage.record_file import RecordFile
from memcore.storage.store import Store
from memcore.util import clock
from memcore.util.lock import locked

if TYPE_CHECKING:
    from collections.abc import Callable

    from memcore.hosts.host_folder import HostFolder
    from memcore.projects.caller import Caller
    from memcore.storage.home import Scope
    from memcore.storage.record_file import Record


def examine(caller: Caller, fix: bool) -> Record:
    doctor = _Doctor(caller, fix)
    for name, check in (
        ("home", doctor.permissions),
        ("engine", doctor.engine),
        ("registry", doctor.registry),
        ("stores", doctor.stores),
        ("switches", doctor.switches),
        ("hosts", doctor.hosts),
        ("log", doctor.log),
    ):
        doctor.guarded(name, check)
    return {
        "ok": all(finding["status"] != "problem" for finding in doctor.findings),
        "findings": doctor.findings,
    }


class _Doctor:
    def __init__(self, caller: Caller, fix: bool) -> None:
        self.caller = caller
        self.home = caller.home
        self.fixing = fix
        self.findings: list[Record] = []
        self.paused = False
        self.here = [] if caller.cwd == os.path.realpath(".") else ["--cwd", str(caller.cwd)]

    def report(self, status: str, check: str, detail: str, fix: str | None = None) -> None:
        user = os.path.expanduser("~")
        if fix and os.name != "nt":
            fix = re.sub(rf"(?<!\S){re.escape(user)}/", "~/", fix)
        self.findings.append(
            {
                "status": status,
                "check": check,
                "detail": detail.replace(user + os.sep, "~" + os.sep),
                "fix": fix,
            }
        )

    def command(self, *arguments: str) -> str:
        return self.home.command(*arguments)

    def mendable(
        self, check: str, detail: str, mend: Callable[[], object], status: str = "problem"
    ) -> None:
        if self.fixing:
            mend()
        self.report(
            "fixed" if self.fixing else status, check, detail, self.command("doctor", "--fix")
        )

    def guarded(self, check: str, run: Callable[[], None]) -> None:
        try:
            run()
        except (MemcoreError, OSError) as error:
            self.report(
                "problem",
                check,
                str(error),
                f"mend the file that is named, then run {self.command('doctor')}",
            )

    def permissions(self) -> None:
        path = self.home.path
        if not os.path.isdir(path):
            return self.report("problem", "home", f"{path} does not exist", self.command("install"))
        private = [
            path,
            *(
                file
                for scope in self.home.scopes()
                for file in (scope.store, scope.index)
                if os.path.exists(file)
            ),
        ]
        wanted = {file: 0o700 if os.path.isdir(file) else 0o600 for file in private}
        wrong = [
            file
            for file in private
            if os.name != "nt" and os.stat(file).st_mode & 0o777 != wanted[file]
        ]
        if wrong:
            detail = (
                f"{wrong[0]}{f' and {len(wrong) - 1} more' * (len(wrong) > 1)} "
                "should be for the owner alone, and writable"
            )
            return self.mendable(
                "home", detail, lambda: list(map(os.chmod, wrong, [wanted[file] for file in wrong]))
            )
        if not os.access(path, os.W_OK):
            return self.report(
                "problem",
                "home",
                f"{path} cannot be written",
                "run this outside any sandbox, on a writable disk",
            )
        return self.report("ok", "home", path)

    def engine(self) -> None:
        present = deploy.installed(self.home)
        if not present:
            return self.report(
                "problem",
                "engine",
                "memcore is not installed in this home",
                self.command("install"),
            )
        program = (
            "import sqlite3, sys; sys.path.append(sys.argv[1]); "
            "import memcore.hook, memcore.recall.gate, memcore.hook.chat"
        )
        arguments = [
            present["python"],
            "-I",
            "-S",
            "-B",
            "-c",
            program,
            self.home.join("lib", present["build"]),
        ]
        try:
            works = (
                subprocess.run(
                    arguments, capture_output=True, stdin=subprocess.DEVNULL, timeout=20
                ).returncode
                == 0
            )
        except (OSError, subprocess.TimeoutExpired):
            works = False
        redeploy = partial(deploy.deploy, self.home)
        if not works:
            return self.mendable(
                "engine",
                f"the hook's copy of memcore, or its interpreter {present['python']}, does not run",
                redeploy,
            )
        if not all(
            os.path.exists(self.home.launcher(name)) for name in ("memcore", "memcore-hook")
        ):
            return self.mendable("engine", "a launcher is missing", redeploy)
        if deploy.is_older(present):
            return self.mendable(
                "engine",
                f"the hook runs {present['version']}, and this is {memcore.__version__}",
                redeploy,
            )
        return self.report("ok", "engine", f"memcore {present['version']} on {present['python']}")

    def _damage(self, check: str, load: Callable[[], RecordFile]) -> None:
        found = load()

        def set_aside() -> None:
            with locked(found.path):
                rewritten = load()
                if rewritten.damage:
                    rewritten.save()

        if found.damage:
            self.mendable(check, found.damage_notice(), set_aside)

    def registry(self) -> None:
        self._damage("registry", lambda: RecordFile(self.home.registry))
        project = self.caller.project()
        for lost in project_list.projects(self.home):
            if lost["entries"] and not (lost["name"] or lost["folders"] or lost["origin"]):
                folder = os.path.dirname(lost["store"])
                fix = f"in its folder, run {self.command('migrate', '--from', folder)}"
                if name := Store(self.home.project(lost["id"])).header.get("name"):
                    fix = f"in Python, run Memory(project={name!r}).migrate({folder!r})"
                self.report(
                    "note" if project.id else "problem",
                    "registry",
                    f"no folder leads to {lost['store']}",
                    fix,
                )
        if project.damage and not os.path.exists(self.home.registry):
            self.report(
                "problem", "registry", project.damage, self.command("backup", "restore", "FILE")
            )
        if project.is_deleted:
            self.report(
                "problem", "project", project.damage, self.command("backup", "restore", "FILE")
            )
        elif project.relative:
            self.report(
                "note",
                "project",
                "some earlier memory that is not in reach here may be this project's",
                f"see {self.command('where', *self.here)}",
            )
        else:
            self.report(
                "ok",
                "project",
                "it has a store" if project.id else "nothing has been saved for this folder yet",
            )

    def stores(self) -> None:
        for scope in self.caller.scopes():
            if scope.has_store():
                self.guarded(f"{scope.name} store", partial(self._store, scope))
        self._budget()

    def _store(self, scope: Scope) -> None:
        check = f"{scope.name} store"
        self._damage(check, lambda: Store(scope))
        store = Store(scope)
        if not store.damage:
            self.report(
                "ok", check, f"{store.count('active')} active, {store.count('proposed')} proposed"
            )
        if scope.name == "global":
            return

        def rebuild() -> None:
            index_writer.healed(scope, hurried=False, broken=True).close()

        try:
            is_current = os.path.exists(scope.index) and self._index_is_current(scope, store)
        except sqlite3.DatabaseError:
            self.mendable(f"{scope.name} index", "it is damaged", rebuild)
            return
        if is_current:
            self.report("ok", f"{scope.name} index", "it agrees with the store")
        else:
            self.mendable(
                f"{scope.name} index",
                "it is out of date; the next prompt rebuilds it",
                rebuild,
                "note",
            )

    def _index_is_current(self, scope: Scope, store: Store) -> bool:
        with closing(index_reader.connect(scope, hurried=False)) as connection:
            if connection.execute("PRAGMA quick_check").fetchone()[0] != "ok":
                raise sqlite3.DatabaseError
            if not index_reader.current(connection, scope):
                return False
            return [
                line for (line,) in connection.execute("SELECT line FROM entries ORDER BY position")
            ] == list(map(store.packed, range(store.size)))

    def _budget(self) -> None:
        scopes = filter(None, (self.home.redlines, self.caller.project_scope()))
        redlines = [entry for scope in scopes for entry in Store(scope).redlines()]
        lines, left_out = block.fitting(redlines, block.LIMIT)
        detail = f"{len(lines)} sent, in {sum(map(block.cost, lines.values())):,} of {block.REDLINE_BUDGET:,} bytes"
        if left_out:
            self.report(
                "problem",
                "redlines",
                f"{detail}; left out: {', '.join(left_out)}",
                self.command("audit"),
            )
        elif len(redlines) > block.ADVISED_REDLINES:
            self.report(
                "note",
                "redlines",
                f"{detail}; {block.ADVISED_REDLINES} or fewer is better",
                self.command("audit"),
            )
        else:
            self.report("ok", "redlines", detail)

    def switches(self) -> None:
        if is_disabled():
            self.report(
                "problem",
                "switches",
                "MEMCORE_DISABLE is set, so a host started from here gets nothing",
                "unset it",
            )
        for scope in filter(None, (self.home.redlines, self.caller.project_scope())):
            self._damage("settings", partial(RecordFile, scope.settings))
            values = settings.read(scope)
            if values.get("paused"):
                self.paused = True
                resume = self.command(
                    "resume", *(["--global"] if scope.name == "global" else self.here)
                )
                self.report("problem", "switches", f"injection is paused ({scope.name})", resume)
            settings.policy(values)

    def hosts(self) -> None:
        before = len(self.findings)
        for site in sites(self.home, []):
            self.guarded(site.adapter.title, partial(self._host, site))
        if all(finding["status"] == "note" for finding in self.findings[before:]):
            self.report(
                "problem", "hosts", "memcore is registered with no host", self.command("install")
            )

    def _host(self, site: HostFolder) -> None:
        title, name = site.adapter.title, site.adapter.name
        plan = Plan(site)
        if not plan.is_registered():
            return self.report(
                "note",
                title,
                f"memcore is not registered in {site.settings}",
                self.command("install", name),
            )
        if plan.flat_entries():
            self.report(
                "problem",
                title,
                f"{site.settings}: {install.FLAT_ENTRY}",
                self.command("install", name, "--repair"),
            )
        if plan.has_old_hook():
            self.report(
                "note",
                title,
                "nm-memory's hook is still registered",
                self.command("install", name, "--switch"),
            )
        for obstacle in plan.obstacles():
            self.report("problem", title, obstacle, "edit that file")
        places = [
            place
            for place in hook_places(plan.document, is_ours)
            if place[1] == site.adapter.prompt_event
        ]
        registered = plan.document.get(*places[0], "command") if places else None
        plan.register()
        if plan.changed():
            paths = ", ".join(file.path for file in plan.changed())
            self.mendable(
                title,
                f"memcore's entries in {paths} are not as install writes them",
                lambda: [file.save() for file in plan.changed()],
            )
        if site.adapter.needs_trust and not _is_trusted(plan):
            self.report(
                "problem", title, "its hooks have not been trusted", site.adapter.after_install
            )
        if self.paused:
            return self.report("ok", title, "registered; it was not run, since injection is paused")
        try:
            size = len(
                trial.run(site, self.caller.cwd or "", None if self.fixing else registered).encode()
            )
        except MemcoreError as error:
            return self.report("problem", title, str(error), self.command("install", name))
        last = next(
            (
                run
                for run in injection_log.runs(self.home)
                if run["host"] == name and not run.get("error")
            ),
            None,
        )
        heard = (
            f"last success {clock.local(last['time'], '%Y-%m-%d %H:%M')}"
            if last
            else "no real prompt has reached it yet"
        )
        return self.report("ok", title, f"the registered command injects {size:,} bytes; {heard}")

    def log(self) -> None:
        runs = list(injection_log.runs(self.home))
        success, failure = (
            next((run for run in runs if bool(run.get("error")) == failed), None)
            for failed in (False, True)
        )
        self.report(
            "ok",
            "log",
            f"last success {clock.local(success['time'], '%Y-%m-%d %H:%M')}"
            if success
            else "no success yet",
        )
        if failure:
            is_stuck = len(runs) > 2 and all(run.get("late") for run in runs[:3])
            detail = f"last error {clock.local(failure['time'], '%Y-%m-%d %H:%M')}, on {failure['host']}: {failure['error']}"
            self.report(
                "problem" if is_stuck else "note",
                "log",
                detail,
                "keep the home on a local disk" if is_stuck else None,
            )


def _is_trusted(plan: Plan) -> bool:
    """Whether Codex has a trust record for each of our hooks. Only Codex can say if its hash still matches."""
    config = plan.files[plan.site.mcp_file or ""].text
    keys = [
        f":{re.sub(r'(?<!^)(?=[A-Z])', '_', place[1]).lower()}:{place[2]}:{place[4]}"
        for place in hook_places(plan.document, is_ours)
    ]
    return all(
        re.search(rf"hooks\.json{key}[\"']\]\s*(?:\w+ *=.*\s*){{0,3}}trusted_hash", config)
        for key in keys
    )
