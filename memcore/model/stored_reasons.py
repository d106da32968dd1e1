"""The reasons that memcore itself gives an entry, as the user is to read them.

They are stored in English, because other homes compare them. The English wordings in `reason.json`
are those stored texts, so that catalogue both recognises and translates them.
"""

from __future__ import annotations

import re

from memcore.messages import messages_of, say

_PLACEHOLDERS = {r"\{id\}": r"(?P<id>[a-z]\d+)", r"\{detail\}": r"(?P<detail>.+)"}


def in_words(reason: str | None) -> str:
    """An entry's `reason` in the current language. One that a person wrote stays as it is."""
    if not reason:
        return ""
    for name, wordings in messages_of("reason").items():
        pattern = re.escape(wordings["en"])
        for placeholder, group in _PLACEHOLDERS.items():
            pattern = pattern.replace(placeholder, group)
        if found := re.fullmatch(pattern, reason, re.DOTALL):
            values = found.groupdict()
            if "detail" in values:  # which may be memcore's too
                values["detail"] = in_words(values["detail"])
            return say(f"reason.{name}", **values)
    return reason
