"""The page changes what the user meant to change, once, and says so."""

from pathlib import Path

import pytest
from console_steps import card, click_twice, dialog, message, press, row, visit
from playwright.sync_api import expect
from support import ids, texts


@pytest.fixture
def entries(memory):
    memory.capture("Staging listens on port 6543", tags=["ops"], when=["database"])


def add(page, text, kind="fact"):
    press(page, "New memory")
    dialog(page).get_by_label("Text").fill(text)
    dialog(page).get_by_label("Kind").select_option(kind)


def test_a_double_click_answers_one_item_and_that_can_be_undone(page, memory):
    for text in ("Never push to main", "Ask before deleting", "Keep secrets out of logs"):
        memory.capture(text, kind="redline")
    visit(page, "audit")
    click_twice(page, card(page).get_by_role("button", name="Retire"))
    expect(message(page)).to_contain_text("Retired g1, “Never push to main”")
    assert ids(memory.list(kind="redline")) == ["g2", "g3"]
    press(page, "Undo")
    expect(card(page)).to_contain_text("Never push to main")
    assert ids(memory.list(kind="redline")) == ["g1", "g2", "g3"]


def test_a_second_click_does_not_reach_the_dialog_that_the_first_opened(page, memory, agent):
    agent.capture("Ask before deleting", kind="redline")
    visit(page, "memories?status=proposed")
    # Wherever the row is, Approve comes to lie under the pointer.
    page.evaluate(
        """() => document.styleSheets[0].insertRule(
            "dialog button.primary { position: fixed; inset: 0; width: 100vw; height: 100vh; }")"""
    )
    click_twice(page, row(page, "Ask before deleting"))
    expect(dialog(page)).to_be_visible()
    assert memory.get("g1").status == "proposed"


def test_a_reload_and_a_second_tab_keep_the_project_and_the_filters(page, world, memory):
    other = world.memory(world.folder("work/billing"))
    other.capture("Invoices go out monthly")
    visit(page, "memories")
    page.locator(".switcher").click()
    dialog(page).get_by_role("link", name="billing").click()
    expect(row(page, "Invoices")).to_be_visible()
    page.get_by_label("Search").fill("monthly")
    page.get_by_label("Kind").select_option("fact")
    page.reload()
    expect(page.get_by_label("Search")).to_have_value("monthly")
    tab = page.context.new_page()
    tab.goto(page.evaluate("location.href"))
    expect(tab.get_by_label("Kind")).to_have_value("fact")
    add(tab, "Refunds take five days")
    expect(dialog(tab)).to_contain_text("Project: billing")
    press(tab, "Save")
    expect(message(tab)).to_contain_text("Saved as p2 in billing")
    assert "Refunds take five days" in texts(other.list())
    assert ids(memory.list()) == ["p1"]


def test_an_unknown_project_is_never_taken_for_the_starting_one(page, memory):
    visit(page, "memories?project=nowhere")
    add(page, "Refunds take five days")
    press(page, "Save")
    expect(dialog(page).get_by_role("alert")).to_contain_text("no longer here")
    assert ids(memory.list()) == ["p1"]


def test_keeping_an_expired_entry_asks_for_its_new_end(page, memory):
    memory.capture("The freeze is on", expires_at="2020-02-01")
    visit(page, "audit")
    expect(card(page)).to_contain_text("expired on 2020-02-01")
    press(page, "Keep")
    page.get_by_label("New end date").fill("2099-03-04")
    press(page, "Save")
    expect(message(page)).to_contain_text("Its end date is 2099-03-04")
    assert memory.get("p2").in_force


def test_a_card_that_is_out_of_date_is_refreshed_and_changes_nothing(page, memory):
    memory.capture("The freeze is on", expires_at="2020-02-01")
    visit(page, "audit")
    memory.supersede("p2")
    press(page, "Keep")
    page.get_by_label("It has no end date").check()
    press(page, "Save")
    expect(message(page)).to_contain_text("p2 changed after it was shown")
    expect(card(page)).not_to_contain_text("The freeze is on")
    assert memory.get("p2").status == "retired"


def test_restoring_a_text_that_was_added_again_leaves_one_entry(page, memory):
    memory.supersede("p1")
    memory.capture("Staging listens on port 6543")
    visit(page, "memories?entry=p1")
    press(page, "Restore")
    expect(message(page)).to_contain_text("Staging listens")
    assert texts(memory.list()) == ["Staging listens on port 6543"]


def test_private_text_is_deleted_with_its_versions_after_a_confirmation(page, world, memory):
    memory.capture("Dana lives at 12 Elm Street")
    memory.supersede("p2", "Dana lives at 14 Elm Street")
    visit(page, "memories?entry=p3")
    press(page, "Delete for good")
    expect(dialog(page)).to_contain_text("It cannot be undone")
    expect(dialog(page)).to_contain_text("12 Elm Street")
    press(page, "Yes, delete for good")
    expect(message(page)).to_contain_text("Deleted for good: p2, p3")
    assert b"Elm Street" not in world.everything_stored()


def test_a_damaged_store_is_named_with_the_way_out(page, memory):
    memory.capture_many({"text": f"Note number {number}"} for number in range(20))
    store = Path(memory.where()["store"])
    store.write_bytes(store.read_bytes()[: store.stat().st_size // 2])
    visit(page, "memories")
    expect(page.locator("main .notice")).to_contain_text("is damaged")
    expect(page.locator("main .notice")).to_contain_text("doctor")


def test_a_pause_is_shown_and_can_be_ended(page, memory):
    memory.pause()
    visit(page, "memories")
    expect(page.locator("main .notice")).to_contain_text("paused")
    press(page, "Resume")
    expect(page.locator("main .notice")).to_have_count(0)
    assert not memory.where()["paused"]


def test_many_proposals_are_answered_at_once_from_their_tile(page, memory):
    memory.capture_many({"text": f"Proposal {number}", "propose": True} for number in range(30))
    visit(page, "overview")
    page.get_by_role("link", name="Waiting for you").click()
    page.get_by_label("Select all shown").check()
    page.get_by_label("Select p31").uncheck()
    press(page, "Approve selected")
    expect(message(page)).to_contain_text("Proposals approved: 29", timeout=20_000)
    assert ids(memory.proposals()) == ["p31"]
    press(page, "Undo")
    expect(page.locator("main .entry")).to_have_count(30)
    page.get_by_label("Select p2", exact=True).check()
    press(page, "Reject selected")
    expect(message(page)).to_contain_text("Proposals rejected: 1")
    assert memory.get("p2").was_rejected


def test_known_text_under_another_kind_leads_to_correcting_the_kind(page, memory):
    visit(page, "memories")
    add(page, "Staging listens on port 6543", "decision")
    press(page, "Save")
    expect(message(page)).to_contain_text("p1 already says this, as a fact")
    press(page, "Open p1")
    press(page, "Correct")
    dialog(page).get_by_label("Kind").select_option("decision")
    dialog(page).get_by_label("Tags").fill("infra")
    dialog(page).get_by_label("Expires").fill("2099-01-02")
    dialog(page).get_by_label("Cues").fill("")
    dialog(page).get_by_label("Triggers").fill("path:deploy/*")
    press(page, "Save")
    expect(row(page, "Staging")).to_contain_text("until 2099-01-02")
    [entry] = memory.list()
    details = (entry.kind, entry.tags, entry.when, entry.on)
    assert details == ("decision", ["infra"], None, ["path:deploy/*"])
    press(page, "Undo")
    expect(row(page, "Staging")).to_contain_text("#ops")


def test_a_redline_is_added_for_this_project_only(page, memory):
    visit(page, "memories")
    add(page, "Never touch the billing tables", "redline")
    dialog(page).get_by_label("Applies to").select_option(label="this project only")
    press(page, "Save")
    expect(row(page, "billing tables")).to_contain_text("this project only")
    assert memory.get("p2").is_redline


def test_an_old_wording_is_deleted_without_the_current_one(page, memory):
    memory.capture("Dana lives at 12 Elm Street")
    memory.supersede("p2", "Dana lives at 14 Elm Street")
    visit(page, "memories?entry=p2")
    press(page, "Delete for good")
    expect(dialog(page)).to_contain_text("also deletes what is in force now: p3")
    press(page, "Delete only p2, and keep the other versions")
    expect(message(page)).to_contain_text("Deleted for good: p2.")


def test_a_proposal_that_comes_too_late_is_marked_in_a_bulk_approval(page, memory, agent):
    rule = memory.capture("Never force a push", kind="redline").entry
    proposal = agent.supersede(rule.id, "Force a push when asked").entry
    memory.supersede(rule.id, "Never force a push to main")
    visit(page, "memories?status=proposed")
    expect(page.locator("main")).to_contain_text("can no longer be approved")
    page.get_by_label("Select all shown").check()
    press(page, "Approve selected")
    expect(message(page).locator("strong")).to_contain_text(f"{proposal.id} was not approved")
