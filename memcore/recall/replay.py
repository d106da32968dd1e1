"""What one prompt is given."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from memcore.model.entry import Entry
    from memcore.recall.gate import Candidate
    from memcore.recall.preferences import Preferences
    from memcore.recall.types import Explanation, ReplayJson, Verdict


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
        preferences: Preferences | None = None,
    ) -> None:
        self.text = text
        self.redlines = redlines
        self.preferences = preferences.sent() if preferences else []
        self.recalled = recalled
        self.leads = leads  # of these, the text has only an opening
        self.candidates = candidates  # the entries that were weighed, each with its verdict
        self.paused = paused
        self.notices = notices  # for the user
        self.errors = errors  # of the steps that failed and were skipped
        self.reasons: dict[str, str] = {}  # for a tool call: why each id was recalled
        self.models: list[str] = []  # what the optional models did, in sentences
        # Explaining takes more work than recall, so it waits until someone asks.
        self.explain: Callable[[], list[Explanation]] = list
        self._standing = preferences

    @property
    def whole(self) -> list[Entry]:
        """The entries that went out whole, the redlines first."""
        return self.redlines + self.preferences + self.recalled

    @property
    def ids(self) -> list[str]:
        return [entry.id for entry in self.whole]

    def preference_verdicts(self) -> list[tuple[Entry, Verdict]]:
        return self._standing.verdicts() if self._standing else []

    def explanations(self) -> list[Explanation]:
        """What became of each preference, each candidate, and each match that is out of force."""
        return self.explain()

    def as_json(self, explain: bool = False) -> ReplayJson:
        result: ReplayJson = {
            "text": self.text,
            "redlines": self.redlines,
            "preferences": self.preferences,
            "recalled": self.recalled,
            "leads": self.leads,
            "paused": self.paused,
            "notices": self.notices,
            "errors": self.errors,
        }
        if self.reasons:
            result["reasons"] = self.reasons
        if explain:
            result["candidates"] = self.explanations()
        if explain and self.models:
            result["models"] = self.models
        return result
