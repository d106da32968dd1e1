"""Fits the weights of recall's gate to labelled prompts.

    pip install numpy
    python3 scripts/fit_gate.py FOLDER_OF_SETS [--embedder MODEL] [--write]

The sets are those of benchmarks/quality.py. It prints the weights, and the figures of each set of
real prompts with every project left out of its own fit. `--write` saves the weights in
memcore/recall/weights.py.

`--embedder` fits the weights for entries that have a vector instead, which are in
memcore/recall/models/weights.py. It names a model of the package sentence-transformers.
`--also MODEL` then prints the figures of another model under the same weights.
"""

import argparse
import random
import sys
from pathlib import Path
from typing import NamedTuple

import numpy

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "benchmarks"))

import common
import embedders
import labelled

from memcore.recall import gate
from memcore.recall.models import weights as with_vectors

# How much a candidate counts, by what it is to its prompt. Real prompts are few, and matter most.
REAL = {"needed": 46, "acceptable": 6, "other": 6, "chatter": 96, "near": 6}
REAL_WITH_CUES = REAL | {"needed": 31}  # there, the leads catch most of what is not sent whole
REAL_AND_LARGE = REAL | {"needed": 24, "acceptable": 3, "other": 0.5, "chatter": 16, "near": 1}
OTHERS = {"needed": 2, "other": 0.3, "chatter": 16, "far": 6, "near": 6}
DIRECT = OTHERS | {"needed": 24}
WORTH_OF_ACCEPTABLE = 0.6  # where a needed entry is worth 1
RIDGE = 10
LARGE_SIZES = (500, 5000)
SAMPLED = 250  # of each set's prompts with an answer, and of those without
SMALL_PROJECTS = 80  # made from each set, so that the fit also holds for a few entries
SMALL_SIZES = (1, 2, 4, 8, 16, 32)


class Row(NamedTuple):
    features: dict
    target: float
    weight: float
    project: str


def role_of(labels, query):
    if set(labels) & set(query["relevant"]):
        return "needed"
    if set(labels) & set(query.get("acceptable", ())):
        return "acceptable"
    return query.get("kind", "other")


def rows_of(project, queries, weights, name=""):
    targets = {"needed": 1, "acceptable": WORTH_OF_ACCEPTABLE}
    for query in queries:
        for candidate in project.memory.preview(query["prompt"]).candidates:
            is_alike = bool(labelled.Project.embedder) == (candidate.closeness is not None)
            if candidate.relevance > gate.HOPELESS and is_alike:
                role = role_of(project.labels_of(candidate.entry), query)
                yield Row(candidate.features, targets.get(role, 0), weights[role], name)


def rows_of_real_set(projects):
    for data in projects:
        for with_cues, weights in ((False, REAL), (True, REAL_WITH_CUES)):
            project = labelled.Project(data["memories"], with_cues=with_cues)
            yield from rows_of(project, data["queries"], weights, data["project"])


def rows_of_large_real_projects(projects, sets):
    """The real projects are all small, and the gate must hold as they grow."""
    others = {name: own for name, own in sets.items() if not labelled.is_real(own)}
    for number, data in enumerate(projects):
        padding = labelled.other_entries(others, LARGE_SIZES[number % len(LARGE_SIZES)])
        project = labelled.Project(data["memories"], padding)
        yield from rows_of(project, data["queries"], REAL_AND_LARGE, data["project"])


def rows_of_other_set(projects, weights, chance):
    def sample(items, count):
        return chance.sample(items, min(len(items), count // len(projects)))

    for data in projects:
        answered = [query for query in data["queries"] if query["relevant"]]
        unanswered = [query for query in data["queries"] if not query["relevant"]]
        queries = sample(answered, SAMPLED) + sample(unanswered, SAMPLED)
        yield from rows_of(labelled.Project(data["memories"]), queries, weights)
        for query in sample(queries, SMALL_PROJECTS):
            small = labelled.small_project(data["memories"], query, chance, SMALL_SIZES)
            yield from rows_of(small, [query], weights)


def gather(sets):
    chance = random.Random(0)
    rows = []
    for name, projects in sets.items():
        if labelled.is_real(projects):
            rows += rows_of_real_set(projects)
            rows += rows_of_large_real_projects(projects, sets)
        else:
            rows += rows_of_other_set(projects, DIRECT if name == "direct" else OTHERS, chance)
    [direct] = sets["direct"]
    for size in LARGE_SIZES:
        project = labelled.Project(direct["memories"], labelled.other_entries(sets, size))
        rows += rows_of(project, direct["queries"], DIRECT)
    return rows


def fit(rows):
    """A weighted logistic regression, by Newton's method. Returns the base and the weights."""
    names = list(rows[0].features)
    values = numpy.array([[row.features[name] for name in names] for row in rows])
    targets = numpy.array([row.target for row in rows])
    weights = numpy.array([row.weight for row in rows])
    means, spreads = values.mean(axis=0), values.std(axis=0) + 1e-9
    inputs = numpy.column_stack([numpy.ones(len(rows)), (values - means) / spreads])
    penalty = numpy.diag([0] + [RIDGE] * len(names))
    fitted = numpy.zeros(len(names) + 1)
    for _ in range(15):
        predicted = 1 / (1 + numpy.exp(-inputs @ fitted))
        gradient = inputs.T @ (weights * (predicted - targets)) + penalty @ fitted
        curvature = (inputs.T * weights * predicted * (1 - predicted)) @ inputs + penalty
        fitted -= numpy.linalg.solve(curvature, gradient)
    slopes = fitted[1:] / spreads
    base = fitted[0] - slopes @ means
    return round(float(base), 3), dict(zip(names, slopes.round(3).tolist()))


def show_left_out(name, projects, rows):
    """The figures through `Memory.replay`, each project under weights fitted without it."""
    outcomes = {False: [], True: []}
    module = with_vectors if labelled.Project.embedder else gate
    for data in projects:
        module.BASE, module.WEIGHTS = fit([row for row in rows if row.project != data["project"]])
        for with_cues, found in outcomes.items():
            project = labelled.Project(data["memories"], with_cues=with_cues)
            found += map(project.outcome, data["queries"])
    labelled.show_selectivity({name: outcomes[False], f"{name}, with cues": outcomes[True]})


def as_module(base, weights):
    lines = ['"""The weights of the features in the gate. scripts/fit_gate.py writes this file."""']
    lines += ["", f"BASE = {base}", "WEIGHTS = {"]
    lines += [f'    "{name}": {weight},' for name, weight in weights.items()]
    return "\n".join([*lines, "}", ""])


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true")
    parser.add_argument("--embedder", type=embedders.Embedder, metavar="MODEL")
    parser.add_argument("--also", type=embedders.Embedder, metavar="MODEL", nargs="*", default=[])
    options = parser.parse_args()
    if options.also and not options.embedder:
        parser.error("--also needs --embedder")
    labelled.Project.embedder = options.embedder
    sets = labelled.read_sets(options.folder)
    rows = gather(sets)
    module = as_module(*fit(rows))
    print(module)
    if options.write:
        folder = "memcore/recall/models" if options.embedder else "memcore/recall"
        (common.ROOT / folder / "weights.py").write_text(module, encoding="utf-8")
    for embedder in (options.embedder, *options.also):
        labelled.Project.embedder = embedder
        print(embedder.name if embedder else "")
        for name, projects in sets.items():
            if labelled.is_real(projects):
                show_left_out(name, projects, rows)


if __name__ == "__main__":
    main()
