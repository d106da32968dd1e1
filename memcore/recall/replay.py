"""What one prompt is given."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.recall.gate import Candidate
    from memcore.recall.types import ReplayJson


class Replay:
    """The result of a replay. Put `text` in front of the model; the rest says what is in it."""

    def __init__(
        self,
        *,
        text: str,
        redlines: list[Entry],
        recalled: list[Entry],
        leads: list[Entry],
        candidates: list[Candidate],
        paused: bool,
        notices: list[str],
        errors: list[str],
    ) -> None:
        self.text = text
        self.redlines = redlines
        self.recalled = recalled
        self.leads = leads  # of these, the text has only an opening
        self.candidates = candidates  # the entries that were weighed, each with its verdict
        self.paused = paused
        self.notices = notices  # for the user
        self.errors = errors  # of the steps that failed and were skipped
        self.reasons: dict[str, str] = {}  # for a tool call: why each id was recalled

    @property
    def ids(self) -> list[str]:
        """Of the entries that went out whole, the redlines first."""
        return [entry.id for entry in self.redlines + self.recalled]

    def as_json(self, explain: bool = False) -> ReplayJson:
        result: ReplayJson = {
            "text": self.text,
            "redlines": self.redlines,
            "recalled": self.recalled,
            "leads": self.leads,
            "paused": self.paused,
            "notices": self.notices,
            "errors": self.errors,
        }
        if self.reasons:
            result["reasons"] = self.reasons
        if explain:
            result["candidates"] = [candidate.as_json() for candidate in self.candidates]
        return result
