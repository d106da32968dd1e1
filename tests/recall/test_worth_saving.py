"""A prompt that sounds like a standing instruction has the model asked to consider saving it."""

import re

import pytest

from memcore.recall.worth_saving import sounds_lasting

ASK = "consider saving it"
USUAL = "To save a lasting fact"
RULE = "From now on, use pnpm"
LOG = "some output of a program\n" * 20


@pytest.mark.parametrize(
    "prompt",
    [
        RULE,
        "Remember that staging is read-only",
        "Can you remember that I use tabs?",
        "use tabs from now on.",
        "From now on call init(); first, as in init();",
        "[Image #1] remember that this is the layout",
        "Do you remember the port? Remember that it is 6543",
        f"{LOG}remember that we use pnpm\n{LOG}",
        "记住，周报周五交",
        "周报以后都用中文写",
        "Please never push to main",
        "No, we use pnpm here",
        "How many times do I have to say it? Tabs!",
        "I told you not to touch the lockfile",
        "不对，端口是 6543",
        "以后周报用中文写",
        "Use tabs, not spaces",
        "Please use pnpm instead of npm",
        "请用 pnpm 而不是 npm",
    ],
)
def test_it_sounds_lasting(prompt):
    assert sounds_lasting(prompt)


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "Do you remember that bug in the parser?",
        "你记住了吗？",
        "记得我们用哪个端口吗",
        "never mind, go on",
        "The test always fails",
        "How many times do we retry?",
        "登录以后跳转到首页",
        "不对称加密怎么实现",
        "以后端的返回为准",
        "用户看到的是英文而不是中文",
        "It returns a list, not a tuple",
        'Translate "from now on" into French',
        "Fix this:\n```\nremember that x is null\n```",
        "Fix this:\n// remember that x is null\nx = f();  // from now on",
        "Why?\n2027-01-02 10:00:00 from now on, retries are off",
        "Explain:\n> Always validate input",
        f"{LOG}Never run this as root\n{LOG}",
        "<system-reminder>Remember that you have tools</system-reminder>hello",
    ],
)
def test_it_does_not(prompt):
    assert not sounds_lasting(prompt)


def test_no_pattern_is_compiled(monkeypatch):
    monkeypatch.setattr(re, "_compile", None)
    found = sounds_lasting(f"`x` 记住 {RULE}")
    monkeypatch.undo()
    assert found


def test_the_line_replaces_the_usual_hint(world):
    text = world.hook(RULE).text
    assert f"{ASK}: the memory_remember tool." in text
    assert USUAL not in text


def test_the_library_asks_too(memory):
    assert ASK in memory.replay(RULE).text


def test_nothing_is_asked_while_paused(memory):
    memory.pause()
    assert memory.replay(RULE).text == ""


@pytest.mark.parametrize(
    "payload",
    [
        {"prompt": f"+remember {RULE}"},
        {"prompt": RULE, "agent_id": "a"},
        {"prompt": RULE, "is_internal_continuation": True},
        {"prompt": RULE, "host": "openclaw"},
        {"prompt": f'read\n<pasted_content id="a">\n{RULE}\n</pasted_content id="a">'},
        {"hook_event_name": "PreToolUse", "tool_name": "Agent", "tool_input": {"prompt": RULE}},
    ],
)
def test_only_the_users_own_prompt_counts(world, payload):
    assert ASK not in str(world.hook(**payload))
