"""The ways to ask a model: at an OpenAI-compatible endpoint, or through the user's own host."""

from __future__ import annotations

from memcore.errors import MemcoreError


class UnavailableError(MemcoreError):
    """A failure that surely has nothing to do with what was sent."""


class Model:
    title = ""  # as the user knows it

    def ask(self, instructions: str, text: str) -> str:
        """The reply. Any failure is a MemcoreError."""
        raise NotImplementedError
