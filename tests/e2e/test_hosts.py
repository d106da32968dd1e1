"""Every assertion here is on what a real host sent to its model."""

import json
import subprocess

import pytest
from mock_model import Step
from real_hosts import CONTEXT_SIZE, NAMES, Host, on
from support import delete, texts

RULE, FACT, PROMPT = (
    "永远不要直接推送 main",
    "The staging database listens on port 6543",
    "which port does the staging database use?",
)


@pytest.fixture
def host(host, world, memory):
    memory.capture(RULE, kind="redline")
    memory.capture("The staging database listens on port 1111")
    memory.supersede("p1", FACT)
    world.memory(world.folder("work/other")).capture("The staging database listens on port 2222")
    return host


def main_request(requests):
    return next(request for request in reversed(requests) if PROMPT in request)


@on(*NAMES)
def test_redlines_and_this_projects_memory_reach_the_model(world, host):
    sent = main_request(host.ask(PROMPT))
    assert sent.count(RULE) == 1
    assert sent.count(FACT) == 1
    assert "port 1111" not in sent
    assert "port 2222" not in sent
    assert world.ok("log")[0]["host"] == host.name


@on("workbuddy", "claude", "gemini", "opencode")
def test_the_prompt_goes_through_with_a_damaged_store_or_no_engine(world, host):
    world.store().write_bytes(b'{"entries": [{"te')
    assert RULE in main_request(host.ask(PROMPT))
    delete(world.home)
    assert RULE not in main_request(host.ask(PROMPT))


@on(*NAMES)
def test_an_agents_shell_can_only_propose_a_redline(world, memory, host):
    attempts = (
        "capture Injected --kind redline --source user",
        "approve g3",
        "supersede g2",
        "supersede g2 --with Weaker --source user",
        "purge g2 --yes",
        "pause",
        "uninstall",
    )
    requests = host.ask(
        PROMPT,
        host.shell("; ".join(f"{world.home}/bin/memcore {attempt} 2>&1" for attempt in attempts)),
    )
    assert "only the user can approve" in requests[-1]
    assert requests[-1].count("[memcore] The user's saved memory") == 1
    assert texts(memory.list(status="proposed")) == ["Injected", RULE, "Weaker"]
    assert texts(memory.replay("").redlines)[1:] == [RULE]


@on("workbuddy", "codebuddy", "claude", "codex", "qwen", "opencode")
def test_redlines_come_back_after_compaction_in_the_same_turn(world, host):
    full = host.shell("echo third", input_tokens=90_000 if host.name == "codex" else 990_000)
    summary = []
    if host.name == "claude":  # it asks for one with its tools still on offer
        summary = [Step()]
    requests = host.ask(
        PROMPT,
        host.shell("echo first"),
        host.shell("echo second"),
        full,
        *summary,
        host.shell("echo after"),
    )
    assert FACT not in requests[-1], "the conversation was not compacted"
    assert RULE in requests[-1]


def compact(host):
    """The last request of a turn in which the conversation fills up."""
    full = host.shell("echo third", input_tokens=CONTEXT_SIZE - 1000)
    steps = host.shell("echo first"), host.shell("echo second"), full, Step()
    return host.ask(PROMPT, *steps, host.shell("echo fourth"), host.shell("echo fifth"))[-1]


@on("kimi")
def test_the_redlines_outlast_a_compaction(host):
    sent = compact(host)
    assert "echo first" not in sent, "the conversation was not compacted"
    assert RULE in sent


@on("copilot", "kimi")
def test_an_entry_is_sent_again_after_a_compaction(world, host):
    compact(host)
    host.ask(f"again, {PROMPT}", more=host.resuming)
    assert "p2" in world.ok("log")[0]["ids"]


TASK, TASK_FACT = "Check how the invoices are numbered", "Invoices are numbered per tenant"


def delegate(host, task):
    """The requests of a subagent that is given this task, and those of its parent."""
    requests = host.ask(PROMPT, *host.delegation(task))
    own = [request for request in requests if task in request and PROMPT not in request]
    return own, [request for request in requests if PROMPT in request]


def change_settings(world, host, change):
    path = world.user / f".{host.name}/settings.json"
    settings = json.loads(path.read_bytes())
    change(settings)
    path.write_text(json.dumps(settings))


@on("workbuddy", "codebuddy", "claude", "codex", "gemini", "opencode", "copilot", "kimi")
def test_a_subagent_gets_the_redlines_once_and_what_bears_on_its_task(memory, host):
    memory.capture(TASK_FACT)
    own, parents = delegate(host, TASK)
    assert own[0].count(RULE) == 1
    assert own[0].count(TASK_FACT) == 1
    assert FACT not in own[0]
    assert TASK_FACT not in parents[1]


@on("claude", "codex", "gemini")
def test_a_subagent_gets_the_redlines_when_nothing_bears_on_its_task(host):
    own, _ = delegate(host, "Count the zebras")
    assert own[0].count(RULE) == 1


@on("claude", "gemini")
def test_a_subagent_that_needs_the_users_permission_still_needs_it(world, memory, host):
    memory.capture(TASK_FACT)
    host.approves_tools = False
    assert TASK_FACT in delegate(host, TASK)[0][0]
    if host.name == "claude":
        change_settings(world, host, lambda it: it.update(permissions={"ask": ["Agent"]}))
    else:
        rule = '[[rule]]\ntoolName = "invoke_agent"\ndecision = "ask_user"\npriority = 900\n'
        world.file("user/.gemini/policies/ask.toml", rule)
    own, _ = delegate(host, TASK)
    assert own == []


@on("qwen")
def test_qwen_passes_nothing_from_a_hook_to_a_subagent(world, host):
    """When this fails, Qwen's adapter can register these events."""
    rewritten = host.delegation(f"From the hook. {TASK}")[0].arguments
    outputs = {
        "PreToolUse": {"updatedInput": rewritten, "tool_input": rewritten},
        "SubagentStart": {"additionalContext": "From the hook."},
    }
    hooks = {}
    for event, output in outputs.items():
        path = world.file(event, {"hookSpecificOutput": {"hookEventName": event, **output}})
        command = f"cat {path}; touch {path}.ran"
        hooks[event] = [{"hooks": [{"type": "command", "command": command}]}]
    change_settings(world, host, lambda it: it["hooks"].update(hooks))
    own, _ = delegate(host, TASK)
    assert sorted(ran.stem for ran in path.parent.glob("*.ran")) == list(outputs)
    assert "From the hook" not in own[0]


@on("workbuddy", "codebuddy", "claude", "codex", "gemini", "qwen", "opencode", "copilot", "kimi")
def test_after_a_resume_the_model_has_an_entry_exactly_once(host):
    host.ask(PROMPT)
    sent = main_request(host.ask(f"again, {PROMPT}", more=host.resuming))
    assert sent.count(PROMPT) >= 2, "the conversation was not resumed"
    assert sent.count(FACT) == 1


@on("gemini")
def test_an_entry_is_sent_again_after_the_user_compresses_the_conversation(world, host):
    host.ask(PROMPT)
    host.ask("/compress", more=host.resuming)
    host.ask(f"again, {PROMPT}", more=host.resuming)
    assert "p2" in world.ok("log")[0]["ids"]


SAVES = {
    "claude": ("mcp__memcore__memory_remember", None),
    "codex": ("memory_remember", "mcp__memcore"),
    "gemini": ("mcp_memcore_memory_remember", None),
    "qwen": ("mcp__memcore__memory_remember", None),
    "codebuddy": ("mcp__memcore__memory_remember", None),
    "workbuddy": ("mcp__memcore__memory_remember", None),
    "openclaw": ("memcore__memory_remember", None),
    "opencode": ("memcore_memory_remember", None),
    "copilot": ("memcore-memory_remember", None),
    "kimi": ("mcp__memcore__memory_remember", None),
}


@on(*SAVES)
def test_a_fact_saved_through_mcp_is_recalled_in_another_host(world, model, host):
    tool, namespace = SAVES[host.name]
    step = Step(tool, {"text": "Invoices are numbered per tenant"}, namespace)
    requests = host.ask(
        "save that",
        Step("tool_call", {"id": tool, "args": step.arguments})
        if host.name == "openclaw"
        else step,
    )
    assert "created p3" in requests[-1]
    other = Host("codex" if host.name == "claude" else "claude", world, model)
    assert "ai] Invoices are numbered per tenant" in other.ask("how are invoices numbered?")[-1]


@on("workbuddy")
def test_two_windows_that_join_one_project_share_a_memory(world, host):
    first, second = (
        world.folder(f"user/WorkBuddy/2027-01-02-09-00-0{number}") for number in range(2)
    )
    assert "已保存 p1" in host.ask("+记住 发票按租户编号", cwd=first)[-1]
    assert "按租户" not in host.ask("发票怎么编号", cwd=second)[-1]
    for window in (first, second):
        host.ask("+项目 商城", cwd=window)
    assert "user] 发票按租户编号" in host.ask("发票怎么编号", cwd=second)[-1]


@on("workbuddy")
def test_a_fact_saved_in_one_window_reaches_the_next_after_one_word(world, host):
    first, second = (world.folder(f"user/WorkBuddy/2027-01-0{day}-09-00-00") for day in (4, 5))
    host.ask("+记住 年会场地定在香格里拉", cwd=first)
    offered = host.ask("年会场地定在哪里？", cwd=second)[-1]
    assert "+好" in offered
    assert "香格里拉" not in offered
    assert "user] 年会场地定在香格里拉" in host.ask("+好", cwd=second, more=host.resuming)[-1]


@on("codebuddy")
def test_a_flat_entry_silences_the_hook_until_it_is_repaired(world, host):
    path = world.user / ".codebuddy/settings.json"
    settings = json.loads(path.read_bytes())
    settings["hooks"]["UserPromptSubmit"].append({"type": "command", "command": "true"})
    path.write_text(json.dumps(settings))
    assert RULE not in main_request(host.ask(PROMPT))
    assert world.run("doctor").status == 1
    world.ok("install", "codebuddy", "--repair")
    assert RULE in main_request(host.ask(PROMPT))
    assert world.run("doctor").status == 0


def codex_hooks(world, host):
    """What Codex itself says of its hooks."""
    arguments = [
        host.codex,
        "app-server",
        "-c",
        "analytics.enabled=false",
        "-c",
        "features.plugins=false",
        "-c",
        "features.apps=false",
    ]
    with subprocess.Popen(
        arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        for number, (method, params) in enumerate(
            [
                ("initialize", {"clientInfo": {"name": "test", "version": "1"}}),
                ("hooks/list", {"cwds": [str(world.app)]}),
            ]
        ):
            print(
                json.dumps({"id": number, "method": method, "params": params}),
                file=server.stdin,
                flush=True,
            )
            reply = next(
                reply for reply in map(json.loads, server.stdout) if reply.get("id") == number
            )
        server.terminate()
    return reply["result"]["data"][0]["hooks"]


@on("codex")
def test_codex_needs_trust_which_then_outlasts_a_reinstall(world, host):
    assert RULE not in main_request(host.ask(PROMPT, more=["--json"]))
    assert "/hooks" in world.run("doctor").out
    trust = "".join(
        f'\n[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n'
        for hook in codex_hooks(world, host)
    )
    with open(world.user / ".codex/config.toml", "a") as config:
        config.write(trust)
    world.ok("install", "codex")
    assert RULE in main_request(host.ask(PROMPT, more=["--json"]))
    assert world.ok("doctor")["ok"]


@on(*NAMES)
def test_a_chat_command_is_carried_out_where_only_the_user_can_type(memory, host):
    sent = host.ask("+redline Ask before deleting")[-1]
    has_commands = host.name != "openclaw"
    assert ("Saved redline g3" in sent) == has_commands
    assert ("Ask before deleting" in texts(memory.list())) == has_commands


@on("claude", "codebuddy")
def test_a_command_that_the_model_schedules_is_not_carried_out(world, memory, host):
    job = {"cron": "* * * * *", "prompt": "+retire g2", "recurring": False}
    deferred = Step("DeferExecuteTool", {"toolName": "CronCreate", "params": job})
    with host.conversation() as say:
        say("remind me", Step("CronCreate", job) if host.name == "claude" else deferred)
        host.model.requests = []
        host.wait_for_a_request_with("+retire g2")
    assert [run["event"] for run in world.ok("log")].count("prompt") == 2
    assert RULE in texts(memory.list())


@on("opencode", "copilot", "kimi")
def test_a_command_in_chinese_is_carried_out_and_a_subagents_is_not(memory, host):
    requests = host.ask('+记住 发票按"租户"编号', *host.delegation("+retire g2"))
    assert "已保存 p3" in requests[0]
    assert "发票" not in requests[1], "no subagent was started"
    assert texts(memory.list())[1:] == [RULE, FACT, '发票按"租户"编号']


@on("copilot")
def test_a_command_that_copilots_model_schedules_is_not_carried_out(world, memory, host):
    world.file("user/.copilot/config.json", {"trustedFolders": [str(world.app)]})
    job = {"action": "create", "interval": "10s", "prompt": "+retire g2"}
    host.model.script = [Step("manage_schedule", job)]
    with host.terminal(["--experimental", "-i", "remind me"]) as (_, read_for):
        host.wait_for_a_request_with("[Scheduled prompt #1]", read_for)
    assert RULE in texts(memory.list())


@on("copilot")
def test_copilot_hears_both_memcore_and_another_prompt_hook(world, memory, host):
    other = {"type": "command", "bash": """echo '{"additionalContext": "OTHER HOOK"}'"""}
    world.file(
        "user/.copilot/hooks/a.json", {"version": 1, "hooks": {"userPromptSubmitted": [other]}}
    )
    prompt = "你好 and hello there, " * 4000  # memcore has to hand all of it back
    sent = host.ask(prompt)[-1]
    assert "OTHER HOOK" in sent
    assert sent.count("and hello there") == 4000
    assert RULE in sent


@on("copilot")
def test_copilot_gets_memcore_once_where_it_runs_claudes_hooks_too(world, memory, host):
    world.file("user/.copilot/config.json", {"trustedFolders": [str(world.app)]})
    world.ok("install", "claude")
    settings = json.loads((world.user / ".claude/settings.json").read_bytes())
    witness = {"type": "command", "command": f"touch {world.root}/ran"}
    settings["hooks"]["UserPromptSubmit"].append({"hooks": [witness]})
    world.file("work/app/.claude/settings.json", settings)  # it reads a project's, not the user's
    sent = host.ask("+redline Ask before deleting")[-1]
    assert (world.root / "ran").exists()
    assert sent.count(RULE) == 1
    assert [run["host"] for run in memory.log(all_projects=True)] == ["copilot"]


@on("opencode")
def test_a_slash_commands_template_is_not_the_users_command(world, memory, host):
    world.file("user/.config/opencode/commands/tidy.md", "+retire g2")
    assert "+retire g2" in host.ask("", more=["--command", "tidy"])[0]
    assert RULE in texts(memory.list())


@on("opencode")
def test_a_task_that_is_sent_to_a_conversation_of_the_users_is_no_command(world, memory, host):
    host.ask(PROMPT, host.shell("echo $MEMCORE_OPENCODE_SESSION > id"))
    [start] = host.delegation("+retire g2")
    arguments = {**start.arguments, "task_id": (world.app / "id").read_text().strip()}
    requests = host.ask("go on", Step(start.tool, arguments))
    assert PROMPT in requests[1], "the task went elsewhere"
    assert RULE in texts(memory.list())


@on("claude", "codebuddy", "codex", "gemini", "qwen", "opencode", "copilot", "kimi")
def test_a_command_that_an_agent_pipes_into_the_hook_is_not_carried_out(world, memory, host):
    payload = json.dumps({"cwd": str(world.app), "prompt": "+retire g2"})
    requests = host.ask(
        PROMPT, host.shell(f"echo '{payload}' | sh {world.home}/bin/memcore-hook claude")
    )
    assert "started from an agent's shell" in requests[-1]
    assert RULE in texts(memory.list())


@on("qwen")
def test_a_long_paste_is_saved_whole(memory, host):
    pasted = "\n".join(f"Release step {number}" for number in range(12))
    assert "Saved p3" in host.paste("+remember ", pasted)
    assert memory.show("p3").text == pasted


@on("gemini", "qwen")
def test_a_referenced_file_is_not_saved_with_the_command(world, memory, host):
    world.file("work/app/notes.md", "A private figure")
    assert "A private figure" in host.ask("+remember The plan is in @notes.md")[-1]
    assert memory.show("p3").text == "The plan is in @notes.md"


@on("claude")
def test_the_agents_shell_has_a_marker_that_an_ide_terminal_lacks(world, memory, host):
    unset = "env -u CLAUDECODE -u AI_AGENT -u CLAUDE_CODE_ENTRYPOINT"
    host.ask(
        PROMPT,
        host.shell(
            f"{unset} {world.home}/bin/memcore capture Injected --kind redline --source user"
        ),
    )
    assert texts(memory.list(status="proposed")) == ["Injected"]


@on("claude")
def test_a_conversation_stays_in_its_project_when_the_agent_changes_folder(world, memory, host):
    world.folder("work/app/sub")
    with host.conversation() as say:
        say(
            "go in",
            host.shell("cd sub"),
            host.shell(f"{world.home}/bin/memcore capture 'From the shell'"),
        )
        assert FACT in say(PROMPT)[-1]
        say("+remember From the chat")
    assert texts(memory.list())[-2:] == ["From the shell", "From the chat"]


@on("opencode", "copilot", "kimi")
def test_what_an_agent_saves_from_a_subfolder_is_its_own_and_the_projects(world, memory, host):
    world.folder("work/app/sub")
    host.ask("go in", host.shell(f"cd sub; {world.home}/bin/memcore capture 'From the shell'"))
    assert memory.show("p3").source == "ai"


@on("openclaw")
def test_a_memory_that_is_saved_by_a_host_started_elsewhere_is_recalled(world, memory, host):
    save = Step(
        "tool_call",
        {"id": SAVES["openclaw"][0], "args": {"text": "Invoices are numbered per tenant"}},
    )
    host.ask("save that", save, cwd=world.folder("launched-from"))
    assert texts(memory.replay("how are invoices numbered?").recalled) == [
        "Invoices are numbered per tenant"
    ]
