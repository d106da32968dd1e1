"""What the benchmarks share: a throw-away home, and any amount of text that recall was not tuned to."""

import atexit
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


class Corpus:
    """Sentences drawn word by word, at natural frequencies: English from Python's own manual, and a quarter Chinese."""

    def __init__(self, seed=0):
        self.random = random.Random(seed)
        modules = "argparse asyncio decimal logging.handlers pdb ssl subprocess tarfile typing unittest.mock"
        prose = [inspect.getsource(__import__(name, fromlist=["_"])) for name in modules.split()]
        english = Counter(
            re.findall(
                r"[A-Za-z][A-Za-z_]+", " ".join([*pydoc_data.topics.topics.values(), *prose])
            )
        )
        table = (
            (ROOT / "memcore/recall/text/data/language.tsv")
            .read_text(encoding="utf-8")
            .splitlines()[1:]
        )
        rows = [line.split("\t") for line in table if not line[0].isascii()]
        chinese = {row[0]: 10 ** (int(row[1]) / 10) for row in rows if len(row[0]) > 1}
        self.languages = [
            (list(words), list(itertools.accumulate(words.values())))
            for words in (english, chinese)
        ]

    def sentence(self, least=10, most=28):
        is_chinese = self.random.random() < 0.25
        words, weights = self.languages[is_chinese]
        drawn = self.random.choices(words, cum_weights=weights, k=self.random.randint(least, most))
        return "".join(drawn[: len(drawn) * 2 // 3]) if is_chinese else " ".join(drawn)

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
    """The baseline: a function from a prompt to the five best texts' indices, by an OR-query ranked with bm25()."""
    connection = sqlite3.connect(folder() / "fts5.sqlite")
    connection.execute("CREATE VIRTUAL TABLE texts USING fts5(text, tokenize=porter)")
    connection.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", enumerate(texts))
    connection.commit()

    def search(prompt):
        query = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", prompt)) or '""'
        statement = "SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY bm25(texts) LIMIT 5"
        return [index for (index,) in connection.execute(statement, (query,))]

    return search
