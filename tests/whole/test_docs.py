import json
import re
import shlex
import sys

import pytest
from support import ROOT, finished, needs_git, posix_only

from memcore import Memory, cli

PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(path, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page(path))


@posix_only
@needs_git
@pytest.mark.parametrize(
    "path", [path for path in PAGES if blocks(path, "console")], ids=lambda path: path.name
)
def test_the_shell_examples_print_what_they_show(path):
    memcore = f'memcore() {{ {shlex.join([sys.executable, str(ROOT / "memcore")])} "$@"; }}; '
    for example in "".join(blocks(path, "console")).split("$ ")[1:]:
        command, *shown = example.splitlines()
        done = finished(memcore + command, shell=True)
        assert (done.status, done.err) == (0, ""), command
        for line in shown:
            assert re.search(f"(?m)^{'.*'.join(map(re.escape, line.split('…')))}$", done.out), (
                done.out
            )


@pytest.mark.parametrize(
    "path", [path for path in PAGES if blocks(path, "python")], ids=lambda path: path.name
)
def test_the_python_examples_run_and_check_themselves(path):
    code = "".join(blocks(path, "python"))
    assert "assert " in code
    exec(code, {})


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_every_command_and_option_is_documented(name):
    manual = page("docs/commands.md")
    assert re.search(f"`{name}[ `]", manual)
    assert [
        flag
        for flag, _ in cli.command_named(name).arguments
        if flag[0] == "-" and not re.search(rf"{flag}\b", manual)
    ] == []


def test_every_method_and_adapter_key_is_documented():
    assert [
        name
        for name in vars(Memory)
        if name[0] != "_" and name != "caller" and f"`{name}(" not in page("docs/library.md")
    ] == []
    keys = {key for path in ROOT.glob("adapters/*.json") for key in json.loads(path.read_bytes())}
    assert [key for key in keys if f"`{key}`" not in page("docs/hosts.md")] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_link_leads_somewhere(path):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page(path)):
        linked = path.parent / target if target else path
        assert linked.exists()
        assert not heading or re.search(f"(?mi)^#+ {heading.replace('-', ' ')}$", page(linked))
