"""Puts a verdict into words: why it is so, and what the user can do about it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.messages import say
from memcore.model.validation import MAX_CUE
from memcore.recall import alike, gate
from memcore.recall.groundwork import is_disabled
from memcore.recall.models.meaning import CLOSE
from memcore.storage import settings
from memcore.util import clock, display

if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.projects.caller import Caller
    from memcore.recall.gate import Candidate
    from memcore.recall.types import Action, Advice, Verdict
    from memcore.storage.types import Policy

_MOST_WORDS_NAMED = 4
# A situation names a reason and a remedy in `why.json`. These have an action too.
_ACTIONS: dict[str, Action] = {
    "selected": "case",
    "lead": "cue",
    "crowded": "cue",
    "weak": "cue",
    "generic": "cue",
    "outranked": "cue",
    "unmatched": "cue",
    "expired": "restore",
    "retired": "restore",
    "replaced": "restore",
    "rejected": "restore",
    "proposed": "approve",
    "paused": "resume",
    "paused everywhere": "resume",
}
_SHARED_REMEDY = "cue"


class Sentences:
    def __init__(
        self, caller: Caller, prompt: str, policy: Policy, candidates: list[Candidate]
    ) -> None:
        self.caller = caller
        self.prompt = " ".join(prompt.split())
        self.policy = policy
        self.candidates = candidates

    def about(self, entry: Entry, verdict: Verdict, match: Candidate | None) -> Advice:
        situation = self._situation(entry, verdict, match)
        action = _ACTIONS.get(situation)
        values = {
            "other": self._original_of(match) if verdict == "near copy" else entry.superseded_by,
            "file": match.file if match else None,
            "date": clock.local(entry.expires_at) if entry.expires_at else "",
        }
        reasons = [say(f"why.{situation}", **values), *(_how_it_matched(match) if match else ())]
        reasons += _what_models_found(match) if match else ()
        remedy = _SHARED_REMEDY if action == "cue" else situation
        return {
            "reason": say("why.between_sentences").join(reasons),
            "remedy": say(f"why.remedy.{remedy}", **values),
            "action": action,
            "command": self._command(entry, action, situation),
        }

    def _situation(self, entry: Entry, verdict: Verdict, match: Candidate | None) -> str:
        """The verdict, told apart further where one sentence would not always be true."""
        if verdict == "paused":
            return self._pause()
        if entry.retires:
            return "request"
        if verdict == "retired" and entry.was_rejected:
            return "rejected"
        if verdict == "retired" and entry.superseded_by:
            return "replaced"
        if verdict in ("weak", "outranked", "unmatched") and not self.policy["top_k"]:
            return "switched off"
        if not match:  # a preference that finds no room is outside the budget
            return "no room" if verdict == "over budget" else verdict or "failed"
        if verdict == "weak" and match.relevance == gate.HOPELESS:
            return "generic"
        if verdict == "lead" and match.probability(self.policy["strictness"]) >= gate.PROBABLE:
            return "crowded"
        return verdict or "failed"

    def _pause(self) -> str:
        if is_disabled():
            return "disabled"
        is_everywhere = settings.read(self.caller.home.redlines).get("paused")
        return "paused everywhere" if is_everywhere else "paused"

    def _original_of(self, copy: Candidate | None) -> str:
        for other in self.candidates:
            is_possible = other.verdict not in ("near copy", "expired", "weak")
            if copy and is_possible and alike.is_copy(copy, other):
                return other.entry.id
        return ""

    def _command(self, entry: Entry, action: Action | None, situation: str) -> list[str] | None:
        # A long prompt makes no cue, and no line that anyone would copy.
        prompt = self.prompt if 0 < display.size(self.prompt) <= MAX_CUE else None
        if action == "cue":
            return ["amend", entry.id, "--when", prompt or "PHRASE"]
        if action == "case":
            return ["case", "add", "--prompt", prompt or "TEXT", "--expect", entry.id]
        if action == "resume":
            return ["resume"] if situation == "paused" else ["resume", "--global"]
        return [action, entry.id] if action else None


def _what_models_found(match: Candidate) -> list[str]:
    found = [say("why.match.meaning")] if (match.closeness or 0) >= CLOSE else []
    return [*found, say("why.chosen")] if match.is_chosen else found


def _how_it_matched(match: Candidate) -> list[str]:
    """A sentence for each way in which the prompt's most telling words reach the entry."""
    earned = sorted(match.hit.earned, key=lambda earned: -earned[1])
    earned = [one for one in earned if one[2]]  # the others are borrowed from a neighbour
    telling = [one for one in earned if not one[0].word.generic]
    ways: dict[str, str] = {}
    for term, _, _ in telling or earned:
        word = term.word.text
        if not word.isascii() and len(word) <= 2 and set(word) <= set("".join(ways)):
            continue  # text without spaces is cut into overlapping pieces, and not all are words
        way = "shared" if word.casefold() in match.entry.text.casefold() else "related"
        ways.setdefault(word, "cued" if term.in_cues and way == "related" else way)
    quoted: dict[str, list[str]] = {}
    for word, way in list(ways.items())[:_MOST_WORDS_NAMED]:
        quoted.setdefault(way, []).append(f"“{word}”")
    comma = say("cli.list_comma")
    return [say(f"why.match.{way}", words=comma.join(words)) for way, words in quoted.items()]
