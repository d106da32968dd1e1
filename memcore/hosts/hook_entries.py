"""The "hooks" of Claude-shaped settings: for each event a list of groups, each with its hooks.

A hook that stands in the place of a group is called flat.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from memcore.hosts import launcher

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.hosts.adapter import Adapter
    from memcore.hosts.host_folder import HostFolder
    from memcore.hosts.jsonc import Document, Key


class Hook(NamedTuple):
    """A hook in the settings, whoever's it is."""

    event: str
    group: int
    position: int | None  # within the group; None if it is flat
    command: str

    @property
    def group_path(self) -> tuple[Key, ...]:
        return ("hooks", self.event, self.group)

    @property
    def path(self) -> tuple[Key, ...]:
        if self.position is None:
            return self.group_path
        return (*self.group_path, "hooks", self.position)

    @property
    def is_flat(self) -> bool:
        return self.position is None

    @property
    def is_ours(self) -> bool:
        return launcher.is_hook_command(self.command)


def every(document: Document) -> list[Hook]:
    events = document.get("hooks")
    if not isinstance(events, dict):
        return []
    found: list[Hook] = []
    for event, groups in events.items():
        if isinstance(groups, list):
            found += _hooks_of(event, groups)
    return found


def _hooks_of(event: str, groups: list[object]) -> Iterator[Hook]:
    for number, group in enumerate(groups):
        if not isinstance(group, dict):
            continue
        if isinstance(group.get("hooks"), list):
            for position, hook in enumerate(group["hooks"]):
                yield Hook(event, number, position, _command_of(hook))
        else:
            yield Hook(event, number, None, _command_of(group))


def _command_of(hook: object) -> str:
    return str(hook.get("command", "")) if isinstance(hook, dict) else ""


def ours(document: Document) -> list[Hook]:
    return [hook for hook in every(document) if hook.is_ours]


def _is_alone(document: Document, hook: Hook) -> bool:
    return hook.is_flat or len(document.get(*hook.group_path, "hooks")) == 1


def remove(document: Document, hooks: list[Hook]) -> None:
    """A group goes with its last hook."""
    for hook in reversed(hooks):  # so that the places of the others hold
        if _is_alone(document, hook):
            document.remove(hook.group_path)
        else:
            document.remove(hook.path)


def is_registered(document: Document) -> bool:
    return bool(ours(document))


def register(document: Document, host: HostFolder) -> None:
    # An event can have two of memcore's hooks, of which one is the guard.
    missing = {
        (event["name"], event["handler"] == "before_tool"): host.adapter.matcher_of(event)
        for event in host.adapter.events
    }
    surplus = []
    for hook in ours(document):
        is_guard = launcher.is_guard_command(hook.command)
        if hook.is_flat or (hook.event, is_guard) not in missing:
            surplus.append(hook)
            continue
        # One that is there keeps its place, since a host can tie its trust to the position.
        document.set(hook.path, host.hook(is_guard))
        matcher = missing.pop((hook.event, is_guard))
        if matcher and _is_alone(document, hook):
            document.set((*hook.group_path, "matcher"), matcher)
    remove(document, surplus)
    for (event, is_guard), matcher in missing.items():
        group = {"matcher": matcher} if matcher else {}
        document.append(("hooks", event), {**group, "hooks": [host.hook(is_guard)]})


def unregister(document: Document, host: HostFolder) -> None:
    remove(document, ours(document))


def silencing(document: Document, adapter: Adapter) -> list[Hook]:
    """Others' flat entries that silence memcore's hook in the same event."""
    if not adapter.flat_entry_silences:
        return []
    flat = [hook for hook in every(document) if hook.is_flat and not hook.is_ours]
    names = {event["name"] for event in adapter.events}
    return [hook for hook in flat if hook.event in names]


def nest(document: Document, flat: list[Hook]) -> None:
    for hook in flat:
        fields = {"type": "command", **document.get(*hook.path)}
        group = {}
        if "matcher" in fields:
            group["matcher"] = fields.pop("matcher")
        document.set(hook.path, {**group, "hooks": [fields]})


def are_switched_off(document: Document) -> bool:
    if document.get("disableAllHooks") is True:
        return True
    return document.get("hooksConfig", "enabled") is False
