import json
import sys

import pytest
from mock_endpoint import Status, memories
from support import ROOT, posix_only, texts
from transcript_rows import Transcript

from memcore import MemcoreError, Memory
from memcore.util import clock

SAID = "No, stop using npm here. We always install with pnpm, 以后都这样"
RULE = "Install packages with pnpm"
QUOTE = "We always install with pnpm"
OLD = "Install packages with npm"


def finding(**fields):
    return memories({"text": RULE, "kind": "preference", "quote": QUOTE, **fields})


def sent(endpoint):
    return json.loads(endpoint.texts[-1])


@pytest.fixture
def proposal(memory, endpoint, talk):
    talk(SAID)
    endpoint.answer = lambda _: finding(when=["add a dependency"])
    return memory.learn()["proposals"][0]


def test_a_proposal_has_cues_and_cites_its_words(world, proposal):
    assert proposal.text == RULE
    assert proposal.when == ["add a dependency"]
    today = clock.local(clock.stamp())
    assert f"Said by the user in claude on {today}\n  | {QUOTE}\n" in world.run("show", "p1").out


def test_nothing_is_injected_before_approval(memory, proposal):
    assert memory.replay("install packages with pnpm").text == ""
    memory.approve(proposal.id)
    assert RULE in memory.replay("install packages with pnpm").text


def test_the_quotation_stays_out_of_the_store_and_a_purge_removes_it(world, memory, proposal):
    assert QUOTE.encode() not in world.store().read_bytes()
    memory.purge(proposal.id)
    assert b"pnpm" not in world.everything_stored()


def test_a_flush_does_not_pay_for_a_quotation(memory, endpoint, proposal):
    memory.flush_sources()
    assert len(endpoint.texts) == 1


@pytest.mark.parametrize("ending", ["approve", "reject", "purge", "retire", "wait"])
def test_what_the_user_has_had_is_not_proposed_again(memory, endpoint, talk, proposal, ending):
    if ending == "retire":
        memory.supersede(memory.approve(proposal.id).entry.id)
    elif ending != "wait":
        getattr(memory, ending)(proposal.id)
    talk("As I said, pnpm it is")
    endpoint.script = [finding(text=RULE.lower() + ".", quote="pnpm it is")]
    assert memory.learn()["proposals"] == []


def test_nor_is_a_redline_or_a_rewording_of_purged_words(memory, endpoint, talk):
    memory.capture(RULE, kind="redline")
    memory.purge(memory.capture(QUOTE).entry.id)
    talk(SAID)
    items = {"text": RULE, "quote": "stop using npm"}, {"text": "pnpm only", "quote": QUOTE}
    endpoint.script = [memories(*items)]
    assert memory.learn()["proposals"] == []


@pytest.mark.parametrize("quote", ["We always install with yarn", "", None, "No", 7])
def test_a_statement_whose_quotation_is_not_there_is_dropped(memory, endpoint, talk, quote):
    talk(SAID)
    endpoint.script = [finding(quote=quote)]
    result = memory.learn()
    assert result["proposals"] == []
    assert len(result["skipped"]) == 1


def test_a_quotation_is_kept_as_it_was_said(memory, endpoint, talk):
    talk(SAID)
    endpoint.script = [finding(quote=["made up", "“WITH  pnpm,以后都这样。”"])]
    memory.learn()
    assert memory.show("p1")["cited"]["text"] == "with pnpm, 以后都这样"


def test_a_contradiction_proposes_to_supersede(memory, endpoint, talk):
    memory.capture(OLD)
    memory.capture("Invoices go out monthly")
    talk(SAID)
    endpoint.script = [finding(supersedes="p1")]
    [proposal] = memory.learn()["proposals"]
    assert sent(endpoint)["known"] == [{"text": OLD, "status": "active", "id": "p1"}]
    assert proposal.supersedes == "p1"
    assert memory.get("p1").status == "active"


@pytest.mark.parametrize(
    "fields",
    [
        {"text": "Invoices go out monthly"},
        {"text": OLD, "kind": "redline"},
        {"text": OLD, "kind": "redline", "scope": "project"},
        {"text": OLD, "scope": "personal"},
    ],
    ids=["not shown", "redline", "project redline", "personal"],
)
def test_no_other_entry_can_be_superseded(memory, endpoint, talk, fields):
    other = memory.capture(**fields).entry
    talk(SAID)
    endpoint.script = [finding(supersedes=other.id, kind="redline")]
    [proposal] = memory.learn()["proposals"]
    assert proposal.supersedes is None
    assert proposal.kind == "fact"


def test_the_model_is_shown_what_was_rejected(memory, endpoint, talk, proposal):
    memory.reject(proposal.id)
    talk(SAID)
    memory.learn()
    assert sent(endpoint)["known"] == [{"text": RULE, "status": "rejected"}]


def test_only_what_is_new_is_sent_even_after_an_anchor(memory, endpoint, talk):
    transcript = talk(SAID)
    memory.learn()
    memory.anchor("shop")
    assert memory.learn()["plan"] == []
    transcript.user("And test it")
    memory.learn()
    assert sent(endpoint)["conversation"] == [{"role": "user", "text": "And test it"}]


def test_another_projects_conversation_is_not_sent(world, memory, endpoint, talk):
    talk(SAID, folder=world.folder("work/other"))
    assert memory.learn()["plan"] == []


def test_credentials_are_left_out(memory, endpoint, talk):
    talk("Use the staging database.\nDB_PASS=Xk9mP2qL")
    memory.learn()
    assert "staging database" in endpoint.texts[0]
    assert "Xk9mP2qL" not in endpoint.texts[0]


def test_a_long_conversation_goes_on_where_a_failure_stopped_it(memory, endpoint, talk):
    transcript = talk(SAID)
    for number in range(10):
        transcript.user(f"Turn {number} " + "word " * 100_000)
    endpoint.script = [finding(), Status(401)]
    result = memory.learn()
    assert texts(result["proposals"]) == [RULE]
    assert "HTTP 401" in result["errors"][0]
    memory.learn()
    assert endpoint.texts[2].partition("conversation")[2] in endpoint.texts[1]
    assert "Turn 9" in endpoint.texts[-1]


def test_a_message_that_always_fails_is_set_aside(memory, endpoint, talk):
    talk("Poison " * 500).user(SAID)
    endpoint.answer = lambda text: Status(400) if "Poison" in text else finding()
    assert texts(memory.learn()["proposals"]) == [RULE]
    assert memory.learn()["plan"] == []


def test_it_says_what_goes_where_and_shows_progress(world, endpoint, talk):
    talk(SAID)
    plan, what, _, going_on, progress = world.run("learn").err.splitlines()
    assert plan.startswith(f"To be sent to small at {endpoint.url} (requests: 1;")
    assert "conversation in Claude Code" in what
    assert "no terminal" in going_on
    assert progress.endswith("part 1 of 1")


def test_a_dry_run_sends_and_writes_nothing(world, endpoint, talk):
    talk(SAID)
    before = world.everything_stored()
    assert "To be sent to small" in world.run("learn", "--dry-run").out
    assert endpoint.texts == []
    assert world.everything_stored() == before


@posix_only
@pytest.mark.parametrize(("answer", "requests"), [("n", 0), ("y", 1)])
def test_at_a_terminal_it_asks(endpoint, talk, answer, requests):
    import pexpect

    talk(SAID)
    terminal = pexpect.spawn(sys.executable, [str(ROOT / "memcore"), "learn"], timeout=60)
    terminal.expect("To be sent.*y/N")
    terminal.sendline(answer)
    terminal.expect(pexpect.EOF)
    assert len(endpoint.texts) == requests


def test_a_second_run_at_once_pays_nothing(memory, endpoint, talk):
    def answer(_):
        with pytest.raises(MemcoreError) as refusal:
            memory.learn()
        return finding(text=refusal.value.code)

    talk(SAID)
    endpoint.answer = answer
    assert texts(memory.learn()["proposals"]) == ["source.already_running"]


@pytest.mark.parametrize("cues", [False, True])
def test_not_for_an_agent_or_a_tenant_or_while_paused(memory, agent, cues):
    memory.pause()
    refusals = {
        "caller.not_the_user": agent,
        "caller.whole_home": Memory(project="alice"),
        "learn.paused": memory,
    }
    for code, refused in refusals.items():
        with pytest.raises(MemcoreError) as refusal:
            refused.learn(cues=cues)
        assert refusal.value.code == code


@pytest.mark.parametrize("quote", ["don’t use npm -- use ＰＮＰＭ", "Don't use `npm`; use `pnpm`."])
def test_only_the_letters_and_digits_of_a_quotation_count(memory, endpoint, talk, quote):
    talk("Please don't use `npm`, use pnpm!")
    endpoint.script = [finding(quote=quote)]
    memory.learn()
    assert memory.show("p1")["cited"]["text"] == "don't use `npm`, use pnpm"


def test_a_dropped_statement_is_named_and_can_be_had_again(world, memory, endpoint, talk):
    talk(SAID)
    endpoint.script = [finding(quote="made up"), finding()]
    assert RULE in memory.learn()["skipped"][0]["reason"]
    assert texts(world.ok("learn", "--again")["proposals"]) == [RULE]


def test_the_model_is_given_the_dates(memory, endpoint, talk):
    transcript = talk(SAID)
    transcript.seconds = clock.now().timestamp() + 3 * 86400
    transcript.user("And test it")
    memory.learn()
    assert sent(endpoint)["date"] == clock.local(clock.stamp())
    later = clock.local(clock.stamp(clock.from_seconds(transcript.seconds)))
    assert sent(endpoint)["conversation"][-1]["date"] == later


def test_a_proposal_gets_the_warnings_of_a_save(world, endpoint, talk):
    talk(SAID)
    endpoint.script = [finding(text="We move to pnpm tomorrow")]
    assert "WARN p1: " in world.run("learn").out


def test_cues_in_one_string_are_split(memory, endpoint, talk):
    talk(SAID)
    endpoint.script = [finding(when="add a dependency, lockfile；装依赖")]
    assert memory.learn()["proposals"][0].when == ["add a dependency", "lockfile", "装依赖"]


def test_a_conversation_that_a_command_split_is_one_request(world, memory, endpoint):
    Transcript(world).turn(SAID).turn("+remember Deploys are on Tuesday").turn("And test it")
    [sending] = memory.learn()["plan"]
    assert sending["requests"] == 1
    assert len(sending["what"]) == 1
    assert memory.learn()["plan"] == []


@pytest.mark.parametrize("said", ["hi", "谢谢", "ok", "continue"])
def test_a_trivial_conversation_costs_no_request(memory, endpoint, talk, said):
    talk(said)
    assert memory.learn()["plan"] == []


def test_a_bare_password_is_left_out_in_later_runs_too(memory, endpoint, talk):
    transcript = talk(SAID).assistant("What is the database password?").user("Zq8vLm2Rx7Tt")
    memory.learn()
    transcript.user("Now connect").assistant("Connected using Zq8vLm2Rx7Tt.")
    memory.learn()
    assert "Connected using" in endpoint.texts[1]
    assert "Zq8vLm2Rx7Tt" not in str(endpoint.texts)


@pytest.mark.parametrize(
    ("code", "error", "shown"),
    [
        (404, {"message": "model m does not exist"}, "HTTP 404: model m does not exist"),
        (402, "Insufficient balance", "HTTP 402: Insufficient balance"),
        (429, {"message": "Over quota", "code": "insufficient_quota"}, "HTTP 429: Over quota"),
        (429, {"message": "Slow down"}, "HTTP 429: Slow down"),
        (401, {"message": "Bad key plainwords, or pl***ds"}, "HTTP 401: Bad key … or …"),
    ],
)
def test_an_error_has_the_servers_words(memory, monkeypatch, endpoint, talk, code, error, shown):
    monkeypatch.setenv("MOCK_KEY", "plainwords")
    memory.set_extractor(endpoint.url, "m", "MOCK_KEY")
    talk(SAID)
    endpoint.answer = lambda _: Status(code, body={"error": error})
    assert shown in memory.learn()["errors"][0]
