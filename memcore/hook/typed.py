"""What the user typed, told apart from what they pasted and from what the host added to it."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hosts.adapter import Adapter
    from memcore.storage.record_file import Record

_PASTE = "\ufffc"  # stands for one paste, whose lines are no part of how a command is laid out
_REFERENCED_FILES = "\n--- Content from referenced files ---"
_WRAPPED_PASTE = r'(?s)\n{0,2}<pasted_content id="(\w+)">\n(.*?)\n</pasted_content id="\1">'
_COUNTED_PASTE = r"\[Pasted Content (\d{1,9}) chars\](?: #\d+)?"
PLACEHOLDER = r"\[(?:Pasted (?:Content|text)|Image) ?[#\d][^\]\n]{0,30}\]"


def _text(payload: Record, field: str) -> str:
    value = payload.get(field)
    return value if isinstance(value, str) else ""


class Typed:
    def __init__(self, adapter: Adapter, payload: Record) -> None:
        expanded = _text(payload, "prompt").partition(_REFERENCED_FILES)[0]
        submitted = _text(payload, adapter.user_prompt_field)
        self.pastes: list[str] = []
        text = submitted or expanded
        if "[Pasted Content " in submitted:
            text = self._with_counted_pastes(submitted, expanded)
        elif "<pasted_content " in text:
            text = re.sub(_WRAPPED_PASTE, self._set_aside, text.replace(_PASTE, ""))
        self.query = self.filled(text)
        self.text = _latest_turn(text) if adapter.resends_conversation else text
        self.text = self.text.lstrip("\ufeff").strip()

    def _set_aside(self, paste: re.Match[str]) -> str:
        self.pastes.append(paste[2])
        return " " + _PASTE

    def _with_counted_pastes(self, submitted: str, expanded: str) -> str:
        """One field has a placeholder for each paste, and the other has its text in the same place."""
        pieces = re.split(_COUNTED_PASTE, submitted.replace(_PASTE, ""))
        position = expanded.find(pieces[0])
        for before, length in zip(pieces[::2], map(int, pieces[1::2])):
            if position < 0 or not expanded.startswith(before, position):
                self.pastes = []
                return submitted
            position += len(before) + length
            self.pastes.append(expanded[position - length : position])
        if position > len(expanded) + 2 or expanded[position:].strip() != pieces[-1].strip():
            self.pastes = []
            return submitted
        return _PASTE.join(pieces[::2])

    @property
    def first_line(self) -> str:
        return self.text.partition("\n")[0].replace(_PASTE, "")

    def filled(self, text: str, skipping: str = "") -> str:
        """A part of the text with its pastes put back. `skipping` is the part before it."""
        first, *pieces = text.split(_PASTE)
        pastes = self.pastes[skipping.count(_PASTE) :] + [""] * len(pieces)
        return first + "".join(paste + piece for paste, piece in zip(pastes, pieces))


def _latest_turn(prompt: str) -> str:
    """Tags count only where the whole prompt is a resent conversation."""
    if "</user_query>" not in prompt:
        return prompt
    prompt = prompt.lstrip("\ufeff").strip()
    before, *turns = prompt.split("<user_query>")
    if (
        not turns
        or "</user_query>" in before
        or any(turn.count("</user_query>") != 1 for turn in turns)
    ):
        return ""
    typed, _, after = turns[-1].partition("</user_query>")
    is_conversation = prompt[0] in "<[" and after.strip()[:1] in ("", "<", "[")
    return typed if is_conversation else ""
