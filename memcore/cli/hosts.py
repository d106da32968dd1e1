"""Commands on hosts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.cli.declaring import argument, command, flag

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.cli.invocation import Invocation
    from memcore.hosts.host_folder import HostFolder
    from memcore.storage.record_file import Record

_HOSTS = argument("hosts", "HOST", nargs="*")
_DRY_RUN = flag("--dry-run")
_OFFERS = {
    "repair": "rewrite the flat hook entries in the nested shape, so that they and memcore's hook run",
    "switch": "switch from nm-memory: import its store and take out its hook",
}


def _changes(report: Record, dry_run: bool, unchanged: str) -> Iterator[str]:
    yield f"{report['title']}: {'NEEDS ATTENTION' if report['problems'] else 'ok' if report['changed'] else unchanged}"
    yield from (
        f"  {'would change' if dry_run else 'changed'}: {path}" for path in report["changed"]
    )
    yield from (f"  backup:  {path}" for path in report["backups"])


def _finish(call: Invocation, result: Record) -> int:
    for report in result["hosts"]:
        for problem in report["problems"]:
            call.warn(f"{report['title']}: {problem}")
    return int(not result["ok"])


@command(_HOSTS, _DRY_RUN, *(flag(f"--{offer}") for offer in _OFFERS))
def run_install(call: Invocation) -> int:
    """Set up the home and register with hosts."""
    from memcore.hosts import install

    def agrees(offer: str, site: HostFolder) -> bool:
        question = f"{site.settings}: {_OFFERS[offer]}?"
        return bool(getattr(call.options, offer)) or (
            not call.options.dry_run and call.confirm(question)
        )

    result = install.install(call.memory.caller, call.options.hosts, call.options.dry_run, agrees)
    call.show(result, _installed(call, result))
    return _finish(call, result)


def _installed(call: Invocation, result: Record) -> Iterator[str]:
    home = call.memory.caller.home
    yield f"Home: {result['home']}{' (dry run: nothing was changed)' if result['dry_run'] else ''}"
    for report in result["hosts"]:
        yield from _changes(report, result["dry_run"], "already registered")
        if "imported" in report:
            imported = report["imported"]
            yield f"  imported {imported['created']} entries and {imported['proposed']} redlines from nm-memory"
        if report.get("imported", {}).get("proposed"):
            yield f"  to review the redlines:  {call.line('list', '--status', 'proposed')}"
            yield f"  to approve them all:     {call.line('approve', '--batch', imported['batch'])}"
        for offer in report["offers"]:
            yield f"  To {_OFFERS[offer]}:"
            yield f"    {call.line('install', report['host'], f'--{offer}')}"
        if report["next"] and not (report["problems"] or result["dry_run"]):
            yield f"  next:    {report['next']}"
    if not result["hosts"]:
        yield f"No host was found. Once you have one, run: {call.line('install')}"
    if result["preview"] is None:
        return
    yield from ("", "The hook ran, and would inject:", "")
    yield from (
        f"  {line}"
        for line in (result["preview"] or "(nothing: injection is paused here)").splitlines()
    )
    yield from (
        "",
        "To confirm that a real prompt reaches it, type +list in the host, or send any prompt and run:",
    )
    yield f"  {home.command('log')}"
    yield "To save a first memory, from a project's folder:"
    yield f"  {home.command('capture', 'Staging runs on port 6543')}"


@command(_HOSTS, _DRY_RUN)
def run_uninstall(call: Invocation) -> int:
    """Take memcore out of hosts' settings. Your memory stays."""
    from memcore.hosts import install

    result = install.uninstall(call.memory.caller, call.options.hosts, call.options.dry_run)
    lines = [
        line
        for report in result["hosts"]
        for line in _changes(report, result["dry_run"], "not registered")
    ]
    call.show(result, [*lines, f"Your memory stays in {result['home']}"])
    return _finish(call, result)


@command(flag("--fix"))
def run_doctor(call: Invocation) -> int:
    """Find out why memory is not arriving. The output holds no memory text."""
    from memcore.hosts import doctor

    result = doctor.examine(call.memory.caller, call.options.fix)
    call.show(result, _findings(result))
    return int(not result["ok"])


def _findings(result: Record) -> Iterator[str]:
    for finding in result["findings"]:
        yield f"{finding['status']:8}{finding['check']}: {finding['detail']}"
        if finding["fix"] and finding["status"] != "fixed":
            yield f"        fix: {finding['fix']}"
    yield (
        "All is well." if result["ok"] else "Something is wrong; each problem above names its fix."
    )


@command(argument("--host", "HOST"))
def run_mcp(call: Invocation) -> None:
    """Serve the memory tools over MCP, on stdin and stdout."""
    from memcore.mcp import server
    from memcore.mcp.tools import Tools

    server.serve(Tools(call.memory, call.options.host))
