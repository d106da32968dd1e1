"""Does a purge or a move in a process of its own, which the hook's deadline cannot cut short."""

from __future__ import annotations

import json

from memcore.editing import move_entry, purge
from memcore.errors import MemcoreError, describe
from memcore.messages import say, speaking
from memcore.model import blocking
from memcore.projects.caller import Caller
from memcore.storage import versions
from memcore.storage.home import Home
from memcore.storage.store import Store
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from memcore.model.types import JsonObject


def main(order_json: str) -> None:
    """The outcome goes to a file. Neither it nor the order holds an entry's text."""
    order = json.loads(order_json)
    caller = Caller(Home(order["home"]), order["cwd"])
    with speaking(order["language"]):
        try:
            outcome = _JOBS[order["job"]](caller, **order["arguments"])
        except MemcoreError as error:
            outcome = {"code": error.code, "error": str(error)}
        except Exception as error:
            outcome = {"code": "", "error": describe(error)}
    files.replace(order["outcome"], json.dumps(outcome).encode(), is_copy=True)


def _purge(caller: Caller, entry_id: str, uids: list[str], status: str | None) -> JsonObject:
    store = Store(caller.locate(entry_id)[0])
    found = store.where("id", entry_id)
    going = versions.forgotten_with(store, found[0]) if found else []
    if {version.uid for version in going} != set(uids) or found[0].status != status:
        raise MemcoreError("chat.offer_is_outdated")
    purged = purge.together(caller, store, found[0], going)
    lines = [
        say("chat.purged", ids=", ".join(purged["purged"])),
        say("chat.out_of_reach", places=say("chat.semicolon").join(purged["out_of_reach"])),
    ]
    if ended := blocking.ended(purged.get("lifted")):
        lines.insert(1, ended)
    return {"lines": lines, "undo": {"what": "purge"}}


def _move(caller: Caller, way: list[str], uid: str, is_undo: bool) -> JsonObject:
    source_id, entry_id, target_id = way
    registry = caller.registry()
    source, target = (caller.home.project(registry.successor(i)) for i in (source_id, target_id))
    is_same = [entry.uid for entry in Store(source).where("id", entry_id)] == [uid]
    if not is_same or source.id == target.id:
        raise MemcoreError("undo.changed_since", id=entry_id)
    entry = move_entry.between(caller, source, entry_id, target)["entry"]
    if is_undo:
        return {"lines": [say("chat.moved_back", id=entry.id)], "undo": {"what": "undone"}}
    name = registry.project(target.id).get("name")
    return {
        "lines": [say("chat.moved", id=entry_id, name=name, new_id=entry.id)],
        "undo": {"what": "move", "way_back": [target.id, entry.id, source.id], "uid": entry.uid},
    }


_JOBS: dict[str, Callable[..., JsonObject]] = {"purge": _purge, "move": _move}
