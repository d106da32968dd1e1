"""What the user typed, told apart from what they pasted and from what the host added to it."""

from __future__ import annotations

import re

from memcore.model.wrappers import REFERENCED_FILES

_PASTE = "\ufffc"  # stands for one paste, whose lines are no part of how a command is laid out
_WRAPPED_PASTE = r'(?s)\n{0,2}<pasted_content id="(\w+)">\n(.*?)\n</pasted_content id="\1">'
_COUNTED_PASTE = r"\[Pasted Content (\d{1,9}) chars\](?: #\d+)?"
PLACEHOLDER = r"\[(?:Pasted (?:Content|text)|Image) ?[#\d][^\]\n]{0,30}\]"


class UserInput:
    """`text` is the user's latest words, less their pastes. `query` is all that recall goes by."""

    def __init__(self, prompt: str, submitted: str, resends_conversation: bool) -> None:
        expanded = prompt.partition(REFERENCED_FILES)[0]
        self._pastes: list[str] = []
        text = submitted or expanded
        if "[Pasted Content " in submitted:
            text = self._without_counted_pastes(submitted, expanded)
        elif "<pasted_content " in text:
            text = re.sub(_WRAPPED_PASTE, self._set_aside, text.replace(_PASTE, ""))
        self.query = self.with_pastes(text)
        if resends_conversation:
            text = _latest_turn(text)
        self.text = text.lstrip("\ufeff").strip()

    @property
    def first_line(self) -> str:
        return self.text.partition("\n")[0].replace(_PASTE, "")

    def with_pastes(self, part: str, after: str = "") -> str:
        """A part of the text with its pastes put back. `after` is the part that it follows."""
        first, *pieces = part.split(_PASTE)
        pastes = iter(self._pastes[after.count(_PASTE) :])
        return first + "".join(next(pastes, "") + piece for piece in pieces)

    def _set_aside(self, paste: re.Match[str]) -> str:
        self._pastes.append(paste[2])
        return " " + _PASTE

    def _without_counted_pastes(self, submitted: str, expanded: str) -> str:
        """One text has a placeholder for each paste, and the other has the paste in its place."""
        pieces = re.split(_COUNTED_PASTE, submitted.replace(_PASTE, ""))
        typed, lengths = pieces[::2], map(int, pieces[1::2])
        pastes = []
        position = expanded.find(typed[0])
        for before, length in zip(typed, lengths):
            if position < 0 or not expanded.startswith(before, position):
                return submitted
            position += len(before) + length
            pastes.append(expanded[position - length : position])
        if position > len(expanded) + 2 or expanded[position:].strip() != typed[-1].strip():
            return submitted
        self._pastes = pastes
        return _PASTE.join(typed)


def _latest_turn(prompt: str) -> str:
    """Tags count only where the whole prompt is a resent conversation."""
    if "</user_query>" not in prompt:
        return prompt
    prompt = prompt.lstrip("\ufeff").strip()
    before, *turns = prompt.split("<user_query>")
    if not turns or "</user_query>" in before:
        return ""
    if any(turn.count("</user_query>") != 1 for turn in turns):
        return ""
    typed, _, after = turns[-1].partition("</user_query>")
    is_conversation = prompt[0] in "<[" and after.strip()[:1] in ("", "<", "[")
    return typed if is_conversation else ""
