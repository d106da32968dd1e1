from browsers import in_one_browser
from playwright.sync_api import expect
from real_hosts import on


@in_one_browser
@on("claude")
def test_a_real_hosts_injection_shows_in_the_log(host, page, memory):
    memory.capture("The billing export runs at 03:15")
    host.ask("when does the billing export run?")
    page.get_by_role("navigation").get_by_role("link", name="Injections").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Injections")
    expect(page.locator("main")).to_contain_text("claude", ignore_case=True)
    expect(page.locator("main")).to_contain_text("The billing export runs at 03:15")
