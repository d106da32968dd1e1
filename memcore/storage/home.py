"""Where things are: the user's memcore home, and the files that ship with the package."""

from __future__ import annotations

import json
import os

from memcore.errors import MemcoreError
from memcore.model.entry import ID_PREFIXES
from memcore.util import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.types import JsonObject, ScopeName

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
STORE_FILE = "memory_store.json"


def bundled(*parts: str) -> str:
    """A path under adapters/, hooks/ or seeds/, which a wheel has inside the package."""
    inside = os.path.join(PACKAGE, "bundled")
    root = inside if os.path.isdir(inside) else os.path.dirname(PACKAGE)
    return os.path.join(root, *parts)


def adapter_names() -> list[str]:
    names = os.listdir(bundled("adapters"))
    return sorted(name.removesuffix(".json") for name in names if name.endswith(".json"))


def declared_adapter(name: str) -> JsonObject:
    """A host's file in adapters/, over the one that it extends."""
    try:
        with open(bundled("adapters", os.path.basename(name) + ".json"), "rb") as file:
            declared: JsonObject = json.loads(file.read())
    except FileNotFoundError:
        raise MemcoreError("host.unknown", name=name, names=", ".join(adapter_names())) from None
    if "extends" in declared:
        return declared_adapter(declared.pop("extends")) | declared
    return declared


class Scope:
    """One store, with the files that belong to it."""

    def __init__(self, name: ScopeName, folder: str, guard_mark: str = "") -> None:
        self.name = name
        self.folder = folder
        self.id = os.path.basename(folder)
        self.prefix = ID_PREFIXES[name]
        self.store = os.path.join(folder, STORE_FILE)
        self.index = os.path.join(folder, "index.sqlite")
        self.settings = os.path.join(folder, "settings.json")
        self.sources = os.path.join(folder, "sources.json")
        self.cases = os.path.join(folder, "cases.json")
        self.next_id = os.path.join(folder, "next-id")
        self.last_shown = os.path.join(folder, "last-proposal-shown")
        self.guard_mark = guard_mark

    def has_traces(self) -> bool:
        """Whether there are files that only a store leaves, and that outlast its deletion."""
        return os.path.exists(self.next_id) or os.path.exists(self.index)

    def remove_store(self) -> None:
        """So that it is not taken for one that was deleted by mistake."""
        for path in (self.index, self.next_id, self.store):
            files.remove(path)
        self.mark_guarded(False)

    def mark_guarded(self, has_blocking_redline: bool) -> None:
        """While no store has this mark, the launcher lets a tool run without starting Python."""
        if not self.guard_mark or os.path.exists(self.guard_mark) == has_blocking_redline:
            return
        if has_blocking_redline:
            os.close(files.private(self.guard_mark, os.O_WRONLY | os.O_CREAT))
        else:
            files.remove(self.guard_mark)

    def has_store(self) -> bool:
        return os.path.lexists(self.store) or self.has_traces()


class Home:
    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        path = path or os.environ.get("MEMCORE_HOME") or "~/.memcore"
        self.path = os.path.abspath(os.path.expanduser(path))
        self.redlines = Scope("global", self.path, self.join("guarded", "global"))
        self.personal = Scope("personal", self.join("personal"))
        self.registry = self.join("registry.json")
        self.term_file = self.join("terms.index")
        self.imports = self.join("imports.json")
        self.checked = self.join("checked")
        self.conversations = self.join("conversations")

    def join(self, *parts: str) -> str:
        return os.path.join(self.path, *parts)

    def project(self, project_id: str) -> Scope:
        name = os.path.basename(project_id)
        return Scope("project", self.join("projects", name), self.join("guarded", f"in-{name}"))

    def workspace(self, workspace_id: str) -> Scope:
        return Scope("workspace", self.join("workspaces", os.path.basename(workspace_id)))

    def command(self, *arguments: str) -> str:
        """A command line that runs memcore on this home, as printed, in the user's shell."""
        from memcore.storage import command_hints

        return command_hints.of(PACKAGE, self.join("bin"), arguments)

    def launcher(self, name: str) -> str:
        return self.join("bin", name + ".cmd" if os.name == "nt" else name)

    def scopes(self) -> list[Scope]:
        """Every scope that has a folder, whether or not the registry knows it."""
        found = [self.redlines, self.personal]
        for parent, scope_of in (("projects", self.project), ("workspaces", self.workspace)):
            if os.path.isdir(self.join(parent)):
                found += [scope_of(name) for name in sorted(os.listdir(self.join(parent)))]
        return [scope for scope in found if os.path.isdir(scope.folder)]
