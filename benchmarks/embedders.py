"""A Sentence Transformers model as an `embedder`. Its vectors are kept from one run to the next."""

import sqlite3
import tempfile
from array import array
from functools import cached_property
from pathlib import Path

CACHE = Path(tempfile.gettempdir()) / "memcore-benchmark-vectors.sqlite"


class Embedder:
    def __init__(self, name):
        self.name = name
        self.cache = sqlite3.connect(CACHE, timeout=60)
        self.cache.execute(
            "CREATE TABLE IF NOT EXISTS vectors (model, text, vector, PRIMARY KEY (model, text))"
        )

    @cached_property
    def model(self):
        from sentence_transformers import SentenceTransformer

        return SentenceTransformer(self.name, device="cpu")

    def cached(self, text):
        statement = "SELECT vector FROM vectors WHERE model = ? AND text = ?"
        row = self.cache.execute(statement, (self.name, text)).fetchone()
        return row and array("f", row[0])

    def __call__(self, texts):
        if new := sorted({text for text in texts if not self.cached(text)}):
            vectors = self.model.encode(new)
            rows = [(self.name, text, vector.tobytes()) for text, vector in zip(new, vectors)]
            with self.cache:
                self.cache.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)
        return list(map(self.cached, texts))
