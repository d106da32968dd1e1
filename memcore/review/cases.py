"""Regression cases for recall: a prompt, and the entries that it should and should not bring."""

from __future__ import annotations

from contextlib import contextmanager
from typing import TYPE_CHECKING, cast

from memcore.editing.transaction import holding, scope_to_write
from memcore.errors import MemcoreError
from memcore.model.entry import plain_id, scope_of
from memcore.model.validation import checked_text
from memcore.recall import search
from memcore.recall.pipeline import Pipeline
from memcore.storage import settings, versions
from memcore.storage.record_file import RecordFile
from memcore.storage.store import Store

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence

    from memcore.projects.caller import Caller
    from memcore.review.types import CaseOutcome, CaseReport, CaseResult, Score
    from memcore.storage.types import Case


@contextmanager
def _editing(caller: Caller) -> Iterator[RecordFile[Case]]:
    scope = scope_to_write(caller, "project")
    with holding(caller, scope), RecordFile["Case"].editing(scope.cases) as saved:
        yield saved


def add(caller: Caller, prompt: str, expect: Iterable[str], unwanted: Iterable[str]) -> Case:
    prompt = checked_text(prompt, "prompt")
    expect = [search.entry(caller, entry_id).id for entry_id in expect]
    unwanted = [search.entry(caller, entry_id).id for entry_id in unwanted]
    if not (expect or unwanted) or set(expect) & set(unwanted):
        raise MemcoreError("review.bad_case")
    with _editing(caller) as saved:
        for earlier in saved.find("prompt", prompt):
            if earlier.get("expect") == expect and earlier.get("not") == unwanted:
                return earlier
        number = saved.header.get("next_id", 1)
        while saved.find("id", f"c{number}"):
            number += 1
        saved.header["next_id"] = number + 1
        case: Case = {"id": f"c{number}", "prompt": prompt, "expect": expect, "not": unwanted}
        saved.append(case)
    return case


def listing(caller: Caller) -> list[Case]:
    scope = caller.project_scope()
    if not scope:
        return []
    cases = RecordFile["Case"](scope.cases).records()
    for case in cases:  # a hand edit may have dropped a field
        case.setdefault("prompt", "")
        case.setdefault("expect", [])
        case.setdefault("not", [])
    return cases


def remove(caller: Caller, case_id: str) -> None:
    case_id = plain_id(case_id)
    if not any(case["id"] == case_id for case in listing(caller)):
        raise MemcoreError("review.no_such_case", id=repr(case_id[:40]))
    with _editing(caller) as saved:
        saved.rewrite([case for case in saved.records() if case["id"] != case_id])


def run(caller: Caller, candidate: Mapping[str, object] | None = None) -> CaseReport:
    """Replay every case, and again under a candidate policy if one is given."""
    policy = {name: settings.checked(name, value) for name, value in (candidate or {}).items()}
    stores = [Store(scope) for scope in caller.scopes()]
    results = []
    for case in listing(caller):
        expect = [_latest_id(stores, entry_id) for entry_id in case["expect"]]
        unwanted = [_latest_id(stores, entry_id) for entry_id in case["not"]]
        case["expect"] = expect
        # "The new one and not the old" stays true once the new one has superseded the old.
        case["not"] = [entry_id for entry_id in unwanted if entry_id not in expect]
        result = cast("CaseResult", {**case, **_outcome(caller, case, {})})
        if candidate is not None:
            _compare(result, _outcome(caller, case, policy))
        results.append(result)
    score = _score(results)
    report: CaseReport = {"cases": results, "passed": score["passed"], "failed": score["failed"]}
    if candidate is not None:
        report["candidate"] = _score([result["candidate"] for result in results])
    return report


def _latest_id(stores: list[Store], entry_id: str) -> str:
    """A case follows its entry through corrections."""
    for store in stores:
        if store.scope.name == scope_of(entry_id):
            for entry in store.where("id", entry_id):
                return versions.latest(store, entry).id
    return entry_id


def _outcome(caller: Caller, case: Case, policy: dict[str, float | str]) -> CaseOutcome:
    replay = Pipeline(caller, patient=True, even_if_paused=True).run(case["prompt"], policy)
    leads = [entry.id for entry in replay.leads]
    missing = [entry_id for entry_id in case["expect"] if entry_id not in replay.ids + leads]
    unwanted = [entry_id for entry_id in case["not"] if entry_id in replay.ids]
    return {
        "passed": not (missing or unwanted),
        "missing": missing,
        "unwanted": unwanted,
        "recalled": [entry.id for entry in replay.recalled],
        "leads": leads,
    }


def _compare(result: CaseResult, candidate: CaseOutcome) -> None:
    result["candidate"] = candidate
    if candidate["passed"] == result["passed"]:
        result["change"] = "same"
    elif candidate["passed"]:
        result["change"] = "better"
    else:
        result["change"] = "worse"


def _score(outcomes: Sequence[CaseOutcome]) -> Score:
    passed = sum(outcome["passed"] for outcome in outcomes)
    return {"passed": passed, "failed": len(outcomes) - passed}
