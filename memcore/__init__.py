"""Memory for AI agents: standing rules in every prompt, and the few memories that matter."""

from memcore import precompiled

precompiled.use()  # before any other module of the package is imported

from memcore.errors import MemcoreError  # noqa: E402
from memcore.version import VERSION  # noqa: E402

__version__ = VERSION
__all__ = ["Entry", "MemcoreError", "Memory", "Receipt", "Replay"]

# Importing `typing` costs as much as starting Python, so modules keep their own flag.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.memory import Memory
    from memcore.model.entry import Entry, Receipt
    from memcore.recall.replay import Replay
else:
    # Loaded on first use: the hook imports this package, and needs none of the write side.
    _MODULES = {
        "Entry": "memcore.model.entry",
        "Memory": "memcore.memory",
        "Receipt": "memcore.model.entry",
        "Replay": "memcore.recall.replay",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'memcore' has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(_MODULES[name]), name)
