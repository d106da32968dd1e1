"""Times each command, MCP tool and console view at three sizes. POSIX only.

    python3 benchmarks/everything.py

The home has 500 other projects. Figures are milliseconds for one run, and a command's is for the
whole process.
"""

import json
import subprocess
import sys
import time
from collections import defaultdict
from functools import partial

import common

from memcore import Memory
from memcore.console.api import Api
from memcore.mcp import server
from memcore.mcp.tools import Tools

SIZES = (100, 10_000, 100_000)
corpus = common.Corpus(seed=1)


def run(program, folder, *arguments):
    done = subprocess.run(
        [*program, *map(str, arguments), "--cwd", folder],
        env=common.ENVIRONMENT | {"HOME": str(folder.parent)},
        capture_output=True,
        stdin=subprocess.DEVNULL,
    )
    if arguments[0] != "case":  # `case run` exits with 1 when a case fails
        assert done.returncode == 0, (arguments, done.stdout[-999:], done.stderr)


def call_tool(tools, name, arguments):
    request = {"id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
    reply = server.answer(tools, json.dumps(request).encode())
    assert not reply["result"]["isError"], reply


def name_in(label):
    """A label is the name of a command, tool or view, then perhaps a comma and a remark."""
    return label.partition(",")[0]


def jobs(size):
    """Labels and actions, in an order in which each can run."""
    user = common.folder("user")
    folder = user / "project"
    other = user / "other"
    remote = user / "remote.git"
    lines = user / "entries.jsonl"
    for path in (folder, other, *(user / f"small{number}" for number in range(500))):
        path.mkdir()
    for path in user.glob("small*"):
        Memory(path, user / ".memcore").capture_many(corpus.entries(3))
    subprocess.run(["git", "init", "-q", "--bare", remote], env=common.ENVIRONMENT, check=True)
    run([sys.executable, common.ROOT / "memcore"], folder, "install", "claude")
    entries = corpus.entries(size)
    lines.write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    prompt = corpus.prompt_for(entries[50]["text"])
    new = corpus.sentence
    commands = {
        "import": [lines],
        "import, again": [lines],
        "anchor": ["shop"],
        "where": [],
        "capture": [new()],
        "supersede": ["p1", "--with", new()],
        "restore": ["p1"],
        "feedback": ["p2", "--helpful"],
        "list": [],
        "list, newest 20": ["--limit", 20],
        "search": [prompt],
        "show": ["p1"],
        "replay": ["--prompt", prompt, "--explain"],
        "source add": ["--id", "a", "Decision: the first\nDecision: two more"],
        "source flush": [],
        "approve": ["--all"],
        "capture, a proposal": [new(), "--kind", "redline"],
        "reject": ["g2"],
        "case add": ["--prompt", prompt, "--expect", "p51"],
        "case run": [],
        "config": ["top_k", 5],
        "pause": [],
        "resume": [],
        "workspace join": ["team"],
        "log": [],
        "stats": [],
        "audit": [],
        "projects": [],
        "doctor": [],
        "export": [],
        "backup create": [user / "backup.zip"],
        "backup verify": [user / "backup.zip"],
        "backup restore": [user / "backup.zip"],
        "sync": [remote, "--everything"],
        "sync, again": [],
        "purge": ["p3", "--yes"],
    }
    command = [user / ".memcore/bin/memcore"]
    for label, arguments in commands.items():
        yield label, partial(run, command, folder, *name_in(label).split(), *arguments)
    yield "migrate", partial(run, command, other, "migrate", "--from", folder)
    memory = Memory(folder, user / ".memcore")
    tools = {
        "retrieve": {"query": prompt},
        "retrieve, reflect": {"query": entries[0]["text"], "mode": "reflect"},
        "remember": {"text": new()},
        "supersede": {"id": "p4", "text": new()},
        "list": {},
    }
    for label, arguments in tools.items():
        tool = f"memory_{name_in(label)}"
        yield f"MCP {label}", partial(call_tool, Tools(memory, None), tool, arguments)
    views = {
        "projects": {},
        "stats": {},
        "memories": {},
        "memories, search": {"query": prompt},
        "show": {"id": "p1"},
        "audit": {},
        "injections": {},
        "preview": {"prompt": prompt},
    }
    for label, request in views.items():
        yield f"console {label}", partial(Api(memory).call, name_in(label), request)


def main():
    milliseconds = defaultdict(list)
    for size in SIZES:
        for label, action in jobs(size):
            start = time.perf_counter()
            action()
            milliseconds[label].append(1000 * (time.perf_counter() - start))
    print(f"{'entries':26}" + "".join(f"{size:9,}" for size in SIZES))
    for label, row in milliseconds.items():
        print(f"{label:26}" + "".join(f"{value:9,.0f}" for value in row))
    _, medium, large = milliseconds["import"]
    print(f"import: 100,000 entries take {large / medium:.1f} times as long as 10,000")


if __name__ == "__main__":
    main()
