import subprocess
import sys

import pytest
from support import ROOT

from memcore.recall.text import lexicon


@pytest.mark.parametrize("name", ["glossary", "language", "foreign"])
def test_every_row_of_the_word_data_can_be_found(name):
    table = (ROOT / f"memcore/recall/text/data/{name}.tsv").read_bytes().decode()
    for line in table.splitlines()[1:]:
        row = line.split("\t")
        assert lexicon.rows(name, row[0] + "\t") == [row]


def test_the_word_data_is_small_and_the_glossary_is_built_from_its_sources(world):
    data = ROOT / "memcore/recall/text/data"
    assert sum(path.stat().st_size for path in data.iterdir()) < 2_000_000
    command = [sys.executable, ROOT / "scripts/build_words.py", "glossary", world.app]
    subprocess.run(command, check=True, capture_output=True)
    assert (world.app / "glossary.tsv").read_bytes() == (data / "glossary.tsv").read_bytes()
