"""Whatever comes in, the answer is a result or a clear refusal."""

import json
import re
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, finished, posix_only

from memcore import MemcoreError, mcp
from memcore.hook.run import Run
from memcore.hosts.adapter import Adapter, names
from memcore.hosts.host_folder import HostFolder
from memcore.hosts.jsonc import Document
from memcore.hosts.registration import Plan
from memcore.model.entry import LINKS, TIMES
from memcore.storage.home import Scope
from memcore.storage.store import Store
from memcore.transfer.importing import batch, formats

TEXT = st.text(st.characters(), max_size=30)


def documents(keys, strings=()):
    keys = st.sampled_from(keys.split())
    leaves = (
        st.none()
        | st.booleans()
        | st.integers()
        | st.floats(allow_nan=False)
        | TEXT
        | st.sampled_from([*strings, ""])
    )
    values = st.recursive(
        leaves,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
        max_leaves=8,
    )
    return st.dictionaries(keys, values, max_size=7)


def spliced(draw, data):
    start = draw(st.integers(0, len(data)))
    return data[:start] + draw(st.binary(max_size=4)) + data[start + draw(st.integers(0, 9)) :]


ENTRY_KEYS = " ".join(
    (
        "id uid text kind source status tags feedback evidence key reason held at verdict",
        *LINKS,
        *TIMES,
    )
)
ENTRIES = st.lists(
    st.builds(
        lambda fields: {"text": "kafka"} | fields,
        documents(
            ENTRY_KEYS,
            ["p1", "p2", "active", "retired", "proposed", "redline", "2026-01-01", "0001-01-01"],
        ),
    ),
    max_size=4,
)


@given(entries=ENTRIES, header=documents("next_id purged format"), data=st.data())
def test_the_store_reader(world, memory, entries, header, data):
    memory.caller.project().id or memory.capture("First")
    written = json.dumps(header | {"entries": entries}).encode()
    for path in (world.store(), world.home / "memory_store.json"):
        path.write_bytes(spliced(data.draw, written) if data.draw(st.booleans()) else written)
    assert all(
        "newer format" in error or "damaged" in error for error in memory.replay("kafka").errors
    )
    for command in (
        "list --all",
        "show p1",
        "audit",
        "stats",
        "export --format markdown",
        "approve --all",
        "restore p1",
        "capture more",
    ):
        assert world.run(*command.split()).status in (0, 1)
    with suppress(MemcoreError):
        stored = Store(Scope("project", str(world.store().parent))).entries()
        assert (
            len({entry.id for entry in stored})
            == len({entry.uid for entry in stored})
            == len(stored)
        )


@given(
    payload=documents(
        "cwd prompt session_id hook_event_name source agent_id tool_name tool_input submitted_prompt",
        [
            "SessionStart",
            "PreToolUse",
            "SubagentStart",
            "Agent",
            "compact",
            "+list",
            "+approve g1",
            "kafka",
        ],
    ),
    host=st.sampled_from(names()),
    in_project=st.booleans(),
)
def test_the_hook_payload(world, memory, payload, host, in_project):
    memory.capture_many([{"text": "A rule", "kind": "redline"}, {"text": "kafka"}])
    run = Run(memory.caller.home, Adapter.named(host), registered=True)
    run.handle(payload | ({"cwd": str(world.app)} if in_project else {}))
    assert run.handler.silent or b"A rule" in run.output()
    assert not [error for error in run.pipeline.errors if re.search(r"Error in memcore", error)]


@given(
    st.text(st.characters(exclude_categories=()), max_size=200)
    | st.lists(
        st.sampled_from(
            ["月", "May", "2026-", "1", "²", "_", "'", "-", " ", "é", "的", "A", ": ", "ß"]
        )
    ).map("".join)
)
def test_any_text_as_an_entry_and_as_a_prompt(memory, text):
    with suppress(MemcoreError):
        memory.capture(text)
    result = memory.replay(text)
    assert (result.errors, len(result.text.encode()) <= 10_000) == ([], True)


COMMENTS = st.sampled_from(["", " ", "\n", "\r\n\t", "// a, }\n", '/* "b" */', " // c\n  "])


@given(
    settings=documents(
        "hooks UserPromptSubmit SessionStart command mcpServers mcp servers plugins load paths allow entries other"
    ),
    host=st.sampled_from(["codebuddy", "openclaw"]),
    data=st.data(),
)
def test_the_settings_editor(world, memory, settings, host, data):
    tokens = re.findall(r'"(?:[^"\\]|\\.)*"|[][{},:]|[^][{},:\s]+', json.dumps(settings))
    text = "".join(token + data.draw(COMMENTS) for token in tokens)
    site = HostFolder(Adapter.named(host), str(world.app), memory.caller.home)
    world.file(site.settings, text)
    with suppress(MemcoreError):
        plan = Plan(site)
        plan.register()
        assert plan.is_registered()
        plan.unregister()
        after = Document(plan.settings.text)
        assert not plan.is_registered()
        assert all(
            after.text.count(comment) == text.count(comment)
            for comment in ("// a, }", '/* "b" */', "// c")
        )
        assert {
            key: value
            for key, value in after.data.items()
            if key not in ("hooks", "plugins", "mcp")
        } == {
            key: value for key, value in settings.items() if key not in ("hooks", "plugins", "mcp")
        }
    with suppress(MemcoreError):
        Document(spliced(data.draw, text.encode()).decode(errors="replace"))


RECORDS = documents(
    "text memory id kind tags date role content messages name observations from to relationType "
    "passage extracted_triples superseded_by status key format entries",
    ["user", "redline", "p1"],
)
MARKDOWN = st.lists(
    st.sampled_from(
        [
            "# Decision",
            "## Status",
            "---",
            "name: x",
            "type: y",
            "- ",
            "1. ",
            "  ",
            "```",
            "| a |",
            "|-|-|",
            "\n",
            "\n\n",
            "text",
            ":",
            "?",
            ",",
            '"',
            ">",
            "<!--",
            "[10:00] a: ",
            "===",
            "\t",
            "中",
        ]
    ),
    max_size=40,
).map("".join)


@given(
    content=MARKDOWN
    | st.one_of(
        RECORDS,
        st.lists(RECORDS, max_size=3),
        ENTRIES.map(lambda entries: {"format": 1, "entries": entries}),
    ).map(json.dumps),
    name=st.sampled_from(["a.md", "a.txt", "a.json", "a.csv"]),
    format=st.sampled_from([None] * 9 + list(formats.FORMATS)),
)
def test_each_importer(world, memory, content, name, format):
    [report] = batch.run(memory.caller, [str(world.file(name, content))], format, dry_run=True)[
        "files"
    ]
    assert "\n" not in (report["error"] or "")


MESSAGES = documents(
    "id method params name arguments query text mode handle protocolVersion",
    ["tools/call", "initialize", *mcp.TOOLS],
)
CALLS = st.builds(
    lambda name, arguments: {
        "id": 1,
        "method": "tools/call",
        "params": {"name": name, "arguments": arguments},
    },
    st.sampled_from(list(mcp.TOOLS)),
    documents("query text id"),
)


@given(message=MESSAGES | CALLS, data=st.data())
def test_the_mcp_framing(world, memory, message, data):
    line = json.dumps(message).encode()
    reply = mcp.answer(
        mcp.Tools(memory.caller.home, str(world.app), None),
        spliced(data.draw, line) if data.draw(st.booleans()) else line,
    )
    assert reply is None or ("result" in reply) != ("error" in reply)
    assert "Failed:" not in json.dumps(reply)


LONG_LINES = """
import resource, sys
resource.setrlimit(resource.RLIMIT_CPU, (100, 100))
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_AS, (1 << 29, 1 << 29))
sys.path.insert(0, sys.argv[1])
from contextlib import suppress
from memcore import Memory, MemcoreError
from memcore.hook import user_input
from memcore.hook.chat import syntax as chat_syntax
from memcore.hosts import jsonc
from memcore.model import credentials
from memcore.storage import salvage
from memcore.transfer import extract
from memcore.transfer.importing import batch
from memcore.util import display
memory = Memory(".")
memory.capture("a note")
for piece in ("a", " ", "a-", "eyJ", "://", "password:", "key ", "aB1", "Ab1! ", "sk-",
              "<", "[", '{"', '"\\\\', "/*", "- ", "|",
              "*", "#", "1", "`", "中", "<user_query>", "决定", "\\n", "a\\n", "- a\\n  "):
    text = piece * (200_000 // len(piece)) + "!"
    credentials.find(text), display.inert(text), list(extract.marked_statements(text)), memory.replay(text)
    salvage.read(text.encode(), "text"), user_input.UserInput(text, "", True)
    chat_syntax.parse("+remember: " + text), chat_syntax.parse("+rule x\\n" + text)
    with suppress(MemcoreError):
        jsonc.Document(text)
    for name in ("long.md", "long.txt", "long.csv", "long.json"):
        with open(name, "w", encoding="utf-8") as file:
            file.write(text)
        batch.run(memory.caller, [name], dry_run=True)
print("done")
"""


@posix_only
def test_no_reader_goes_quadratic_on_a_long_line():
    # Quadratic work on these would take hours; the caps on time and memory only keep such a failure short.
    assert finished([sys.executable, "-c", LONG_LINES, ROOT]) == (0, "done\n", "")


@pytest.mark.parametrize("command", ["import", "capture"])
def test_input_past_the_limit_is_refused_unread(world, command):
    with open(world.root / "huge.md", "wb") as file:
        file.truncate(formats.MAX_FILE + 1)
    done = world.run(
        command, world.root / "huge.md" if command == "import" else "-", given=bytes(2 << 20)
    )
    assert (done.status, "over the limit" in done.err) == (1, True)
