"""Project names, and prompts that are nearly commands."""

import pytest
from support import ROOT, texts

from memcore import Memory
from memcore.hook.chat import near_misses, project_names
from memcore.hook.chat.commands import COMMANDS
from memcore.hook.chat.syntax import CHINESE

NAMES = ["年会", "shop", "shop floor", "Smith, Jones"]


@pytest.mark.parametrize(
    ("text", "name", "rest"),
    [
        ("年会 帮我比较一下两个场地", "年会", "帮我比较一下两个场地"),
        ("年会帮我比较一下两个场地", "年会", "帮我比较一下两个场地"),
        ("年会 总结进度", "年会", "总结进度"),
        ("shop floor which machine is down?", "shop floor", "which machine is down?"),
        ("shop, go on", "shop", "go on"),
        ("shop continue", "shop", "continue"),
        ("Smith, Jones draft the letter", "Smith, Jones", "draft the letter"),
        *((text, "", "") for text in ("年会筹备", "年会 筹备", "shopping", "shop v2", "shop.com")),
    ],
)
def test_the_longest_existing_name_is_found(text, name, rest):
    assert project_names.existing(text, NAMES) == (name, rest)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("团建 帮我比较一下两个场地", "团建"),
        ("团建帮我订场地", "团建"),
        ("团建 预算多少", "团建"),
        ("2027 年度 市场推广计划", "2027 年度 市场推广计划"),
        ("Q3 marketing plan", "Q3 marketing plan"),
        ("customer help desk", "customer help desk"),
        ("state of the art", "state of the art"),
        ("offsite compare the two venues", "offsite"),
        ("team offsite what is left to book?", "team offsite"),
        ("v2.1", "v2.1"),
        ("帮我比较一下两个场地", ""),
        ("进度怎么样了", ""),
        ("what is left to book", ""),
        ("compare the venues", ""),
        ("offsite rank venues by price today", ""),
    ],
)
def test_a_new_name_is_never_a_sentence(text, name):
    assert project_names.new(text)[0] == name


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *(("Shop", "shop"), ("shpo", "shop"), ("shop v2", "shop"), ("shop-floor", "shop floor")),
        *(("年会筹备", "年会"), ("年會", "年会"), ("年汇", "年会"), ("2028年会", "年会")),
        *(("workshop", None), ("团建", None)),
    ],
)
def test_a_near_name(typed, meant):
    assert project_names.nearest(typed, NAMES) == meant


@pytest.fixture
def party(world):
    other = world.memory(world.folder("party"))
    other.anchor("年会")
    other.capture("年会场地在湖畔酒店和希尔顿之间选")


def test_the_rest_of_the_line_is_the_prompt(chat, party):
    answer = chat("+项目 年会 帮我比较一下两个年会场地")
    assert "已加入现有项目 年会" in answer.message
    assert "湖畔酒店" in answer.text


def test_yes_joins_the_project_that_was_meant(chat, memory, party):
    assert "你是指现有的项目 年会 吗" in chat("+项目 年会筹备").message
    assert memory.where()["name"] is None
    chat("+好")
    assert memory.where()["name"] == "年会"


def test_quotation_marks_insist_on_the_new_name(chat, party):
    insisting = chat("+项目 年会筹备").message.rpartition("：")[2]
    assert "已新建项目 年会筹备" in chat(insisting).message


def test_a_bare_project_says_where_and_names_no_tenant(chat, memory, party):
    Memory(project="alice").capture("Hers")
    memory.anchor("shop")
    message = chat("+project").message
    assert "is in project shop" in message
    assert "Recent projects: 年会\n" in message


def test_a_moved_folder_is_told_the_chat_command(world, memory):
    memory.anchor("shop")
    world.monkeypatch.chdir(world.root)  # Windows does not rename the current folder
    moved = world.app.rename(world.app.with_name("moved"))
    assert "send +project shop" in world.hook(cwd=moved).message


@pytest.mark.parametrize(
    ("prompt", "name"),
    [
        *(("+忘掉", "forget"), ("+忘掉那个场地", "forget"), ("+delete p3", "forget")),
        *(("+ 记住 周二发布", "remember"), ("+ 記住 週二發布", "remember"), ("+刪掉 p3", "forget")),
        *(("+remeber it is Tuesday", "remember"), ("+ remember the port", "remember")),
        *(("+udno", "undo"), ("+撤消", "undo"), ("+ yes", "yes"), ("+ok", "yes")),
        *(("+ 項目 年會", "project"), ("+ retire p1", "retire"), ("+delete", "forget")),
    ],
)
def test_a_near_miss(prompt, name):
    assert near_misses.meant(prompt) == name


@pytest.mark.parametrize(
    "prompt",
    [
        *("+1", "+1 agreed", "+86 138 0000 0000", "+", "++i", "+ milk", "+audio", "+rules"),
        *("+delete this.cache[key];", "+remove(item)", "+save = True", "+delete x\n-keep x"),
        *("+ search the archive", "+ remember milk\n+ call Bob", "+ 项目进度", "+保存按钮"),
        *("+ok so what now", "+ 记住密码\n+ 自动登录", "+ list" + "\n- item"),
    ],
)
def test_no_near_miss(prompt):
    assert near_misses.meant(prompt) is None


def test_a_near_miss_tells_the_user_and_the_model(chat, memory):
    answer = chat("+ 记住 周二发布")
    assert "你是想输入 +记住 吗" in answer.message
    assert "NOTHING was saved" in answer.text
    assert memory.list(all=True) == []


@pytest.mark.parametrize(
    "prompt",
    ["+删除线怎么加", "+搜索框样式", "+移动端适配", "+恢复出厂设置", "+盘点库存", "+继续教育"],
)
def test_chinese_text_that_starts_like_a_command_is_not_one(chat, prompt):
    assert "未执行" in chat(prompt).message


def test_every_word_has_a_function():
    assert COMMANDS.keys() == CHINESE.keys()


def test_help_and_the_manual_name_every_command(chat):
    english, chinese = chat("+help").message, chat("+帮助").message
    manual = (ROOT / "docs/chat.md").read_text("utf-8")
    assert [name for name in CHINESE if f"+{name}" not in english] == []
    assert [word for word in CHINESE.values() if f"+{word}" not in chinese] == []
    assert [word for word in CHINESE.values() if f"`+{word}`" not in manual] == []


@pytest.mark.parametrize(
    ("prompt", "said"),
    [
        *(("+修改 p2 年会预算10万", "+改写"), ("➕记住 班车5点半", "普通的加号：+记住")),
        *((prompt, "+帮助") for prompt in ("+记往 班车5点半", "+把p2移到年会", "+取消", "+不")),
        ("+redlines X", "+help"),
        *(("+cancel", "+help"), ("+change p2 to ten", "+help"), ("➕\ufe0f随便", "+帮助")),
    ],
)
def test_a_mistyped_command_always_gets_a_reply(chat, prompt, said):
    answer = chat(prompt)
    assert said in answer.message
    assert "NOTHING was saved" in answer.text


@pytest.mark.parametrize(
    "prompt",
    [
        *("+1", "+86 138 0000 0000", "+一", "+ milk", "+牛奶\n+鸡蛋", "+old\n-new", "+x = 1"),
        *("+remove(item)", "+return x;", "+foo_bar", "+很长" + "的话" * 200),
    ],
)
def test_a_diff_a_list_or_a_number_gets_none(prompt):
    assert near_misses.notice(prompt) is None


@pytest.mark.parametrize(
    ("prompt", "said"),
    [
        ("+盘点一下", "审计完成"),
        ("+记住一下：周二发布", "：周二发布"),
        ("+记住吧台在二楼", "：吧台在二楼"),
    ],
)
def test_a_particle_may_follow_a_chinese_word(chat, prompt, said):
    assert said in chat(prompt).message


@pytest.mark.parametrize("prompt", ["+記住了嗎？", "+记住了", "+记住没有", "+记住我说的预算了吗"])
def test_a_question_that_runs_on_from_the_word_is_not_saved(chat, memory, prompt):
    assert "空格或冒号" in chat(prompt).message
    assert not memory.list()


@pytest.mark.parametrize(
    "prompt", ["+改写 p1 预算十万", "+改写P1：预算十万", "+reword p1 预算十万"]
)
def test_reword_corrects_an_entry_once_and_can_be_undone(chat, memory, prompt):
    memory.capture("预算八万")
    chat(prompt)
    chat(prompt)
    assert texts(memory.list()) == ["预算十万"]
    chat("+undo")
    assert texts(memory.list()) == ["预算八万"]


def test_a_reworded_redline_stays_one(chat, memory):
    memory.capture("Ask first", kind="redline")
    chat("+reword g1 Always ask first")
    assert texts(memory.list(kind="redline")) == ["Always ask first"]


@pytest.mark.parametrize("prompt", ["+reword", "+reword p1", "+reword the budget is ten"])
def test_reword_says_what_it_needs(chat, prompt):
    assert "+reword p3 TEXT" in chat(prompt).message


@pytest.mark.parametrize(
    "exception",
    [
        "不過瑕疵品可以退",
        "可是会员可以退",
        "However, faulty goods come back",
        "Unless it is faulty",
    ],
)
def test_an_exception_on_the_next_line_is_saved_with_its_rule(world, memory, exception):
    world.hook(f"+rule No returns\n{exception}")
    assert memory.get("p1").text == f"No returns\n{exception}"
