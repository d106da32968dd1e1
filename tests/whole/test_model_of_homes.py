"""Three homes that import, edit, sync, restore, anchor, clone and rename, against the invariants.

Homes 0 and 1 are one user's, and sync everything. Home 2 is a colleague's, who shares one
repository with home 0. The model does not predict each store. It records who decided what, and
checks that nothing else had an effect.
"""

import itertools
import json
from contextlib import suppress
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from support import everything_in, machine_examples, texts

from memcore import MemcoreError, Memory
from memcore.projects import registration
from memcore.transfer.sync.exchange import Exchange
from memcore.transfer.sync.reporting import Reporter

PICKS = st.integers(0, 50)
HOMES = st.integers(0, 2)
KINDS = st.sampled_from(
    [("fact", "project"), ("fact", "project"), ("redline", "project"), ("redline", "global")]
)
numbers = itertools.count()


class Seat:
    """Where someone works: a clone of a repository, or a tenant's name."""

    def __init__(self, home, origin=None, folder=None, tenant=None):
        self.home = home
        self.origin = origin
        self.folder = folder
        self.tenant = tenant
        self.in_force = {}  # text -> entry, as of the last step


class Homes(RuleBasedStateMachine):
    def __init__(self, world):
        super().__init__()
        self.root = world.folder(f"run{next(numbers)}")
        self.homes = [self.root / f"home{number}" for number in range(3)]
        self.remotes = {"everything": {}, "project": {}}
        self.backups = [[], [], []]
        self.seats = [self.clone(home, "shop") for home in range(3)]
        self.seats += [self.clone(home, "blog") for home in range(2)]
        for home, tenant in itertools.product(range(2), ("alice", "bob")):
            self.seats.append(Seat(home, tenant=tenant))
        # text -> the seat and the name that its project had then; or None if for every project
        self.written = {}
        self.moved = set()  # texts that the user has copied or brought into another project
        self.family = {}  # text -> the first wording of its entry
        self.accepted = [set(), set(), set()]  # the redlines that each home's user has put in force
        self.ended = [set(), set(), set()]  # the texts that each home's user has taken out of force
        self.replaced = set()  # by a correction, wherever and by whomever
        self.withdrawn = set()  # the families of which a user has ended a wording and given none
        self.revived = set()
        self.purged = [set(), set(), set()]
        self.by_user = True  # whether the last step was the user's own change in its home

    def clone(self, home, origin, folder=None):
        folder = folder or self.root / f"work{home}" / f"{origin}{next(numbers)}"
        (folder / ".git/logs").mkdir(parents=True)
        (folder / ".git/config").write_text(
            f'[remote "origin"]\nurl = https://example.com/{origin}\n'
        )
        (folder / ".git/logs/HEAD").write_text("0 1 test 0 +0000\tclone: from somewhere\n")
        return Seat(home, origin, folder)

    def seat(self, pick):
        return self.seats[pick % len(self.seats)]

    def memory(self, seat, actor="user"):
        return Memory(seat.folder, self.homes[seat.home], project=seat.tenant, actor=actor)

    def entry(self, seat, pick, status):
        entries = [entry for entry in self.memory(seat).list(status=status) if not entry.retires]
        entries = [entry for entry in entries if not (seat.tenant and entry.scope == "global")]
        return entries[pick % len(entries)] if entries else None

    def new_text(self, seat, is_global, like=None):
        text = f"remark zq{next(numbers)}x"
        self.written[text] = None if is_global else (seat, self.memory(seat).where()["name"])
        self.family[text] = self.family[like] if like else text
        return text

    def end(self, seat, text, has_successor=False):
        self.ended[seat.home].add(text)
        if has_successor:
            self.replaced.add(text)
        else:
            self.withdrawn.add(self.family[text])

    @rule(seat=PICKS, kind=KINDS, actor=st.sampled_from(["user", "user", "agent"]))
    def capture(self, seat, kind, actor):
        seat = self.seat(seat)
        self.by_user = actor == "user"
        text = self.new_text(seat, kind[1] == "global")
        self.memory(seat, actor).capture(text, kind[0], "user", scope=kind[1])
        if actor == "user":
            self.accepted[seat.home].add(text)

    @rule(
        seat=PICKS,
        pick=PICKS,
        correcting=st.booleans(),
        actor=st.sampled_from(["user", "user", "agent"]),
    )
    def supersede(self, seat, pick, correcting, actor):
        seat = self.seat(seat)
        self.by_user = actor == "user"
        entry = self.entry(seat, pick, "active")
        if not entry:
            return
        text = self.new_text(seat, entry.scope == "global", entry.text) if correcting else None
        receipt = self.memory(seat, actor).supersede(entry.id, text)
        if actor == "user":
            self.accepted[seat.home].add(text)
            self.end(seat, entry.text, correcting)
        elif receipt.decision != "proposed":
            self.replaced.add(entry.text)

    @rule(
        seat=PICKS, pick=PICKS, action=st.sampled_from(["approve", "approve", "reject", "restore"])
    )
    def decide(self, seat, pick, action):
        seat = self.seat(seat)
        self.by_user = True
        entry = self.entry(seat, pick, "retired" if action == "restore" else "proposed")
        if not entry:
            return
        with suppress(MemcoreError):  # what it would replace has changed since
            receipt = getattr(self.memory(seat), action)(entry.id)
            if action == "reject":
                self.end(seat, entry.text, has_successor=bool(entry.held))
                return
            self.accepted[seat.home].add(entry.text)
            self.revived.add(entry.text)
            for old in receipt.replaced:
                self.end(seat, old.text, has_successor=True)

    @rule(seat=PICKS, pick=PICKS, block=st.booleans())
    def set_triggers(self, seat, pick, block):
        seat = self.seat(seat)
        self.by_user = True
        entry = self.entry(seat, pick, "active")
        if entry:
            on, block = f"run:tool{next(numbers)}", block and entry.is_redline
            self.memory(seat).supersede(entry.id, entry.text, on=on, block=block)

    @rule(seat=PICKS, pick=PICKS, status=st.sampled_from(["active", "proposed"]))
    def purge(self, seat, pick, status):
        seat = self.seat(seat)
        self.by_user = True
        entry = self.entry(seat, pick, status)
        if entry:
            self.memory(seat).purge(entry.id)
            self.end(seat, entry.text)
            if "file" not in (entry.evidence or ()):  # another project may have imported the same
                self.purged[seat.home].add(entry.text)

    @rule(seat=PICKS, pick=PICKS, edit=st.sampled_from(["reword", "retire", "delete"]))
    def edit_by_hand(self, seat, pick, edit):
        seat = self.seat(seat)
        self.by_user = True
        entry = self.entry(seat, pick, "active")
        if not entry:
            return
        is_global = entry.scope == "global"
        if is_global:
            store = self.homes[seat.home] / "memory_store.json"
        else:
            store = Path(self.memory(seat).where()["store"])
        document = json.loads(store.read_bytes())
        [line] = [line for line in document["entries"] if line["text"] == entry.text]
        if edit == "reword":
            line["text"] = self.new_text(seat, is_global, entry.text)
            self.accepted[seat.home].add(line["text"])
        elif edit == "retire":
            line["status"] = "retired"
        else:
            document["entries"].remove(line)
        store.write_text(json.dumps(document, indent=1))
        self.end(seat, entry.text, edit == "reword")

    @rule(seat=PICKS, number=st.integers(0, 1))
    def import_the_repositorys_notes(self, seat, number):
        seat = self.seat(seat)
        self.by_user = False
        if seat.tenant:
            return
        fact, rule = (f"remark zq{seat.origin}{kind}{number}x" for kind in ("fact", "rule"))
        for text in (fact, rule):
            self.written[text] = None
            self.family.setdefault(text, text)
        path = seat.folder / f"notes{number}.jsonl"
        path.write_text(f'{{"text": "{fact}"}}\n{{"text": "{rule}", "kind": "redline"}}')
        self.memory(seat).import_files(path)

    @rule(home=st.integers(0, 1))
    def sync_everything(self, home):
        self.exchange(self.seats[home], "everything")

    @rule()
    def sync_both_machines(self):
        for home in (0, 1, 0):
            self.sync_everything(home)
            self.the_five_invariants_hold()

    @rule(home=st.sampled_from([0, 2]))
    def sync_with_the_team(self, home):
        registration.register(self.memory(self.seats[home]).caller)
        self.exchange(self.seats[home], "project")

    def exchange(self, seat, extent):
        self.by_user = False
        choice = {"remote": extent, "extent": extent}
        reporter = Reporter([choice], dry_run=False)
        remote = self.remotes[extent]
        remote |= Exchange(self.memory(seat).caller, choice, reporter).run(remote)
        assert reporter.report["problems"] == []
        if extent == "project":
            sent = b"".join(remote.values())
            assert [text for text in self.private_texts() if text.encode() in sent] == []

    def private_texts(self):
        for text, place in self.written.items():
            is_private = place is None or place[0].tenant
            if is_private and "fact" not in text and text not in self.moved:
                yield text

    @rule(home=HOMES)
    def back_up(self, home):
        path = self.root / f"{next(numbers)}.zip"
        with suppress(MemcoreError):  # there may be nothing yet
            self.memory(self.seats[home]).create_backup(path)
            self.backups[home].append(path)

    @rule(home=HOMES, pick=PICKS)
    def restore_a_backup(self, home, pick):
        self.by_user = False
        if self.backups[home]:
            path = self.backups[home][pick % len(self.backups[home])]
            self.memory(self.seats[home]).restore_backup(path)

    @rule(seat=PICKS, name=st.sampled_from(["acme", "globex"]))
    def anchor(self, seat, name):
        seat = self.seat(seat)
        self.by_user = True
        if seat.tenant:
            return
        memory = self.memory(seat)
        if not memory.where()["name"]:  # its entries come along, with those of its other copies
            for text, place in self.written.items():
                if place and place[1] and seat.home != 2:
                    self.moved.discard(text)
                elif place and place[0].origin == seat.origin:
                    self.moved.add(text)
            self.moved |= set(texts(memory.list(all=True)))
        memory.anchor(name)

    @precondition(lambda self: len(self.seats) < 12)
    @rule(seat=PICKS, how=st.sampled_from(["beside it", "after a rename", "after a move"]))
    def clone_again(self, seat, how):
        seat = self.seat(seat)
        self.by_user = True
        if seat.tenant or (how == "after a move" and self.memory(seat).where()["name"]):
            return
        path = None if how == "beside it" else seat.folder
        if path:
            parent = path.parent if how == "after a rename" else self.root
            seat.folder = path.rename(parent / f"moved{next(numbers)}")
        self.seats.append(self.clone(seat.home, seat.origin, path))
        self.capture(len(self.seats) - 1, ("fact", "project"), "user")

    @invariant()
    def the_five_invariants_hold(self):
        for seat in self.seats:
            memory = self.memory(seat)
            in_force = {entry.text: entry for entry in memory.list()}
            self.redlines_are_seen_and_the_users(seat, memory, in_force)
            self.nothing_crosses_projects(seat, memory)
            self.recall_is_selective_and_never_fails(memory, in_force)
            if not self.by_user:
                self.what_was_decided_stays(seat, in_force)
                self.nobody_else_changes_a_block(seat, in_force)
            seat.in_force = in_force
        for home, purged in zip(self.homes, self.purged):
            stored = everything_in(home) if purged else b""
            assert not [text for text in purged if text.encode() in stored]

    def redlines_are_seen_and_the_users(self, seat, memory, in_force):
        redlines = {text for text, entry in in_force.items() if entry.is_redline}
        assert set(texts(memory.replay("continue").redlines)) == redlines
        assert redlines <= self.accepted[seat.home]

    def nothing_crosses_projects(self, seat, memory):
        name = memory.where()["name"]
        for entry in memory.list(all=True):
            if not self.written[entry.text]:
                continue
            writer, writers_name = self.written[entry.text]
            assert writer.tenant == seat.tenant
            if entry.source == "user":
                assert (writer.home == 2) == (seat.home == 2)
            if entry.text in self.moved or writer is seat:
                continue
            if name and writers_name:
                assert name == writers_name
            elif not (name or writers_name):
                assert writer.origin == seat.origin
                assert writer.home != seat.home

    def recall_is_selective_and_never_fails(self, memory, in_force):
        assert memory.replay("continue").recalled == []
        for text in list(self.written)[-2:]:
            result = memory.replay(text.split()[1])
            assert result.errors == []
            is_due = text in in_force and not in_force[text].is_redline
            assert texts(result.recalled) == ([text] if is_due else [])

    def nobody_else_changes_a_block(self, seat, in_force):
        if seat.home != 2:  # only the colleague has no other machine to change one on
            return
        for text in seat.in_force.keys() & in_force.keys():
            before, after = seat.in_force[text], in_force[text]
            if before.is_redline and before.uid == after.uid:
                assert after.on == before.on
                assert after.block == before.block

    def what_was_decided_stays(self, seat, in_force):
        if self.memory(seat).where()["to_join"] and not self.memory(seat).where()["id"]:
            return  # a clone that has written nothing is only told of a name given elsewhere
        families = {self.family[text] for text in in_force}
        for text in seat.in_force.keys() - in_force.keys():
            if self.family[text] not in self.withdrawn:
                assert text in self.replaced
                assert self.family[text] in families or not seat.in_force[text].is_redline
        for text in in_force.keys() - seat.in_force.keys():
            is_own_import = "fact" in text and not self.memory(seat).show(in_force[text].id).changes
            # A wording comes back where the one that replaced it was purged elsewhere.
            stands_in = in_force[text].is_redline and self.family[text] in self.withdrawn
            assert (
                text not in self.ended[seat.home]
                or text in self.revived
                or is_own_import
                or stands_in
            )


def test_the_invariants_hold_across_homes(world):
    examples = machine_examples(12)
    run_state_machine_as_test(
        lambda: Homes(world), settings=settings(max_examples=examples, stateful_step_count=40)
    )
