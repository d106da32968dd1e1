import pytest


def asked(hosts):
    return [call["name"] for call in hosts.calls]


@pytest.fixture(autouse=True)
def installed(hosts):
    hosts.install("claude")
    hosts.install("codex")


def test_each_conversation_goes_to_its_own_host(memory, hosts, talk):
    talk("Said to Codex", "codex")
    talk("Said to Claude")
    memory.learn()
    said = {call["name"]: call["stdin"] for call in hosts.calls}
    assert "Said to Codex" in said["codex"]
    assert "Said to Codex" not in said["claude"]


def test_another_host_stands_in_and_the_plan_says_so(memory, talk):
    talk("Always use pnpm", "gemini")
    assert memory.learn(dry_run=True)["plan"][0]["to"] == "Claude Code (claude)"


def test_an_endpoint_comes_first(memory, hosts, endpoint, talk):
    talk("Always use pnpm")
    memory.learn()
    assert asked(hosts) == []


def test_a_named_host_comes_before_that(world, hosts, endpoint, talk):
    talk("Always use pnpm")
    world.ok("learn", "--host", "codex")
    assert asked(hosts) == ["codex"]


@pytest.mark.parametrize(("name", "code"), [("qwen", "learn.no_program"), ("x", "host.unknown")])
def test_a_named_host_must_be_there(world, name, code):
    assert code in world.run("learn", "--host", name, "--json").err


def test_with_no_model_it_says_how_to_get_one(world, talk, monkeypatch):
    talk("Always use pnpm")
    monkeypatch.setenv("PATH", str(world.folder("empty")))
    assert "source extractor" in world.run("learn").err


def test_a_host_that_is_not_logged_in_loses_nothing_and_holds_up_no_other(world, hosts, talk):
    hosts.install("claude", does="sys.exit('Not logged in')")
    for host in ("claude", "claude", "codex"):
        talk("Always use pnpm", host)
    done = world.run("learn")
    assert done.status == 1
    assert "Not logged in" in done.err
    assert asked(hosts) == ["claude", "claude", "codex"]
    [left] = world.ok("learn", "--dry-run")["plan"]
    assert len(left["what"]) == 2
