"""Memory for AI agents: standing rules in every prompt, and the few project memories that matter."""

from memcore.errors import MemcoreError
from memcore.version import VERSION

__version__ = VERSION
__all__ = ["MemcoreError", "Memory"]

# Importing `typing` costs as much as starting Python, so modules keep their own flag.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.memory import Memory
else:

    def __getattr__(name: str) -> object:
        # Loaded on first use: the hook imports this package and needs none of the write side.
        if name != "Memory":
            raise AttributeError(f"module 'memcore' has no attribute {name!r}")
        from memcore.memory import Memory

        return Memory
