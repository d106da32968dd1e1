import itertools

from hypothesis import given
from hypothesis import strategies as st

from memcore import merge
from memcore.store import Store

UIDS = st.sampled_from("abcd")
TIMES = st.sampled_from(["2026-01-01T00:00:00Z", "2026-01-01T00:00:00.500Z", "2026-02-01T00:00:00Z"])
FEEDBACK = st.sets(st.sampled_from(["helpful", "overruled"]), min_size=1).map(
    lambda verdicts: [{"at": "2026-01-01T00:00:00Z", "verdict": verdict} for verdict in sorted(verdicts)]
)
FIELDS = st.fixed_dictionaries(
    {"text": st.sampled_from("xy"), "status": st.sampled_from(["active", "retired", "proposed"]), "updated_at": TIMES},
    optional={"superseded_by": UIDS, "feedback": FEEDBACK, "reviewed_at": TIMES},
)
SNAPSHOTS = st.builds(
    lambda entries, purged: merge.Snapshot({uid: {"uid": uid, **fields} for uid, fields in entries.items()}, purged),
    st.dictionaries(UIDS, FIELDS),
    st.sets(UIDS, max_size=1),
)


@given(SNAPSHOTS, SNAPSHOTS, SNAPSHOTS)
def test_joining_is_commutative_associative_and_idempotent(a, b, c):
    assert vars(a.joined(b)) == vars(b.joined(a))
    assert vars(a.joined(b).joined(c)) == vars(a.joined(b.joined(c)))
    assert vars(a.joined(a)) == vars(a)


@given(snapshots=st.lists(SNAPSHOTS, min_size=3, max_size=3))
def test_stores_end_the_same_in_any_order_apart_from_local_ids(world, snapshots):
    # As in a real store, a link names an entry that its own side has, and was made by one change at one moment.
    made = {}
    for each in snapshots:
        for uid, entry in each.entries.items():
            if "superseded_by" in entry:
                entry["superseded_by"] = made.setdefault((uid, entry["updated_at"]), entry["superseded_by"])
    snapshots = [
        merge.Snapshot.of([{"id": uid, **entry} for uid, entry in each.entries.items()], each.purged)
        for each in snapshots
    ]
    results = []
    for order in itertools.permutations(snapshots):
        store = Store(world.memory().context.home.project("unsaved"))
        for snapshot in (*order, order[0]):
            merge.absorb(store, snapshot)
        results.append(vars(merge.snapshot(store)))
        assert len({entry.id for entry in store.entries()}) == len(store.lines)
    assert all(result == results[0] for result in results)
