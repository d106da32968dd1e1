"""What the writer of one new entry should know: how it will read later, and what it changes."""

from __future__ import annotations

from memcore.editing import loose_ends
from memcore.messages import language_of, say, speaking
from memcore.recall import search
from memcore.recall.text import revisions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.messages import Language
    from memcore.model.entry import Entry, Receipt
    from memcore.storage.home import Scope

_MOST_CHANGED = 3


def add(result: Receipt, scope: Scope, hurried: bool) -> None:
    """The entries that it changes lead `similar`, so that each front offers to retire them."""
    entry = result.entry
    changed = changed_by(entry, scope, hurried)
    with speaking(_language_of_writer(entry.text)):
        if words := loose_ends.reference_in(entry.text):
            result.warnings.append(say("editing.does_not_stand_alone", words=words))
        if words := loose_ends.day_in(entry.text):
            result.warnings.append(say("editing.tied_to_a_day", words=words))
        for other, old, new in changed:
            result.warnings.append(say("editing.changes_a_figure", id=other.id, old=old, new=new))
    others = [other for other, _, _ in changed] + search.similar(scope, entry, hurried)
    result["similar"] = list({other.id: other for other in others}.values())


def changed_by(entry: Entry, scope: Scope, hurried: bool) -> list[tuple[Entry, str, str]]:
    """Each entry whose figure it changes, with the old figure and the new."""
    statement = revisions.Statement(entry.text)
    if not statement.claims:
        return []
    changed = []
    for other in search.nearest(scope, statement.without_figures, hurried):
        if other.id in (entry.id, entry.supersedes) or not other.in_force:
            continue
        if figures := revisions.change(revisions.Statement(other.text), statement):
            changed.append((other, *figures))
    return changed[:_MOST_CHANGED]


def _language_of_writer(text: str) -> Language | None:
    """A server or a library seldom has the user's locale. One Chinese name proves nothing."""
    if language_of(text) != "zh":
        return None
    characters = sum(not letter.isascii() for letter in text)
    return "zh" if characters > len(text.split()) else None
