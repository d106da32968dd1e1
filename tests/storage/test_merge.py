"""The laws of merging, over real histories: changes, exchanges and purges in any order."""

import itertools

from hypothesis import given
from hypothesis import strategies as st

from memcore.model import changes
from memcore.model.entry import Entry
from memcore.model.lists import CUES, GROWING
from memcore.storage import merge
from memcore.storage.home import Home
from memcore.storage.snapshot import Snapshot
from memcore.storage.store import Store

UIDS = st.sampled_from("abcd")
TIMES = st.sampled_from(
    ["2026-01-01T00:00:00Z", "2026-01-01T00:00:00.500Z", "2026-02-01T00:00:00Z"]
)
STATUSES = st.sampled_from(["active", "retired", "proposed"])
FEEDBACK = st.sets(st.sampled_from(["helpful", "overruled"]), min_size=1).map(
    lambda verdicts: [
        {"at": "2026-01-01T00:00:00Z", "verdict": verdict} for verdict in sorted(verdicts)
    ]
)
MANY_CUES = [[f"{letter}{number}" for number in range(12)] for letter in "mn"]
CUE_LISTS = st.sampled_from([["x"], ["X"], ["y", "x"], ["x", "z"], *MANY_CUES])
TRIGGER_LISTS = st.sampled_from([["run:x"], ["run:X"], ["path:y", "run:x"]])
# As format 1 or an import wrote them: one uid can have any status, time and successor on each side.
WRITTEN = st.fixed_dictionaries(
    {"status": STATUSES, "updated_at": TIMES, "created_at": TIMES},
    optional={
        "superseded_by": UIDS,
        "feedback": FEEDBACK,
        "reviewed_at": TIMES,
        "tags": st.just(["ops"]),
        "when": CUE_LISTS,
        "on": TRIGGER_LISTS,
        "block": st.just(True),
    },
)
RETIRED = st.fixed_dictionaries({"status": st.just("retired"), "superseded_by": UIDS})
KEYS = st.fixed_dictionaries({}, optional={"key": st.sampled_from("kl")})
TAGS = st.fixed_dictionaries({}, optional={"tags": st.sampled_from([["x"], ["y"]])})
WHENS = st.fixed_dictionaries({}, optional={"when": CUE_LISTS})
VALUES = st.one_of(
    st.tuples(st.just("status"), st.fixed_dictionaries({"status": STATUSES})),
    st.tuples(st.just("status"), RETIRED),
    st.tuples(st.just("key"), KEYS),
    st.tuples(st.just("tags"), TAGS),
    st.tuples(st.just("when"), WHENS),
    st.tuples(st.just("on"), st.fixed_dictionaries({}, optional={"on": TRIGGER_LISTS})),
    st.tuples(st.just("block"), st.fixed_dictionaries({}, optional={"block": st.just(True)})),
)
SIDES = st.integers(0, 2)
STEPS = st.one_of(
    st.tuples(st.just("change"), SIDES, UIDS, VALUES, st.sampled_from(changes.AUTHORS[1:]), TIMES),
    st.tuples(st.just("exchange"), SIDES, SIDES),
    st.tuples(st.just("purge"), SIDES, UIDS),
    st.tuples(st.just("delete"), SIDES, UIDS, TIMES),
)


def delete_by_hand(snapshot, change_id, uid, at):
    deletion = changes.retirement("deleted", None, changes.DELETION, at, change_id)
    others = dict(snapshot.entries)
    del others[uid]
    return Snapshot(others, snapshot.purged, absent=snapshot.absent | {uid: deletion})


def change(snapshot, change_id, uid, new_value, author, at):
    entry = snapshot.entries[uid]
    aspect, value = new_value
    is_by_hand = aspect in GROWING and author == changes.USER
    had = map(GROWING[aspect].mark, entry.get(aspect, ())) if is_by_hand else ()
    known = changes.adding(entry.get("changes", ()), aspect, value, author, at, change_id, had)
    snapshot.entries[uid] = changes.applied(entry, known)


@st.composite
def three_snapshots(draw, endings=("",)):
    sides = []
    for _ in range(3):
        entries = []
        for uid, fields in draw(st.dictionaries(UIDS, WRITTEN)).items():
            text = uid + draw(st.sampled_from(endings))
            record = {"id": uid, "uid": uid, "kind": "fact", "source": "doc", "text": text}
            entries.append(Entry(record | fields))
        sides.append(Snapshot.of_entries(entries, {}))
    steps = draw(st.lists(STEPS, max_size=12))
    for number, (step, side, *details) in enumerate(steps):
        snapshot = sides[side]
        if step == "exchange":
            sides[side] = snapshot.joined(sides[details[0]])
        elif step == "purge":
            sides[side] = snapshot.joined(Snapshot({}, details))
        elif step == "delete" and details[0] in snapshot.entries:
            sides[side] = delete_by_hand(snapshot, str(number), *details)
        elif step == "change" and details[0] in snapshot.entries:
            change(snapshot, str(number), *details)
    return sides


@given(three_snapshots())
def test_joining_is_commutative_associative_and_idempotent(snapshots):
    a, b, c = snapshots
    assert vars(a.joined(b)) == vars(b.joined(a))
    assert vars(a.joined(b).joined(c)) == vars(a.joined(b.joined(c)))
    assert vars(a.joined(a)) == vars(a)


@given(three_snapshots())
def test_joined_cues_are_within_the_limit_and_lack_those_that_were_removed(snapshots):
    a, b, c = snapshots
    for entry in a.joined(b).joined(c).entries.values():
        marks = [CUES.mark(cue) for cue in entry.when or ()]
        assert len(marks) <= CUES.most
        assert changes.removed(entry.changes or (), "when").isdisjoint(marks)


@given(three_snapshots(endings="xyz"))
def test_no_text_is_lost_to_another_that_claims_its_uid(snapshots):
    a, b, c = snapshots
    joined = a.joined(b).joined(c)
    kept = {entry["text"] for entry in joined.entries.values()}
    for side in snapshots:
        for uid, entry in side.entries.items():
            if uid not in joined.purged:
                assert entry["text"] in kept


@given(snapshots=three_snapshots())
def test_stores_say_the_same_in_any_order_apart_from_local_ids(snapshots):
    whole = snapshots[0].joined(snapshots[1]).joined(snapshots[2])
    for order in itertools.permutations(snapshots):
        store, staying = Store(Home().project("unsaved")), set()
        for snapshot in (*order, whole):
            staying = {entry.uid for entry in merge.absorb(store, snapshot).kept}
        result = Snapshot.of(store)
        for entry in result.entries.values():
            entry.pop("replaced_purged", None)  # only a store that held the purged entry can know
        assert vars(result.joined(whole)) == vars(whole)
        # An entry differs only while it waits for this user, which every merge reports.
        differing = {uid for uid, entry in whole.entries.items() if result.entries[uid] != entry}
        assert differing == staying
        assert result.purged == whole.purged
        assert len({entry.id for entry in store.entries()}) == store.size


@given(TIMES, TIMES)
def test_a_change_outranks_what_it_knew_of_whatever_the_clocks_say(first_time, second_time):
    written = {"uid": "a", "kind": "fact", "text": "a", "status": "proposed"}
    written |= {"created_at": first_time, "updated_at": first_time}
    approval = changes.adding([], "status", {"status": "active"}, changes.USER, first_time, "1")
    retired = {"status": "retired"}
    retirement = changes.adding(approval, "status", retired, changes.USER, second_time, "2")
    stale = Snapshot({"a": changes.applied(Entry(written), approval)})
    current = Snapshot({"a": changes.applied(Entry(written), retirement)})
    joined = stale.joined(current).entries["a"]
    assert joined["status"] == "retired"
    assert changes.disputed(joined) == []
