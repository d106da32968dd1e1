import pytest

FLAT = {"hooks": {"UserPromptSubmit": [{"type": "command", "command": "echo flat"}]}}


@pytest.fixture(autouse=True)
def chinese_locale(world, monkeypatch):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")


def test_install_and_uninstall(world, memory):
    printed = world.run("install", "claude").out
    assert "Claude Code：完成" in printed
    assert "请新开一个 Claude Code 对话" in printed
    assert memory.show("g1").text.startswith("红线只能由用户")
    assert "你的记忆仍保留在" in world.run("uninstall", "claude").out


def test_a_refusal_and_an_offer(world):
    world.file("user/.claude/settings.json", "[]")
    assert "未改动：它不是由设置项组成的 JSON 对象" in world.run("install", "claude").err
    world.file("user/.workbuddy/settings.json", FLAT)
    assert "如需把扁平写法" in world.run("install", "workbuddy", "--dry-run").out


def test_doctor_translates_its_sentences_and_not_what_programs_read(world):
    world.ok("install", "claude")
    world.ok("pause", "--global")
    assert "问题    开关：注入已暂停（全局）" in world.run("doctor").out
    findings = world.run("doctor", "--json").json["findings"]
    assert [found["check"] for found in findings if found["status"] == "problem"] == ["switches"]


def test_the_seed_in_another_language_syncs_as_a_proposed_wording(machine, monkeypatch):
    chinese, english = machine("a"), machine("b")
    chinese.ok("install", "claude")
    monkeypatch.setenv("LANG", "C.UTF-8")
    english.ok("install", "claude")
    for each in (chinese, english, chinese, english):
        each.sync()
    assert len(chinese.in_force()) == 1
    assert len(english.in_force()) == 1
    [proposal] = chinese.memory.list(status="proposed")
    chinese.memory.approve(proposal.id)
    chinese.sync()
    english.sync()
    assert chinese.in_force() == [proposal.text]
    assert english.in_force() == [proposal.text]
