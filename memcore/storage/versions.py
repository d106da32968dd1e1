"""The versions of an entry: each correction is an entry of its own, linked to the one before."""

from __future__ import annotations

from memcore.model.entry import LINKS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.storage.store import Store


def _chain(store: Store, entry: Entry, link: str) -> list[Entry]:
    chain = {entry.id: entry}
    while link in entry and entry[link] not in chain:
        linked = store.where("id", entry[link])
        if not linked:
            break
        entry = linked[0]
        chain[entry.id] = entry
    return list(chain.values())


def latest(store: Store, entry: Entry) -> Entry:
    """The newest version of an entry."""
    return _chain(store, entry, "superseded_by")[-1]


def ancestors(store: Store, entry: Entry) -> list[Entry]:
    """The entry, the one that it was written to replace, and so on back."""
    return _chain(store, entry, "supersedes")


def key_holders(store: Store, key: str | None, is_redline: bool) -> list[Entry]:
    """The active entries under a key. A merge can leave more than one."""
    if not key:
        return []
    active = [entry for entry in store.where("key", key) if entry.status == "active"]
    return [entry for entry in active if entry.is_redline == is_redline]


def named_by(store: Store, proposal: Entry) -> list[Entry]:
    """The entries that a proposal is to replace or retire, whatever their status is now."""
    if proposal.held and not proposal.replaces:  # several rewordings may have arrived at once
        return ancestors(store, proposal)
    named = []
    for entry_id in [proposal.retires] if proposal.retires else proposal.would_replace:
        named += store.where("id", entry_id)
    return named


def replaced_since(store: Store, proposal: Entry) -> Entry | None:
    """An entry that the proposal names, and that has a successor now. That bars an approval."""
    if not proposal.held:
        for entry in named_by(store, proposal):
            if entry.status != "active" and latest(store, entry).status == "active":
                return entry
    return None


def history(store: Store, entry: Entry) -> list[Entry]:
    """Every version of an entry, and every proposal about one, oldest first."""
    found = {entry.id: entry}
    waiting = [entry]
    while waiting:
        for other in _neighbours(store, waiting.pop()):
            if other.id not in found:
                found[other.id] = other
                waiting.append(other)
    return sorted(found.values(), key=lambda version: version.number)


def all_of(store: Store, entry: Entry) -> list[Entry]:
    """The entry, its other wordings, and whatever has its text and is not active, oldest first.

    Unlike its history, this leaves out an entry that was only said to cover it.
    """
    linked = history(store, entry)
    family = families(linked)
    own = {other.id for other in linked if family[other.id] == family[entry.id]}
    found = {}
    for other in linked:
        has_given_way = other.status == "retired" and latest(store, other).id in own
        if other.id in own or other.retires in own or has_given_way:
            found[other.id] = other
    for twin in store.where("text", entry.text):
        if twin.status != "active":
            found[twin.id] = twin
    return sorted(found.values(), key=lambda version: version.number)


def deleted_with(store: Store, entry: Entry) -> list[Entry]:
    """All of an entry's versions. A proposal is no version of what it names, and goes alone."""
    if entry.status == "proposed" or entry.was_rejected or entry.retires:
        return [entry]
    return all_of(store, entry)


def forgotten_with(store: Store, entry: Entry) -> list[Entry]:
    """The same for a chat, which has only a yes: an old wording never takes the current one."""
    going = deleted_with(store, entry)
    if entry.status == "retired" and any(other.status == "active" for other in going):
        return [entry]
    return going


def _neighbours(store: Store, entry: Entry) -> list[Entry]:
    found = []
    for link in LINKS:
        found += store.where(link, entry.id)
        if link in entry:
            found += store.where("id", entry[link])
    return found


def families(entries: list[Entry]) -> dict[str, str]:
    """For each entry's id, the uid of its first version, which all its corrections share."""
    by_id = {entry["id"]: entry for entry in entries}
    found: dict[str, str] = {}
    for entry in entries:
        path = {entry["id"]}
        while entry["id"] not in found:
            earlier = by_id.get(entry.get("supersedes"))
            if not earlier or earlier["id"] in path:
                break
            entry = earlier
            path.add(entry["id"])
        first = found.get(entry["id"]) or entry.get("edit_of") or entry["uid"]
        found.update(dict.fromkeys(path, first))
    return found


def twins(store: Store, entry: Entry) -> list[Entry]:
    """The other active entries that saving this one's text would count as repeating."""
    found = []
    for other in store.where("text", entry.text):
        has_other_key = entry.key and other.key and entry.key != other.key
        is_alike = other.is_redline == entry.is_redline and not has_other_key
        if is_alike and other.status == "active" and other.id != entry.id:
            found.append(other)
    return found
