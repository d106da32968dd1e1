"""Imports the home's copy of memcore from one file of compiled code.

To find and open each of some eighty small modules is a sixth of the hook's time. `install`
therefore packs memcore's own, and the standard ones that the hook needs, for the interpreter that
it pins. Without that file, or in any other build of Python, imports work as usual.
"""

from __future__ import annotations

import marshal
import mmap
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType

    Index = dict[str, tuple[str, int, int]]  # name -> its source, and its start and end

_PACKAGE = os.path.dirname(os.path.abspath(__file__))
_PACK = os.path.join(_PACKAGE, "__pycache__", f"all.{sys.implementation.cache_tag}")
_BUILD = sys.version + sys.prefix  # which changes with every update of the standard library
_LENGTH_BYTES = 8  # The pack is the code, then the index, then the length of the code.


class _Importer:
    def __init__(self) -> None:
        with open(_PACK, "rb") as file:
            self.pack = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        index_start = int.from_bytes(self.pack[-_LENGTH_BYTES:], "big")
        self.index: Index = marshal.loads(self.pack[index_start:])[_BUILD]

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.index:
            return None
        source = self.index[name][0]
        if name.startswith("memcore"):  # a home can be moved
            source = _PACKAGE + source
        # This is ModuleSpec, without the time that importlib takes to load.
        spec: ModuleSpec = type(__spec__)(name, self, origin=source)  # type: ignore[arg-type]
        spec.has_location = True
        spec.cached = _PACK
        if source.endswith("__init__.py"):
            spec.submodule_search_locations = [os.path.dirname(source)]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        _, start, end = self.index[module.__name__]
        exec(marshal.loads(self.pack[start:end]), vars(module))


def use() -> None:
    """Import the rest of the package from the pack, if there is a whole one."""
    try:
        importer = _Importer()
    except (OSError, ValueError, EOFError, TypeError, KeyError):
        return
    sys.meta_path.insert(0, importer)


def write() -> None:
    """Pack this copy, with the standard modules loaded so far. A copy never changes once made."""
    if any(isinstance(finder, _Importer) for finder in sys.meta_path):
        return
    sources = _loaded_sources()  # first, since what follows loads more
    from pathlib import Path

    from memcore.util import files

    for path in sorted(Path(_PACKAGE).rglob("*.py")):
        parts = path.relative_to(_PACKAGE).with_suffix("").parts
        sources[".".join(["memcore", *parts]).removesuffix(".__init__")] = str(path)
    pack = bytearray()
    index: Index = {}
    for name, source in sources.items():
        start = len(pack)
        # Docstrings are left out, since every string takes time to load.
        code = compile(files.content(source), source, "exec", dont_inherit=True, optimize=2)
        pack += marshal.dumps(code)
        index[name] = source.removeprefix(_PACKAGE), start, len(pack)
    ending = marshal.dumps({_BUILD: index}) + len(pack).to_bytes(_LENGTH_BYTES, "big")
    files.replace(_PACK, bytes(pack + ending))


def _loaded_sources() -> dict[str, str]:
    """The modules that came from a source file, and not from the interpreter or an archive."""
    sources = {}
    for name, module in sys.modules.items():
        spec = getattr(module, "__spec__", None)
        if spec and spec.name == name and type(spec.loader).__name__ == "SourceFileLoader":
            sources[name] = spec.origin
    return sources
