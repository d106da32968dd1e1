"""Labelled sets of entries and prompts, and what memcore makes of them.

A set is JSON Lines, one project a line. The sets in benchmarks/data show the format.
"""

import json
import random
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import common

from memcore import Memory

DATA = Path(__file__).parent / "data"


def read_sets(folder):
    """The sets in a folder, and those of this repository."""
    paths = sorted(folder.glob("*.jsonl")) if folder else []
    sets = {}
    for path in [*paths, *sorted(DATA.glob("*.jsonl"))]:
        sets[path.stem] = [json.loads(line) for line in path.read_bytes().splitlines()]
    return sets


def is_real(projects):
    """A set of real prompts also labels the entries that are on topic, but not needed."""
    return any("acceptable" in query for data in projects for query in data["queries"])


def recall_at_5(found, relevant):
    return 100 * min(1, len(set(found) & set(relevant)) / min(5, len(relevant)))


class Outcome(NamedTuple):
    """What one prompt was given. Entries are named by their labels in the set."""

    query: dict
    whole: list
    leads: list
    size: int  # the bytes of their lines


class Project:
    embedder = None  # of every project, if a script is given --embedder

    def __init__(self, memories, padding=(), with_cues=False):
        home = common.folder("home")
        self.memory = Memory(project="benchmark", home=home, embedder=Project.embedder)
        self.memory.capture_many(padding)
        items = []
        for item in memories:
            items.append({"text": item["text"], "source": "doc", "created_at": item.get("date")})
            if with_cues:
                items[-1]["when"] = item.get("when")
        self._labels = {}
        for item, receipt in zip(memories, self.memory.capture_many(items)):
            if receipt.entry:
                self._labels.setdefault(receipt.entry.id, []).append(item["id"])
        if Project.embedder:
            self.memory.embed()  # a write passes over a failure in silence

    def labels_of(self, entry):
        """Memories with the same text are one entry."""
        return self._labels.get(entry.id, ["padding"])

    def named(self, entries, query):
        names = []
        for entry in entries:
            labels = self.labels_of(entry)
            wanted = [label for label in labels if label in query["relevant"]]
            names.append((wanted or labels)[0])
        return names

    def searched(self, query):
        found = self.named(self.memory.search(query["prompt"]), query)
        return recall_at_5(found, query["relevant"])

    def outcome(self, query):
        replay = self.memory.replay(query["prompt"])
        lines = [line for line in replay.text.splitlines(keepends=True) if line.startswith("- [")]
        size = len("".join(lines).encode())
        return Outcome(
            query, self.named(replay.recalled, query), self.named(replay.leads, query), size
        )


def small_project(memories, query, chance, sizes=range(4, 38)):
    """The prompt's answer, and one of these numbers of other entries."""
    ids = [item["id"] for item in memories]
    kept = {*query["relevant"][:3], *chance.sample(ids, chance.choice(sizes))}
    return Project([item for item in memories if item["id"] in kept])


def other_entries(sets, count):
    """Entries from all the sets but `direct`, with which to make its project larger."""
    projects = [data for name, own in sets.items() if name != "direct" for data in own]
    texts = [item["text"] for data in projects for item in data["memories"]]
    return [{"text": text} for text in random.Random(0).sample(texts, min(count, len(texts)))]


def selectivity(outcomes):
    """Percentages, apart from the entries and the bytes for each prompt."""
    columns = {name: [] for name in COLUMNS}
    for query, whole, leads, size in outcomes:
        on_topic = {*query["relevant"], *query.get("acceptable", ())}
        columns["whole"].append(len(whole))
        columns["leads"].append(len(leads))
        columns["bytes"].append(size)
        columns["on topic"] += [100 * (label in on_topic) for label in whole]
        if query["relevant"]:
            columns["recall"].append(recall_at_5(whole, query["relevant"]))
            columns["reach"].append(recall_at_5(whole + leads, query["relevant"]))
        else:
            columns[query["kind"]].append(100 if whole else 0)
    return {name: mean(values) for name, values in columns.items() if values}


COLUMNS = ("whole", "leads", "on topic", "recall", "reach", "bytes", "chatter", "far", "near")


def show_table(columns, rows):
    print(" " * 22 + "".join(f"{column:>9}" for column in columns))
    for name, row in rows.items():
        cells = [f"{row[column]:9.1f}" if column in row else " " * 9 for column in columns]
        print(f"{name:22}" + "".join(cells), flush=True)


def show_selectivity(outcomes_by_name):
    show_table(COLUMNS, {name: selectivity(found) for name, found in outcomes_by_name.items()})
