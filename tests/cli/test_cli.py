import pytest
from support import posix_only

from memcore import Memory, cli
from memcore.cli import columns

FACT = "The staging database listens on port 6543"


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "nonsense",
        "capture",
        "capture x --kind idea",
        "case",
        "purge",
        "feedback p1",
        "approve",
        "list --limit 0",
        "supersede p1 --with x --by p2",
    ],
)
def test_bad_usage_exits_2(world, arguments):
    done = world.run(*arguments.split())
    assert done.status == 2
    assert done.out == ""


@pytest.mark.parametrize(
    "arguments",
    [
        "show p1",
        "migrate --from nowhere",
        "install nohost",
        "list --since soon",
        "backup verify none.zip",
        "case run --policy none.json",
        "import --undo b9",
    ],
)
def test_a_refusal_exits_1_with_one_line(world, arguments):
    done = world.run(*arguments.split())
    assert done.status == 1
    assert done.out == ""
    assert done.err.count("\n") == 1
    assert done.err.startswith("memcore: ")


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_every_command_has_help_and_takes_cwd_and_json(world, name):
    printed = world.run(*name.split(), "--help").out
    assert "--cwd DIR" in printed
    assert "--json" in printed
    assert f"  {name} " in world.run("--help").out


def test_a_receipt_names_the_store_and_the_undo_for_the_same_project(world):
    other = world.folder("other")
    printed = world.run("--cwd", other, "capture", "A note").out
    assert str(world.store(other)) in printed
    assert f"supersede p1 --cwd {other.as_posix()}" in printed


def test_columns_line_up_and_wrap_with_chinese_text():
    assert list(columns.table([("商城", "a"), ("app", "b")])) == ["商城  a", "app   b"]
    lines = columns.folded("上线前先跑 db-check and smoke tests", 10)
    assert list(lines) == ["上线前先跑", "db-check", "and smoke", "tests"]


@posix_only
@pytest.mark.parametrize(
    "command", ["where", "pause", "projects", "anchor shop", "show p9", "stats"]
)
def test_a_folders_name_is_printed_as_plain_text(world, command):
    folder = world.folder("evil\x1b]0;title\x07\x1b[2J")
    Memory(folder).capture(FACT)
    done = world.run(*command.split(), "--cwd", folder)
    assert "\x1b" not in done.out + done.err
