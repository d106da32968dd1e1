"""Picks, from the candidates of all the stores, those that go whole and those that go as leads."""

from __future__ import annotations

from memcore.recall import alike, gate, leads
from memcore.recall.block import LONGEST_RECALLED, cost, line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.recall.block import Block
    from memcore.recall.gate import Candidate
    from memcore.recall.session import Session
    from memcore.storage.types import Policy

EXTRA_LEADS = 3  # Whole entries and leads together are at most this many more than `top_k`.
_SHORTEST_CUT_ENTRY = 160  # bytes, for one that is cut to fit the last of the room


class Selection:
    """Gives each candidate its verdict, and adds the chosen ones to the block."""

    def __init__(
        self, block: Block, policy: Policy, session: Session | None, names_project: bool
    ) -> None:
        self.block = block
        self.session = session
        self.names_project = names_project
        self.strictness = policy["strictness"]
        self.top_k = policy["top_k"]
        self.places = self.top_k + EXTRA_LEADS if self.top_k else 0
        self.room = min(policy["budget"], block.room_to_recall())

    def run(self, candidates: list[Candidate]) -> None:
        candidates.sort(key=lambda candidate: candidate.relevance, reverse=True)
        possible = self._possible(candidates)
        groups = _in_groups(possible)
        in_order = [candidate for group in groups for candidate in group]
        probable = []
        for group in groups:  # what may contradict a probable entry goes whole too
            if any(candidate.probability(self.strictness) >= gate.PROBABLE for candidate in group):
                probable += group
        for candidate in probable[: self.top_k]:
            self._add_whole(candidate)
        # One that is already in the conversation keeps its place. If it did not, weaker entries
        # would trickle in turn by turn.
        for candidate in in_order[: self.places]:
            if not candidate.verdict:
                self._add_lead(candidate)
        for candidate in in_order[self.places :]:
            candidate.verdict = "outranked"
        candidates[:] = dict.fromkeys(in_order + candidates)
        self._add_notes(probable, groups)

    def _possible(self, candidates: list[Candidate]) -> list[Candidate]:
        possible: list[Candidate] = []
        for candidate in candidates:
            if candidate.verdict:
                continue
            if candidate.probability(self.strictness) < gate.POSSIBLE:
                candidate.verdict = "weak"
            elif len(possible) > self.places:  # one more, in case it contradicts the last
                candidate.verdict = "outranked"
            elif any(alike.is_copy(candidate, other) for other in possible):
                candidate.verdict = "near copy"
            else:
                possible.append(candidate)
        return possible

    def _add_whole(self, candidate: Candidate) -> None:
        longest = max(_SHORTEST_CUT_ENTRY, min(LONGEST_RECALLED, self.room - 1))
        text = line(candidate.entry, longest, self.names_project)
        if self.session and self.session.has_whole(candidate.entry.id):
            candidate.verdict = "just sent"
        elif cost(text) <= self.room:
            candidate.verdict = "selected"
            self.room -= cost(text)
            self.block.recalled.append(text)

    def _add_lead(self, candidate: Candidate) -> None:
        text = leads.line(candidate.entry)
        if self.session and self.session.has_seen(candidate.entry.id):
            candidate.verdict = "just sent"
        elif cost(text) <= self.room:
            candidate.verdict = "lead"
            self.room -= cost(text)
            self.block.leads.append(text)
        else:
            candidate.verdict = "over budget"

    def _add_notes(self, probable: list[Candidate], groups: list[list[Candidate]]) -> None:
        if omitted := _ids(probable, "over budget"):
            note = f"Also relevant, left out for lack of room: {', '.join(omitted)}."
            self.block.notes.append(note)
        for group in groups:
            shown = _ids(group, "selected", "lead", "just sent")
            if len(shown) > 1 and _ids(group, "selected", "lead"):
                self.block.notes.append(
                    f"These may conflict, the newest first: {', '.join(shown)}."
                )


def _in_groups(candidates: list[Candidate]) -> list[list[Candidate]]:
    """Each candidate together with those that may contradict it, the newest first."""
    groups: list[list[Candidate]] = []
    for candidate in candidates:
        for group in groups:
            if alike.may_conflict(group[0], candidate):
                group.append(candidate)
                break
        else:
            groups.append([candidate])
    return [sorted(group, key=alike.order_written, reverse=True) for group in groups]


def _ids(candidates: list[Candidate], *verdicts: str) -> list[str]:
    return [candidate.entry.id for candidate in candidates if candidate.verdict in verdicts]
