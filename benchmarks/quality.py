"""Recall quality through the public library, beside bm25s and SQLite FTS5.

    pip install bm25s PyStemmer jieba
    python3 benchmarks/quality.py [FOLDER_OF_SETS] [--held-out] [--large]

A set is JSON Lines, one project a line. benchmarks/data/projects.jsonl shows the format and is
always included.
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
    words = []
    for run in re.findall(r"[\u4e00-\u9fff]+|[^\W\u4e00-\u9fff]{2,}", text.lower()):
        if run.isascii():
            words.append(run)
        else:
            words.extend(jieba.lcut_for_search(run))
    kept = [word for word in words if word not in bm25s.stopwords.STOPWORDS_EN]
    return STEMMER.stemWords(kept) or ["?"]


def baselines(memories):
    ids = [item["id"] for item in memories]
    ranker = bm25s.BM25()
    ranker.index([bm25s_tokens(item["text"]) for item in memories], show_progress=False)
    fts5 = common.fts5([item["text"] for item in memories])

    def by_bm25s(prompt):
        scores = ranker.get_scores(bm25s_tokens(prompt))
        return [ids[index] for index in (-scores).argsort()[:5]]

    def by_fts5(prompt):
        return [ids[index] for index in fts5(prompt)]

    return {"bm25s": by_bm25s, "fts5": by_fts5}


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
        found = []
        for entry in entries:
            labels = self.labels.get(entry.id, ["padding"])
            wanted = [label for label in labels if label in relevant]
            found.append(wanted[0] if wanted else labels[0])
        return found

    def searched(self, prompt, relevant):
        return recall_at_5(self.named(self.memory.search(prompt), relevant), relevant)

    def delivered(self, prompt, relevant):
        return recall_at_5(self.named(self.memory.replay(prompt).recalled, relevant), relevant)


def with_filler(prompt, chance):
    before, after = chance.sample(FILLER["en" if prompt.isascii() else "zh"], 2)
    both = f"{before} {prompt} {after}"
    return chance.choice([f"{before} {prompt}", f"{prompt} {after}", both, both])


def gate_cost_when_small(memories, query, chance):
    """In a project of 5 to 30 entries, the answer among them."""
    prompt = query["prompt"]
    relevant = query["relevant"][:3]
    ids = [item["id"] for item in memories]
    others = chance.sample(ids, chance.randint(5, 30) - len(relevant))
    kept = {*relevant, *others}
    project = Project([item for item in memories if item["id"] in kept])
    return project.searched(prompt, relevant) - project.delivered(prompt, relevant)


def measure(projects):
    scores, chance = defaultdict(list), random.Random(0)
    for data in projects:
        project, others = Project(data["memories"]), baselines(data["memories"])
        labelled = [query for query in data["queries"] if query["relevant"]]
        for query in data["queries"]:
            prompt, relevant = query["prompt"], query["relevant"]
            sent = len(project.memory.replay(prompt).recalled)
            if not relevant:
                scores[query["kind"]].append(100 if sent else 0)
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


def padding_from(sets):
    """100,000 entries, each the start of one real text joined to the rest of another."""
    texts = []
    for projects in sets.values():
        for data in projects:
            texts.extend(item["text"] for item in data["memories"])
    chance = random.Random(0)
    padding = []
    for _ in range(100_000):
        first, second = chance.choice(texts), chance.choice(texts)
        text = first[: len(first) // 3] + second[len(second) // 3 :][:120]
        padding.append({"text": text, "created_at": "2020-01-01"})
    return padding


def show_cost_of_bounding(sets):
    """Recall@5 among 100,000 entries, as shipped and with every match given its full score."""
    memories, queries = [], []
    for name, projects in sets.items():
        data = projects[0]
        memories.extend(item | {"id": name + item["id"]} for item in data["memories"])
        labelled = [query for query in data["queries"] if query["relevant"]]
        for query in labelled[:40]:
            relevant = [name + label for label in query["relevant"]]
            queries.append((query["prompt"], relevant))
    project = Project(memories, padding_from(sets)[len(memories) :])
    for label, batch in {"as shipped": rank.FIRST_BATCH, "exhaustive": 10**6}.items():
        rank.FIRST_BATCH = batch
        recall = mean(project.searched(prompt, relevant) for prompt, relevant in queries)
        print(f"{label}: {recall:.1f} over {len(queries)} prompts")


def is_held_out(query):
    return zlib.crc32(query["prompt"].encode()) % 2 == 1


def read_sets(folder, only_held_out):
    paths = sorted(folder.glob("*.jsonl")) if folder else []
    sets = {}
    for path in [*paths, DATA / "projects.jsonl"]:
        projects = [json.loads(line) for line in path.read_bytes().splitlines()]
        if only_held_out and path.stem not in MODEL_WRITTEN:
            for data in projects:
                data["queries"] = [query for query in data["queries"] if is_held_out(query)]
        sets[path.stem] = projects
    return sets


def mean_row(rows):
    columns = defaultdict(list)
    for row in rows:
        for column, value in row.items():
            columns[column].append(value)
    return {column: mean(values) for column, values in columns.items()}


def show_row(name, row):
    cells = [f"{row[column]:8.1f}" if column in row else " " * 8 for column in COLUMNS]
    print(f"{name:16}" + "".join(cells), flush=True)


def show_table(sets):
    print(" " * 16 + "".join(f"{column:>8}" for column in COLUMNS))
    rows = []
    for name, projects in sets.items():
        if name not in MODEL_WRITTEN:
            row = measure(projects)
            show_row(name, row)
            rows.append(row)
    if rows:
        show_row("mean", mean_row(rows))
    for name in MODEL_WRITTEN:
        if name in sets:
            show_row(name, measure(sets[name]))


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
    sets = read_sets(options.folder, options.held_out)
    if options.large:
        show_cost_of_bounding(sets)
    else:
        show_table(sets)


if __name__ == "__main__":
    main()
