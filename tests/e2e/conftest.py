import pytest
from browsers import MARKUP, launch, running_console, watch
from mock_model import MockModel
from playwright.sync_api import expect, sync_playwright
from real_hosts import Host


@pytest.fixture
def model():
    with MockModel() as server:
        yield server
        server.shutdown()


@pytest.fixture
def host(request, world, model):
    return Host(request.param, world, model)


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser_process(request, playwright, tmp_path_factory):
    launched = launch(playwright, request.param, tmp_path_factory.mktemp("browser"))
    yield launched
    launched.close()


@pytest.fixture
def browser(browser_process):
    """Each browser is started once in a run. Whatever a test opens is closed afterwards."""
    yield browser_process
    for context in browser_process.contexts:
        context.close()


@pytest.fixture
def console(world):
    with running_console() as process:
        yield process


@pytest.fixture
def entries(memory, agent):
    """What the home holds when `page` opens. A test file can define its own."""
    memory.capture("Never push to main", kind="redline")
    agent.capture("Ask before deleting", kind="redline")
    notes = ("Staging listens on port 6543", "Staging listens on port 7654", MARKUP)
    memory.capture_many({"text": text} for text in notes)


@pytest.fixture
def page(entries, console, browser):
    """The console's first view, signed in. `page.context.new_page()` opens a second tab."""
    page = browser.new_context(locale="en-US").new_page()
    problems = watch(page)
    page.link = console.link
    page.goto(page.link)
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    yield page
    assert problems == []
