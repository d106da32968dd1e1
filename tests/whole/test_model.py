"""Every operation that changes something, over several projects, against a simple model."""

import itertools
import json
from contextlib import suppress

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from support import machine_examples, texts

from memcore import MemcoreError, Memory

FOLDERS = st.integers(0, 2)
ACTORS = st.sampled_from(["user", "agent"])
PICKS = st.integers(0, 30)
numbers = itertools.count()


class Model(RuleBasedStateMachine):
    """For each store, the status of each text. Every text is new, and has a word of its own."""

    def __init__(self, world):
        super().__init__()
        self.root = world.folder(f"run{next(numbers)}")
        self.folders = [world.folder(f"{self.root.name}/project{number}") for number in range(3)]
        self.stores = {"global": {}, "personal": {}, **{number: {} for number in range(3)}}
        self.store_of = {number: number for number in range(3)}  # anchoring changes this
        self.paused = set()
        self.replaces = {}
        self.purged = set()
        self.migrated = set()
        self.decided = set()  # what an agent can only propose to replace

    def memory(self, folder, actor="user"):
        return Memory(self.folders[folder], self.root / "home", actor=actor)

    def new_text(self):
        return f"remark zq{next(numbers)}x"

    def pick(self, folder, pick):
        """An entry in reach, with the model's store for it."""
        entries = [entry for entry in self.memory(folder).list(all=True) if not entry.retires]
        if not entries:
            return None, {}
        entry = entries[pick % len(entries)]
        name = self.store_of[folder] if entry.scope == "project" else entry.scope
        return entry, self.stores[name]

    def attempt(self, allowed, action):
        try:
            action()
        except MemcoreError:
            assert not allowed
        else:
            assert allowed
        return allowed

    @rule(
        folder=FOLDERS,
        actor=ACTORS,
        where=st.sampled_from(["project", "project", "global", "personal"]),
    )
    def capture(self, folder, actor, where):
        text, kind = self.new_text(), "redline" if where == "global" else "fact"
        self.memory(folder, actor).capture(text, kind, "user", scope=where)
        status = "proposed" if actor == "agent" and where != "project" else "active"
        self.stores[self.store_of[folder] if where == "project" else where][text] = status

    @rule(folder=FOLDERS, actor=ACTORS, pick=PICKS, correcting=st.booleans())
    def supersede(self, folder, actor, pick, correcting):
        entry, store = self.pick(folder, pick)
        if not entry or entry.text in self.migrated:
            return
        text = self.new_text() if correcting else None
        allowed = store[entry.text] == "active"
        if self.attempt(allowed, lambda: self.memory(folder, actor).supersede(entry.id, text)):
            proposing = actor == "agent" and (
                entry.scope != "project" or entry.text in self.decided
            )
            if text and actor == "user":
                self.decided.add(text)
            store[entry.text] = "active" if proposing else "retired"
            if text:
                store[text] = "proposed" if proposing else "active"
                self.replaces[text] = entry.text

    def family(self, text):
        return self.family(self.replaces[text]) if text in self.replaces else text

    def bring_into_force(self, store, text):
        for other in store:
            if store[other] == "active" and self.family(other) == self.family(text):
                store[other] = "retired"
        store[text] = "active"
        self.decided.add(text)

    @rule(
        folder=FOLDERS,
        actor=ACTORS,
        pick=PICKS,
        action=st.sampled_from(["approve", "reject", "restore"]),
    )
    def decide(self, folder, actor, pick, action):
        entry, store = self.pick(folder, pick)
        fits = entry and store[entry.text] == ("retired" if action == "restore" else "proposed")
        if fits and action == "approve" and store.get(self.replaces.get(entry.text)) == "retired":
            return  # what it would replace has changed since, which has a test of its own
        if not fits or entry.text in self.migrated:
            return
        method = getattr(self.memory(folder, actor), action)
        if not self.attempt(actor == "user", lambda: method(entry.id)):
            return
        if action == "reject":
            store[entry.text] = "retired"
        else:
            self.bring_into_force(store, entry.text)

    @rule(folder=FOLDERS, actor=ACTORS, pick=PICKS)
    def purge(self, folder, actor, pick):
        entry, store = self.pick(folder, pick)
        memory = self.memory(folder, actor)
        if not entry or not self.attempt(actor == "user", lambda: memory.purge(entry.id)):
            return
        for new, old in list(self.replaces.items()):
            if old == entry.text:
                self.migrated.add(new)  # whether it was the user's correction has gone with it
            if entry.text in (new, old):
                del self.replaces[new]
        del store[entry.text]
        self.note_what_a_purge_left(entry)

    def note_what_a_purge_left(self, purged):
        """The purge of an original takes every copy. The purge of a copy may leave others."""
        is_left = False
        for folder, name in self.store_of.items():
            if purged.copied and purged.text in texts(self.memory(folder).list(all=True)):
                is_left = True
            else:
                self.stores[name].pop(purged.text, None)
        if not is_left:
            self.purged.add(purged.text)

    @rule(folder=FOLDERS, pick=PICKS)
    def feedback(self, folder, pick):
        entry, _ = self.pick(folder, pick)
        if entry:
            self.memory(folder).feedback(entry.id, "helpful")

    @rule(folder=FOLDERS, origin=FOLDERS)
    def migrate(self, folder, origin):
        ours, theirs = self.stores[self.store_of[folder]], self.stores[self.store_of[origin]]
        if theirs and ours is not theirs:
            self.memory(folder).migrate(self.folders[origin])
            ours.update(theirs)
            # Which copy's later change wins is the merge tests' business.
            self.migrated.update(theirs)

    @rule(folder=FOLDERS, actor=ACTORS)
    def anchor(self, folder, actor):
        if self.store_of[folder] in self.paused or not self.attempt(
            actor == "user", lambda: self.memory(folder, actor).anchor("shared")
        ):
            return
        if self.store_of[folder] != "shared":
            self.stores.setdefault("shared", {}).update(self.stores.pop(folder))
            self.store_of[folder] = "shared"

    @rule(folder=FOLDERS, undoing=st.booleans())
    def import_a_file(self, folder, undoing):
        text = self.new_text()
        path = self.root / f"{next(numbers)}.jsonl"
        path.write_text(json.dumps({"text": text}))
        batch = self.memory(folder).import_files(path)["batch"]
        if undoing:
            self.memory(folder).undo_import(batch)
        self.stores[self.store_of[folder]][text] = "retired" if undoing else "active"

    @rule(folder=FOLDERS)
    def extract(self, folder):
        text, memory = self.new_text(), self.memory(folder)
        memory.add_source(f"source {next(numbers)}", f"Decision: {text}")
        memory.flush_sources()
        self.stores[self.store_of[folder]][text] = "proposed"

    @rule(folder=FOLDERS, pausing=st.booleans())
    def pause(self, folder, pausing):
        if pausing:
            self.memory(folder).pause()
            self.paused.add(self.store_of[folder])
        else:
            self.memory(folder).resume()
            self.paused.discard(self.store_of[folder])

    @rule()
    def back_up_and_restore(self):
        path = self.root / "backup.zip"
        with suppress(MemcoreError):  # there may be nothing yet
            self.memory(0).create_backup(path)
        if path.exists():
            self.memory(0).restore_backup(path)
            path.unlink()

    @invariant()
    def the_four_invariants_hold(self):
        def active(*names):
            return {
                text
                for name in names
                for text, status in self.stores[name].items()
                if status == "active"
            }

        everything = {text for store in self.stores.values() for text in store}
        for folder, own in self.store_of.items():
            memory = self.memory(folder)
            reach = self.stores["global"] | self.stores["personal"] | self.stores[own]
            entries = [entry for entry in memory.list(all=True) if not entry.retires]
            assert {entry.text: entry.status for entry in entries} == reach
            idle = memory.replay("continue")
            assert idle.errors == []
            assert idle.recalled == []
            assert set(texts(idle.redlines)) == (set() if own in self.paused else active("global"))
            standing = set(texts(idle.preferences))
            assert standing <= active("personal")
            assert bool(standing) == bool(active("personal") and own not in self.paused)
            for text in sorted(everything | self.purged)[-4:]:
                recalled = texts(memory.replay(text.split()[1]).recalled)
                is_due = text in active(own, "personal") - standing and own not in self.paused
                assert recalled == ([text] if is_due else [])

    def teardown(self):
        stored = b"".join(path.read_bytes() for path in self.root.glob("home/**/*.*"))
        assert not [text for text in self.purged if text.encode() in stored]


def test_the_engine_agrees_with_a_simple_model(world):
    examples = machine_examples(8)
    run_state_machine_as_test(
        lambda: Model(world), settings=settings(max_examples=examples, stateful_step_count=30)
    )
