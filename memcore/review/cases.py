"""Regression cases for recall: a prompt, and the entries that it should and should not bring."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from memcore.editing.transaction import holding, scope_to_write
from memcore.errors import MemcoreError
from memcore.model.validation import checked_text
from memcore.recall.pipeline import Pipeline
from memcore.storage import settings, versions
from memcore.storage.record_file import RecordFile
from memcore.storage.store import Store
from memcore.util import files

if TYPE_CHECKING:
    from memcore.projects.caller import Caller
    from memcore.storage.record_file import Record


def add(caller: Caller, prompt: str, expect: list[str], unwanted: list[str]) -> Record:
    def checked(ids: list[str]) -> list[str]:
        return [Store(scope).get(entry_id).id for scope, entry_id in map(caller.locate, ids)]

    case = {
        "prompt": checked_text(prompt, "prompt"),
        "expect": checked(expect),
        "not": checked(unwanted),
    }
    if not (expect or unwanted) or set(case["expect"]) & set(case["not"]):
        raise MemcoreError("a case names entries with --expect or --not, and none with both")
    with (
        holding(caller, scope_to_write(caller, "project")) as scope,
        RecordFile.editing(scope.cases) as saved,
    ):
        for earlier in saved.find("prompt", str(case["prompt"])):
            if case.items() <= earlier.items():
                return earlier
        number = saved.header.get("next_id", 1)
        while saved.find("id", f"c{number}"):
            number += 1
        saved.header["next_id"] = number + 1
        saved.append({"id": f"c{number}", **case})
    return {"id": f"c{number}", **case}


def listing(caller: Caller) -> list[Record]:
    scope = caller.project_scope()
    return (
        [
            {"prompt": "", "expect": [], "not": []} | case
            for case in RecordFile(scope.cases).records()
        ]
        if scope
        else []
    )


def remove(caller: Caller, case_id: str) -> None:
    if case_id not in [case["id"] for case in listing(caller)]:
        raise MemcoreError(f"there is no case {case_id[:40]!r}; `case list` shows them")
    with (
        holding(caller, scope_to_write(caller, "project")) as scope,
        RecordFile.editing(scope.cases) as saved,
    ):
        saved.rewrite([case for case in saved.records() if case["id"] != case_id])


def read_policy(path: str) -> Record:
    found = files.read(path, 1 << 20)
    if not found:
        raise MemcoreError(f"there is no file {path}")
    try:
        policy = json.loads(found[0])
    except (ValueError, RecursionError):
        policy = None
    if not isinstance(policy, dict):
        raise MemcoreError(f'{path} is not a JSON object, such as {{"top_k": 3, "strictness": 1}}')
    return {name: settings.checked(name, value) for name, value in policy.items()}


def run(caller: Caller, candidate: Record | None = None) -> Record:
    stores = {scope.prefix: Store(scope) for scope in caller.scopes()}

    def now_known_as(ids: list[str]) -> list[str]:
        """A case follows its entry through supersession."""
        found = [
            (entry_id, stores[entry_id[0]].where("id", entry_id) if entry_id[0] in stores else [])
            for entry_id in ids
        ]
        return [
            versions.latest(stores[entry_id[0]], entries[0]).id if entries else entry_id
            for entry_id, entries in found
        ]

    def outcome(case: Record, policy: Record) -> Record:
        replay = Pipeline(caller, patient=True, even_if_paused=True).run(case["prompt"], policy)
        sent = [entry.id for entry in replay.redlines + replay.recalled]
        missing = [entry_id for entry_id in case["expect"] if entry_id not in sent]
        unwanted = [entry_id for entry_id in case["not"] if entry_id in sent]
        return {
            "passed": not (missing or unwanted),
            "missing": missing,
            "unwanted": unwanted,
            "recalled": sent[len(replay.redlines) :],
        }

    def totals(outcomes: list[Record]) -> Record:
        passed = sum(outcome["passed"] for outcome in outcomes)
        return {"passed": passed, "failed": len(outcomes) - passed}

    results = []
    for case in listing(caller):
        expect = now_known_as(case["expect"])
        # "The new one and not the old" stays a true case once the new one has superseded the old.
        case |= {
            "expect": expect,
            "not": [entry_id for entry_id in now_known_as(case["not"]) if entry_id not in expect],
        }
        case |= outcome(case, {})
        if candidate is not None:
            case["candidate"] = outcome(case, candidate)
            case["change"] = ("same", "better", "worse")[
                case["candidate"]["passed"] - case["passed"]
            ]
        results.append(case)
    compared = (
        {"candidate": totals([case["candidate"] for case in results])}
        if candidate is not None
        else {}
    )
    return {"cases": results, **totals(results), **compared}
