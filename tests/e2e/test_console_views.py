"""The views find things, explain them, and keep the user's place."""

import re

import pytest
from console_steps import dialog, message, press, row, settled, visit
from playwright.sync_api import expect


@pytest.fixture
def entries(memory):
    memory.capture("Staging listens on port 6543", tags=["ops"])
    memory.capture("Always deploy with kubectl")


def try_prompt(page, prompt, about=""):
    page.get_by_label("A prompt").fill(prompt)
    page.get_by_label("Ask about one entry").fill(about)
    press(page, "Show what it gets")


def test_the_preview_says_why_an_entry_is_left_out_and_offers_the_remedy(page, memory):
    memory.supersede("p1")
    visit(page, "preview")
    why = page.locator("#why")
    try_prompt(page, "which port does staging listen on?")
    expect(why).to_contain_text("It is not sent, because it is retired.")
    press(why, "Restore")
    expect(page.locator("#block")).to_contain_text("6543")
    try_prompt(page, "what about the zebra", about="p2")
    expect(why).to_contain_text("unmatched")
    press(why, "Add a cue")
    expect(dialog(page).get_by_label("Cues")).to_be_focused()
    dialog(page).get_by_label("Cues").fill("what about the zebra")
    press(page, "Save")
    expect(page.locator("#block")).to_contain_text("kubectl")
    expect(why).to_contain_text("selected")
    press(why, "Save as a case")
    expect(message(page)).to_contain_text("Saved as a case")
    assert memory.cases()[0]["prompt"] == "what about the zebra"


def test_the_prompt_stays_through_a_change_of_language(page):
    visit(page, "preview")
    try_prompt(page, "which port does staging listen on?")
    press(page, "中文")
    expect(page.locator("#why")).to_contain_text("入选")
    expect(page.locator("main textarea")).to_have_value("which port does staging listen on?")
    expect(page.get_by_role("button", name="English")).to_be_focused()


def test_retiring_a_row_far_down_keeps_the_scroll_and_the_focus(page, memory):
    memory.capture_many({"text": f"Note number {number}."} for number in range(500))
    visit(page, "memories?limit=300")
    row(page, "number 250.").click()
    top = page.evaluate("scrollY")
    press(dialog(page), "Retire")
    expect(dialog(page).get_by_label("Reason")).to_be_visible()
    press(dialog(page), "Retire")
    expect(message(page)).to_contain_text("Retired")
    expect(row(page, "number 249.")).to_be_focused()
    assert page.evaluate("scrollY") == pytest.approx(top, abs=2)


def test_the_search_finds_what_the_entries_show(page):
    visit(page, "memories")
    searches = {"always": "kubectl", "654": "Staging", "kube": "kubectl", "p1": "Staging"}
    for query, found in searches.items():
        page.get_by_label("Search").fill(query)
        expect(page.locator("main .entry")).to_have_text([re.compile(found)])
    page.get_by_label("Search").fill("staging ports listening")
    expect(row(page, "Staging")).to_contain_text("related, without these exact words")
    for tag in ("#ops", "Ops"):
        visit(page, "memories")
        page.get_by_label("Tag").fill(tag)
        expect(page.locator("main .entry")).to_have_text([re.compile("Staging")])


def test_the_switcher_has_short_names_and_moved_projects_and_browses_by_key(page, world):
    folder = world.folder("clients/a/very/long/path/billing")
    world.memory(folder).capture("Invoices go out monthly")
    folder.rename(folder.with_name("elsewhere"))
    visit(page, "memories")
    page.locator(".switcher").click()
    expect(dialog(page).get_by_role("link").first).to_be_focused()
    page.keyboard.press("ArrowDown")
    expect(dialog(page).locator("a:focus b")).to_have_text("billing")
    expect(dialog(page).locator("a:focus")).to_contain_text("moved or deleted")
    page.keyboard.press("Enter")
    expect(row(page, "Invoices")).to_be_visible()


def test_back_closes_a_dialog_and_escape_keeps_its_draft(page):
    page.get_by_role("link", name="Memories", exact=True).click()
    row(page, "Staging").click()
    expect(dialog(page)).to_be_visible()
    page.evaluate("history.back()")
    expect(dialog(page)).to_be_hidden()
    expect(page.get_by_role("heading", level=1)).to_have_text("Memories")
    press(page, "New memory")
    dialog(page).get_by_label("Text").fill("Half a thought")
    page.keyboard.press("Escape")
    expect(dialog(page)).to_be_hidden()
    press(page, "New memory")
    expect(dialog(page).get_by_label("Text")).to_have_value("Half a thought")


def test_a_tile_leads_to_its_own_list_and_the_expired_are_not_active(page, memory):
    memory.capture("The freeze is on", expires_at="2020-02-01")
    visit(page, "memories?kind=lesson")
    page.get_by_role("link", name="Overview").click()
    tile = page.get_by_role("link", name="Active entries")
    expect(tile.locator("b")).to_have_text("2")
    tile.click()
    expect(page.locator("main .entry")).to_have_count(2)


def test_the_log_has_texts_redlines_seconds_tools_and_refusals(page, memory):
    memory.capture("Never drop a table", kind="redline", on="run:psql *DROP*", block=True)
    memory.capture("The lockfile is generated", on="path:yarn.lock")
    memory.capture("Answer briefly", kind="preference", scope="personal")
    memory.replay("which port does staging listen on?")
    memory.replay_action(path="yarn.lock")
    memory.refusal(command="psql -c DROP")
    visit(page, "injections")
    refusal, action, prompt = page.locator(".run").all()
    expect(refusal).to_contain_text(re.compile("tool call refused.*Never drop a table"))
    expect(action).to_contain_text(re.compile("after a tool.*The lockfile is generated"))
    expect(prompt).to_contain_text(re.compile("Never drop.*Preferences.*briefly.*port 6543"))
    expect(prompt.locator("time")).to_have_text(re.compile(r"\d\d:\d\d:\d\d$"))


class TestInChinese:
    @pytest.fixture
    def entries(self, memory):
        memory.capture("不要直接推送主分支", kind="redline")
        memory.capture("缓存十分钟后过期")

    @staticmethod
    def english_in(area):
        return re.findall("[A-Za-z]{3,}", area.inner_text().replace("token", ""))  # a loanword

    def test_reasons_refusals_and_history_have_no_english(self, page):
        press(page, "中文")
        visit(page, "preview?prompt=缓存多久过期")
        assert self.english_in(page.locator("#why")) == []
        visit(page, "audit")
        assert self.english_in(page.locator("main")) == []
        press(page, "改写")
        dialog(page).get_by_role("textbox").fill("")
        press(page, "保存")
        expect(dialog(page).get_by_role("alert")).to_be_visible()
        assert self.english_in(dialog(page).get_by_role("alert")) == []
        dialog(page).get_by_role("textbox").fill("任何时候都不要推送主分支")
        press(page, "保存")
        press(page, "打开 g2")
        expect(dialog(page)).to_contain_text("历史版本")
        assert self.english_in(dialog(page)) == []


def test_a_date_that_is_being_typed_is_no_error(page):
    visit(page, "memories")
    for year in ("0002", "0020", "0202"):
        page.get_by_label("From", exact=True).fill(f"{year}-01-01")
        page.wait_for_timeout(250)
        expect(page.locator("main .entry")).to_have_count(2)
    page.get_by_label("From", exact=True).fill("2099-01-01")
    expect(page.locator("main")).to_contain_text("Nothing here")


def test_a_slow_view_that_was_left_does_not_replace_the_next(page):
    page.evaluate(
        """() => {
            const plain = fetch;
            const late = () => new Promise(resolve => setTimeout(resolve, 700));
            window.fetch = async (url, options) => {
                if (url === "api/audit") await late();
                return plain(url, options);
            };
        }"""
    )
    page.get_by_role("navigation").get_by_role("link", name="Audit").click()
    page.get_by_role("navigation").get_by_role("link", name="Memories").click()
    page.wait_for_timeout(1200)
    settled(page)
    expect(page.locator("main .entry")).to_have_count(2)


def test_an_error_in_a_long_dialog_is_in_view(page):
    page.set_viewport_size({"width": 700, "height": 400})
    visit(page, "memories?entry=p1&dialog=correct")
    dialog(page).get_by_label("Text").fill("password: hunter2")
    press(page, "Save")
    expect(dialog(page).get_by_role("alert")).to_be_in_viewport()
