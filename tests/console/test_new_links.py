"""The advice on getting a new link, from the command and from the server."""

import subprocess
import sys
import time
from contextlib import contextmanager
from html import unescape
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from support import ROOT, posix_only

CONSOLE = [sys.executable, str(ROOT / "memcore"), "console"]


@contextmanager
def started(command):
    """Runs it without a terminal, and gives the link and the advice that it prints."""
    with subprocess.Popen(
        [*command, "--no-browser"], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    ) as process:
        try:
            yield [process.stdout.readline().decode().strip() for _ in range(2)]
        finally:
            process.kill()


def get(link, **headers):
    address = urlsplit(link)
    connection = HTTPConnection(address.netloc, timeout=30)
    connection.request("GET", address.path, headers=headers)
    response = connection.getresponse()
    response.text = unescape(response.read().decode())
    return response


@pytest.fixture
def spent():
    with started(CONSOLE) as (link, _):
        get(link)
        yield link


@pytest.fixture
def terminal():
    pexpect = pytest.importorskip("pexpect")
    with pexpect.spawn(CONSOLE[0], [*CONSOLE[1:], "--no-browser"], encoding="utf-8") as child:
        yield child


def next_link(terminal):
    terminal.expect(r"(http://\S+)\s")
    return terminal.match[1]


def test_without_a_terminal_the_advice_names_the_command(memory):
    with started(CONSOLE) as (_, advice):
        assert "Enter" not in advice
        assert advice.endswith(memory.command("console"))


@posix_only
def test_the_advised_command_gives_a_link_that_works():
    with started(CONSOLE) as (_, advice):
        command = advice.partition("run: ")[2]
        with started(["sh", "-c", f'exec {command} "$@"', "sh"]) as (link, _):
            assert get(link).status == 303


def test_a_spent_link_gives_a_page_that_names_the_command(spent, memory):
    page = get(spent)
    assert page.status == 403
    assert page.headers.get_content_type() == "text/html"
    assert f"<code>{memory.command('console')}</code>" in page.text


def test_that_page_is_in_the_browsers_language(spent):
    assert "<h1>需要一个新链接</h1>" in get(spent, **{"Accept-Language": "zh-CN,zh;q=0.9"}).text


def test_a_request_under_another_name_learns_no_path(spent):
    assert get(spent, Host="example.com").text == ""


@posix_only
def test_in_a_terminal_enter_is_advised_and_works(terminal):
    link = next_link(terminal)
    get(link)
    assert "Press Enter" in get(link).text
    terminal.sendline()
    assert get(next_link(terminal)).status == 303


@posix_only
def test_enter_is_no_longer_advised_once_the_input_has_ended(terminal):
    link = next_link(terminal)
    get(link)
    terminal.sendeof()
    deadline = time.monotonic() + 20
    while "Press Enter" in get(link).text:
        assert time.monotonic() < deadline
        time.sleep(0.05)
