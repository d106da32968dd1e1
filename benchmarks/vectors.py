"""The time that vectors add to recall, and how often the sketch of a large store finds the nearest.

    pip install numpy
    python3 benchmarks/vectors.py [--dimensions 384]

The embedder here makes its vectors up, so no model's own time is in the figures.
"""

import argparse
import time
import zlib
from statistics import mean, median

import common
import numpy

from memcore import Memory

SIZES = (100, 1000, 10_000, 100_000)
PROMPTS = 40
LIKENESS = 0.5  # the cosine of a prompt with its one near entry


class MadeUp:
    def __init__(self, dimensions):
        self.dimensions = dimensions
        self.near = None  # the entry that every text but the first of a request is near to

    def noise(self, text):
        return numpy.random.default_rng(zlib.crc32(text.encode())).normal(size=self.dimensions)

    def __call__(self, texts):
        vectors = list(map(self.noise, texts))
        if self.near:
            own = LIKENESS * self.noise(self.near) + (1 - LIKENESS**2) ** 0.5 * vectors[1]
            vectors[1:] = [own] * len(vectors[1:])
        return [vector.tolist() for vector in vectors]


def timed(action, *arguments):
    """Milliseconds of this process's own work, and the result."""
    start = time.process_time()
    result = action(*arguments)
    return 1000 * (time.process_time() - start), result


def measure(size, dimensions):
    corpus, embedder, home = common.Corpus(), MadeUp(dimensions), common.folder("home")
    plain = Memory(project="benchmark", home=home)
    smart = Memory(project="benchmark", home=home, embedder=embedder)
    entries = [receipt.entry for receipt in plain.capture_many(corpus.entries(size))]
    embedding, _ = timed(smart.embed)
    without, with_vectors, found = [], [], []
    for entry in corpus.random.sample(list(filter(None, entries)), PROMPTS):
        prompt, embedder.near = corpus.sentence(8, 16), entry.text
        without.append(timed(plain.replay, prompt)[0])
        milliseconds, replay = timed(smart.replay, prompt)
        with_vectors.append(milliseconds)
        found.append(any(one.entry.id == entry.id for one in replay.candidates))
    megabytes = sum(path.stat().st_size for path in home.rglob("vectors-*")) / 1e6
    print(
        f"{size:7} entries: replay {median(without):.1f} ms, with vectors "
        f"{median(with_vectors):.1f} ms; found {mean(found):.0%}; "
        f"embed {embedding / 1000:.1f} s; {megabytes:.1f} MB",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--dimensions", type=int, default=384)
    dimensions = parser.parse_args().dimensions
    for size in SIZES:
        measure(size, dimensions)


if __name__ == "__main__":
    main()
