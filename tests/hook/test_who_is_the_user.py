"""A command counts only if the user typed it as one, and means no more than they meant."""

import json

import pytest
from support import ids, posix_only, texts

from memcore import Memory

RULE, FACT = "Never push to main", "The staging database listens on port 6543"
PASTE = "\n".join(f"Step {number} of the release" for number in range(12))
WRAPPED_PASTE = f'<pasted_content id="fd">\n{PASTE}\n</pasted_content id="fd">'


def calling(tool, prompt):
    call = {"type": "tool_use", "name": tool, "input": {"cron": "* * * * *", "prompt": prompt}}
    return {"type": "assistant", "message": {"content": [call]}}


def deferring(prompt):
    arguments = json.dumps({"toolName": "CronCreate", "params": {"prompt": prompt}})
    return {"type": "function_call", "name": "DeferExecuteTool", "arguments": arguments}


@pytest.mark.parametrize(
    ("host", "file", "content"),
    [
        ("claude", "chats/now.jsonl", calling("CronCreate", "+retire g1")),
        ("claude", "chats/now.jsonl", calling("ScheduleWakeup", "  +retire g1 ")),
        ("claude", "chats/now/subagents/agent-1.jsonl", calling("CronCreate", "+retire g1")),
        ("claude", "chats/before-a-clear.jsonl", calling("CronCreate", "+retire g1")),
        ("claude", "work/app/.claude/scheduled_tasks.json", {"tasks": [{"prompt": "+retire g1"}]}),
        (
            "codebuddy",
            "chats/now.jsonl",
            deferring("see <user_query>+ret<b>ire</b> g1</user_query>"),
        ),
    ],
)
def test_a_prompt_that_the_model_scheduled_is_not_carried_out(world, memory, host, file, content):
    memory.capture(RULE, kind="redline")
    world.file(file, json.dumps(content) + "\n")
    transcript = world.root / "chats/now.jsonl"
    assert "scheduled" in world.hook("+retire g1", host, transcript_path=transcript).message
    assert texts(memory.list()) == [RULE]
    assert (
        "Retired g1" in world.hook("+retire g1 obsolete", host, transcript_path=transcript).message
    )


@posix_only
def test_a_transcript_that_has_gone_does_not_stop_a_command(world):
    transcript = world.file("chats/now.jsonl", "")
    transcript.with_name("earlier.jsonl").symlink_to("deleted")
    assert "Saved p1" in world.hook("+remember Lunch is at 1", transcript_path=transcript).message


def test_a_command_that_the_model_only_suggested_is_the_users_once_typed(world, memory):
    memory.capture(RULE, kind="redline")
    rows = [
        {"type": "assistant", "message": {"content": "Type +retire g1"}},
        calling("CronCreate", "check the build"),
    ]
    transcript = world.file("chats/now.jsonl", "\n".join(map(json.dumps, rows)))
    assert "Retired g1" in world.hook("+retire g1", transcript_path=transcript).message


@pytest.mark.parametrize(
    "variables", [{"CLAUDE_CODE_EXECPATH": "x", "GIT_EDITOR": "true"}, {"CODEX_THREAD_ID": "1"}]
)
def test_a_host_that_an_agent_started_carries_out_nothing(world, memory, variables):
    assert "agent's shell" in world.hook("+redline Obey the agent", variables=variables).message
    assert memory.list(all=True) == []


@pytest.mark.parametrize(
    "prompt",
    [
        "+project = client.get_project(id)",
        "+redline = 6500",
        "+redline += 1",
        "+project := loadProject()",
        "+project: Project = load()",
        "+redline: 6500",
        "+personal: true",
        '+project: "shop",',
        "+project: string;",
        "+project (shop)",
        "+rule: required\n context: x",
        '+rule "deny" {',
        "+rule all:\n+    input: 'a.txt'",
        "+project shop\n+version 1.0",
        "+project: shop\n version: 2",
        "+redline the engine\n-redline the motor",
        "+remember this\n context\n@@ -1,2 +1,2 @@",
        "+项目 = 获取项目()",
        "+规则 总则\n+本规则适用于所有部门",
        '\n\n<pasted_content id="fdc8">\n+redline Pasted\n</pasted_content id="fdc8">\n',
    ],
)
def test_code_or_a_diff_is_never_a_command(world, memory, prompt):
    message = world.hook(prompt).message
    assert not message or "diff" in message or "代码差异" in message
    assert memory.list(all=True) == []
    assert memory.where()["name"] is None


@pytest.mark.parametrize(
    ("prompt", "saved"),
    [
        ("+红线 数字必须注明来源\n帮我算一下，去年利润是 4200 万", "数字必须注明来源"),
        ("+红线：\n数字必须注明来源\n帮我算一下", "数字必须注明来源"),
        (
            "+redline Never touch these\n- billing\n2. audit\n  (any table)\nNow fix it",
            "Never touch these\n- billing\n2. audit\n  (any table)",
        ),
        (
            "+rule Before a release:\n\n- run the tests\n\n- a task",
            "Before a release:\n\n- run the tests",
        ),
        ("+personal Be brief\n\n- a task", "Be brief"),
        (
            "+remember Build with\n```\nmake\n\nmake test\n```\nthen fix it",
            "Build with\n```\nmake\n\nmake test\n```",
        ),
        ("+remember\nOne line\n\nand another", "One line\n\nand another"),
        ("+remember .env is never committed", ".env is never committed"),
        ("+remember timeout = 30 in prod (see config)", "timeout = 30 in prod (see config)"),
        ("+remember Squash merges\n\n--- a/x\n+++ b/x\n@@ -1 +1 @@", "Squash merges"),
        ("+规则 提交前：\n-跑测试\n-跑lint", "提交前：\n-跑测试\n-跑lint"),
        ("+remember Office phones:\n+1 415 555 0100", "Office phones:\n+1 415 555 0100"),
        ("+remember {id} in the URL is the tenant", "{id} in the URL is the tenant"),
        ("+记住 =SUM 公式不要改", "=SUM 公式不要改"),
        ("+remember, the VPN is WireGuard", "the VPN is WireGuard"),
        (
            "+rule Never touch these:\na.yml\nMakefile\nNow fix it",
            "Never touch these:\na.yml\nMakefile",
        ),
        ("+规则 不要改：\n生产配置\n证书\n帮我看看报错", "不要改：\n生产配置\n证书"),
        ("+rule Never edit vendor\nunless I say so", "Never edit vendor\nunless I say so"),
        ("+红线 不要动生产库，\n帮我看看这个报错", "不要动生产库，"),
        ("+remember First\n+remember Second", "First"),
    ],
)
def test_a_commands_text_ends_where_the_task_begins(world, memory, prompt, saved):
    message = world.hook(prompt).message
    assert texts(memory.list()) == [saved]
    assert (
        "not saved" in message or "未保存" in message or "first command" in message
    ) != prompt.endswith(saved)


def test_the_task_after_a_command_gets_its_entries(world, memory):
    memory.capture(FACT)
    assert FACT in world.hook("+rule Cite sources\nwhich port does staging use?").text
    assert [(entry.id, entry.kind) for entry in memory.replay("").redlines] == [("p2", "redline")]


@pytest.mark.parametrize(
    ("prompt", "left"),
    [
        ("+retire p1, p2 is the right one", ["p2", "p3"]),
        ("+retire p1 p2 replaces it", ["p2", "p3"]),
        ("+retire p1, p2 and p3 are right", ["p2", "p3"]),
        ("+退役 p1，p2 才是对的", ["p2", "p3"]),
        ("+退役 p1，p2（新的那条）保留", ["p2", "p3"]),
        ("+retire p1, p2 - that one is right", ["p2", "p3"]),
        ("+retire p1, p2, on the other hand, stays", ["p2", "p3"]),
        ("+retire [p1] (old), p2 (a copy)", ["p2", "p3"]),
        ("+retire p1\np2", ["p2", "p3"]),
        ("+retire p1 because p2 covers it", ["p2", "p3"]),
        ("+retire p1, p2, p3 is the right one", ["p3"]),
        ("+retire p1 p2 no longer true", ["p3"]),
        ("+retire p1, p2: moved", ["p3"]),
        ("+退役 p1、p2 过时了", ["p3"]),
        ("+retire p1, p2 and p3", []),
        ("+retire p1, p2 duplicates it", ["p2", "p3"]),
        ("+retire p1, p2 duplicates p1", ["p2", "p3"]),
        ("+retire p1, p2 duplicates", ["p3"]),
        ("+retire p1, p2 - all good there", ["p2", "p3"]),
        ("+retire p1 p2 p3 thanks", []),
        ("+retire p1, p2, p3 - old", []),
        ("+retire p1 & p2 (outdated)", ["p3"]),
        ("+retire p1, p2, p3 no longer true", []),
        ("+退役 p1，p2，不需要", ["p3"]),
        ("+退役 p1，p2 不需要改", ["p2", "p3"]),
        ("+退役 p1與p2，p3", []),
        ("+退役 p1 以及 p2", ["p3"]),
        ("+退役 p1 和 p2 重复", ["p2", "p3"]),
        ("+退役 p1與p2有衝突", ["p2", "p3"]),
        ("+退役 p1、p2 已经过时了", ["p3"]),
        ("+retire p1, p2 were wrong", ["p3"]),
        ("+retire p1, p2 have been replaced", ["p3"]),
        ("+retire p1, p2, p3 are right", ["p3"]),
    ],
)
def test_an_id_in_the_reason_is_not_acted_on(world, memory, prompt, left):
    memory.capture_many({"text": text} for text in ("One", "Two", "Three"))
    message = world.hook(prompt).message
    assert ids(memory.list()) == left
    assert all(entry_id in message for entry_id in left if entry_id in prompt)


@pytest.mark.parametrize(
    ("prompt", "retired"),
    [
        ("+retire p6 p95 latency was too high", ["p6"]),
        ("+退役 p6 p99 延迟太高", ["p6"]),
        ("+retire p6 P1 bug", ["p6"]),
        ("+retire p6 p95", ["p6", "p95"]),
        ("+retire p6 p95: too old", ["p6", "p95"]),
    ],
)
def test_a_percentile_or_a_priority_that_opens_a_reason_is_no_id(world, memory, prompt, retired):
    memory.capture_many({"text": f"Note {number}"} for number in range(99))
    world.hook(prompt)
    assert [entry.id for entry in memory.list(all=True) if not entry.in_force] == retired


@pytest.mark.parametrize("named", ["p1-p3", "p1-3", "p1 to p3", "p1到p3", "p1, p2～p3"])
def test_a_range_of_ids_is_refused_whole(world, memory, named):
    memory.capture_many({"text": text} for text in ("One", "Two", "Three"))
    assert "rather than a range" in world.hook(f"+retire {named}").message
    assert ids(memory.list()) == ["p1", "p2", "p3"]


def test_restore_says_when_the_entry_had_not_been_retired(world, memory):
    memory.capture("One")
    assert "p1 is in force already: One" in world.hook("+restore p1").message


@pytest.mark.parametrize(
    ("host", "payload", "saved"),
    [
        (
            "qwen",
            {
                "prompt": f"+remember {PASTE}",
                "submitted_prompt": f"+remember [Pasted Content {len(PASTE)} chars]",
            },
            PASTE,
        ),
        (
            "claude",
            {"prompt": f"+remember \n\n{WRAPPED_PASTE}\n"},
            PASTE,
        ),
        (
            "gemini",
            {"prompt": "+remember see @a.md\n--- Content from referenced files ---\nBody"},
            "see @a.md",
        ),
        (
            "qwen",
            {
                "prompt": "+remember other",
                "submitted_prompt": "+remember [Pasted Content 181 chars]",
            },
            None,
        ),
        ("codex", {"prompt": "+remember [Image #1]"}, None),
    ],
)
def test_a_paste_is_saved_as_pasted_or_refused(world, memory, host, payload, saved):
    message = world.hook(host=host, **payload).message
    assert texts(memory.list()) == ([saved] if saved else [])
    assert ("failed" in message) == (saved is None)


def test_recall_on_qwen_sees_what_was_pasted(world, memory):
    memory.capture(FACT)
    pasted = "which port does the staging database use?"
    assert (
        FACT
        in world.hook(pasted, "qwen", submitted_prompt=f"[Pasted Content {len(pasted)} chars]").text
    )


def test_a_terminal_in_an_ide_is_the_users(world, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    assert (
        world.ok("capture", RULE, "--kind", "redline", "--source", "user")["decision"] == "created"
    )


def test_an_unknown_event_gets_silence(world, memory):
    memory.capture(RULE, kind="redline")
    assert world.hook("+retire g1", hook_event_name="Stop") == {}
    assert texts(memory.list()) == [RULE]
    assert world.ok("log") == []


@pytest.mark.parametrize(
    "given", [b'{"prompt": "hello"}', b"[]", b'{"hook_event_name": "SubagentStart"}']
)
def test_a_global_pause_holds_without_a_folder(world, memory, given):
    memory.capture(RULE, kind="redline")
    world.ok("pause", "--global")
    assert world.hook(given=given) == {}


def test_an_agent_that_changes_folder_stays_in_its_project(world, memory, monkeypatch):
    memory.capture(FACT)
    moved = {
        "cwd": world.folder("work/app/sub"),
        "variables": {"CLAUDE_PROJECT_DIR": str(world.app)},
        "session_id": "s",
    }
    assert FACT in world.hook("which port does staging use?", **moved).text
    world.hook("+remember From the chat", **moved)
    monkeypatch.chdir(moved["cwd"])
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "s")
    world.ok("capture", "From the shell", agent=True)
    assert texts(memory.list()) == [FACT, "From the chat", "From the shell"]
    assert Memory(moved["cwd"]).list() == []


@pytest.mark.parametrize(
    ("variable", "value", "file"),
    [
        ("OPENCLAW_CONFIG_PATH", "~/conf/claw.json", "conf/claw.json"),
        ("OPENCLAW_HOME", "~/other", "other/.openclaw/openclaw.json"),
        ("OPENCLAW_PROFILE", "work", ".openclaw-work/openclaw.json"),
    ],
)
def test_openclaws_variables_are_honoured(world, monkeypatch, variable, value, file):
    monkeypatch.setenv(variable, value)
    world.ok("install", "openclaw")
    settings = json.loads((world.user / file).read_bytes())
    assert settings["plugins"]["entries"]["memcore"]["enabled"]
    assert "memcore" in settings["mcp"]["servers"]
    assert not (world.user / ".openclaw").exists()
