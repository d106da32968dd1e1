"""Takes back an anchor, where that leaves every entry in the project that it was saved to."""

from __future__ import annotations

from memcore.errors import MemcoreError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.projects.caller import Caller
    from memcore.projects.registry import Registry
    from memcore.recall.types import Tie


def tie_made(caller: Caller, before: Registry) -> Tie | None:
    """What an anchor has changed since the registry was read, if anything."""
    registry = caller.registry()
    project = caller.project(registry)
    if not (project.id and project.place):
        return None
    earlier = next(iter(before.places_with("id", project.place["id"])), None)
    if earlier and earlier["project"] == project.id and earlier.get("anchor"):
        return None
    merges = [len(known.projects_with("merged_into")) for known in (before, registry)]
    return {
        "place": project.place["id"],
        "project": project.id,
        "earlier": earlier["project"] if earlier else "",
        "was_anchor": bool(earlier and earlier.get("anchor")),
        "gave_name": "name" not in before.project(project.id),
        "merged": merges[0] != merges[1],
    }


def take_back(caller: Caller, tie: Tie) -> None:
    caller.require_user("anchor")
    if tie["merged"]:
        raise MemcoreError("undo.merged")
    with caller.editing_registry() as registry:
        places = registry.places_with("project", tie["project"])
        place = next((place for place in places if place["id"] == tie["place"]), None)
        row = registry.project(tie["project"])
        is_shared = len(places) > 1 or "workspace" in row
        earlier = tie["earlier"]
        has_entries = caller.home.project(row["id"]).has_store()
        if tie["gave_name"] and has_entries and not (earlier or is_shared):
            earlier = row["id"]  # what was saved since stays with the folder
        is_outdated = earlier and not registry.is_current(earlier)
        if not place or is_outdated or (earlier == row["id"] and is_shared):
            raise MemcoreError("undo.project_changed_since")
        if earlier:
            place["project"] = earlier
            if not tie["was_anchor"]:
                place.pop("anchor", None)
            registry.put(place)
        else:
            registry.rewrite([other for other in registry.records() if other != place])
        # Entries that no folder leads to are found only by the name.
        if tie["gave_name"] and not is_shared and (earlier == row["id"] or not has_entries):
            row.pop("name", None)
            registry.put(row)
