"""Applies one checked draft to an open store, as a new entry, correction, repeat or proposal."""

from __future__ import annotations

from memcore.editing import additions, budget, decisions
from memcore.editing.receipts import receipt
from memcore.errors import MemcoreError
from memcore.messages import name_of, say
from memcore.model import changes, contested, validation
from memcore.model.entry import Entry
from memcore.model.lists import CUES, TRIGGERS
from memcore.storage.store import new_uid
from memcore.storage.versions import key_holders
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.model.entry import Receipt
    from memcore.model.types import Draft, JsonObject
    from memcore.projects.caller import Caller
    from memcore.storage.store import Store

INHERITED = ("key", "tags", "when", "on", "block", "expires_at")


def write(caller: Caller, store: Store, draft: Draft) -> Receipt:
    """A refusal leaves the store as it was."""
    if retried := _retried(store, draft):
        return receipt(store, "unchanged", retried)
    return _Write(caller, store, draft).run()


class _Write:
    def __init__(self, caller: Caller, store: Store, draft: Draft) -> None:
        self.caller = caller
        self.store = store
        self.draft = draft
        self.is_redline = store.scope.name == "global" or draft.get("kind") == "redline"
        self.old = self._predecessor()  # the entry that it replaces
        if self.old:
            self.is_redline = self.old.is_redline
        self.twin = self._twin()  # an entry with the same text
        self.overrules_the_user = store.author != changes.USER and self._would_undo_a_decision()
        is_unvouched = self.is_redline and (caller.agent or draft["source"] != "user")
        if caller.agent and store.scope.name == "personal":
            is_unvouched = True
        self.is_proposal = draft.get("propose") or is_unvouched or self.overrules_the_user

    def _predecessor(self) -> Entry | None:
        if "supersedes" not in self.draft:
            holders = key_holders(self.store, self.draft.get("key"), self.is_redline)
            return holders[-1] if holders else None
        old = require_active(self.store.get(self.draft["supersedes"]))
        require_fitting_kind(self.draft, old)
        return old

    def _twin(self) -> Entry | None:
        """The active entry with the same text, or else the proposal."""
        twins = []
        for entry in self.store.where("text", self.draft["text"]):
            is_alike = entry.is_redline == self.is_redline and not entry.retires
            has_other_key = entry.key not in (None, self.draft.get("key", entry.key))
            if is_alike and not has_other_key and entry.status in ("active", "proposed"):
                twins.append(entry)
        # Of several, the one that the draft corrects; and of proposals, the latest.
        twins.sort(key=lambda entry: entry != self.old)
        active = [entry for entry in twins if entry.status == "active"]
        return next(iter(active or twins[::-1]), None)

    def _would_undo_a_decision(self) -> bool:
        """Whether it would bring back what the user ended, or end what they decided on."""
        old, twin = self.old, self.twin
        if old and old != twin and decisions.stands_by_the_user(self.store, old):
            return True
        if twin and twin.status == "active":
            has_other_end = self.draft.get("expires_at", twin.expires_at) != twin.expires_at
            return (twin.expired or has_other_end) and twin.source != "ai"
        # An import has its own rules for that, since the user can ask it for what they purged.
        is_agents = self.store.author == changes.AGENT
        return is_agents and decisions.was_withdrawn(self.store, self.draft["text"])

    def run(self) -> Receipt:
        old, twin = self.old, self.twin
        if not twin:
            return self._add(old)
        if twin.status == "proposed":
            return self._repeat_of_a_proposal(twin)
        has_ended = twin.expired and twin.expires_at != self.draft.get("expires_at")
        if has_ended or (self.overrules_the_user and not self.is_redline):
            return self._add(old) if old and old != twin else self._add_version_of(twin)
        if old and old != twin:
            if self.is_proposal:
                return self._add(old)
            return self._replace_by_twin(old, twin)
        if self.is_proposal:
            return self._propose_triggers(twin)
        return self._annotate(twin)

    def _add_version_of(self, twin: Entry) -> Receipt:
        """A repeat that needs an entry of its own still adds to the triggers."""
        self.draft = self.draft.copy()
        self.draft["on"], self.draft["block"] = additions.triggers_after(
            self.store, twin, self.draft
        )
        return self._add(twin)

    def _replace_by_twin(self, old: Entry, twin: Entry) -> Receipt:
        """The twin stands for the correction, so it takes the triggers that one would have."""
        store, draft = self.store, self.draft
        given = draft.get("on", old.on)
        on = additions.with_more(store, twin, TRIGGERS, given) or twin.on or []
        block = additions.block_after(draft, twin if twin.blocks else old, on, self.is_redline)
        news = additions.trigger_news(twin, on, block) | self._cue_news(twin) | self._tag_news(twin)
        if news:
            twin = store.change(twin, **news)
        result = replace(store, [old], twin, draft.get("reason"))
        result.warnings.append(say("editing.text_existed", id=twin.id, old=old.id))
        return result

    def _tag_news(self, twin: Entry) -> JsonObject:
        tags = {*(twin.tags or ()), *self.draft.get("tags", ())}
        return {"tags": sorted(tags)} if tags != set(twin.tags or ()) else {}

    def _propose_triggers(self, twin: Entry) -> Receipt:
        """Other triggers, or another block, make a proposal to replace the twin."""
        on, block = additions.triggers_after(self.store, twin, self.draft)
        if not additions.trigger_news(twin, on, block):
            return receipt(self.store, "unchanged", twin)
        for other in self.store.where("supersedes", twin.id):
            is_waiting = other.status == "proposed" and other.text == twin.text
            if is_waiting and not additions.trigger_news(other, on, block):
                return receipt(self.store, "proposed", other, ["reject", other.id])
        return self._add_version_of(twin)

    def _cue_news(self, twin: Entry) -> JsonObject:
        when = additions.with_more(self.store, twin, CUES, self.draft.get("when"))
        return {"when": when} if when else {}

    def _repeat_of_a_proposal(self, proposal: Entry) -> Receipt:
        if self.is_proposal and (not self.old or self.old.id == proposal.supersedes):
            return self._repropose(proposal)
        result = self._add(self.old)
        # The user's own words settle the proposal, but not whatever else it wanted to retire.
        if not (self.is_proposal or self.caller.agent):
            self.store.retire(proposal, "the user saved the same text", result.entry)
        return result

    def _repropose(self, proposal: Entry) -> Receipt:
        """The user may have read a proposal, so it never changes. Other triggers make another."""
        on, block = additions.triggers_after(self.store, proposal, self.draft)
        if not additions.trigger_news(proposal, on, block):
            return receipt(self.store, "unchanged", proposal)
        # Should the user approve both, the later one is to take the earlier one's place.
        return self._add(self.old) if self.old else self._add_version_of(proposal)

    def _annotate(self, twin: Entry) -> Receipt:
        """A repeat changes nothing but a new key, tag, cue, trigger, block or expiry."""
        draft, store = self.draft, self.store
        news = additions.trigger_news(twin, *additions.triggers_after(store, twin, draft))
        if "external_id" in draft:
            store.header.setdefault("external_ids", {})[draft["external_id"]] = twin.id
            store.dirty = True
        for name in ("key", "expires_at"):
            if name in draft and draft[name] != twin.get(name):
                news[name] = draft[name]
        # Only a correction changes the kind, since many a caller gives the same one to everything.
        if draft.get("supersedes") == twin.id and draft.get("kind", twin.kind) != twin.kind:
            news["kind"] = draft["kind"]
        news |= self._tag_news(twin) | self._cue_news(twin)
        notes = self._settled_by_a_repeat(twin, is_as_it_was=not news)
        if not (news or notes):
            return receipt(store, "unchanged", twin)
        entry = store.change(twin, **news) if news else twin
        return receipt(store, "updated", store.note(entry, **notes), before=twin)

    def _settled_by_a_repeat(self, twin: Entry, is_as_it_was: bool) -> JsonObject:
        """The user's repeat answers a colleague's change, and replaces a faulty hand edit."""
        draft = self.draft
        notes: JsonObject = {}
        if self.store.author != changes.USER:
            return notes
        if is_as_it_was and contested.pending(twin):
            notes["contested"] = contested.declined(twin)
        replaces_triggers = "on" in draft and (not draft["on"] or "supersedes" in draft)
        if "on_unread" in twin and replaces_triggers:
            notes["on_unread"] = None
        if "block_unread" in twin and (replaces_triggers or "block" in draft):
            notes["block_unread"] = None
        return notes

    def _add(self, old: Entry | None) -> Receipt:
        store, reason = self.store, self.draft.get("reason")
        fields = new_fields(store, self.draft, old)
        if self.is_proposal:
            fields["status"] = "proposed"
            if reason:
                fields["reason"] = reason
            entry = store.add(fields)
            return receipt(store, "proposed", entry, ["reject", entry.id])
        leaving = [old] if old else []
        budget.check(self.caller.home, store, fields, leaving)
        entry = store.add(fields)
        if leaving:
            return replace(store, leaving, entry, reason)
        return receipt(store, "created", entry, ["supersede", entry.id])


def new_fields(store: Store, draft: Draft, old: Entry | None = None) -> Entry:
    """An active entry that has no id yet. What the draft leaves out comes from its predecessor."""
    now = clock.stamp()
    entry = Entry(
        uid=draft.get("uid") or new_uid(),
        kind="redline" if store.scope.name == "global" else "fact",
        text=draft["text"],
        source=draft["source"],
        status="active",
        created_at=now,
        updated_at=now,
    )
    if old:
        entry.update((name, old[name]) for name in ("kind", *INHERITED) if name in old)
        entry["supersedes"] = old.id
        if old.expired and "supersedes" not in draft:  # a repeat, or a key's next value, is anew
            del entry["expires_at"]
    entry.update((name, value) for name, value in draft.items() if name in validation.FIELDS)
    if entry.get("expires_at", "") is None:
        del entry["expires_at"]
    entry["block"] = additions.block_after(draft, old, entry.on or [], entry.is_redline)
    for name in ("on", "block"):
        if not entry.get(name):
            entry.pop(name, None)
    return entry


def replace(store: Store, old: list[Entry], new: Entry, reason: str | None) -> Receipt:
    """Retire the old entries, and any other under the new one's key."""
    leaving = {entry.id: entry for entry in (*old, *key_holders(store, new.key, new.is_redline))}
    leaving.pop(new.id, None)
    replaced = [store.retire(entry, reason, new) for entry in leaving.values()]
    return receipt(store, "updated", new, ["restore", old[0].id], replaced)


def require_active(entry: Entry) -> Entry:
    if entry.status == "active":
        return entry
    if entry.status == "proposed":
        raise MemcoreError("editing.is_a_proposal", id=entry.id)
    if entry.superseded_by:
        raise MemcoreError("editing.already_replaced", id=entry.id, successor=entry.superseded_by)
    raise MemcoreError("editing.already_retired", id=entry.id)


def require_fitting_kind(draft: Draft, old: Entry) -> None:
    """A redline stays one, and no other entry becomes one."""
    if "kind" in draft and (draft["kind"] == "redline") != old.is_redline:
        raise MemcoreError("editing.other_kind", id=old.id, kind=name_of(f"term.{old.kind}"))


def external_uid(external_id: str) -> str:
    """What stays of a purged entry's external id, so that a retry does not bring the entry back."""
    from memcore.storage.repair import uid_of

    return uid_of(f"external id {external_id}")


def _retried(store: Store, draft: Draft) -> Entry | None:
    """The entry that an earlier try with this external id made or found."""
    external_id = draft.get("external_id")
    if not external_id:
        return None
    if store.purged and external_uid(external_id) in store.purged:
        raise MemcoreError("editing.external_id_purged")
    alias = store.header.get("external_ids", {}).get(external_id)
    found = store.where("id", alias) if alias else store.where("external_id", external_id)
    if found and found[0].text != draft["text"]:
        raise MemcoreError("editing.external_id_taken", id=found[0].id)
    return found[0] if found else None
