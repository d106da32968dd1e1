import pytest
from support import texts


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
