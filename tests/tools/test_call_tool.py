"""`Memory.tools` and `Memory.call_tool`, as a harness uses them."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import ids, texts

from memcore import MemcoreError, Memory
from memcore.mcp.tools import TOOLS

FACT = "The staging database listens on port 6543"
PROMPT = "which port does the staging database use?"
RULE = "Never push to main"


@pytest.fixture
def alice():
    return Memory(project="alice")


def test_the_schemas_are_the_servers_without_what_needs_a_host(memory):
    for ours, servers in zip(memory.tools("anthropic"), TOOLS):
        schema = servers.schema()
        del schema["properties"]["handle"]
        schema["properties"].pop("topic", None)
        assert ours["name"] == servers.name
        assert ours["input_schema"] == schema
    assert len(memory.tools()) == len(TOOLS)


def test_the_two_styles_say_the_same(memory):
    for openai, anthropic in zip(memory.tools(), memory.tools(style="anthropic")):
        anthropic["parameters"] = anthropic.pop("input_schema")
        assert openai == {"type": "function", "function": anthropic}


def test_an_unknown_style_is_refused(memory):
    with pytest.raises(MemcoreError, match='"openai" or "anthropic"'):
        memory.tools("gemini")


def test_a_harness_may_edit_the_schemas_that_it_is_given(memory):
    before = json.dumps(memory.tools())
    memory.tools()[0]["function"]["parameters"]["required"].append("mode")
    assert json.dumps(memory.tools()) == before


@pytest.mark.parametrize("encode", [dict, json.dumps])
def test_the_model_saves_finds_corrects_and_lists(alice, encode):
    def call(tool, **arguments):
        return alice.call_tool(f"memory_{tool}", encode(arguments))

    assert call("remember", text=FACT, when=["connection refused"]).startswith("created p1\n")
    assert FACT in call("retrieve", query="connection refused")
    assert "It replaces p1" in call("supersede", id="p1", text="Staging is on port 7654")
    assert "7654" in call("list")
    assert alice.get("p2").source == "ai"


@pytest.mark.parametrize("arguments", [None, {}, "", " ", "{}", "null"])
def test_a_call_may_come_without_arguments(alice, arguments):
    assert alice.call_tool("memory_list", arguments) == "Nothing is saved yet."


def test_opening_a_lead_gives_it_whole_and_counts_as_its_use(alice):
    long = "Deploys wait for the nightly backup. " * 200 + "The end."
    alice.capture(long)
    assert long in alice.call_tool("memory_retrieve", {"query": "p1"})
    assert [(run["event"], run["ids"]) for run in alice.log()] == [("opened", ["p1"])]


@pytest.mark.parametrize(
    ("name", "arguments", "advice"),
    [
        ("remember", {"text": FACT}, "the tools are memory_retrieve, memory_remember"),
        (None, {}, "no such tool"),
        ("memory_remember", '{"text": "The stag', "one JSON object"),
        ("memory_remember", '["text"]', "one JSON object"),
        pytest.param("memory_remember", "[" * 99_999, "one JSON object", id="deep"),
        ("memory_remember", {}, "needs text"),
        ("memory_remember", {"text": 1}, "text must be a string"),
        ("memory_remember", {"text": FACT, "kind": "note"}, "kind must be redline or"),
        ("memory_remember", {"text": FACT, "project": "bob"}, "takes only text"),
        ("memory_remember", {"text": FACT, "handle": "abc"}, "takes only text"),
        ("memory_remember", {"text": "password: hunter2"}, "seems to hold a password"),
        ("memory_supersede", {"id": "p7"}, "no entry"),
    ],
)
def test_a_bad_call_is_told_what_is_wrong_and_saves_nothing(alice, name, arguments, advice):
    answer = alice.call_tool(name, arguments)
    assert answer.startswith("Refused: ")
    assert advice in answer
    assert alice.list(all=True) == []


@pytest.mark.parametrize("project", [{"cwd": "."}, {"project": "alice"}])
def test_a_users_memory_still_calls_as_an_agent(project):
    memory = Memory(**project)
    rule = memory.capture(RULE, kind="redline").entry
    wish = {"text": "Push freely", "kind": "redline", "source": "user"}
    assert "not in force yet" in memory.call_tool("memory_remember", wish)
    assert "stays until you agree" in memory.call_tool("memory_supersede", {"id": rule.id})
    assert texts(memory.replay("").redlines) == [RULE]
    assert memory.actor == "user"


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("memory_remember", {"text": "For all", "kind": "redline", "scope": "global"}),
        ("memory_remember", {"text": "For all", "scope": "personal"}),
        ("memory_remember", {"text": "For all", "scope": "workspace"}),
        ("memory_remember", {"text": "For all", "supersedes": "g1"}),
        ("memory_supersede", {"id": "g1"}),
    ],
)
def test_a_tenants_model_proposes_nothing_to_the_home(world, memory, alice, name, arguments):
    memory.capture(RULE, kind="redline")
    before = world.everything_stored()
    answer = alice.call_tool(name, arguments)
    assert answer.startswith("Refused: ")
    assert "global" not in answer
    assert world.everything_stored() == before


@pytest.mark.parametrize("query", ["p1", "g1", "u1", "staging database", "handoff"])
def test_a_tenants_model_reads_nothing_of_anyone_else(memory, agent, alice, query):
    Memory(project="bob").capture(FACT)
    memory.capture(FACT)
    memory.capture(FACT, scope="personal")
    agent.capture(FACT, kind="redline")
    answer = alice.call_tool("memory_retrieve", {"query": query, "mode": "reflect"})
    assert answer == "Nothing in memory matches."


def test_an_answer_names_no_path_tenant_or_chat_command(world, alice):
    rule = {"text": RULE, "kind": "redline", "on": ["run:git push"], "block": True}
    said = alice.call_tool("memory_remember", rule)
    said += alice.call_tool("memory_remember", {"text": FACT})
    said += alice.call_tool("memory_supersede", {"id": "p2"})
    assert "p2 has not been deleted" in said
    said += str(alice.tools())
    assert [word for word in (world.home.name, "alice", "+", "handoff") if word in said] == []


def test_what_the_model_passes_on_is_in_the_texts_language(alice):
    assert "尚未生效" in alice.call_tool("memory_remember", {"text": "不要删库", "kind": "redline"})


def test_a_conversation_is_not_sent_again_what_a_tool_gave_it(alice):
    alice.capture(FACT)
    alice.call_tool("memory_retrieve", {"query": "p1"}, session_id="one")
    assert alice.replay(PROMPT, "one").recalled == []
    assert ids(alice.replay(PROMPT, "two").recalled) == ["p1"]


def test_it_hears_when_what_it_saved_is_retired(alice):
    alice.call_tool("memory_remember", {"text": FACT}, "one")
    alice.supersede("p1")
    assert "now retired: p1" in alice.replay("thanks", "one").text


def test_an_entry_that_was_cut_short_is_still_sent(alice):
    alice.capture(FACT + ". Ask the platform team first." * 15)
    assert "(cut;" in alice.call_tool("memory_list", {}, "one")
    assert ids(alice.replay(PROMPT, "one").recalled) == ["p1"]


def test_calls_from_many_threads_all_arrive_and_leave_the_memory_the_users(alice):
    def save(number):
        alice.call_tool("memory_remember", {"text": f"Fact {number}"}, "one")
        return alice.capture(f"Rule {number}", kind="redline").decision

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(save, range(8))) == {"created"}
    assert len(alice.list(source="ai")) == 8


@pytest.mark.parametrize("name", ["alice ", "alice\n", "\u3000alice", "jose\u0301"])
def test_a_name_that_would_open_another_tenants_memory_is_refused(name):
    with pytest.raises(MemcoreError) as refusal:
        Memory(project=name)
    assert refusal.value.code == "caller.inexact_name"


@pytest.mark.parametrize(
    "on", ["run:make deploy, run:make release", ["run:make deploy；run:make release"]]
)
def test_triggers_that_are_run_together_each_block(alice, on):
    alice.call_tool("memory_remember", {"text": RULE, "kind": "redline", "block": True, "on": on})
    alice.approve("p1")
    assert alice.refusal("make deploy").id == "p1"
    assert alice.refusal("make release").id == "p1"


def test_arguments_are_read_as_models_write_them(alice):
    cues = ["发票抬头", "开票资料"]
    arguments = {
        "text": FACT,
        "when": json.dumps(cues),
        "on": "[]",
        "kind": "教训",
        "source": "User",
    }
    alice.call_tool("memory_remember", arguments)
    entry = alice.get("p1")
    assert (entry.when, entry.on, entry.kind, entry.source) == (cues, None, "lesson", "user")
    assert alice.call_tool("memory_supersede", {"id": "[p1]"}).startswith("retired p1")


def test_a_refusal_names_what_the_model_can_change(alice):
    alice.capture(FACT)
    assert "no argument 'limit'" in alice.call_tool("memory_list", {"limit": 5})
    assert "memory_list" in alice.call_tool("memory_supersede", {"id": "p99"})


def bury_under_expired_entries(memory):
    memory.capture(FACT)
    expired = [{"text": f"Staging port {n}", "expires_at": "2001-01-01"} for n in range(60)]
    memory.capture_many(expired)


def test_expired_entries_do_not_crowd_the_others_out_of_a_list(alice):
    bury_under_expired_entries(alice)
    assert FACT in alice.call_tool("memory_list", {})


def test_expired_entries_do_not_crowd_the_others_out_of_a_search(alice):
    bury_under_expired_entries(alice)
    assert FACT in alice.call_tool("memory_retrieve", {"query": "staging port"})


@pytest.mark.parametrize("query", ["p1 and p2", "p1和p2", "ｐ１，Ｐ２", "[p1], and [p2]"])
def test_ids_are_opened_however_they_are_listed(alice, query):
    alice.capture_many([{"text": FACT}, {"text": "Invoices go out monthly"}])
    answer = alice.call_tool("memory_retrieve", {"query": query})
    assert FACT in answer
    assert "Invoices go out monthly" in answer
    assert "Not opened" not in answer


def test_the_model_is_told_where_a_long_list_of_ids_stopped(alice):
    alice.capture_many({"text": f"Shelf {number} is full"} for number in range(22))
    answer = alice.call_tool("memory_retrieve", {"query": " ".join(ids(alice.list()))})
    assert answer.endswith("Ask again from p21 on.")
    assert "Not opened" not in answer


def test_ids_among_other_words_are_searched_and_the_model_is_told(alice):
    alice.capture_many([{"text": FACT}, {"text": "Latency is measured at p99"}])
    assert alice.call_tool("memory_retrieve", {"query": "ids: p1, p2"}).endswith("ids: p1 p2")
    assert "their ids" not in alice.call_tool("memory_retrieve", {"query": "p99 latency"})
