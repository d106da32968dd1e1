"""Commands on hosts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.cli.command_declaration import argument, command, flag
from memcore.messages import say

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from memcore.cli.invocation import Invocation
    from memcore.hosts.host_folder import HostFolder
    from memcore.hosts.types import (
        Diagnosis,
        HostReport,
        Installed,
        InstallReport,
        Offer,
        Status,
        Uninstalled,
    )

_HOSTS = argument("hosts", "HOST", nargs="*")
_DRY_RUN = flag("--dry-run")
_QUESTIONS: dict[Offer, str] = {"repair": "install.ask_repair", "switch": "install.ask_switch"}
_OFFERS: dict[Offer, str] = {"repair": "install.offer_repair", "switch": "install.offer_switch"}
_FINDING_LINES: dict[Status, str] = {
    "ok": "doctor.line_ok",
    "note": "doctor.line_note",
    "problem": "doctor.line_problem",
    "fixed": "doctor.line_fixed",
}


@command(_HOSTS, _DRY_RUN, flag("--repair"), flag("--switch"))
def run_install(call: Invocation) -> int:
    from memcore.setup import install

    options = call.options
    agreed: dict[Offer, bool] = {"repair": options.repair, "switch": options.switch}

    def agrees(offer: Offer, host: HostFolder) -> bool:
        if agreed[offer] or options.dry_run:
            return agreed[offer]
        return call.confirm(say(_QUESTIONS[offer], path=host.settings))

    result = install.install(call.memory, options.hosts, options.dry_run, agrees)
    call.show(result, _installed(call, result))
    _warn_of_problems(call, result["hosts"])
    return 0 if result["ok"] else 1


def _installed(call: Invocation, result: Installed) -> Iterator[str]:
    dry_run = result["dry_run"]
    yield say("install.home_dry_run" if dry_run else "install.home", path=result["home"])
    for report in result["hosts"]:
        yield from _changes(report, dry_run, if_unchanged="install.already_registered")
        for line in _follow_ups(call, report, dry_run):
            yield f"  {line}"
    if not result["hosts"]:
        yield say("install.no_host", command=call.line("install"))
    if result["preview"] is not None:
        yield from _first_steps(call, result["preview"], has_host=bool(result["hosts"]))


def _changes(report: HostReport, dry_run: bool, if_unchanged: str) -> Iterator[str]:
    if report["problems"]:
        yield say("install.host_needs_attention", title=report["title"])
    elif report["changed"]:
        yield say("install.host_ok", title=report["title"])
    else:
        yield say(if_unchanged, title=report["title"])
    for path in report["changed"]:
        yield "  " + say("install.would_change" if dry_run else "install.changed", path=path)
    for path in report["backups"]:
        yield "  " + say("install.backup", path=path)


def _follow_ups(call: Invocation, report: InstallReport, dry_run: bool) -> Iterator[str]:
    if imported := report.get("imported"):
        yield say("install.imported", entries=imported["created"], redlines=imported["proposed"])
        if imported["proposed"] and imported["batch"]:
            review = call.line("list", "--status", "proposed")
            approve = call.line("approve", "--batch", imported["batch"])
            yield say("install.review_redlines", command=review)
            yield say("install.approve_redlines", command=approve)
    for offer in report["offers"]:
        yield say(_OFFERS[offer])
        yield "  " + call.line("install", report["host"], f"--{offer}")
    if report["next"] and not (report["problems"] or dry_run):
        yield say("install.next", step=report["next"])


def _first_steps(call: Invocation, preview: str, has_host: bool) -> Iterator[str]:
    yield ""
    yield say("install.preview")
    yield ""
    for line in (preview or say("install.preview_paused")).splitlines():
        yield f"  {line}"
    yield ""
    if has_host:
        yield say("install.how_to_confirm")
        yield "  " + call.memory.command("log")
    yield say("install.how_to_save")
    yield "  " + call.memory.command("capture", say("install.first_memory"))


def _warn_of_problems(call: Invocation, reports: Sequence[HostReport]) -> None:
    for report in reports:
        for problem in report["problems"]:
            call.warn(say("install.problem", title=report["title"], problem=problem))


@command(_HOSTS, _DRY_RUN)
def run_uninstall(call: Invocation) -> int:
    from memcore.setup import install

    result = install.uninstall(call.memory, call.options.hosts, call.options.dry_run)
    call.show(result, _uninstalled(result))
    _warn_of_problems(call, result["hosts"])
    return 0 if result["ok"] else 1


def _uninstalled(result: Uninstalled) -> Iterator[str]:
    for report in result["hosts"]:
        yield from _changes(report, result["dry_run"], if_unchanged="install.not_registered")
    yield say("install.memory_stays", path=result["home"])


@command(flag("--fix"))
def run_doctor(call: Invocation) -> int:
    from memcore.setup import doctor

    result = doctor.examine(call.memory, call.options.fix)
    call.show(result, _findings(result))
    return 0 if result["ok"] else 1


def _findings(result: Diagnosis) -> Iterator[str]:
    from memcore.setup import doctor

    for finding in result["findings"]:
        line = _FINDING_LINES[finding["status"]]
        yield say(line, check=doctor.label(finding["check"]), detail=finding["detail"])
        if finding["fix"] and finding["status"] != "fixed":
            yield say("doctor.line_fix", fix=finding["fix"])
    yield say("doctor.all_is_well" if result["ok"] else "doctor.something_is_wrong")


@command(argument("--host", "HOST"))
def run_mcp(call: Invocation) -> None:
    from memcore.mcp import server
    from memcore.mcp.tools import Tools

    server.serve(Tools(call.memory, call.options.host))
