"""The hook that a host runs."""

from memcore.hook.run import main

__all__ = ["main"]
