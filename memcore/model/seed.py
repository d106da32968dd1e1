"""The first redline is memcore's own words, so a person reads it in their own language."""

from __future__ import annotations

from memcore.messages import language, messages_of, say


def translated(text: str) -> str:
    """An entry's text as it is displayed. The installer's locale is often not the user's."""
    if language() != "en" and text == messages_of("install")["seed_redline"]["en"]:
        return say("install.seed_redline")
    return text
