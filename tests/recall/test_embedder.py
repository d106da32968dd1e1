"""An embedder that the library is given as a function."""

import sqlite3
import zipfile
from contextlib import closing
from functools import partial

import pytest
from mock_endpoint import vectors_of
from support import everything_in, ids, texts

from memcore import MemcoreError, Memory
from memcore.recall.models import vectors
from memcore.util.lock import locked

FELINE = "The feline is fed at dawn"
KITTEN = "Who looks after my kitten?"
OTHERS = [
    "Staging listens on port 6543",
    "Invoices are numbered by year",
    "The zeppelin is moored in hangar nine",
    "Logs rotate weekly",
]


class Embedder:
    def __init__(self):
        self.texts = []
        self.answer = vectors_of

    def __call__(self, texts):
        self.texts += texts
        return self.answer(texts)


def failing(texts):
    raise RuntimeError(texts[-1])


@pytest.fixture
def embedder():
    return Embedder()


@pytest.fixture
def smart(world, embedder):
    made = world.memory(embedder=embedder)
    made.capture_many({"text": text} for text in [FELINE, *OTHERS])
    return made


def sent(replay):
    return texts(replay.recalled + replay.leads)


def stored_vector(text):
    return vectors.checked(vectors_of([text]), 1)[0]


def vector_file(world):
    [path] = world.store().parent.glob("vectors-*")
    return path


def test_an_entry_with_no_word_in_common_is_recalled(smart, memory):
    assert sent(memory.replay(KITTEN)) == []
    assert sent(smart.replay(KITTEN)) == [FELINE]


def test_search_finds_it_first(smart):
    assert smart.search(KITTEN)[0].text == FELINE


def test_a_search_seldom_finds_an_entry_that_is_close_by_chance(smart):
    found = [smart.search(f"xyzzy{letter}") for letter in "abcdefghijklmnopqrstuvwxyz"]
    assert sum(map(len, found)) <= 6  # of 130 pairs


def test_a_models_tool_call_uses_it_too(smart):
    assert FELINE in smart.call_tool("memory_retrieve", {"query": KITTEN})


def test_the_only_entry_of_a_project_is_found_by_meaning_and_not_by_default(world):
    memory = world.memory(embedder=vectors_of)
    memory.capture(FELINE)
    assert sent(memory.replay(KITTEN)) == [FELINE]
    assert sent(memory.replay("Who looks after my airship?")) == []


def test_words_still_find_what_the_embedder_misses(smart):
    assert OTHERS[0] in sent(smart.replay("Which port does staging listen on?"))


def test_the_range_of_a_models_cosines_does_not_matter(world, smart):
    def narrow(texts):  # all its cosines are above 0.8
        return [[50 * (part + 4) for part in vector] for vector in vectors_of(texts)]

    other = world.memory(embedder=narrow)
    other.embed()
    first, second = (one.explain(KITTEN, "p1")["closeness"] for one in (smart, other))
    assert second == pytest.approx(first, rel=0.3)


def test_a_large_store_is_searched_through_its_sketch(world):
    memory = world.memory(embedder=vectors_of)
    notes = [f"Job {number} runs nightly" for number in range(1300)]
    notes[7], notes[1200] = FELINE, OTHERS[2]
    memory.capture_many({"text": text} for text in notes)
    assert memory.search(KITTEN)[0].text == FELINE
    assert memory.search("airship")[0].text == OTHERS[2]


def test_the_explanation_says_what_the_embedder_did(smart):
    result = smart.preview(KITTEN).as_json(explain=True)
    assert "compared" in result["models"][0]
    assert "close to the prompt in meaning" in result["candidates"][0]["reason"]


def test_small_talk_costs_no_request(smart, embedder):
    embedder.texts.clear()
    smart.replay("ok, thanks")
    assert embedder.texts == []


def test_credentials_are_left_out_of_a_prompt(smart, embedder):
    smart.replay(f"{KITTEN} The login is DB_PASS=Xk9mP2qL")
    assert KITTEN in embedder.texts
    assert "xk9m" not in " ".join(embedder.texts).lower()


def test_a_long_prompt_is_cut_to_its_ends(smart, embedder):
    assert FELINE in sent(smart.replay("错误 " * 50_000 + KITTEN))
    assert max(len(text.encode()) for text in embedder.texts) <= 500


def test_neither_a_redline_nor_a_proposal_is_embedded(smart, embedder):
    embedder.texts.clear()
    smart.capture("Never wake the kitten", kind="redline", scope="project")
    smart.capture("Marzipan is kept cool", propose=True)
    assert embedder.texts == []


def test_an_approved_proposal_is_found(smart):
    smart.approve(smart.capture("Marzipan is kept cool", propose=True).entry.id)
    assert smart.search("confection")[0].text == "Marzipan is kept cool"


def test_a_retired_entry_is_not_found(smart):
    smart.supersede("p1")
    assert sent(smart.replay(KITTEN)) == []


def test_a_tenant_finds_nothing_of_anothers(world):
    ann, bob = (Memory(project=name, embedder=vectors_of) for name in "ab")
    ann.capture(FELINE)
    bob.capture(OTHERS[0])
    assert FELINE not in texts(bob.search(KITTEN))


# Derived data


def test_one_command_makes_the_missing_vectors(world, memory, embedder):
    memory.capture_many({"text": text} for text in [FELINE, *OTHERS])
    smart = world.memory(embedder=embedder)
    assert smart.embed() == {"entries": 5, "embedded": 5}
    assert smart.embed() == {"entries": 5, "embedded": 0}
    assert sent(smart.replay(KITTEN)) == [FELINE]


def test_a_hand_edit_leaves_no_wrong_vector(world, smart):
    store = world.store()
    store.write_bytes(store.read_bytes().replace(b"feline", b"marzipan"))
    assert sent(smart.replay(KITTEN)) == []
    smart.embed()
    assert ids(smart.search("confection"))[0] == "p1"


def test_another_models_vectors_are_not_used(world, smart):
    other = world.memory(embedder=partial(vectors_of, model="other"))
    replay = other.replay(KITTEN)
    assert sent(replay) == []
    assert "embed" in replay.errors[0]


def test_two_models_keep_their_own_vectors(world, smart):
    other = world.memory(embedder=partial(vectors_of, model="other", dimensions=96))
    other.embed()
    assert sent(other.replay(KITTEN)) == sent(smart.replay(KITTEN)) == [FELINE]


def test_no_more_than_three_models_are_kept(world, smart):
    for model in "abcd":
        world.memory(embedder=partial(vectors_of, model=model)).embed()
    assert len(list(world.store().parent.glob("vectors-*"))) == 3


@pytest.mark.parametrize("damage", ["no database", "no sketch", "short vector"])
def test_a_damaged_file_gives_the_ordinary_result_until_it_is_made_again(world, smart, damage):
    path = vector_file(world)
    if damage == "no database":
        path.write_bytes(b"x" * 5000)
    else:
        with closing(sqlite3.connect(path)) as connection, connection:
            is_short = damage == "short vector"
            connection.execute(
                "UPDATE vectors SET vector = x'01'" if is_short else "DROP TABLE sketch"
            )
    assert OTHERS[0] in sent(smart.replay("Which port does staging listen on?"))
    smart.embed()
    assert sent(smart.replay(KITTEN)) == [FELINE]


def test_a_backup_has_no_vectors(world, smart):
    with zipfile.ZipFile(smart.create_backup(world.root / "all.zip")["path"]) as archive:
        assert [name for name in archive.namelist() if "vectors" in name] == []


# Failures


@pytest.mark.parametrize(
    "answer",
    [
        failing,
        lambda texts: None,
        lambda texts: vectors_of(texts)[1:],
        lambda texts: [[float("nan")] * 64 for _ in texts],
        lambda texts: [["1"] * 64 for _ in texts],
        lambda texts: [[] for _ in texts],
    ],
)
def test_a_failing_embedder_changes_no_result_and_loses_no_write(smart, memory, embedder, answer):
    embedder.answer = answer
    assert smart.capture("Marzipan is kept cool").entry.id == "p6"
    replay = smart.replay("Where is the marzipan kept?")
    assert replay.text == memory.replay("Where is the marzipan kept?").text
    assert "embedder failed" in replay.errors[0]
    assert "marzipan" not in replay.errors[0]


def test_a_search_warns_of_a_failing_embedder(smart, embedder):
    embedder.answer = failing
    with pytest.warns(RuntimeWarning, match="embedder failed"):
        assert texts(smart.search("staging")) == [OTHERS[0]]


def test_the_next_write_makes_up_for_a_failed_one(smart, embedder):
    embedder.answer = failing
    smart.capture("Marzipan is kept cool")
    embedder.answer = vectors_of
    smart.capture("Backups run at noon")
    assert smart.search("confection")[0].text == "Marzipan is kept cool"


def test_what_is_no_function_is_refused(world):
    with pytest.raises(MemcoreError, match="embedder must be a function"):
        world.memory(embedder="minilm")


def test_no_lock_is_held_while_the_embedder_works(world, smart, embedder):
    other = world.memory(world.folder("work/shop"), embedder=embedder)
    other.anchor("shop")
    stores = [str(world.store()), other.where()["store"]]

    def taking_the_locks(texts):
        with locked(stores[0], 0.01), locked(stores[1], 0.01):
            return vectors_of(texts)

    embedder.answer = taking_the_locks
    smart.move("p1", "shop")
    assert sent(other.replay(KITTEN)) == [FELINE]


# Purging


def test_a_purge_leaves_no_vector_and_keeps_the_others(world, smart, memory):
    assert stored_vector(FELINE) in world.everything_stored()
    memory.purge("p1")  # which has no embedder
    assert stored_vector(FELINE) not in world.everything_stored()
    assert smart.search("airship")[0].text == OTHERS[2]


def test_a_purge_takes_the_vector_of_a_wording_before_a_hand_edit(world, smart):
    store = world.store()
    store.write_bytes(store.read_bytes().replace(b"dawn", b"dusk"))
    smart.purge("p1")
    assert stored_vector(FELINE) not in world.everything_stored()


def test_a_purge_removes_a_damaged_file(world, smart):
    path = vector_file(world)
    path.write_bytes(b"x" * 100 + path.read_bytes()[100:])
    smart.purge("p1")
    assert not path.exists()


def test_deleting_a_project_leaves_no_vectors(world, smart):
    smart.purge_project()
    assert list(world.home.rglob("vectors-*")) == []


def test_a_move_leaves_no_vector_behind(world, smart):
    world.memory(world.folder("work/shop")).anchor("shop")
    smart.move("p1", "shop")
    assert stored_vector(FELINE) not in everything_in(world.store().parent)


def test_a_purge_reaches_the_vector_of_a_migrated_copy(world, smart):
    copy = world.memory(world.folder("work/copy"), embedder=vectors_of)
    copy.migrate(world.app)
    assert sent(copy.replay(KITTEN)) == [FELINE]
    smart.purge("p1")
    assert stored_vector(FELINE) not in world.everything_stored()


def test_vectors_follow_an_anchor(smart):
    smart.anchor("shop")
    assert sent(smart.replay(KITTEN)) == [FELINE]


@pytest.mark.parametrize("purge", [lambda one: one.purge("p6"), lambda one: one.purge_project()])
def test_a_vector_that_arrives_after_its_purge_is_not_saved(world, smart, memory, embedder, purge):
    def purging(texts):
        if "Marzipan is kept cool" in texts:
            purge(memory)
        return vectors_of(texts)

    embedder.answer = purging
    smart.capture("Marzipan is kept cool")
    assert "Marzipan is kept cool" in embedder.texts
    assert stored_vector("Marzipan is kept cool") not in world.everything_stored()


def test_a_purge_that_a_sync_brings_takes_the_vector(machine):
    here, there = machine("here"), machine("there")
    here.memory.capture_many({"text": text} for text in [FELINE, *OTHERS])
    here.sync()
    there.sync()
    Memory(there.folder, there.home, embedder=vectors_of).embed()
    assert stored_vector(FELINE) in there.everything_stored()
    here.memory.purge("p1")
    here.sync()
    there.sync()
    assert stored_vector(FELINE) not in there.everything_stored()
