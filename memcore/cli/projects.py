"""Commands on projects."""

from __future__ import annotations

import math

from memcore.cli import layout
from memcore.cli.columns import padded, table
from memcore.cli.command_declaration import argument, command
from memcore.messages import say
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.cli.invocation import Invocation
    from memcore.editing.types import Anchored, Migrated
    from memcore.review.types import ProjectSummary, Whereabouts


@command()
def run_where(call: Invocation) -> None:
    place = call.memory.where()
    call.show(place, _whereabouts(call, place))


def _whereabouts(call: Invocation, place: Whereabouts) -> Iterator[str]:
    rows = {
        "project": place["project"],
        "folder": place["folder"],
        "why": place["why"],
        "workspace": place["workspace"],
        "store": place["store"] or say("cli.no_store_yet", home=place["home"]),
    }
    if place["paused"]:
        rows["paused"] = say("cli.is_paused", command=call.line("resume"))
    for label, value in rows.items():
        if value:
            yield padded(say(f"label.{label}"), 11) + value
    if place["to_join"]:
        yield say("cli.memory_nearby")
        yield f"  {place['to_join']}"


@command(argument("name", "NAME"))
def run_anchor(call: Invocation) -> None:
    result = call.memory.anchor(call.options.name)
    call.show(result, _anchored(call, result))


def _anchored(call: Invocation, result: Anchored) -> Iterator[str]:
    yield say("cli.anchored_to_existing" if result["joined"] else "cli.anchored", **result)
    yield layout.detail("store", result["store"])
    if result["left"]:
        yield "  " + say("cli.anchor_left", project=result["left"])
        yield "  " + call.line("migrate", "--from", result["left"])
    for folder in result["below"]:
        yield "  " + say("cli.anchor_hides", folder=folder)
        yield "  " + call.line("migrate", "--from", folder)


@command(argument("--from", "DIR", dest="origin", required=True))
def run_migrate(call: Invocation) -> None:
    result = call.memory.migrate(call.options.origin)
    call.show(result, _migrated(result))


def _migrated(result: Migrated) -> Iterator[str]:
    yield say("cli.migrated", **result)
    yield layout.detail("store", result["store"])
    for skipped in result.get("skipped", ()):
        yield layout.warning(say("cli.skipped", **skipped))


@command()
def run_projects(call: Invocation) -> None:
    projects = call.memory.projects()
    if not projects:
        call.show(projects, [say("cli.no_projects")])
        return
    headings = layout.headings("name", "workspace", "entries", "size", "last_used", "folder")
    call.show(projects, table([headings, *map(_project_row, projects)]))


def _project_row(project: ProjectSummary) -> list[str]:
    count = project["entries"]
    return [
        project["name"] or "-",
        project["workspace"] or "-",
        say("cli.unreadable") if count is None else f"{count:7}",
        f"{math.ceil(project['bytes'] / 1024):5} KB",
        clock.local(project["last_used"]),
        _folders(project),
    ]


def _folders(project: ProjectSummary) -> str:
    if not project["folders"]:
        return project["origin"] or project["store"]
    *others, text = project["folders"]
    if others:
        text += say("cli.and_more", count=len(others))
    if project["gone"]:
        text += say("cli.gone")
    return text


@command(argument("name", "NAME"))
def run_workspace_join(call: Invocation) -> None:
    call.memory.set_workspace(call.options.name)
    place = call.memory.where()
    share = call.line("capture", "TEXT", "--scope", "workspace")
    call.show(place, [say("cli.in_workspace", **place), "  " + say("cli.to_share", command=share)])


@command()
def run_workspace_leave(call: Invocation) -> None:
    call.memory.set_workspace(None)
    place = call.memory.where()
    call.show(place, [say("cli.in_no_workspace", **place)])
