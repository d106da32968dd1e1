"""Plans the changes to a host's settings files. Nothing is written until every one of them could be planned."""

from __future__ import annotations

import os
import stat
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from memcore.errors import MemcoreError
from memcore.hosts import toml
from memcore.hosts.host_folder import is_ours
from memcore.hosts.jsonc import Document
from memcore.util import clock, files

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from memcore.hosts.host_folder import HostFolder

MAX_SETTINGS = 64 << 20
OLD_HOOK = "replay-memory-hook.sh"  # nm-memory's


class SettingsFile:
    def __init__(self, path: str) -> None:
        self.path = path
        found = files.read(path, MAX_SETTINGS)
        self.original = found[0] if found else None
        self.mode = stat.S_IMODE(found[1].st_mode) if found else 0o600
        self.bom = (self.original or b"").startswith(b"\xef\xbb\xbf")
        try:
            self.text = self._read_text = (self.original or b"").decode("utf-8-sig")
        except UnicodeDecodeError:
            raise MemcoreError(f"{path} is not UTF-8; save it as UTF-8 and try again") from None
        self._had_bom = self.bom

    @property
    def changed(self) -> bool:
        return self.text != self._read_text or self.bom != self._had_bom

    @contextmanager
    def refusing(self) -> Iterator[None]:
        try:
            yield
        except MemcoreError as error:
            raise MemcoreError(
                f"{self.path} was left alone: {error}; mend it and try again"
            ) from None

    def edit(self, change: Callable[[Document], object]) -> Document:
        with self.refusing():
            document = Document(self.text)
            before = document.text
            change(document)
        if document.text != before:
            self.text = document.text
        return document

    def save(self) -> str | None:
        """Write it, after a backup that only its owner can read. Returns the backup's path."""
        backup = None
        if self.original is not None:
            backup = f"{self.path}.memcore-backup-{clock.now():%Y%m%dT%H%M%S%f}"
            files.replace(backup, self.original)
        files.replace(self.path, self.text.encode("utf-8-sig" if self.bom else "utf-8"), self.mode)
        return backup


def hook_places(document: Document, wanted: Callable[[Any], bool]) -> list[tuple[Any, ...]]:
    """The paths of the hooks that are wanted, in any event, nested or flat."""
    events = document.get("hooks")
    places: list[tuple[Any, ...]] = []
    for event, groups in events.items() if isinstance(events, dict) else ():
        for index, group in enumerate(groups if isinstance(groups, list) else ()):
            if not isinstance(group, dict):
                continue
            if isinstance(group.get("hooks"), list):
                places += [
                    ("hooks", event, index, "hooks", number)
                    for number, hook in enumerate(group["hooks"])
                    if wanted(hook)
                ]
            elif wanted(group):
                places.append(("hooks", event, index))
    return places


def _remove_hook(document: Document, place: tuple[Any, ...]) -> None:
    is_alone = len(place) == 5 and len(document.get(*place[:4])) == 1
    document.remove(place[:3] if is_alone else place)


def _remove_hooks(wanted: Callable[[Any], bool], document: Document) -> None:
    for place in reversed(hook_places(document, wanted)):
        _remove_hook(document, place)


def _is_old(hook: Any) -> bool:
    return isinstance(hook, dict) and OLD_HOOK in str(hook.get("command"))


class Plan:
    def __init__(self, site: HostFolder) -> None:
        self.site = site
        self.files = {site.settings: SettingsFile(site.settings)}
        if site.mcp_file and site.mcp_file not in self.files:
            self.files[site.mcp_file] = SettingsFile(site.mcp_file)
        self.settings = self.files[site.settings]
        self.document = self.settings.edit(lambda _: None)

    def changed(self) -> list[SettingsFile]:
        return [file for file in self.files.values() if file.changed]

    def _edit(self, change: Callable[[Document], object]) -> None:
        self.document = self.settings.edit(change)

    def is_registered(self) -> bool:
        return bool(
            self.document.get("plugins", "entries", "memcore")
            or hook_places(self.document, is_ours)
        )

    def flat_entries(self) -> list[tuple[Any, ...]]:
        """Others' flat entries that silence memcore's hook in the same event."""
        adapter = self.site.adapter
        places = (
            hook_places(self.document, lambda hook: not is_ours(hook))
            if adapter.flat_entry_silences
            else []
        )
        return [place for place in places if len(place) == 3 and place[1] in adapter.events]

    def has_old_hook(self) -> bool:
        return bool(hook_places(self.document, _is_old))

    def obstacles(self) -> list[str]:
        """What in the settings keeps every hook from running, and is the user's to change."""
        found = []
        if self.document.has_comments and "comments" not in self.site.adapter.accepts:
            found.append(
                "the file has comments, and this host runs no hook from such a file; take them out"
            )
        if (
            self.document.get("disableAllHooks") is True
            or self.document.get("hooksConfig", "enabled") is False
        ):
            found.append("the file switches all hooks off; switch them on")
        return [f"{self.site.settings}: {obstacle}" for obstacle in found]

    def nest_flat_entries(self) -> None:
        for place in self.flat_entries():
            hook = {"type": "command", **self.document.get(*place)}
            group = {"matcher": hook.pop("matcher")} if "matcher" in hook else {}
            self._edit(lambda document: document.set(place, group | {"hooks": [hook]}))  # noqa: B023

    def remove_old_hook(self) -> None:
        self._edit(partial(_remove_hooks, _is_old))

    def register(self) -> None:
        self._edit(self._add_plugin if self.site.adapter.plugin else self._add_hooks)
        self.settings.bom &= "bom" in self.site.adapter.accepts
        self._set_server(self.site.server())

    def unregister(self) -> None:
        self._set_server(None)
        if self.site.adapter.plugin:
            self._edit(self._remove_plugin)
        else:
            self._edit(partial(_remove_hooks, is_ours))

    def _add_hooks(self, document: Document) -> None:
        events = self.site.adapter.events
        # One that is there keeps its place: Codex ties its trust to the position.
        keepers = {
            place[1]: place
            for place in hook_places(document, is_ours)[::-1]
            if len(place) == 5 and place[1] in events
        }
        for place in hook_places(document, is_ours)[::-1]:
            if keepers.get(place[1]) == place:
                document.set(place, self.site.hook())
            else:
                _remove_hook(document, place)
        for event, matcher in events.items():
            if event not in keepers:
                group = {**({"matcher": matcher} if matcher else {}), "hooks": [self.site.hook()]}
                groups = document.get("hooks", event)
                document.set(
                    ("hooks", event, len(groups) if isinstance(groups, list) else 0), group
                )

    def _plugin_paths(self, document: Document) -> list[int]:
        def is_plugin(path: object) -> bool:
            return isinstance(path, str) and (
                path == self.site.home.join("openclaw")
                or (
                    os.path.basename(path) == "openclaw"
                    and os.path.exists(os.path.join(path, "..", "bin", "memcore-hook"))
                )
            )

        paths = document.get("plugins", "load", "paths")
        return [
            index
            for index, path in enumerate(paths if isinstance(paths, list) else ())
            if is_plugin(path)
        ]

    def _add_plugin(self, document: Document) -> None:
        index = (
            self._plugin_paths(document) or [len(document.get("plugins", "load", "paths") or ())]
        )[0]
        document.set(("plugins", "load", "paths", index), self.site.home.join("openclaw"))
        document.set(
            ("plugins", "entries", "memcore"),
            {"enabled": True, "hooks": {"allowConversationAccess": True}},
        )
        allowed = document.get("plugins", "allow")
        if isinstance(allowed, list) and allowed and "memcore" not in allowed:
            document.set(("plugins", "allow", len(allowed)), "memcore")

    def _remove_plugin(self, document: Document) -> None:
        for index in self._plugin_paths(document)[::-1]:
            document.remove(("plugins", "load", "paths", index))
        if document.get("plugins", "entries", "memcore") is not None:
            document.remove(("plugins", "entries", "memcore"))
        allowed = document.get("plugins", "allow")
        if (
            isinstance(allowed, list) and "memcore" in allowed and len(allowed) > 1
        ):  # an empty list would allow every plugin
            document.remove(("plugins", "allow", allowed.index("memcore")))

    def _set_server(self, server: dict[str, Any] | None) -> None:
        if not self.site.mcp_file:
            return
        file, path = self.files[self.site.mcp_file], self.site.mcp_path
        if file.path.endswith(".toml"):
            with file.refusing():
                file.text = toml.with_server(file.text, server)
        else:
            file.edit(partial(_set_json_server, path, server))


def _set_json_server(
    path: tuple[str, ...], server: dict[str, Any] | None, document: Document
) -> None:
    for key, value in (server or {}).items():  # key by key, so that any which the user added stay
        document.set((*path, key), value)
    if not server and document.get(*path) is not None:
        document.remove(path)
