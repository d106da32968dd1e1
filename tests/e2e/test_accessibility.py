"""axe-core looks over every view of the console, in both themes and both languages."""

import os
from pathlib import Path

import pytest
from browsers import in_one_browser
from playwright.sync_api import expect

from memcore.model.entry import KINDS

pytestmark = in_one_browser

PROMPT = "which port does the staging database use?"
RUN_AXE = """async () => {
    await Promise.allSettled(document.getAnimations().map(animation => animation.finished));
    const {violations} = await axe.run({resultTypes: ["violations"]});
    return violations
        .filter(({impact}) => ["serious", "critical"].includes(impact))
        .flatMap(({id, nodes}) => nodes.map(node => `${id}: ${node.html} ${node.failureSummary}`));
}"""


@pytest.fixture
def entries(world, memory, agent):
    for kind in KINDS:
        memory.capture(f"An active {kind}", kind=kind, tags=["ops"])
    memory.capture("Never push to main", kind="redline", on=["run:git push * main"], block=True)
    memory.capture("Never edit the lock file", kind="redline", scope="project")
    memory.capture("发布前先跑冒烟测试", kind="lesson", when=["release"], on=["path:deploy/*"])
    memory.capture("The freeze is on", created_at="2020-01-01", expires_at="2020-02-01")
    memory.capture("The queue holds 100 jobs", source="doc")
    memory.capture("The queue holds 200 jobs", source="ai")
    agent.capture("Ask before deleting", kind="redline")
    agent.capture("The cache is flushed nightly", propose=True, evidence={"quote": "at night"})
    old = memory.capture("The staging database listens on port 1111")
    new = memory.supersede(old.entry.id, "The staging database listens on port 6543", "moved")
    memory.feedback(new.entry.id, "overruled")
    world.memory(world.folder("work/other")).capture("In another project")
    world.hook(PROMPT)


@pytest.fixture(params=["light-en", "light-zh", "dark-en", "dark-zh"])
def page(request, page):
    theme, language = request.param.split("-")
    kept = {"theme": theme, "language": language}
    page.evaluate("kept => Object.assign(localStorage, kept)", kept)
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", theme)
    expect(page.locator("html")).to_have_attribute("lang", {"en": "en", "zh": "zh-CN"}[language])
    return page


def violations(page, place):
    if page.evaluate("typeof axe") == "undefined":
        # The page's policy refuses a script element, but does not govern the debugger.
        source = Path(os.environ["MEMCORE_TOOLS"], "hosts/node_modules/axe-core/axe.min.js")
        page.evaluate("() => {" + source.read_text(encoding="utf-8") + "\n}")
    return [f"{place}: {violation}" for violation in page.evaluate(RUN_AXE)]


def wait_until_loaded(page):
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def test_no_view_and_no_dialog_has_a_serious_violation(page):
    wait_until_loaded(page)
    found, dialogs = [], 0
    for link in page.get_by_role("navigation").get_by_role("link").all():
        link.click()
        expect(link).to_have_attribute("aria-current", "page")
        wait_until_loaded(page)
        view = link.inner_text()
        if page.locator("main textarea").count():
            page.locator("main textarea").first.fill(PROMPT)
            page.locator("main form button.primary").first.click()
            expect(page.locator("main pre").first).to_contain_text("6543")
        found += violations(page, view)
        entry = page.locator(".entry", has_text="port 6543").first
        if entry.count():
            entry.click()
            expect(page.get_by_role("dialog")).to_contain_text("port 6543")
            found += violations(page, f"{view}, dialog")
            dialogs += 1
            page.keyboard.press("Escape")
            expect(page.get_by_role("dialog")).to_be_hidden()
    assert dialogs > 0
    assert not found, "\n".join(found)


def test_the_page_for_a_spent_link_has_no_serious_violation(console, browser):
    browser.new_page().goto(console.link)
    stranger = browser.new_page()
    stranger.goto(console.link)
    assert violations(stranger, "spent link") == []


def test_a_violation_would_be_found(browser):
    blank = browser.new_page()
    blank.set_content("<button></button>")
    assert "button-name" in " ".join(violations(blank, "blank"))
