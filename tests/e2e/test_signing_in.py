import pytest
from playwright.sync_api import expect


def test_a_spent_link_leads_the_browser_that_used_it_to_the_console(page):
    tab = page.context.new_page()
    tab.goto(page.link)
    expect(tab.get_by_role("navigation")).to_be_visible()


def test_a_spent_link_keeps_its_fragment(page):
    tab = page.context.new_page()
    tab.goto(page.link + "#audit")
    expect(tab.get_by_role("heading", level=1)).to_have_text("Audit")


def test_a_spent_link_does_not_sign_a_browser_in_again(page):
    page.context.clear_cookies()
    tab = page.context.new_page()
    tab.goto(page.link)
    expect(tab.get_by_role("heading")).to_have_text("You need a new link")


@pytest.mark.parametrize(
    ("locale", "title"), [("en-US", "You need a new link"), ("zh-CN", "需要一个新链接")]
)
def test_another_browser_is_told_how_to_get_a_link(page, browser, memory, locale, title):
    stranger = browser.new_page(locale=locale)
    stranger.goto(page.link)
    expect(stranger.get_by_role("heading")).to_have_text(title)
    expect(stranger.locator("code")).to_have_text(memory.command("console"))
    expect(stranger.locator("code")).to_have_css("display", "block")
