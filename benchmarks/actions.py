"""What a turn's tool calls are given, on sets whose prompts have labelled `actions`.

python3 benchmarks/actions.py FOLDER_OF_SETS
"""

import sys
from pathlib import Path

import labelled

COLUMNS = ("turns", "entries", "on topic", "narrowly", "delivered")


def given_in_turn(project, query, session, after_prompt):
    """The labels of the entries that came with the turn's tool calls."""
    if after_prompt:
        project.memory.replay(query["prompt"], session)
    entries = []
    for action in query["actions"]:
        use, _, what = action.partition(": ")
        argument = "command" if use == "run" else "path"
        entries += project.memory.replay_action(**{argument: what}, session_id=session).recalled
    return {project.labels_of(entry)[0] for entry in entries}


def measure(projects, with_cues, after_prompt=False):
    turns = given = on_topic = narrowly = needed = delivered = 0
    for data in projects:
        project = labelled.Project(data["memories"], with_cues=with_cues)
        for number, query in enumerate(data["queries"]):
            if not query.get("actions"):
                continue
            labels = given_in_turn(project, query, str(number), after_prompt)
            relevant = set(query.get("relevant_to_actions", ()))
            for_actions = relevant.union(query.get("acceptable_to_actions", ()))
            turns += 1
            given += len(labels)
            narrowly += len(labels & for_actions)
            on_topic += len(
                labels & for_actions.union(query["relevant"], query.get("acceptable", ()))
            )
            needed += len(relevant)
            delivered += len(labels & relevant)
    shares = [100 * on_topic / given, 100 * narrowly / given, 100 * delivered / needed]
    return dict(zip(COLUMNS, [turns, given / turns, *shares]))


def main():
    for name, projects in labelled.read_sets(Path(sys.argv[1])).items():
        if any("actions" in query for data in projects for query in data["queries"]):
            rows = {
                name: measure(projects, with_cues=False),
                "  with cues": measure(projects, with_cues=True),
                "  after the prompt": measure(projects, with_cues=False, after_prompt=True),
            }
            for label, row in rows.items():
                print(f"{label:20}", *(f"{column} {value:.3g};" for column, value in row.items()))


if __name__ == "__main__":
    main()
