"""One machine corrects an entry while another changes the details of the old wording."""

import pytest
from support import needs_git, sync

pytestmark = needs_git
OLD, NEW = "Migrations are reversible", "Migrations must be reversible"
DETAILS = {
    "when": ["rollback"],
    "on": ["path:db/**"],
    "tags": ["database"],
    "kind": "decision",
    "expires_at": "2999-01-01T00:00:00Z",
}


@pytest.fixture(autouse=True)
def old_wording_on_both(a, b):
    a.memory.capture(OLD)
    sync(a, b)


def details_on(machine):
    [entry] = machine.memory.list()
    assert entry.text == NEW
    return {name: entry.get(name) for name in DETAILS}


def change_every_detail(machine):
    machine.memory.capture(OLD, on=DETAILS["on"])
    machine.memory.amend("p1", **{name: DETAILS[name] for name in DETAILS.keys() - {"on"}})


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize("correction_goes_first", [False, True])
def test_the_correction_inherits_them_all_the_same(a, b, by_hand, correction_goes_first):
    if by_hand:
        a.edit_by_hand(OLD, NEW)
    else:
        a.memory.supersede("p1", NEW)
    change_every_detail(b)
    sync(*((a, b, a) if correction_goes_first else (b, a, b)))
    assert details_on(a) == details_on(b) == DETAILS


def test_what_the_correction_gave_itself_stays(a, b):
    a.memory.supersede("p1", NEW, kind="lesson", tags=["schema"])
    change_every_detail(b)
    sync(a, b, a)
    assert details_on(a) == details_on(b) == DETAILS | {"kind": "lesson", "tags": ["schema"]}


def test_what_was_passed_on_can_be_changed_for_good(a, b):
    a.memory.supersede("p1", NEW)
    change_every_detail(b)
    sync(b, a)
    a.memory.amend("p2", kind="fact", expires_at="never")
    sync(a, b, a)
    assert details_on(a) == details_on(b) == DETAILS | {"kind": "fact", "expires_at": None}


def test_a_cue_that_the_edit_by_hand_removed_stays_removed(a, b):
    a.memory.amend("p1", when=["downgrade", "revert"])
    sync(a, b)
    a.edit_by_hand(OLD, NEW)
    a.edit_by_hand('"downgrade", ', "")
    b.memory.amend("p1", when=["rollback"])
    sync(a, b, a)
    assert details_on(a)["when"] == details_on(b)["when"] == ["revert", "rollback"]


def test_a_corrected_redline_takes_no_expiry_unasked(a, b):
    a.memory.capture("Never drop a table", "redline")
    sync(a, b)
    b.memory.approve("g1")
    a.memory.supersede("g1", "Never drop a table or a column")
    b.memory.amend("g1", expires_at="1d")
    sync(b, a)
    [redline] = a.memory.list(kind="redline")
    assert (redline.text, redline.expires_at) == ("Never drop a table or a column", None)
