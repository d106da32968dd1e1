import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

from browsers import MARKUP
from console_steps import press
from playwright.sync_api import expect
from support import ids, texts


def go(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(view)


def test_an_entry_is_found_corrected_and_its_history_shown(page, memory):
    go(page, "Memories")
    page.get_by_label("Search").fill("6543")
    expect(page.locator(".entry")).to_have_count(1)
    page.locator(".entry").click()
    page.get_by_role("button", name="Correct").click()
    field = page.get_by_role("dialog").get_by_label("Text")
    field.fill("Staging listens on port 6543 behind the VPN")
    page.get_by_label("Reason").fill("moved")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="behind the VPN").click()
    expect(page.get_by_role("dialog")).to_contain_text("“moved”")
    assert memory.show("p1").superseded_by == "p4"


def test_a_refusal_is_shown_and_keeps_what_was_typed(page, memory):
    go(page, "Memories")
    page.get_by_role("button", name="New memory").click()
    page.get_by_role("dialog").get_by_label("Text").fill("password: hunter2")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("seems to hold a password")
    page.get_by_role("dialog").get_by_label("Text").fill("缓存十分钟后过期")
    press(page, "Save")
    expect(page.get_by_role("button", name="缓存十分钟后过期")).to_be_visible()
    assert memory.show("p4").source == "user"


def test_a_proposal_is_approved(page, memory):
    page.get_by_role("link", name="Waiting for you").click()
    page.get_by_label("Select g2").check()
    page.get_by_role("button", name="Approve selected").click()
    expect(page.get_by_role("status")).to_contain_text("Proposals approved: 1")
    assert "Ask before deleting" in texts(memory.replay("").redlines)


def test_an_audit_is_finished_by_keyboard(world, page, memory):
    go(page, "Audit")
    answers = {"Never push": "k", "Ask before": "r", "7654": "1", "That was everything": "f"}
    for shown, key in answers.items():
        expect(page.locator("#question")).to_contain_text(shown)
        page.keyboard.press(key)
    expect(page.get_by_text("The audit is finished")).to_be_visible()
    assert ids(memory.list()) == ["g1", "p2", "p3"]
    assert world.ok("audit")["audited_at"]


def test_markup_in_an_entry_stays_text(page, memory):
    memory.open(memory.search("kafka")[0].id)
    page.reload()
    expect(page.locator("main")).to_contain_text(MARKUP)
    go(page, "Preview")
    page.get_by_label("A prompt").fill("kafka script")
    page.get_by_role("button", name="Show what it gets").click()
    expect(page.locator(".quote")).to_contain_text(MARKUP)
    go(page, "Memories")
    page.get_by_role("button", name="kafka").click()
    expect(page.get_by_role("dialog")).to_contain_text(MARKUP)
    assert page.locator("main img, main script, dialog img, dialog b").count() == 0
    assert page.title() == "Memories · memcore"


def test_another_browser_and_another_origin_get_nothing(page, browser, memory):
    stranger = browser.new_page()
    assert stranger.goto(page.link).status == 403
    assert stranger.goto(page.url).status == 403
    target = page.url.partition("#")[0] + "api/approve"
    with HTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        # A second tab shares the cookie. Firefox reports the refusal as an error of that tab.
        tab = page.context.new_page()
        tab.goto(f"http://127.0.0.1:{other.server_address[1]}/")
        script = """url =>
            fetch(url, {method: "POST", credentials: "include", body: '{"id": "g2"}'})
            .then(response => response.text(), () => "refused")"""
        assert tab.evaluate(script, target) == "refused"
        other.shutdown()
    assert memory.show("g2").status == "proposed"


def test_every_view_fits_a_phone_in_chinese(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_role("button", name="中文").click()
    for view in ("记忆", "审计", "注入记录", "试一试"):
        go(page, view)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_redline_is_given_triggers_and_made_to_block(page, memory):
    go(page, "Memories")
    page.locator(".entry", has_text="Never push to main").click()
    page.get_by_role("button", name="Correct").click()
    page.get_by_role("textbox", name="Triggers").fill("run:git push * main\n")
    page.get_by_label("Block the commands").check()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".entry .blocking")).to_contain_text("`git push * main`")
    assert memory.get("g3").blocks
