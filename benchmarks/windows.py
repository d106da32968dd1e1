"""How often a new WorkBuddy window is offered the right earlier one, and how often a wrong one.

    python3 benchmarks/windows.py FOLDER_OF_SETS

Each window holds five entries of the sets. A set's prompts are asked with its own entries among the
500 windows, and then, to count false offers, without them.
"""

import random
import sys
from pathlib import Path

import common
import labelled

from memcore import Memory
from memcore.recall import elsewhere

WINDOWS = 500
ENTRIES_EACH = 5
ASKED = ("direct", "projects", "coding", "field")


def windows_of(home, memories):
    """Each window's project id, with the labels of its entries."""
    windows = {}
    for start in range(0, len(memories), ENTRIES_EACH):
        own = memories[start : start + ENTRIES_EACH]
        memory = Memory(common.folder("window"), home)
        memory.capture_many({"text": item["text"]} for item in own)
        windows[memory.where()["id"]] = {item.get("id") for item in own}
    return windows


def offered(home, project_ids, prompt):
    found = elsewhere.best_project(Memory(".", home).caller.home, project_ids, prompt)
    return found[0] if found else None


def main():
    sets = labelled.read_sets(Path(sys.argv[1]))
    home = common.folder("home")
    others = {name: own for name, own in sets.items() if name not in ASKED}
    padding = labelled.other_entries(others, WINDOWS * ENTRIES_EACH)
    unrelated = list(windows_of(home, padding))
    rows = {}
    for name in ASKED:
        counts = {"right": [], "other": [], "false": []}
        for data in sets[name]:
            own = windows_of(home, data["memories"])
            queries = random.Random(0).sample(data["queries"], min(40, len(data["queries"])))
            for query in queries:
                counts["false"].append(bool(offered(home, unrelated, query["prompt"])))
            for query in [query for query in queries if query["relevant"]]:
                window = offered(home, [*own, *unrelated], query["prompt"])
                counts["right"].append(window in own)
                counts["other"].append(window in unrelated)
        rows[name] = {label: 100 * sum(hits) / len(hits) for label, hits in counts.items()}
    labelled.show_table(("right", "other", "false"), rows)


if __name__ == "__main__":
    main()
