"""Imports the home's copy of memcore from one file of compiled code.

To find and open each of some fifty small modules is a tenth of the hook's time. `install` therefore
packs them all, for the interpreter that it pins. Without that file, imports work as usual.
"""

from __future__ import annotations

import marshal
import mmap
import os
import sys
from contextlib import suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType

    Index = dict[str, tuple[str, int, int]]  # name -> its source, and its start and end

_PACKAGE = os.path.dirname(os.path.abspath(__file__))
_PACK = os.path.join(
    _PACKAGE, "__pycache__", f"all.{sys.implementation.cache_tag}.{sys.hexversion}"
)
_LENGTH_BYTES = 8  # The pack is the code, then the index, then the length of the code.


class _Importer:
    def __init__(self) -> None:
        with open(_PACK, "rb") as file:
            self.pack = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        index_start = int.from_bytes(self.pack[-_LENGTH_BYTES:], "big")
        self.index: Index = dict(marshal.loads(self.pack[index_start:]))

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.index:
            return None
        source = _PACKAGE + self.index[name][0]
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
    with suppress(OSError, ValueError, EOFError, TypeError):
        sys.meta_path.insert(0, _Importer())


def write() -> None:
    """Pack this copy, unless that has been done. A copy never changes once it is made."""
    from pathlib import Path

    from memcore.util import files

    if any(isinstance(finder, _Importer) for finder in sys.meta_path):
        return
    pack = bytearray()
    index: Index = {}
    for source in sorted(Path(_PACKAGE).rglob("*.py")):
        parts = source.relative_to(_PACKAGE).with_suffix("").parts
        name = ".".join(["memcore", *parts]).removesuffix(".__init__")
        start = len(pack)
        # Docstrings are left out, since every string takes time to load.
        code = compile(source.read_bytes(), source, "exec", dont_inherit=True, optimize=2)
        pack += marshal.dumps(code)
        index[name] = str(source).removeprefix(_PACKAGE), start, len(pack)
    ending = marshal.dumps(index) + len(pack).to_bytes(_LENGTH_BYTES, "big")
    files.replace(_PACK, bytes(pack + ending))
