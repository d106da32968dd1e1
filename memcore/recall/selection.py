"""Picks, from the candidates of all the stores, those that go into the block."""

from __future__ import annotations

from memcore.recall import gate
from memcore.recall.block import LONGEST_RECALLED, cost, line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.recall.block import Block
    from memcore.recall.gate import Candidate
    from memcore.recall.session import Session
    from memcore.storage.types import Policy

_SHORTEST_OPENING = 160  # of an entry that is cut to fit the last of the room


def select(
    candidates: list[Candidate],
    block: Block,
    policy: Policy,
    session: Session | None,
    names_project: bool,
) -> list[Entry]:
    """Sort the candidates, give each its verdict, and add the selected ones to the block."""
    candidates.sort(key=lambda candidate: candidate.score, reverse=True)
    gate.judge(candidates, policy["strictness"])
    conflicts = gate.conflicts(candidates, policy["top_k"])
    room = min(policy["budget"], block.room_to_recall())
    relevant = [candidate for candidate in candidates if not candidate.verdict]
    lines = []
    for candidate in relevant[policy["top_k"] :]:
        candidate.verdict = "outranked"
    for candidate in relevant[: policy["top_k"]]:
        longest = max(_SHORTEST_OPENING, min(LONGEST_RECALLED, room - 1))
        text = line(candidate.entry, longest, names_project)
        if session and session.just_sent(candidate.entry.id):
            # It keeps its place, or weaker entries would trickle in turn by turn.
            candidate.verdict = "just sent"
        elif cost(text) > room:
            candidate.verdict = "over budget"
        else:
            candidate.verdict = "selected"
            room -= cost(text)
            lines.append(text)
    block.recalled += lines
    block.notes += _notes(candidates, conflicts)
    return [candidate.entry for candidate in candidates if candidate.verdict == "selected"]


def _ids(candidates: list[Candidate], *verdicts: str) -> list[str]:
    return [candidate.entry.id for candidate in candidates if candidate.verdict in verdicts]


def _notes(candidates: list[Candidate], conflicts: list[list[Candidate]]) -> list[str]:
    notes = []
    if omitted := _ids(candidates, "over budget"):
        notes.append(f"Also relevant, left out for lack of room: {', '.join(omitted)}.")
    for group in conflicts:
        shown = _ids(group, "selected", "just sent")
        if len(shown) > 1 and _ids(group, "selected"):
            notes.append(f"These may conflict, the newest first: {', '.join(shown)}.")
    return notes
