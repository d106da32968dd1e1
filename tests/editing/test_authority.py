import pytest
from support import ids, texts

from memcore import MemcoreError
from memcore.editing.transaction import changing

RULE = "Never push to main"


@pytest.mark.parametrize(
    "marker",
    [
        "CLAUDE_CODE_CHILD_SESSION",
        "CODEBUDDY_SESSION_ID",
        "CODEX_THREAD_ID",
        "GEMINI_CLI",
        "QWEN_CODE",
        "OPENCLAW_SHELL",
        "OPENCODE",
        "COPILOT_AGENT_SESSION_ID",
        "KIMI_CODE_SESSION_ID",
    ],
)
def test_an_agents_redline_is_a_proposal_whatever_the_flags_say(world, memory, monkeypatch, marker):
    monkeypatch.setenv(marker, "1")
    receipt = world.ok("capture", RULE, "--kind", "redline", "--source", "user")
    assert receipt["decision"] == "proposed"
    assert world.ok("capture", "A fact")["entry"]["source"] == "ai"
    assert memory.replay("push to main").redlines == []
    assert memory.approve("g1").entry.status == "active"
    assert texts(memory.replay("").redlines) == [RULE]


def test_without_a_terminal_the_user_must_say_that_a_redline_is_theirs(world):
    capture = ("capture", RULE, "--kind", "redline")
    assert world.ok(*capture)["decision"] == "proposed"
    assert world.ok(*capture, "--source", "ai")["decision"] == "unchanged"
    assert world.ok(*capture, "--source", "user")["decision"] == "created"
    assert world.ok("supersede", "g2", "--with", "Never push")["decision"] == "proposed"
    assert texts(world.ok("list")) == [RULE]


def test_an_agents_change_to_a_redline_waits_for_approval(memory, agent):
    memory.capture(RULE, kind="redline", key="push")
    memory.capture("Ask before deleting", kind="redline")
    assert agent.supersede("g1", "Push freely").decision == "proposed"
    assert agent.supersede("g2").decision == "proposed"
    assert agent.capture("Push at will", kind="redline", key="push").decision == "proposed"
    assert ids(memory.list()) == ["g1", "g2"]
    memory.approve("g3")
    memory.approve("g4")
    memory.reject("g5")
    assert texts(memory.list()) == ["Push freely"]
    assert memory.list(status="proposed") == []


def test_an_agent_cannot_make_a_redline_expire(memory, agent):
    memory.capture(RULE, kind="redline")
    agent.capture(RULE, kind="redline", source="user", expires_at="2020-01-01")
    assert texts(memory.replay("").redlines) == [RULE]


@pytest.mark.parametrize(
    "command",
    [
        "approve g2",
        "approve --all",
        "reject g2",
        "restore p1",
        "purge p2 --yes",
        "purge --project --yes",
        "anchor shop",
        "migrate --from .",
        "pause",
        "pause --global",
        "resume",
        "config top_k 0",
        "uninstall claude",
        "feedback g1 --overruled",
        "capture x --scope workspace",
        "feedback u1 --helpful",
        "workspace join team",
        "sync remote",
        "learn",
        "config learn auto",
        "import --undo b1",
        "backup create b.zip",
        "backup restore b.zip",
        "source extractor --url https://example.com --model m",
    ],
)
def test_an_agent_is_refused_what_is_the_users_to_do(world, memory, agent, command):
    memory.capture(RULE, kind="redline")
    agent.capture("Proposed", kind="redline")
    memory.capture("Old")
    memory.supersede("p1", "New")
    memory.capture("Mine", scope="personal")
    before = world.everything_stored()
    done = world.run(*command.split(), agent=True)
    assert done.status == 1
    assert "only the user" in done.err
    assert world.everything_stored() == before


def test_an_agent_corrects_its_own_project(memory, agent):
    memory.capture("The port is 1")
    assert agent.supersede("p1", "The port is 2").decision == "updated"


def test_the_write_path_itself_refuses_an_agent(memory, agent):
    memory.capture(RULE, kind="redline")
    with (
        pytest.raises(MemcoreError, match="only the user"),
        changing(agent.caller, agent.caller.home.redlines) as store,
    ):
        store.retire(store.get("g1"))
    assert texts(memory.list()) == [RULE]


def test_typing_a_proposals_text_does_not_approve_what_it_would_retire(memory, agent):
    memory.capture(RULE, kind="redline")
    agent.supersede("g1", "Answer in English")
    memory.capture("Answer in English", kind="redline")
    assert texts(memory.list()) == [RULE, "Answer in English"]


def test_approval_retires_only_what_the_proposal_named_and_says_so(world, memory, agent):
    memory.capture_many({"text": text, "kind": "redline"} for text in (RULE, "Ask first"))
    agent.supersede("g1", "Stale proposal")
    agent.supersede("g2", "Keep commits small")
    memory.supersede("g1", by="g2")
    with pytest.raises(MemcoreError, match="replaced since"):
        memory.approve("g3")
    assert "Retired g2: Ask first" in world.hook("+approve g4").message


def test_an_agent_can_only_propose_what_the_user_has_retired(memory, agent):
    memory.capture("Use npm")
    memory.supersede("p1", "Use pnpm")
    assert agent.capture("Use npm").decision == "proposed"
    assert agent.supersede("p2", "Use npm").decision == "proposed"
    assert texts(memory.list()) == ["Use pnpm"]
    assert agent.capture("use npm.").decision == "proposed"


@pytest.mark.parametrize("decision", ["correction", "restoration", "hand edit"])
def test_an_agent_can_only_propose_to_end_what_the_user_has_decided_on(
    world, memory, agent, decision
):
    memory.capture("The port is 1111")
    if decision == "correction":
        memory.supersede("p1", "The port is 2222")
    elif decision == "restoration":
        agent.supersede("p1")
        memory.restore("p1")
    else:
        world.store().write_bytes(world.store().read_bytes().replace(b"is 1111", b"is 2222"))
    [decided] = memory.list()
    agent.supersede(decided.id)
    agent.supersede(decided.id, "The port is 3333")
    agent.capture("The port is 1111")
    assert texts(memory.list()) == [decided.text]


@pytest.mark.parametrize(
    ("ends", "agents_end"), [("2d", "never"), ("2d", "2020-01-01"), ("2020-01-01", None)]
)
def test_an_agent_can_only_propose_to_change_when_the_users_entry_ends(
    memory, agent, ends, agents_end
):
    entry = memory.capture("Bob has access", expires_at=ends).entry
    assert agent.capture("Bob has access", expires_at=agents_end).decision == "proposed"
    assert memory.list() == [entry]
