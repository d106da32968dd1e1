"""Hits and false alarms of the warnings that a save gives, through the public library.

    python3 benchmarks/saving.py [FOLDER_OF_SETS] [--show]

The notes of the real sets are saved one by one, and every warning about them is counted.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import common
import labelled

from memcore import Memory
from memcore.editing import loose_ends

EXAMPLES = json.loads((labelled.DATA / "saves.json").read_text(encoding="utf-8"))


def new_memory():
    return Memory(project="benchmark", home=common.folder("home"))


def warnings_of(memory, text):
    """The sorts of warning that saving the text gives."""
    receipt = memory.capture(text)
    changes = [one for one in receipt.warnings for other in receipt.similar if other.id in one]
    found = {"dependent": loose_ends.reference_in(text), "dated": loose_ends.day_in(text)}
    return {sort: words for sort, words in (found | {"changed": changes}).items() if words}


def is_warned_of(sort, example):
    memory = new_memory()
    if sort in ("changed", "unrelated"):
        memory.capture(example[0])
        return "changed" in warnings_of(memory, example[1])
    found = warnings_of(memory, example)
    return bool(found) if sort == "sound" else sort in found


def show_examples(name, shows_mistakes):
    for sort, examples in EXAMPLES[name].items():
        warned = [example for example in examples if is_warned_of(sort, example)]
        print(f"{name}, {sort}: {len(warned)} of {len(examples)} warned of")
        is_due = sort not in ("sound", "unrelated")
        for example in examples if shows_mistakes else ():
            if (example in warned) != is_due:
                print("   ", example)


def show_notes(name, projects, shows_each):
    counts = Counter()
    for data in projects:
        memory = new_memory()
        for note in data["memories"]:
            found = warnings_of(memory, note["text"])
            counts.update(["notes", *found])
            if found and shows_each:
                print("   ", found, note["text"][:200])
    print(f"{name}: {dict(counts)}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--show", action="store_true", help="list the misses and the alarms")
    options = parser.parse_args()
    for name in EXAMPLES:
        show_examples(name, options.show)
    for name, projects in labelled.read_sets(options.folder).items():
        if labelled.is_real(projects):
            show_notes(name, projects, options.show)


if __name__ == "__main__":
    main()
