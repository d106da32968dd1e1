"""Whatever comes in, the answer is a result or a clear refusal."""

import json
import re
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, finished, posix_only

from memcore import MemcoreError, Memory
from memcore.hook.run import Run
from memcore.hosts.adapter import Adapter, names
from memcore.hosts.host_folder import HostFolder
from memcore.hosts.jsonc import Document
from memcore.hosts.registration import Plan
from memcore.mcp import server
from memcore.mcp.tools import TOOLS, Tools
from memcore.model.entry import LINKS, TIMES
from memcore.storage.home import Scope
from memcore.storage.store import Store
from memcore.transfer.importing import batch, formats

TEXT = st.text(st.characters(), max_size=30)


def documents(keys, strings=()):
    keys = st.sampled_from(keys.split())
    numbers = st.integers() | st.floats(allow_nan=False)
    leaves = st.none() | st.booleans() | numbers | TEXT | st.sampled_from([*strings, ""])

    def containers(inner):
        return st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4)

    values = st.recursive(leaves, containers, max_leaves=8)
    return st.dictionaries(keys, values, max_size=7)


def spliced(draw, data):
    """The data, with a few bytes at one place replaced by others."""
    start = draw(st.integers(0, len(data)))
    inserted = draw(st.binary(max_size=4))
    end = start + draw(st.integers(0, 9))
    return data[:start] + inserted + data[end:]


def perhaps_spliced(draw, data):
    if draw(st.booleans()):
        return spliced(draw, data)
    return data


PLAIN_KEYS = "id uid text kind source status tags feedback evidence key reason held at verdict"
FIELDS = documents(
    " ".join([PLAIN_KEYS, *LINKS, *TIMES]),
    ["p1", "p2", "active", "retired", "proposed", "redline", "2026-01-01", "0001-01-01"],
)
ENTRIES = st.lists(st.builds(lambda fields: {"text": "kafka"} | fields, FIELDS), max_size=4)
STORE_COMMANDS = (
    "list --all",
    "show p1",
    "audit",
    "stats",
    "export --format markdown",
    "approve --all",
    "restore p1",
    "capture more",
)


@given(entries=ENTRIES, header=documents("next_id purged format"), data=st.data())
def test_the_store_reader(world, memory, entries, header, data):
    if not memory.caller.project().id:
        memory.capture("First")
    written = json.dumps(header | {"entries": entries}).encode()
    for path in (world.store(), world.home / "memory_store.json"):
        path.write_bytes(perhaps_spliced(data.draw, written))
    for error in memory.replay("kafka").errors:
        assert "newer format" in error or "damaged" in error
    for command in STORE_COMMANDS:
        assert world.run(*command.split()).status in (0, 1)
    with suppress(MemcoreError):
        stored = Store(Scope("project", str(world.store().parent))).entries()
        assert len({entry.id for entry in stored}) == len(stored)
        assert len({entry.uid for entry in stored}) == len(stored)


EVENTS = ["SessionStart", "PreToolUse", "SubagentStart"]
PAYLOADS = documents(
    "cwd prompt session_id hook_event_name source agent_id tool_name tool_input submitted_prompt",
    [*EVENTS, "Agent", "compact", "+list", "+approve g1", "kafka"],
)


@given(payload=PAYLOADS, host=st.sampled_from(names()), in_project=st.booleans())
def test_the_hook_payload(world, memory, payload, host, in_project):
    memory.capture_many([{"text": "A rule", "kind": "redline"}, {"text": "kafka"}])
    run = Run(memory.caller.home, Adapter.named(host), registered=True)
    if in_project:
        payload = {**payload, "cwd": str(world.app)}
    run.handle(payload)
    if not run.handler.silent:
        assert b"A rule" in run.output()
    for error in run.pipeline.errors:
        assert "Error in memcore" not in error


ANY_TEXT = st.text(st.characters(exclude_categories=()), max_size=200)
AWKWARD_PIECES = ["月", "May", "2026-", "1", "²", "_", "'", "-", " ", "é", "的", "A", ": ", "ß"]
AWKWARD_TEXT = st.lists(st.sampled_from(AWKWARD_PIECES)).map("".join)


@given(ANY_TEXT | AWKWARD_TEXT)
def test_any_text_as_an_entry_and_as_a_prompt(memory, text):
    with suppress(MemcoreError):
        memory.capture(text)
    result = memory.replay(text)
    assert result.errors == []
    assert len(result.text.encode()) <= 10_000


COMMENTS = st.sampled_from(["", " ", "\n", "\r\n\t", "// a, }\n", '/* "b" */', " // c\n  "])
SETTINGS = documents(
    "hooks UserPromptSubmit SessionStart command mcpServers mcp servers plugins load paths "
    "allow entries other"
)


def unrelated(settings):
    """The settings that registering has no reason to change."""
    return {key: value for key, value in settings.items() if key not in ("hooks", "plugins", "mcp")}


@given(settings=SETTINGS, host=st.sampled_from(["codebuddy", "openclaw"]), data=st.data())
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
        for comment in ("// a, }", '/* "b" */', "// c"):
            assert after.text.count(comment) == text.count(comment)
        assert unrelated(after.data) == unrelated(settings)
    with suppress(MemcoreError):
        Document(spliced(data.draw, text.encode()).decode(errors="replace"))


RECORDS = documents(
    "text memory id kind tags date role content messages name observations from to relationType "
    "passage extracted_triples superseded_by status key format entries",
    ["user", "redline", "p1"],
)
HEADINGS = ["# Decision", "## Status", "---", "name: x", "type: y"]
BLOCKS = ["- ", "1. ", "  ", "```", "| a |", "|-|-|", "\n", "\n\n"]
INLINE = ["text", ":", "?", ",", '"', ">", "<!--", "[10:00] a: ", "===", "\t", "中"]
MARKDOWN = st.lists(st.sampled_from(HEADINGS + BLOCKS + INLINE), max_size=40).map("".join)
STORES = ENTRIES.map(lambda entries: {"format": 1, "entries": entries})
JSON = st.one_of(RECORDS, st.lists(RECORDS, max_size=3), STORES).map(json.dumps)


@given(
    content=MARKDOWN | JSON,
    name=st.sampled_from(["a.md", "a.txt", "a.json", "a.csv"]),
    format=st.sampled_from([None] * 9 + list(formats.FORMATS)),
)
def test_each_importer(world, memory, content, name, format):
    path = world.file(name, content)
    [report] = batch.run(memory.caller, [str(path)], format, dry_run=True)["files"]
    assert "\n" not in (report["error"] or "")


TOOL_NAMES = [tool.name for tool in TOOLS]
MESSAGES = documents(
    "id method params name arguments query text mode handle protocolVersion",
    ["tools/call", "initialize", *TOOL_NAMES],
)


def tool_call(name, arguments):
    return {"id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}


CALLS = st.builds(tool_call, st.sampled_from(TOOL_NAMES), documents("query text id"))


@given(message=MESSAGES | CALLS, data=st.data())
def test_the_mcp_framing(world, memory, message, data):
    line = json.dumps(message).encode()
    tools = Tools(memory, None)
    reply = server.answer(tools, perhaps_spliced(data.draw, line))
    for one in reply if isinstance(reply, list) else filter(None, [reply]):
        assert ("result" in one) != ("error" in one)
    assert "Failed:" not in json.dumps(reply)


@given(name=st.sampled_from(TOOL_NAMES), arguments=documents("query text id when on kind scope"))
def test_the_tool_calls_of_a_harness(name, arguments):
    assert not Memory(project="alice").call_tool(name, json.dumps(arguments)).startswith("Failed")


PIECES = [
    *["a", " ", "a-", "eyJ", "://", "password:", "key ", "aB1", "Ab1! ", "sk-"],
    *["<", "[", '{"', '"\\', "/*", "- ", "|"],
    *["*", "#", "1", "`", "中", "<user_query>", "决定", "\n", "a\n", "- a\n  "],
]
LONG_LINE = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_CPU, (100, 100))
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_AS, (1 << 29, 1 << 29))
sys.path.insert(0, sys.argv[1])
from contextlib import suppress
from memcore import Memory, MemcoreError
from memcore.hook import user_input
from memcore.hook.chat import near_misses, project_names, syntax as chat_syntax
from memcore.hosts import jsonc
from memcore.model import credentials
from memcore.storage import salvage
from memcore.transfer.sources import marked
from memcore.transfer.importing import batch
from memcore.util import display
memory = Memory(".")
memory.capture("a note")
piece = json.loads(sys.argv[2])
text = piece * (200_000 // len(piece)) + "!"
credentials.find(text)
display.inert(text)
list(marked.statements(text))
memory.replay(text)
salvage.read(text.encode(), "text")
user_input.UserInput(text, "", True)
chat_syntax.parse("+remember: " + text)
chat_syntax.parse("+rule x\\n" + text)
near_misses.meant("+remeber " + text)
project_names.quoted('"' + text)
project_names.existing("a " + text, ["a"])
project_names.new(text)
with suppress(MemcoreError):
    jsonc.Document(text)
for name in ("long.md", "long.txt", "long.csv", "long.json"):
    with open(name, "w", encoding="utf-8") as file:
        file.write(text)
    batch.run(memory.caller, [name], dry_run=True)
print("done")
"""


@posix_only
@pytest.mark.parametrize("piece", PIECES)
def test_no_reader_goes_quadratic_on_a_long_line(piece):
    # Quadratic work on these would take hours. The caps on time and memory only keep such a
    # failure short.
    done = finished([sys.executable, "-c", LONG_LINE, ROOT, json.dumps(piece)])
    assert done.err == ""
    assert done.status == 0
    assert done.out == "done\n"


@pytest.mark.parametrize("command", ["import", "capture"])
def test_input_past_the_limit_is_refused_unread(world, command):
    with open(world.root / "huge.md", "wb") as file:
        file.truncate(formats.MAX_FILE + 1)
    source = world.root / "huge.md" if command == "import" else "-"
    done = world.run(command, source, given=bytes(2 << 20))
    assert done.status == 1
    assert "over the limit" in done.err
