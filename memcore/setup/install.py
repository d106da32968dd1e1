"""Sets up the home, and registers memcore with hosts or takes it out again."""

from __future__ import annotations

import os
from contextlib import contextmanager
from typing import TYPE_CHECKING, cast

from memcore.errors import MemcoreError
from memcore.hosts import hook_entries, marketplace, nm_memory
from memcore.hosts.adapter import Adapter
from memcore.hosts.host_folder import HostFolder, find_hosts
from memcore.hosts.registration import Plan
from memcore.messages import say
from memcore.setup import seeds, trial
from memcore.storage import deploy
from memcore.util import files

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from memcore.hosts.types import HostReport, Installed, InstallReport, Offer, Uninstalled
    from memcore.memory import Memory
    from memcore.projects.caller import Caller
    from memcore.storage.home import Home

    Agrees = Callable[[Offer, HostFolder], bool]


def install(memory: Memory, names: list[str], dry_run: bool, agrees: Agrees) -> Installed:
    """`agrees` is asked about each offer that applies to a host."""
    caller = memory.caller
    home = caller.home
    reports = []
    planned = []
    for host in find_hosts(home, names):
        report = _new_install_report(host)
        reports.append(report)
        with _noting_refusal(report):
            planned.append((_plan(caller, host, report, agrees), report))
    seeded = False
    preview = None
    if not dry_run and (planned or not reports):
        seeded = _set_up(home)
    for plan, report in planned:
        with _noting_refusal(report):
            old_store = report.get("switch_from")
            if old_store and not dry_run:
                nm_memory.import_store(caller, plan.host, old_store, report)
            _apply(plan, report, dry_run)
            if not dry_run:
                preview = _preview(caller, plan.host)
    if not (dry_run or reports):  # any host's hook shows what the home has to send
        preview = _preview(caller, HostFolder(Adapter.named("claude"), home.path, home))
    return {
        "home": home.path,
        "dry_run": dry_run,
        "hosts": reports,
        "seeded": seeded,
        "preview": preview,
        "ok": not any(report["problems"] for report in reports),
    }


def uninstall(memory: Memory, names: list[str], dry_run: bool) -> Uninstalled:
    caller = memory.caller
    caller.require_user("uninstall")
    reports = []
    for host in find_hosts(caller.home, names):
        report = _new_report(host)
        reports.append(report)
        with _noting_refusal(report):
            plan = Plan(host)
            plan.unregister()
            _apply(plan, report, dry_run)
            report["problems"] += marketplace.still_running(host, caller.cwd)
    ok = not any(report["problems"] for report in reports)
    return {"home": caller.home.path, "dry_run": dry_run, "hosts": reports, "ok": ok}


def _set_up(home: Home) -> bool:
    """Returns whether the home was seeded."""
    files.make_folder(home.path)
    os.chmod(home.path, 0o700)
    deploy.deploy(home)
    return seeds.plant(home)


def _plan(caller: Caller, host: HostFolder, report: InstallReport, agrees: Agrees) -> Plan:
    plan = Plan(host)
    if nm_memory.is_in_use(host, plan.settings.document()):
        if agrees("switch", host):
            caller.require_user("switch_from_nm_memory")
            with plan.settings.editing() as document:
                hook_entries.remove(document, nm_memory.hooks(document))
            report["switch_from"] = nm_memory.store_in(host)
        else:
            report["offers"].append("switch")
    if plan.has_flat_entries():
        if agrees("repair", host):
            plan.nest_flat_entries()
        else:
            report["offers"].append("repair")
            report["problems"].append(say("host.flat_entry", path=host.settings))
    report["problems"] += plan.obstacles()
    plan.register()
    return plan


def _apply(plan: Plan, report: HostReport, dry_run: bool) -> None:
    for file in plan.changed():
        if not dry_run and (backup := file.save()):
            report["backups"].append(backup)
        report["changed"].append(file.path)


def _preview(caller: Caller, host: HostFolder) -> str:
    if caller.settings().get("paused"):
        return ""
    return trial.run(host, caller.cwd or "")


@contextmanager
def _noting_refusal(report: HostReport) -> Iterator[None]:
    """Trouble with one host does not stop the others."""
    try:
        yield
    except MemcoreError as error:
        report["problems"].append(str(error))


def _new_report(host: HostFolder) -> HostReport:
    return {
        "host": host.adapter.name,
        "title": host.adapter.title,
        "settings": host.settings,
        "changed": [],
        "backups": [],
        "problems": [],
    }


def _new_install_report(host: HostFolder) -> InstallReport:
    report = cast("InstallReport", _new_report(host))
    report.update({"command": host.command, "next": host.adapter.next_step(), "offers": []})
    return report
