"""Starts the browsers that .ci/tools installs, and the console for them to open."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import ROOT

MARKUP = '<img src=x onerror="document.title=1"><script>document.title=2</script><b>kafka</b>'

# For a slow test whose result does not depend on the browser.
in_one_browser = pytest.mark.parametrize("browser_process", ["chromium"], indirect=True)


def launch(playwright, name, home):
    environment = {"HOME": str(home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
    if name == "firefox":  # a stock build, which Playwright drives through WebDriver BiDi
        program = Path(os.environ["MEMCORE_TOOLS"], "firefox/bin/FirefoxApp/firefox")
        return playwright.firefox.launch(
            channel="moz-firefox", executable_path=program, env=environment
        )
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), env=environment)


@contextmanager
def running_console():
    """The `console` command, in a process of its own. Its first link is in `link`."""
    with subprocess.Popen(
        [sys.executable, ROOT / "memcore", "console", "--no-browser"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as console:
        try:
            console.link = console.stdout.readline().strip()
            yield console
        finally:
            console.send_signal(signal.SIGINT)
        assert console.wait(30) == 0


def watch(page):
    """A list that gathers the page's uncaught errors and violations of its security policy."""
    problems = []

    def note_policy_violation(message):
        if "Content Security" in message.text.replace("-", " "):
            problems.append(message.text)

    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", note_policy_violation)
    return problems
