"""Recall quality through the public library, beside bm25s and SQLite FTS5.

    pip install bm25s PyStemmer jieba
    python3 benchmarks/quality.py [FOLDER_OF_SETS] [--held-out] [--large]

A set is JSON Lines, one project a line; benchmarks/data/projects.jsonl shows the format and is always included.
"""

import argparse
import json
import logging
import random
import re
import zlib
from collections import defaultdict
from pathlib import Path
from statistics import mean

import bm25s
import common
import jieba
import Stemmer

from memcore import Memory
from memcore.recall import rank

DATA = Path(__file__).parent / "data"
FILLER = json.loads((DATA / "filler.json").read_text(encoding="utf-8"))
MODEL_WRITTEN = ("coding", "projects")  # reported apart from the mean
COLUMNS = ("fts5", "bm25s", "search", "replay", "filler", "small", "chatter", "far", "near", "sent")
STEMMER = Stemmer.Stemmer("english")
jieba.setLogLevel(logging.ERROR)


def recall_at_5(found, relevant):
    return 100 * len(set(found[:5]) & set(relevant)) / min(5, len(relevant))


def bm25s_tokens(text):
    runs = re.findall(r"[\u4e00-\u9fff]+|[^\W\u4e00-\u9fff]{2,}", text.lower())
    words = [
        word for run in runs for word in ([run] if run.isascii() else jieba.lcut_for_search(run))
    ]
    return STEMMER.stemWords(
        [word for word in words if word not in bm25s.stopwords.STOPWORDS_EN]
    ) or ["?"]


def baselines(memories):
    ids = [item["id"] for item in memories]
    ranker = bm25s.BM25()
    ranker.index([bm25s_tokens(item["text"]) for item in memories], show_progress=False)
    fts5 = common.fts5([item["text"] for item in memories])
    return {
        "bm25s": lambda prompt: [
            ids[index] for index in (-ranker.get_scores(bm25s_tokens(prompt))).argsort()[:5]
        ],
        "fts5": lambda prompt: [ids[index] for index in fts5(prompt)],
    }


class Project:
    def __init__(self, memories, padding=()):
        self.memory = Memory(project="benchmark", home=common.folder("home"))
        self.memory.capture_many(padding)
        items = [
            {"text": item["text"], "source": "doc", "created_at": item.get("date")}
            for item in memories
        ]
        self.labels = {}
        for item, receipt in zip(memories, self.memory.capture_many(items)):
            if receipt.entry:
                self.labels.setdefault(receipt.entry.id, []).append(item["id"])

    def named(self, entries, relevant):
        """Memories with the same text are one entry, which counts once."""
        return [
            max(self.labels.get(entry.id, ["padding"]), key=relevant.__contains__)
            for entry in entries
        ]

    def searched(self, prompt, relevant):
        return recall_at_5(self.named(self.memory.search(prompt), relevant), relevant)

    def delivered(self, prompt, relevant):
        return recall_at_5(self.named(self.memory.replay(prompt).recalled, relevant), relevant)


def with_filler(prompt, chance):
    before, after = chance.sample(FILLER["en" if prompt.isascii() else "zh"], 2)
    return chance.choice(
        [
            f"{before} {prompt}",
            f"{prompt} {after}",
            f"{before} {prompt} {after}",
            f"{before} {prompt} {after}",
        ]
    )


def gate_cost_when_small(memories, query, chance):
    """In a project of 5 to 30 entries, the answer among them."""
    relevant = query["relevant"][:3]
    kept = {
        *relevant,
        *chance.sample([item["id"] for item in memories], chance.randint(5, 30) - len(relevant)),
    }
    project = Project([item for item in memories if item["id"] in kept])
    return project.searched(query["prompt"], relevant) - project.delivered(
        query["prompt"], relevant
    )


def measure(projects):
    scores, chance = defaultdict(list), random.Random(0)
    for data in projects:
        project, others = Project(data["memories"]), baselines(data["memories"])
        labelled = [query for query in data["queries"] if query["relevant"]]
        for query in data["queries"]:
            prompt, relevant = query["prompt"], query["relevant"]
            sent = len(project.memory.replay(prompt).recalled)
            if not relevant:
                scores[query["kind"]].append(100 * bool(sent))
                continue
            scores["sent"].append(sent)
            scores["search"].append(project.searched(prompt, relevant))
            scores["replay"].append(project.delivered(prompt, relevant))
            scores["filler"].append(project.delivered(with_filler(prompt, chance), relevant))
            for name, search in others.items():
                scores[name].append(recall_at_5(search(prompt), relevant))
        for query in chance.sample(labelled, min(len(labelled), 200 // len(projects))):
            scores["small"].append(gate_cost_when_small(data["memories"], query, chance))
    return {column: mean(values) for column, values in scores.items()}


def cost_of_bounding(sets):
    """Recall@5 among 100,000 entries, as shipped and with every matching entry given its full score."""
    chance = random.Random(0)
    texts = [
        item["text"] for projects in sets.values() for data in projects for item in data["memories"]
    ]
    halves = [(chance.choice(texts), chance.choice(texts)) for _ in range(100_000)]
    padding = [
        {
            "text": first[: len(first) // 3] + second[len(second) // 3 :][:120],
            "created_at": "2020-01-01",
        }
        for first, second in halves
    ]
    firsts = {name: projects[0] for name, projects in sets.items()}
    memories = [
        item | {"id": name + item["id"]}
        for name, data in firsts.items()
        for item in data["memories"]
    ]
    project = Project(memories, padding[len(memories) :])
    queries = [
        (query["prompt"], [name + label for label in query["relevant"]])
        for name, data in firsts.items()
        for query in [query for query in data["queries"] if query["relevant"]][:40]
    ]
    for label, batch in {"as shipped": rank.FIRST_BATCH, "exhaustive": 10**6}.items():
        rank.FIRST_BATCH = batch
        print(
            f"{label}: {mean(project.searched(*query) for query in queries):.1f} over {len(queries)} prompts"
        )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument(
        "--held-out", action="store_true", help="only the prompts that no constant was chosen on"
    )
    parser.add_argument(
        "--large", action="store_true", help="instead, what bounded work costs at 100,000 entries"
    )
    options = parser.parse_args()
    sets = {}
    for path in [
        *sorted(options.folder.glob("*.jsonl") if options.folder else ()),
        DATA / "projects.jsonl",
    ]:
        sets[path.stem] = [json.loads(line) for line in path.read_bytes().splitlines()]
        for data in sets[path.stem] if options.held_out and path.stem not in MODEL_WRITTEN else ():
            data["queries"] = [
                query for query in data["queries"] if zlib.crc32(query["prompt"].encode()) % 2
            ]
    if options.large:
        return cost_of_bounding(sets)

    def show(name, row):
        print(
            f"{name:16}"
            + "".join(f"{row[column]:8.1f}" if column in row else f"{'':8}" for column in COLUMNS),
            flush=True,
        )

    print(f"{'':16}" + "".join(f"{column:>8}" for column in COLUMNS))
    rows = []
    for name in (name for name in sets if name not in MODEL_WRITTEN):
        rows.append(measure(sets[name]))
        show(name, rows[-1])
    if rows:
        show(
            "mean",
            {
                column: mean(row[column] for row in rows if column in row)
                for column in {column for row in rows for column in row}
            },
        )
    for name in (name for name in MODEL_WRITTEN if name in sets):
        show(name, measure(sets[name]))
    return None


if __name__ == "__main__":
    main()
