"""Sets up the home, and registers memcore with hosts or takes it out again."""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING

from memcore.editing.transaction import changing
from memcore.errors import MemcoreError
from memcore.hosts import trial
from memcore.hosts.adapter import Adapter
from memcore.hosts.host_folder import HostFolder, sites
from memcore.hosts.registration import Plan
from memcore.projects.caller import Caller
from memcore.storage import deploy, settings
from memcore.storage.home import STORE_FILE, bundled
from memcore.storage.repair import uid_of
from memcore.util import clock, files

if TYPE_CHECKING:
    from collections.abc import Callable

    from memcore.storage.home import Home
    from memcore.storage.record_file import Record

FLAT_ENTRY = (
    "another hook there is in the flat shape, which silences every hook of its event, memcore's too"
)


def set_up(home: Home) -> bool:
    """Deploy the engine, and seed a home that has never had redlines. Returns whether it was seeded."""
    files.make_folder(home.path)
    os.chmod(home.path, 0o700)
    deploy.deploy(home)
    if home.redlines.has_store():
        return False
    with open(bundled("seeds", "memory_store.seed.json"), "rb") as file:
        seeds = json.load(file)["entries"]
    # The seeds are memcore's own words, whoever runs the installer.
    with changing(Caller(home, None), home.redlines) as store:
        for seed in () if store.status else seeds:
            # The same uid and the earliest time on every machine, so that a sync neither doubles nor revives them.
            times = {"created_at": clock.stamp(), "updated_at": "2000-01-01T00:00:00Z"}
            store.add({"uid": uid_of(seed["text"]), **seed, "status": "active", **times})
    return True


def _report(site: HostFolder) -> Record:
    return {
        "host": site.adapter.name,
        "title": site.adapter.title,
        "settings": site.settings,
        "changed": [],
        "backups": [],
        "problems": [],
    }


def _apply(plan: Plan, report: Record, dry_run: bool) -> None:
    for file in plan.changed():
        if not dry_run and (backup := file.save()):
            report["backups"].append(backup)
        report["changed"].append(file.path)


def install(
    caller: Caller, names: list[str], dry_run: bool, agrees: Callable[[str, HostFolder], bool]
) -> Record:
    """`agrees` is asked whether to "repair" a flat entry, and whether to "switch" from nm-memory."""
    home = caller.home
    plans, reports = [], []
    for site in sites(home, names):
        report: Record = _report(site) | {
            "command": site.command,
            "next": site.adapter.after_install,
            "offers": [],
        }
        reports.append(report)
        try:
            plans.append((_plan(caller, site, report, agrees), report))
        except MemcoreError as error:
            report["problems"].append(str(error))
    result: Record = {
        "home": home.path,
        "dry_run": dry_run,
        "hosts": reports,
        "seeded": False,
        "preview": None,
    }
    if not dry_run and (plans or not reports):
        result["seeded"] = set_up(home)
    for plan, report in plans:
        try:
            if report.get("switch_from") and not dry_run:
                _import_old_store(caller, plan.site, report)
            _apply(plan, report, dry_run)
            if not dry_run:
                result["preview"] = _preview(caller, plan.site)
        except MemcoreError as error:
            report["problems"].append(str(error))
    if not (dry_run or reports):
        result["preview"] = _preview(caller, HostFolder(Adapter.named("claude"), home.path, home))
    return result | {"ok": not any(report["problems"] for report in reports)}


def _import_old_store(caller: Caller, site: HostFolder, report: Record) -> None:
    from memcore.transfer.importing import batch

    imported = batch.run(caller, [report["switch_from"]])
    [file] = imported["files"]
    if file["error"]:  # raised, so that the old hook stays
        raise MemcoreError(f"{file['path']}: {file['error']}; the settings were left alone")
    report["imported"] = imported
    report["problems"] += [
        f"{file['path']}, {item['where']}, was not imported: {item['reason']}"
        for item in file["skipped"]
    ]
    settings.write(caller.home.redlines, f"switched {site.folder}", True)


def _preview(caller: Caller, site: HostFolder) -> str:
    return "" if caller.settings().get("paused") else trial.run(site, caller.cwd or "")


def _plan(
    caller: Caller, site: HostFolder, report: Record, agrees: Callable[[str, HostFolder], bool]
) -> Plan:
    plan = Plan(site)
    old_store = os.path.join(site.folder, STORE_FILE)
    has_old_store = os.path.isfile(old_store) and not os.path.exists(
        os.path.join(site.folder, "bin", "installed.json")
    )
    if plan.has_old_hook() or (
        has_old_store and not settings.read(caller.home.redlines).get(f"switched {site.folder}")
    ):
        if agrees("switch", site):
            caller.require_user("switch_from_nm_memory")
            plan.remove_old_hook()
            report["switch_from"] = old_store if has_old_store else None
        else:
            report["offers"].append("switch")
    if plan.flat_entries():
        if agrees("repair", site):
            plan.nest_flat_entries()
        else:
            report["offers"].append("repair")
            report["problems"].append(f"{site.settings}: {FLAT_ENTRY}")
    report["problems"] += plan.obstacles()
    plan.register()
    return plan


def uninstall(caller: Caller, names: list[str], dry_run: bool) -> Record:
    caller.require_user("switch_injection")
    reports = []
    for site in sites(caller.home, names):
        report = _report(site)
        reports.append(report)
        try:
            plan = Plan(site)
            plan.unregister()
            _apply(plan, report, dry_run)
        except MemcoreError as error:
            report["problems"].append(str(error))
    ok = not any(report["problems"] for report in reports)
    return {"home": caller.home.path, "dry_run": dry_run, "hosts": reports, "ok": ok}
