"""Recall quality through the public library, beside bm25s and SQLite FTS5.

    pip install bm25s PyStemmer jieba
    python3 benchmarks/quality.py [FOLDER_OF_SETS] [--large] [--embedder MODEL]

The sets in benchmarks/data are always included. `--embedder` names a model of the package
sentence-transformers.
"""

import argparse
import json
import logging
import random
import re
from collections import defaultdict
from pathlib import Path
from statistics import mean

import bm25s
import common
import embedders
import jieba
import labelled
import Stemmer
from labelled import DATA, Project, recall_at_5

from memcore.recall import rank, worth_saving

FILLER = json.loads((DATA / "filler.json").read_text(encoding="utf-8"))
MODEL_WRITTEN = ("coding", "projects", "direct")  # reported apart from the mean
STEMMER = Stemmer.Stemmer("english")
jieba.setLogLevel(logging.ERROR)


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


def with_filler(query, chance):
    prompt = query["prompt"]
    before, after = chance.sample(FILLER["en" if prompt.isascii() else "zh"], 2)
    both = f"{before} {prompt} {after}"
    return query | {
        "prompt": chance.choice([f"{before} {prompt}", f"{prompt} {after}", both, both])
    }


def reach(project, query):
    outcome = project.outcome(query)
    return recall_at_5(outcome.whole + outcome.leads, query["relevant"])


def measure_ranking(projects):
    scores = defaultdict(list)
    chance = random.Random(0)
    for data in projects:
        project = Project(data["memories"])
        others = baselines(data["memories"])
        answered = [query for query in data["queries"] if query["relevant"]]
        for query in answered:
            scores["search"].append(project.searched(query))
            scores["filler"].append(reach(project, with_filler(query, chance)))
            for name, search in others.items():
                scores[name].append(recall_at_5(search(query["prompt"]), query["relevant"]))
    return {column: mean(values) for column, values in scores.items()}


def measure_selectivity(projects, **options):
    outcomes = []
    for data in projects:
        outcomes += map(Project(data["memories"], **options).outcome, data["queries"])
    return labelled.selectivity(outcomes)


def measure_in_small_projects(projects):
    """Each prompt has a project of its own: four entries picked by chance, and what it needs."""
    chance = random.Random(2)
    return labelled.selectivity(
        labelled.small_project(data["memories"], query, chance, [4]).outcome(query)
        for data in projects
        for query in data["queries"]
    )


def held_out_questions():
    """They are kept apart from the sets, so that the gate is never fitted on them."""
    pairs = list(enumerate(json.loads((DATA / "held_out.json").read_text(encoding="utf-8"))))
    return {
        "memories": [{"id": number, "text": pair["answer"]} for number, pair in pairs],
        "queries": [{"prompt": pair["question"], "relevant": [number]} for number, pair in pairs],
    }


def direct_questions(name, direct, sets):
    """The same questions, with their answers among ever more entries."""
    chance = random.Random(1)
    outcomes = []
    for query in direct["queries"]:
        outcomes.append(labelled.small_project(direct["memories"], query, chance).outcome(query))
    rows = {f"{name}, 5 to 40": labelled.selectivity(outcomes)}
    for size in (500, 5000):
        padding = labelled.other_entries(sets, size)
        rows[f"{name}, {size}"] = measure_selectivity([direct], padding=padding)
    return rows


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
        answered = [query for query in data["queries"] if query["relevant"]]
        for query in answered[:40]:
            relevant = [name + label for label in query["relevant"]]
            queries.append(query | {"relevant": relevant})
    project = Project(memories, padding_from(sets)[len(memories) :])
    for label, batch in {"as shipped": rank.FIRST_BATCH, "exhaustive": 10**6}.items():
        rank.FIRST_BATCH = batch
        recall = mean(map(project.searched, queries))
        print(f"{label}: {recall:.1f} over {len(queries)} prompts")


def mean_row(rows):
    columns = defaultdict(list)
    for row in rows:
        for column, value in row.items():
            columns[column].append(value)
    return {column: mean(values) for column, values in columns.items()}


def with_mean(sets, measure):
    """A row for each set, and the mean of the public ones that are not of real prompts."""
    rows = {name: measure(projects) for name, projects in sets.items()}
    public = [
        name for name in sets if name not in MODEL_WRITTEN and not labelled.is_real(sets[name])
    ]
    if public:
        rows["mean of the public"] = mean_row(rows[name] for name in public)
    return rows


def show_tables(sets):
    labelled.show_table(("fts5", "bm25s", "search", "filler"), with_mean(sets, measure_ranking))
    rows = with_mean(sets, measure_selectivity)
    rows |= direct_questions("direct", sets["direct"][0], sets)
    rows |= direct_questions("held out", held_out_questions(), sets)
    for name, projects in sets.items():
        if labelled.is_real(projects):
            rows[f"{name}, with cues"] = measure_selectivity(projects, with_cues=True)
            others = {other: own for other, own in sets.items() if other != name}
            padding = labelled.other_entries(others, 1000)
            rows[f"{name}, 1000 more"] = measure_selectivity(projects, padding=padding)
            rows[f"{name}, about 5"] = measure_in_small_projects(projects)
    labelled.show_table(labelled.COLUMNS, rows)


def show_requests_to_save(sets):
    """How many real prompts have the model asked to consider saving them."""
    for name, projects in sets.items():
        if labelled.is_real(projects):
            prompts = [query["prompt"] for data in projects for query in data["queries"]]
            asked = sum(map(worth_saving.sounds_lasting, prompts))
            print(f"{name}: asked to save {asked} of {len(prompts)} ({asked / len(prompts):.1%})")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument(
        "--large", action="store_true", help="instead, what bounded work costs at 100,000 entries"
    )
    parser.add_argument("--embedder", type=embedders.Embedder, metavar="MODEL")
    options = parser.parse_args()
    Project.embedder = options.embedder
    sets = labelled.read_sets(options.folder)
    if options.large:
        show_cost_of_bounding(sets)
    else:
        show_tables(sets)
        show_requests_to_save(sets)


if __name__ == "__main__":
    main()
