import pytest
from support import git, needs_git, texts

from memcore import Memory

NOTES = [
    "src/billing/invoice.py rounds half to even, on purpose",
    "Run npm run build twice after a clean checkout",
    "make deploy needs the VPN",
    "Files named *_test.go use table-driven tests",
    "pytest needs DATABASE_URL to be set",
    "改动 报价单.xlsx 之前先备份",
    "The Dockerfile pins the base image by digest",
    "scripts/release.sh tags the commit too",
    "The main branch is protected, and the index is rebuilt nightly",
    "ModuleNotFoundError for psycopg2 means that the venv is not active",
    "报错“磁盘配额不足”时，先清理 /var/cache",
]


@pytest.fixture(autouse=True)
def notes(memory):
    memory.capture_many({"text": text} for text in NOTES)


@pytest.mark.parametrize(
    ("action", "wanted"),
    [
        ({"path": "src/billing/invoice.py"}, 0),
        ({"command": "sed -n 1,9p src/billing/invoice.py"}, 0),
        ({"command": "cd web && npm run build"}, 1),
        ({"command": ["make", "deploy", "-j2"]}, 2),
        ({"path": "pkg/cart_test.go"}, 3),
        ({"command": "python -m pytest -x tests/"}, 4),
        ({"path": "文档/报价单.xlsx"}, 5),
        ({"path": "docker/Dockerfile"}, 6),
        ({"command": "./scripts/release.sh"}, 7),
        ({"command": "go", "output": b"ModuleNotFoundError: No module named 'psycopg2'"}, 9),
        ({"command": "go", "output": "正在复制\n错误：磁盘配额不足"}, 10),
    ],
)
def test_an_action_brings_the_entry_that_names_it(memory, action, wanted):
    assert texts(memory.replay_action(**action).recalled) == [NOTES[wanted]]


@pytest.mark.parametrize(
    "action",
    [
        {},
        {"path": "lib/shop/invoice.pyc"},
        {"path": "pkg/cart.go"},
        {"path": "src/main.rs"},
        {"path": "index.ts"},
        {"command": "npm run build:docs"},
        {"command": "npm run lint"},
        {"command": "make deploy-docs"},
        {"command": "git commit -m 'make deploy faster'"},
        {"command": "git checkout main"},
        {"command": "go", "output": "KeyError: 'yaml'\n" * 9999},
        {"command": "go", "output": "error: expected a semicolon at line 3"},
        {"command": "go", "output": "ModuleNotFoundError: No module named 'requests'"},
        {"command": "go", "output": "CONFLICT (content): Merge conflict in src/billing/invoice.py"},
        {"path": "node_modules/ledger/Dockerfile"},
        {"path": "src/image.ts"},
        {"command": 7, "path": object(), "output": "\ud800\0"},
    ],
)
def test_any_other_action_gets_nothing(memory, action):
    replay = memory.replay_action(**action)
    assert replay.errors == []
    assert replay.text == ""


def test_at_most_two_go_at_once_and_those_about_the_very_file_first(memory):
    wide = ["Keep modules small", "Write no comments"]
    memory.capture_many({"text": text, "on": "path:src/**"} for text in wide)
    memory.capture("Totals are in cents", on="path:src/billing/invoice.py")
    turn = {"path": "src/billing/invoice.py", "session_id": "s"}
    assert texts(memory.replay_action(**turn).recalled) == ["Totals are in cents", NOTES[0]]
    assert texts(memory.replay_action(**turn).recalled) == wide
    assert memory.replay_action(**turn).recalled == []


def test_a_list_of_commands_is_no_news_after_one_of_them(memory):
    memory.capture("Commands:\n- cargo build\n- cargo test\n- cargo fmt")
    assert memory.replay_action("cargo test").text == ""


def test_a_long_entry_goes_whole(memory):
    text = "Check the totals. " * 100 + "Then stop."
    memory.capture(text, on="run:ledger")
    assert text in memory.replay_action("ledger close").text


def test_what_a_prompt_brought_is_not_repeated(memory):
    assert NOTES[2] in memory.replay("does make deploy need the VPN?", "s").text
    assert memory.replay_action("make deploy", session_id="s").text == ""


def test_only_this_projects_entries_in_force_are_sent(world, memory):
    memory.supersede(memory.capture("Retired", on="run:ledger").entry.id)
    memory.capture("Expired", on="run:ledger", expires_at="2020-01-01")
    memory.capture("Proposed", on="run:ledger", propose=True)
    memory.capture("In every prompt", kind="redline", scope="project", on="run:ledger")
    world.memory(world.folder("work/other")).capture("Another project's", on="run:ledger")
    assert memory.replay_action("ledger close").text == ""


def test_a_name_that_many_entries_have_brings_none(memory):
    memory.capture_many({"text": f"package.json has script {number}"} for number in range(13))
    assert memory.replay_action(path="package.json").text == ""


def test_an_entry_that_comes_with_a_tool_counts_as_recalled(memory):
    memory.replay_action("make deploy")
    assert texts(memory.stats()["most_recalled"]) == [NOTES[2]]


def test_only_an_approved_redline_in_force_refuses(memory, agent):
    blocking = {"kind": "redline", "on": "run:ledger", "block": True}
    memory.capture("Only seen", kind="redline", on="run:ledger")
    memory.capture("Expired", expires_at="2020-01-01", **blocking)
    proposal = agent.capture("Never close the ledger", **blocking).entry
    assert agent.refusal("ledger close") is None
    memory.approve(proposal.id)
    assert agent.refusal("ledger close").text == "Never close the ledger"


def test_a_tenants_redline_refuses_for_that_tenant_alone():
    Memory(project="ada").capture("Keep the books", kind="redline", on="path:books/", block=True)
    assert Memory(project="ada").refusal(path="books/2027.csv").text == "Keep the books"
    assert Memory(project="bob").refusal(path="books/2027.csv") is None


@needs_git
def test_a_path_in_a_worktree_is_relative_to_that_worktree(world):
    main = world.repository("work/shop")
    git(main, "worktree", "add", "-q", "../branch")
    rule = {"kind": "redline", "scope": "project", "on": "path:db/schema.sql", "block": True}
    world.memory(main).capture("The schema is generated", **rule)
    assert world.memory(world.folder("work/branch/db")).refusal(path="schema.sql")


def test_the_command_line_shows_an_action_without_recording_it(world, memory):
    memory.capture("Never push", kind="redline", on="run:git push", block=True)
    assert "p3: it names make deploy" in world.run("replay", "--run", "make deploy").out
    assert world.ok("replay", "--run", "git push")["refused_by"] == "g1"
    assert world.ok("log") == []
