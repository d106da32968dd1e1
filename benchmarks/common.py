"""What the benchmarks share: a throw-away home, and text that recall was not tuned to."""

import atexit
import importlib
import inspect
import itertools
import os
import pydoc_data.topics
import random
import re
import shutil
import sqlite3
import sys
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

SCRATCH = Path(tempfile.mkdtemp(prefix="memcore-benchmark-"))
atexit.register(shutil.rmtree, SCRATCH, ignore_errors=True)
ENVIRONMENT = {"HOME": str(SCRATCH), "PATH": os.defpath, "LANG": "C.UTF-8"}
_numbers = itertools.count()


def folder(label="folder"):
    path = SCRATCH / f"{label}{next(_numbers)}"
    path.mkdir()
    return path


def english_frequencies():
    """From Python's own manual and some of its modules."""
    modules = (
        "argparse asyncio decimal logging.handlers pdb ssl subprocess tarfile typing unittest.mock"
    )
    prose = list(pydoc_data.topics.topics.values())
    for name in modules.split():
        prose.append(inspect.getsource(importlib.import_module(name)))
    return Counter(re.findall(r"[A-Za-z][A-Za-z_]+", " ".join(prose)))


def chinese_frequencies():
    table = (ROOT / "memcore/recall/text/data/language.tsv").read_text(encoding="utf-8")
    frequencies = {}
    for line in table.splitlines()[1:]:
        word, level, *_ = line.split("\t")
        if len(word) > 1 and not word[0].isascii():
            frequencies[word] = 10 ** (int(level) / 10)
    return frequencies


class Vocabulary:
    def __init__(self, frequencies):
        self.words = list(frequencies)
        self.weights = list(itertools.accumulate(frequencies.values()))

    def draw(self, chance, count):
        return chance.choices(self.words, cum_weights=self.weights, k=count)


class Corpus:
    """Sentences drawn word by word, at natural frequencies. A quarter of them are Chinese."""

    def __init__(self, seed=0):
        self.random = random.Random(seed)
        self.english = Vocabulary(english_frequencies())
        self.chinese = Vocabulary(chinese_frequencies())

    def sentence(self, least=10, most=28):
        is_chinese = self.random.random() < 0.25
        length = self.random.randint(least, most)
        if is_chinese:
            words = self.chinese.draw(self.random, length)
            return "".join(words[: length * 2 // 3])
        return " ".join(self.english.draw(self.random, length))

    def entries(self, count):
        """Each has an identifier of its own, so that the vocabulary grows with the store."""
        return [
            {"text": f"{self.sentence()} job-{self.random.getrandbits(32):x}", "source": "doc"}
            for _ in range(count)
        ]

    def prompt_for(self, text):
        """Part of an entry, among other words."""
        part = " ".join(text.split()[2:9]) if text.isascii() else text[2:14]
        return f"{self.sentence(3, 6)}, {part}"


def fts5(texts):
    """The baseline: a function from a prompt to the indices of the five best texts.

    It joins the prompt's words with OR and ranks by bm25().
    """
    connection = sqlite3.connect(folder() / "fts5.sqlite")
    connection.execute("CREATE VIRTUAL TABLE texts USING fts5(text, tokenize=porter)")
    connection.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", enumerate(texts))
    connection.commit()

    def search(prompt):
        query = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", prompt)) or '""'
        statement = "SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY bm25(texts) LIMIT 5"
        return [index for (index,) in connection.execute(statement, (query,))]

    return search
