"""Which turns of a conversation count as a project's."""

import shutil
import zipfile

import pytest
from transcript_rows import HOSTS, Transcript

from memcore.storage import conversations
from memcore.storage.home import Home
from memcore.util import clock


def pointers(world, folder=None):
    return conversations.of(Home(), world.memory(folder).caller.project().marks)


def requests(world, folder=None):
    messages = [said for held in pointers(world, folder)[::-1] for said in held.messages()]
    return [message.text for message in messages if message.role == "user"]


@pytest.mark.parametrize("host", HOSTS)
def test_a_conversation_is_noted_once(world, host):
    transcript = Transcript(world, host).turn("Fix the ledger").turn("And test it")
    [pointer] = pointers(world)
    assert pointer.host == host
    assert pointer.transcript == str(transcript.path)
    assert requests(world) == ["Fix the ledger", "And test it"]
    assert b"ledger" not in world.everything_stored()


@pytest.mark.parametrize(
    "more",
    [
        {"agent_id": "a1"},
        {"host": "openclaw"},
        {"transcript_path": "relative.jsonl"},
        {"transcript_path": None},
        {"variables": {"MEMCORE_PREVIEW": "1"}},
        {"variables": {"CODEX_THREAD_ID": "1"}},
    ],
    ids=["subagent", "others can write", "relative", "no path", "trial", "from an agent's shell"],
)
def test_only_the_users_own_conversation_is_noted(world, more):
    Transcript(world).turn("Fix the ledger", **more)
    assert pointers(world) == []


def test_an_automation_is_not_noted(world):
    folder = world.folder("automation-2027-01-02-1")
    Transcript(world, "codebuddy").turn("Fix the ledger", cwd=folder)
    assert pointers(world, folder) == []


@pytest.mark.parametrize("loses_record", [False, True])
def test_no_turn_crosses_projects(world, loses_record):
    other = world.folder("other")
    transcript = Transcript(world, "codex").turn("one")
    if loses_record:
        shutil.rmtree(world.home / "sessions")
    transcript.turn("two", cwd=other).turn("three")
    assert requests(world) == ["one", "three"]
    assert requests(world, other) == ["two"]


@pytest.mark.parametrize("everywhere", [False, True])
def test_turns_typed_while_paused_are_nobodys(world, memory, everywhere):
    transcript = Transcript(world).turn("one")
    memory.pause(everywhere=everywhere)
    transcript.turn("two")
    Transcript(world).turn("another")
    memory.resume(everywhere=everywhere)
    transcript.turn("three")
    assert requests(world) == ["one", "three"]


def fork(world, *rows, prompt="new"):
    """The host fills the file after the hook has run. A row is a role, a text and its age."""
    transcript = Transcript(world)
    world.hook(prompt, session_id="fork", transcript_path=transcript.path)
    began = clock.parse(pointers(world)[0].at).timestamp()
    for role, text, age in rows:
        transcript.seconds = began - age
        getattr(transcript, role)(text)
    return [message.text for message in pointers(world)[0].messages()]


@pytest.mark.parametrize("age", [600, 0.2])
@pytest.mark.parametrize("prompts_age", [0.02, -0.02])
@pytest.mark.parametrize("last_copied", ["user", "assistant"])
def test_turns_that_a_fork_has_copied_are_not_the_projects(world, age, prompts_age, last_copied):
    copied = ("user", "copied", age + 0.1), (last_copied, "copied", age)
    own = ("user", "new", prompts_age), ("assistant", "answer", -1)
    assert fork(world, *copied, *own) == ["new", "answer"]


def test_nor_are_copies_that_follow_the_first_prompt(world):
    rows = ("user", "new", 0.02), ("user", "copied", 1), ("assistant", "answer", -1)
    assert fork(world, *rows) == ["new", "answer"]


def test_a_copied_prompt_does_not_pass_for_a_chat_command(world):
    rows = ("user", "copied", 1), ("user", "+list", 0.02), ("assistant", "answer", -1)
    assert fork(world, *rows, prompt="+list") == []


def test_a_first_prompt_that_got_no_answer_is_kept(world):
    assert fork(world, ("user", "new", 0.02)) == ["new"]


def test_a_purge_drops_what_was_said_up_to_it(world, memory):
    Transcript(world).turn("before the project had an id")
    transcript = Transcript(world).turn("李梦琪手机15900001111，她有乙肝，记一下")
    memory.capture("李梦琪患有乙肝")
    Transcript(world).turn("李梦琪的情况怎么样")
    transcript.turn("+删除 p1").turn("+好", "已删除李梦琪的记录").turn("写周报")
    assert requests(world) == ["写周报"]
    assert "李梦琪" not in memory.handoff()["text"]


def test_the_answer_that_follows_a_purge_goes_too(world, memory):
    memory.capture("Dana is ill")
    transcript = Transcript(world).turn("one").user("Delete it")
    memory.purge("p1")
    transcript.assistant("I deleted that Dana is ill").turn("two")
    assert [message.text for message in pointers(world)[0].messages()] == ["two", "Done."]


@pytest.mark.parametrize(("scope", "left"), [("project", ["one"]), ("personal", [])])
def test_a_purge_reaches_the_projects_that_saw_the_entry(world, memory, scope, left):
    other = world.folder("other")
    Transcript(world).turn("one", cwd=other)
    memory.purge(memory.capture("Dana is ill", scope=scope).entry.id)
    assert requests(world, other) == left


def test_a_purge_on_another_machine_drops_them_too(world, machine):
    laptop, desktop = machine("laptop"), machine("desktop")
    laptop.memory.capture("Dana is ill")
    laptop.use()
    Transcript(world).turn("Dana is ill", cwd=laptop.folder)
    laptop.sync()
    desktop.sync()
    desktop.memory.purge("p1")
    desktop.sync()
    laptop.sync()
    assert laptop.memory.handoff() is None


def test_a_conversation_is_followed_to_a_new_file(world):
    first = Transcript(world, "gemini").turn("one")
    Transcript(world, "gemini").turn("two", session_id=first.name)
    assert requests(world) == ["one", "two"]


def test_pointers_outlast_the_projects_first_entry(world, memory):
    transcript = Transcript(world).turn("one")
    memory.capture("Use pnpm")
    transcript.turn("two")
    assert requests(world) == ["one", "two"]


def test_another_folder_at_the_same_path_starts_afresh(world):
    folder = world.folder("scratch")
    Transcript(world).turn("one", cwd=folder)
    folder.rename(world.root / "old")
    assert requests(world, world.folder("scratch")) == []


@pytest.mark.parametrize("has_id", [False, True])
def test_pointers_follow_an_anchor(world, memory, has_id):
    other = world.folder("other")
    world.memory(other).anchor("party")
    transcript = Transcript(world).turn("one")
    if has_id:
        memory.capture("Use pnpm")
    transcript.turn("two")
    memory.anchor("party")
    transcript.turn("three")
    assert requests(world, other) == ["one", "two", "three"]


def test_pointers_stay_with_the_named_project_that_a_folder_leaves(world, memory):
    other = world.folder("other")
    transcript = Transcript(world).turn("one")
    memory.anchor("party")
    world.memory(other).anchor("party")
    memory.anchor("budget")
    transcript.turn("two")
    assert requests(world) == ["two"]
    assert requests(world, other) == ["one"]


def test_purging_the_project_drops_them(world, memory):
    transcript = Transcript(world).turn("one")
    memory.capture("Use pnpm")
    transcript.turn("two")
    memory.purge_project()
    assert transcript.name.encode() not in world.everything_stored()
    transcript.turn("three")
    assert requests(world) == ["three"]


def test_they_stay_out_of_exports_and_backups(world, memory):
    memory.capture("Use pnpm")
    name = Transcript(world).turn("one").name.encode()
    assert name not in memory.export()
    with zipfile.ZipFile(memory.create_backup(world.root / "backup.zip")["path"]) as backup:
        assert not any(name in backup.read(member) for member in backup.namelist())


def test_they_stay_out_of_a_sync(world, machine):
    laptop, desktop = machine("laptop"), machine("desktop")
    laptop.memory.capture("Use pnpm")
    laptop.use()
    name = Transcript(world).turn("one", cwd=laptop.folder).name.encode()
    laptop.sync()
    desktop.sync()
    assert name in laptop.everything_stored()
    assert name not in desktop.everything_stored()


def test_the_oldest_go(world):
    for number in range(300):
        conversations.note(Home(), "app", "claude", str(world.root / f"{number}.jsonl"))
    kept = conversations.of(Home(), ["app"])
    assert 200 <= len(kept) <= 220
    assert kept[0].transcript.endswith("299.jsonl")


def test_a_damaged_file_loses_only_the_damaged_lines(world):
    Transcript(world).turn("one")
    [path] = (world.home / "conversations").glob("*.jsonl")
    path.write_bytes(b'[]\n{"at": 1}\n\xff\n' + path.read_bytes() + b'{"host": "cl')
    Transcript(world).turn("two")
    assert requests(world) == ["one", "two"]
