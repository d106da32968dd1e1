"""The audit says where it stands, and what each answer did."""

from pathlib import Path

import pytest
from console_steps import card, dialog, message, press, visit
from playwright.sync_api import expect
from support import texts

from memcore.editing.transaction import changing


@pytest.fixture
def entries():
    """Each test brings its own."""


def test_an_audit_keeps_its_place_and_ends_with_what_changed(page, memory):
    memory.capture("Never push to main", kind="redline")
    memory.capture("Ask before deleting", kind="redline")
    visit(page, "audit")
    press(page, "Keep")
    expect(card(page)).to_contain_text("2 of 2")
    page.reload()
    expect(card(page)).to_contain_text("2 of 2")
    press(page, "Retire")
    press(page, "Finish the audit")
    expect(card(page)).to_contain_text("kept or approved 1, reworded 0, retired 1")
    due = memory.audit_agenda()["next_due"][:10]
    expect(card(page)).to_contain_text(f"The next audit is due on {due}")
    page.reload()
    expect(card(page)).to_contain_text("This audit is done")
    visit(page, "overview")
    expect(page.locator("main")).to_contain_text(f"next due: {due}")


def test_the_end_says_what_remains_and_leads_on(page, memory):
    memory.capture_many({"text": f"Proposal {number}", "propose": True} for number in range(22))
    skipped = ",".join(item["key"] for item in memory.audit_agenda()["items"])
    visit(page, f"audit?skipped={skipped}")
    expect(card(page)).to_contain_text("21 of 22")
    press(page, "Approve")
    expect(card(page)).to_contain_text("22 of 22")
    press(page, "Skip")
    expect(card(page)).to_contain_text("Skipped: 21")
    press(page, "Go through the skipped items")
    expect(card(page)).to_contain_text("Proposal 0")


def test_a_contradiction_of_three_is_followed_to_its_end(page, memory):
    memory.capture_many({"text": f"Staging listens on port {port}"} for port in (6543, 7654, 8765))
    visit(page, "audit")
    for left in (2, 1):
        expect(card(page)).to_contain_text("These may contradict")
        press(page, card(page).get_by_role("button", name="Retire").first.inner_text()[:9])
        expect(message(page)).to_contain_text("Retired")
        assert len(memory.list()) == left
        press(page, "Dismiss")
    expect(card(page)).to_contain_text("That was everything")


def test_overruling_rejecting_and_merging_each_say_what_happened(page, memory, agent):
    memory.capture("Never push to main", kind="redline")
    agent.capture("Ask before deleting", kind="redline")
    memory.capture_many({"text": f"Staging listens on port {port}"} for port in (6543, 7654))
    visit(page, "audit")
    press(page, "I overruled it")
    press(page, "Save")
    expect(message(page)).to_contain_text("Now keep, reword or retire it")
    press(page, "Keep")
    press(page, "Reject")
    expect(message(page)).to_contain_text("Rejected g2")
    press(page, "Merge")
    expect(dialog(page).get_by_role("heading")).to_have_text("Merge")
    expect(dialog(page).locator(".quote")).to_have_count(2)
    dialog(page).get_by_role("textbox").fill("Staging listens on two ports")
    press(page, "Save")
    expect(message(page)).to_contain_text("were merged into p3")
    assert texts(memory.list(kind="fact")) == ["Staging listens on two ports"]


def test_an_entry_that_has_left_its_file_is_asked_about(page, memory):
    notes = Path(memory.cwd, "NOTES.md")
    notes.write_text("- Invoices go out on the first Monday\n- The cache is flushed nightly\n")
    memory.import_files(notes)
    notes.write_text("- The cache is flushed nightly\n")
    visit(page, "audit")
    expect(card(page)).to_contain_text("Invoices go out")
    expect(card(page).locator(".chip", has_text="no longer in")).to_be_visible()


def test_a_learned_proposal_is_shown_with_its_source_and_its_words(page, memory):
    memory.add_source("ticket-7", "The customer wrote that refunds take five days")
    memory.flush_sources(lambda text: ["Refunds take five days"])
    visit(page, "audit")
    expect(card(page)).to_contain_text("ticket-7")
    expect(card(page)).to_contain_text("The customer wrote")


def test_a_redline_that_was_changed_elsewhere_says_how(page, memory):
    memory.capture("Never push to main", kind="redline", scope="project")
    with changing(memory.caller, memory.caller.project_scope()) as store:
        store.note(store.get("p1"), contested=[{"of": "status", "to": "retired", "refs": []}])
    visit(page, "audit")
    expect(card(page)).to_contain_text("Elsewhere, it was retired")
    press(page, "Keep")
    expect(card(page)).to_contain_text("That was everything")
