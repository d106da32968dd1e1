"""Results that looked right and were not."""

import json
import zlib

import pytest
from support import delete, ids, posix_only, texts

from memcore import MemcoreError, Memory
from memcore.recall import session
from memcore.review import audit
from memcore.storage.home import Home

FACT = "The staging database listens on port 6543"
PROMPT = "which port does staging use?"


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("Feature flags are on in staging", "Feature flags are off in staging"),
        ("Contractors can deploy to staging", "Contractors cannot deploy to staging"),
        ("Run migrations before the staging deploy", "Run migrations after the staging deploy"),
        ("Alert when staging latency >= 200", "Alert when staging latency <= 200"),
        ("In staging use npm, not pnpm", "In staging use pnpm, not npm"),
        ("staging 先备份再迁移数据库", "staging 先迁移再备份数据库"),
    ],
)
def test_opposites_are_both_sent_the_newer_first_and_marked(memory, older, newer):
    memory.capture(older, created_at="2024-01-01")
    memory.capture(newer, created_at="2026-01-01")
    result = memory.replay(older)
    assert texts(result.recalled) == [newer, older]
    assert "may conflict, the newest first: p2, p1" in result.text
    assert texts(memory.preview(older, {"top_k": 1}).recalled) == [newer]


def test_a_correction_keeps_the_expiry_key_and_tags_unless_given_others(memory, agent):
    first = memory.capture("Freeze deploys", expires_at="1w", key="freeze", tags=["ops"]).entry
    memory.supersede("p1", "Freeze all deploys")
    agent.capture("Freeze every deploy", key="freeze", propose=True)
    last = audit.decide(memory.caller, "proposals", "reword", ["p3"], "Freeze each deploy").entry
    assert last.expires_at == first.expires_at
    assert last.key == "freeze"
    assert last.tags == ["ops"]
    assert memory.supersede(last.id, "Never deploy", expires_at="never").entry.expires_at is None


def test_a_reworded_proposal_keeps_its_own_fields(memory):
    memory.capture("Freeze deploys", expires_at="2090-01-01", tags=["ops"], propose=True)
    receipt = audit.decide(memory.caller, "proposals", "reword", ["p1"], "Freeze all deploys")
    reworded = receipt.entry
    assert reworded.expires_at == memory.show("p1").expires_at
    assert reworded.tags == ["ops"]


@pytest.mark.parametrize("kind", ["redline", "fact"])
def test_a_deleted_store_is_reported_and_recovered_from_its_index(world, memory, kind):
    memory.capture_many({"text": text, "kind": kind} for text in (FACT, "Purged"))
    memory.purge(memory.list()[1].id)
    store = world.store() if kind == "fact" else world.home / "memory_store.json"
    before = json.loads(store.read_bytes())
    store.unlink()
    answer = world.hook(PROMPT)
    assert "has been deleted" in answer.message
    assert FACT in answer.text
    assert "has been deleted" in world.run("doctor").out
    world.run("doctor", "--fix")
    after = json.loads(store.read_bytes())
    assert after["entries"] == before["entries"]
    assert after["purged"] == before["purged"]
    assert after["next_id"] == 3


def test_the_ids_of_a_store_that_was_deleted_with_its_index_are_not_given_again(world, memory):
    memory.capture(FACT)
    world.store().with_name("index.sqlite").unlink()
    world.store().unlink()
    receipt = memory.capture("After")
    assert receipt.entry.id == "p2"
    assert "has been deleted" in receipt.warnings[0]


@pytest.mark.parametrize("again", [PROMPT, PROMPT + " And be brief."])
def test_a_prompt_that_is_cancelled_and_sent_again_gets_its_entries(world, memory, again):
    memory.capture(FACT)
    world.hook(PROMPT, session_id="s")
    assert FACT in world.hook(again, session_id="s").text
    assert FACT not in world.hook("and the staging port?", session_id="s").text


@pytest.mark.parametrize(
    "fields",
    [
        {"kind": "banana"},
        {"status": "banana"},
        {"source": "banana"},
        {"tags": ["password: hunter22"]},
        {"evidence": {"api_key": "Ab3dEf6hIj9lMn2pQr5t"}},
        {"note": "password: hunter22"},
    ],
)
def test_an_imported_store_passes_the_checks_of_any_write(world, memory, fields):
    entries = [{"text": "Refused", "kind": "fact", **fields}, {"text": "Fine", "kind": "fact"}]
    store = world.file("store.json", {"format": 1, "entries": entries})
    assert "skipped line 2" in world.run("import", store).out
    assert texts(memory.list(all=True)) == ["Fine"]


def test_an_imported_redline_is_a_proposal_however_its_kind_is_spelt(world, memory):
    entries = [{"text": "A rule", "kind": "Redline"}]
    world.ok("import", world.file("store.json", {"format": 1, "entries": entries}))
    [entry] = memory.list(all=True)
    assert entry.id == "g1"
    assert entry.status == "proposed"


def test_a_limit_keeps_the_newest_of_all_stores(world, memory):
    memory.capture_many({"text": f"Rule {number}", "kind": "redline"} for number in range(3))
    memory.capture_many({"text": f"Fact {number}"} for number in range(3))
    memory.capture("An old fact", created_at="2020-01-01")
    assert ids(world.ok("list", "--limit", "3")) == ["p3", "p2", "p1"]


def test_an_approved_draft_is_no_longer_counted_as_a_proposal(world):
    draft = (
        "# 1. Use Kafka\n\n## Status\n\nProposed\n\n## Decision\n\nWe will use Kafka for events.\n"
    )
    world.ok("import", world.file("adr/0001-use-kafka.md", draft))
    world.ok("approve", "p1")
    assert "project store: 1 active, 0 proposed" in world.run("doctor").out


@pytest.mark.parametrize(
    "call", [lambda memory: memory.search("x", tags=["a"]), lambda memory: memory.list(tags=["a"])]
)
def test_an_unknown_filter_is_a_clear_refusal(memory, call):
    with pytest.raises(MemcoreError, match="'tags' is not a filter"):
        call(memory)


def test_restoring_in_a_long_chain_reads_each_version_a_few_times(memory, monkeypatch):
    memory.capture_many({"text": f"Version {number}", "key": "k"} for number in range(300))
    reads = []
    loads = json.loads

    def noted_loads(text):
        reads.append(text)
        return loads(text)

    monkeypatch.setattr(json, "loads", noted_loads)
    assert ids(memory.restore("p1").replaced) == ["p300"]
    assert len(reads) < 10 * 300


def test_conversations_whose_checksums_end_alike_keep_their_own_handles():
    candidates = [str(number) for number in range(9000)]
    keys = [key for key in candidates if zlib.crc32(key.encode()) % 2048 == 7][:2]
    conversations = [session.Session(Home(), key, f"/window/{key}") for key in keys]
    for conversation in conversations:
        conversation.save()
    for key, conversation in zip(keys, conversations):
        assert session.folder_for(Home(), conversation.state["handle"]) == f"/window/{key}"


def test_the_oldest_conversation_records_are_dropped(world, memory, monkeypatch):
    monkeypatch.setattr(session, "KEPT", 20)
    for number in range(600):
        memory.replay("hello", str(number))
    assert len(list((world.home / "sessions").iterdir())) < 400


@posix_only
@pytest.mark.parametrize(
    "command", ["where", "pause", "projects", "anchor shop", "show p9", "stats"]
)
def test_a_folders_name_is_printed_as_plain_text(world, command):
    folder = world.folder("evil\x1b]0;title\x07\x1b[2J")
    Memory(folder).capture(FACT)
    done = world.run(*command.split(), "--cwd", folder)
    assert "\x1b" not in done.out + done.err


@pytest.mark.parametrize("damage", [b"", b"{}", b'{"entries": [{"te'])
def test_what_damage_took_is_recovered_from_the_index(world, memory, damage):
    memory.capture("Never run migrations on prod", kind="redline", scope="project")
    world.store().write_bytes(damage)
    for _ in range(2):
        assert "Never run migrations" in world.hook().text
    assert memory.capture("After").entry.id == "p2"


def test_a_last_line_that_is_deleted_with_its_comma_left_behind_stays_deleted(world, memory):
    memory.capture_many([{"text": "Kept"}, {"text": "Deleted"}])
    lines = world.store().read_bytes().splitlines(keepends=True)
    world.store().write_bytes(b"".join(line for line in lines if b"Deleted" not in line))
    assert texts(world.ok("list")) == ["Kept"]


@pytest.mark.parametrize("lost", ["the registry", "the project's folder"])
def test_the_user_is_told_of_a_deleted_registry_or_project_folder(world, memory, lost):
    memory.capture(FACT)
    if lost == "the registry":
        (world.home / "registry.json").unlink()
    else:
        delete(world.store().parent)
    assert "has been deleted" in world.hook().message
    assert "has been deleted" in world.run("doctor").out


def test_doctor_names_a_tenant_whose_registry_is_lost(world):
    Memory(project="carol").capture(FACT)
    (world.home / "registry.json").unlink()
    with pytest.raises(MemcoreError, match="damaged or deleted"):
        Memory(project="carol").purge_project()
    assert "Memory(project='carol').migrate(" in world.run("doctor").out
