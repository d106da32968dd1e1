"""The hook and the commands, with llama.cpp's server and all-MiniLM-L6-v2."""

import os
from pathlib import Path

import pytest
from embedding_server import running

ANIMAL = "The office dog must be walked at noon"
NOTES = [
    ANIMAL,
    "Staging listens on port 6543",
    "Invoices are numbered by year",
    "Releases are signed with the team's hardware token",
    "The changelog is written in British English",
]
PROMPT = "Who takes the beagle outside?"


@pytest.fixture
def server(world, patience_with_models):
    world.memory().capture_many({"text": text} for text in NOTES)
    with running(Path(os.environ["MEMCORE_TOOLS"])) as started:
        yield started


def choose(world, server):
    world.ok("embedder", "--url", server.url, "--model", "minilm")
    assert world.ok("embed") == {"entries": 5, "embedded": 5}


def test_the_hook_finds_an_entry_with_no_word_in_common(world, server):
    assert ANIMAL not in world.hook(PROMPT).text
    choose(world, server)
    block = world.hook(PROMPT).text
    assert [note for note in NOTES if note in block] == [ANIMAL]


def test_an_unrelated_prompt_gets_nothing_whole(world, server):
    choose(world, server)
    assert world.ok("replay", "--prompt", "How far is Saturn from the sun?")["recalled"] == []


def test_a_saved_entry_is_embedded_however_long_it_is(world, server):
    choose(world, server)
    world.ok("capture", "Chen is allergic to peanuts. " + "! 각 " * 2000)
    world.ok("capture", "Lunch is ordered from the pizzeria")
    assert world.ok("embed") == {"entries": 7, "embedded": 0}
    assert world.ok("search", "Italian cuisine")[0]["id"] == "p7"


def test_a_server_that_has_stopped_gives_the_ordinary_result(world, server):
    choose(world, server)
    server.kill()
    server.wait()
    assert NOTES[1] in world.hook("Which port does staging listen on?").text
    assert "is skipped until" in world.run("doctor").out
