"""The text that goes to the model. It is paid for on every prompt, so it has few fixed words."""

from __future__ import annotations

from memcore.model.block_words import (
    CLOSING,
    OPENING,
    PREFERENCES,
    RECALLED,
    REDLINES,
    leads_heading,
    save_hint,
)
from memcore.util import display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry

LIMIT = 10_000  # UTF-8 bytes; more does not arrive whole on every host
REDLINE_BUDGET = 9_000  # the rest is for the fixed words and the save hint
ADVISED_REDLINES = 12
LONGEST_RECALLED = 900
_SHORTEST_CUT_NOTE = 120
_LONGEST_SOURCE = 12
_LONGEST_NAME = 60


def mark(entry: Entry) -> str:
    """It stands before the text, so that no cut takes it."""
    if "gone_from" not in entry:
        return ""
    return f"(no longer in {display.inert(entry['gone_from'][-_LONGEST_NAME:])}; may be outdated) "


def line(entry: Entry, limit: int | None = None, names_project: bool = False) -> str:
    """One entry as one line. `names_project` is for when wider scopes are in use as well."""
    labels = [entry.id, entry.date, display.inert(entry.source[:_LONGEST_SOURCE])]
    if entry.scope in ("workspace", "personal") or names_project:
        labels.append(entry.scope)
    text = f"- [{' '.join(labels)}] {mark(entry)}{display.inert(entry.text)}"
    if limit is None or display.size(text) <= limit:
        return text
    cut = f"… (cut; the rest is in {entry.id})"
    return display.opening(text, limit - display.size(cut)) + cut


def cost(text: str) -> int:
    """The bytes that a line takes, with its line break."""
    return display.size(text) + 1


def redlines_among(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.is_redline and entry.in_force]


def fitting(redlines: list[Entry], limit: int) -> tuple[dict[str, str], list[str]]:
    """The lines of the redlines that fit, by id, and the ids of the rest. The newest stay."""
    room = limit - (LIMIT - REDLINE_BUDGET)
    lines = {}
    for entry in reversed(redlines):
        text = line(entry)
        if cost(text) <= room:
            room -= cost(text)
            lines[entry.id] = text
    left_out = [entry.id for entry in redlines if entry.id not in lines]
    return dict(reversed(lines.items())), left_out


class Block:
    """The lines of one block, as they are gathered. It can be rendered at any moment."""

    def __init__(self, limit: int = LIMIT) -> None:
        self.limit = min(limit, LIMIT)
        self.redlines: list[str] = []
        self.preferences: list[str] = []
        self.recalled: list[str] = []
        self.leads: list[str] = []
        self.how_to_open = "ask for it by its id"
        self.notes: list[str] = []  # for the model, the most important first
        self.how_to_save = ""  # for the hint, which is the last of the notes
        self.asks_to_save = False  # the prompt sounds like something to keep

    def _notes_and_hint(self) -> list[str]:
        hint = save_hint(self.how_to_save, self.asks_to_save)
        return [*self.notes, hint] if hint else self.notes

    def _room_beside(self, lines: list[str]) -> int:
        return self.limit - sum(map(cost, (OPENING, REDLINES, RECALLED, CLOSING, *lines)))

    def room_for_preferences(self) -> int:
        lines = [*self.redlines, PREFERENCES, *self.preferences, *self._notes_and_hint()]
        return self._room_beside(lines)

    def room_to_recall(self) -> int:
        heading = leads_heading(self.how_to_open)
        standing = self.redlines + self._preference_lines()
        return self._room_beside([*standing, *self.recalled, heading, *self._notes_and_hint()])

    def add_if_room(self, entry: Entry) -> bool:
        text = line(entry, LONGEST_RECALLED)
        fits = cost(text) <= self.room_to_recall()
        if fits:
            self.recalled.append(text)
        return fits

    def reword_redline(self, number: int, text: str) -> bool:
        """Returns whether the redlines still fit with it."""
        lines = [*self.redlines[:number], text, *self.redlines[number + 1 :]]
        fits = sum(map(cost, lines)) <= self.limit - (LIMIT - REDLINE_BUDGET)
        if fits:
            self.redlines = lines
        return fits

    def _preference_lines(self) -> list[str]:
        return [PREFERENCES, *self.preferences] if self.preferences else []

    def _lead_lines(self) -> list[str]:
        return [leads_heading(display.inert(self.how_to_open)), *self.leads] if self.leads else []

    def _notes_that_fit(self) -> list[str]:
        standing = self.redlines + self._preference_lines()
        room = self._room_beside(standing + self.recalled + self._lead_lines())
        kept = []
        for note in map(display.inert, self._notes_and_hint()):
            if cost(note) > room:
                if room <= _SHORTEST_CUT_NOTE:
                    continue
                note = display.opening(note, room - cost("… ")) + "…"
            kept.append(note)
            room -= cost(note)
        return kept

    def render(self) -> str:
        lines = []
        if self.redlines:
            lines += [REDLINES, *self.redlines]
        lines += self._preference_lines()
        if self.recalled:
            lines += [RECALLED, *self.recalled]
        lines += self._lead_lines() + self._notes_that_fit()
        return "\n".join([OPENING, *lines, CLOSING]) if lines else ""
