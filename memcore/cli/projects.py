"""Commands on projects."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.cli import layout
from memcore.cli.invocation import Invocation, argument, command, flag
from memcore.editing import configure
from memcore.review import project_list
from memcore.util import clock

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.storage.record_file import Record


def _whereabouts(call: Invocation, found: Record) -> Iterator[str]:
    rows = [
        (field, found[field]) for field in ("project", "folder", "why", "workspace") if found[field]
    ]
    rows.append(
        (
            "store",
            found["store"]
            or f"none yet; the first capture makes one under {call.caller.home.join('projects')}",
        )
    )
    rows += [("paused", f"yes; to resume: {call.line('resume')}")] if found["paused"] else []
    for field, value in rows:
        yield f"{field + ':':11}{value}"
    if found["to_join"]:
        yield "There is memory that may be this project's. To get it:"
        yield f"  {found['to_join']}"


@command()
def run_where(call: Invocation) -> None:
    """Say which project this folder is, why, and where its store is."""
    found = call.memory.where()
    call.show(found, _whereabouts(call, found))


@command(argument("name", "folders anchored to the same name share one memory", metavar="NAME"))
def run_anchor(call: Invocation) -> None:
    """Tie this folder to a named project, and bring its entries along."""
    result = call.memory.anchor(call.options.name)
    joined = (
        f"{', which existed already' * result['joined']}; {result['copied']} entries came along"
    )
    lines = [
        f"anchored {result['folder']} to {result['name']}{joined}",
        f"  store:   {result['store']}",
    ]
    if result["left"]:
        lines.append(
            f"  {result['left']} is not this folder's alone, so its entries stay there. To copy them here:"
        )
        lines.append(f"  {call.line('migrate', '--from', result['left'])}")
    for folder in result["below"]:
        lines.append(
            f"  {folder} has memory of its own, which is now out of sight. To copy it here:"
        )
        lines.append(f"  {call.line('migrate', '--from', folder)}")
    call.show(result, lines)


@command(
    argument(
        "--from",
        "a folder, even one that is gone, or a project's name",
        dest="origin",
        metavar="DIR",
        required=True,
    )
)
def run_migrate(call: Invocation) -> None:
    """Copy another folder's project memory here."""
    result = call.memory.migrate(call.options.origin)
    counts = ", ".join(f"{result[name]} {name}" for name in ("copied", "updated", "unchanged"))
    skipped = [
        f"WARN skipped {item['where']}: {item['reason']}" for item in result.get("skipped", ())
    ]
    call.show(result, [counts, f"  store:   {result['store']}", *skipped])


@command()
def run_projects(call: Invocation) -> None:
    """List all projects, with their folders, sizes and last use."""

    def row(project: Record) -> tuple[object, ...]:
        folders = project["folders"]
        more = f" and {len(folders) - 1} more" if len(folders) > 1 else ""
        folder = (
            (folders or [project["origin"] or project["store"]])[-1]
            + more
            + (" (gone)" if project["gone"] else "")
        )
        entries = "unreadable" if project["entries"] is None else f"{project['entries']:7}"
        size = f"{-(-project['bytes'] // 1024):5} KB"
        return (
            project["name"] or "-",
            project["workspace"] or "-",
            entries,
            size,
            clock.local(project["last_used"]),
            folder,
        )

    listed = project_list.projects(call.caller.home)
    heading = ("name", "workspace", "entries", "    size", "last used", "folder")
    call.show(
        listed,
        layout.table([heading, *map(row, listed)])
        if listed
        else ["No project has any memory yet."],
    )


@command(argument("name", "the workspace, which is made if it is new", metavar="NAME"))
def run_workspace_join(call: Invocation) -> None:
    """Let this named project share a workspace's entries."""
    configure.set_workspace(call.caller, call.options.name)
    found = call.memory.where()
    share = call.line("capture", "TEXT", "--scope", "workspace")
    call.show(
        found,
        [
            f"{found['project']} is in workspace {found['workspace']}",
            f"  to share an entry: {share}",
        ],
    )


@command()
def run_workspace_leave(call: Invocation) -> None:
    """Take this project out of its workspace."""
    configure.set_workspace(call.caller, None)
    found = call.memory.where()
    call.show(found, [f"{found['project']} is in no workspace"])


_EVERYWHERE = flag("--global", "for every project", dest="everywhere")


@command(_EVERYWHERE)
def run_pause(call: Invocation) -> None:
    """Switch injection off for this project, redlines included."""
    everywhere = call.options.everywhere
    configure.set_value(call.caller, "paused", True, everywhere)
    found = call.memory.where()
    undo = call.line("resume", *["--global"] * everywhere)
    call.show(
        found,
        [f"paused in {'every project' if everywhere else found['project']}", f"  undo:    {undo}"],
    )


@command(_EVERYWHERE)
def run_resume(call: Invocation) -> None:
    """Switch injection on again."""
    call.caller.require_user("switch_injection")
    if call.options.everywhere or call.caller.project().id:
        configure.set_value(call.caller, "paused", None, call.options.everywhere)
    found = call.memory.where()
    rest = call.line("resume", *["--global"] * (not call.options.everywhere))
    call.show(
        found, [f"{found['project']} is still paused; run {rest}" if found["paused"] else "resumed"]
    )
