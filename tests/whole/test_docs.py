"""The manual's examples run, its links resolve, and it covers the whole public surface.

An example's fence says how it is checked. `console` holds shell commands and `chat` holds prompts,
each followed by some of the lines that it prints. There `…` stands for any text, and a date for
any date. `python` is executed. `markdown` is the CLAUDE.md that the page's commands import.
"""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest
from support import ROOT, finished, needs_git, posix_only

from memcore import Memory, cli

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
FENCED = r"(?ms)^```.*?^```"


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def fenced(path, language):
    return "".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```", page(path)))


def for_each_page_with(language):
    paths = [path for path in PAGES if fenced(path, language)]
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.name)


def examples(transcript, marker):
    """Each line that begins with the marker, and the lines that are shown under it."""
    joined = transcript.replace("\\\n", "")
    for example in re.split(rf"(?m)^{re.escape(marker)}", joined)[1:]:
        typed, *shown = example.splitlines()
        yield typed, shown


def missing_lines(shown, printed):
    missing = []
    for line in shown:
        parts = re.split(r"…|\d{4}-\d\d-\d\d", line)
        pattern = ".*".join(map(re.escape, parts))
        if not re.search(f"(?m)^{pattern}$", printed):
            missing.append(line)
    return missing


def anchors(path):
    """The anchors that GitHub gives to a page's headings."""
    found = set()
    for heading in re.findall(r"(?m)^#+ (.+)$", re.sub(FENCED, "", page(path))):
        slug = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        anchor, repeats = slug, 0
        while anchor in found:
            repeats += 1
            anchor = f"{slug}-{repeats}"
        found.add(anchor)
    return found


def broken_links(path):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", re.sub(FENCED, "", page(path))):
        target, _, anchor = link.partition("#")
        linked = path.parent / target if target else path
        if not linked.exists() or (anchor and anchor not in anchors(linked)):
            broken.append(link)
    return broken


@pytest.fixture
def shop(world, monkeypatch):
    """The folder in which the manual's examples take place, after a first install."""
    world.folder("user/.workbuddy")
    world.ok("install", "workbuddy")
    folder = world.folder("shop")
    monkeypatch.chdir(folder)
    return folder


@posix_only
@needs_git
@for_each_page_with("console")
def test_the_shell_examples_print_what_they_show(shop, path):
    Path("CLAUDE.md").write_text(fenced(path, "markdown"), encoding="utf-8")
    memcore = f'memcore() {{ {shlex.join([sys.executable, str(ROOT / "memcore")])} "$@"; }}; '
    for command, shown in examples(fenced(path, "console"), "$ "):
        done = finished(memcore + command, shell=True)
        assert done.err == "", command
        assert done.status == 0, command
        assert missing_lines(shown, done.out) == [], done.out


@for_each_page_with("chat")
def test_the_chat_examples_get_the_receipts_that_they_show(world, shop, path):
    for prompt, shown in examples(fenced(path, "chat"), "> "):
        answer = world.hook(prompt, host="workbuddy", cwd=str(shop), session_id="manual")
        receipt = answer.message.removeprefix("memcore: ")
        assert missing_lines(shown, receipt) == [], receipt


@for_each_page_with("python")
def test_the_python_examples_run_and_check_themselves(path):
    code = fenced(path, "python")
    assert "assert " in code
    exec(code, {})


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_every_command_is_documented(name):
    assert re.search(f"`{name}[ `]", page("docs/commands.md"))


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_every_option_is_documented(name):
    manual = page("docs/commands.md")
    options = [flag for flag, _ in cli.command_named(name).arguments if flag.startswith("-")]
    assert [option for option in options if not re.search(rf"{option}\b", manual)] == []


def test_every_method_is_documented():
    manual = page("docs/library.md")
    methods = [name for name in vars(Memory) if not name.startswith("_") and name != "caller"]
    assert [name for name in methods if not re.search(rf"`{name}[(`]", manual)] == []


def test_every_adapter_key_is_documented():
    manual = page("docs/hosts.md")
    keys = {key for path in ROOT.glob("adapters/*.json") for key in json.loads(path.read_bytes())}
    assert [key for key in keys if f"`{key}`" not in manual] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_link_leads_somewhere(path):
    assert broken_links(path) == []


@pytest.mark.parametrize("link", ["gone.md", "other.md#gone", "other.md#a-comment", "#gone"])
def test_a_broken_link_is_noticed(world, link):
    world.file("other.md", "# Day 1: start\n\n```sh\n# A comment\n```\n")
    path = world.file("page.md", f"[sound](other.md#day-1-start) and [broken]({link})\n")
    assert broken_links(path) == [link]
