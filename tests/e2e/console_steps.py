"""What a user does in the console, for the tests of its page."""

from playwright.sync_api import expect

A_MOMENT = 450  # ms, after which a second press in one place is no longer half of a double-click


def settled(page):
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")


def visit(page, address):
    """Load the page afresh at this address."""
    page.evaluate("address => history.replaceState(null, '', '#' + address)", address)
    page.reload()
    settled(page)


def press(area, name):
    """Click a button, as slowly as one does who has read it."""
    button = area.get_by_role("button", name=name, exact=True)
    expect(button).to_be_visible()
    button.page.wait_for_timeout(A_MOMENT)
    button.click()


def click_twice(page, target):
    box = target.bounding_box()
    place = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.click(*place)
    page.wait_for_timeout(130)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.wait_for_timeout(A_MOMENT)


def row(page, text):
    return page.locator("main .entry", has_text=text)


def dialog(page):
    return page.get_by_role("dialog")


def message(page):
    return page.get_by_role("status")


def card(page):
    return page.locator("#question")
