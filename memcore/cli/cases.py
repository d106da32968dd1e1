"""Commands on recall's regression cases."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from memcore.cli import layout
from memcore.cli.columns import table
from memcore.cli.command_declaration import argument, command
from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.util import files

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.cli.invocation import Invocation
    from memcore.model.types import JsonObject
    from memcore.review.types import CaseOutcome, CaseReport
    from memcore.storage.types import Case


@command(
    argument("--prompt", "TEXT", required=True),
    argument("--expect", "ID", nargs="+", action="extend", default=[]),
    argument("--not", "ID", nargs="+", action="extend", default=[], dest="unwanted"),
)
def run_case_add(call: Invocation) -> None:
    options = call.options
    case = call.memory.add_case(call.text(options.prompt), options.expect, options.unwanted)
    undo = layout.detail("undo", call.line("case", "remove", case["id"]))
    call.show(case, [say("cli.case_saved", id=case["id"]), undo])


@command()
def run_case_list(call: Invocation) -> None:
    cases = call.memory.cases()
    call.show(cases, table(map(_case_row, cases)) if cases else [say("cli.no_cases")])


def _case_row(case: Case) -> list[str]:
    marks = [f"+{entry_id}" for entry_id in case["expect"]]
    marks += [f"-{entry_id}" for entry_id in case["not"]]
    return [case["id"], " ".join(marks), case["prompt"]]


@command(argument("id", "ID"))
def run_case_remove(call: Invocation) -> None:
    call.memory.remove_case(call.options.id)
    call.show({"removed": call.options.id}, [say("cli.case_removed", id=call.options.id)])


@command(argument("--policy", "FILE"))
def run_case_run(call: Invocation) -> int:
    policy = _read_policy(call.options.policy) if call.options.policy else None
    report = call.memory.run_cases(policy)
    call.show(report, _compared(report) if "candidate" in report else _results(report))
    return 1 if report.get("candidate", report)["failed"] else 0


def _read_policy(path: str) -> JsonObject:
    found = files.read(path, 1 << 20)
    if not found:
        raise MemcoreError("cli.no_such_file", path=path)
    try:
        policy = json.loads(found[0])
    except (ValueError, RecursionError):
        policy = None
    if not isinstance(policy, dict):
        raise MemcoreError("cli.bad_policy_file", path=path)
    return policy


def _verdict(outcome: CaseOutcome) -> str:
    faults = []
    if outcome["missing"]:
        faults.append(say("cli.case_missing", ids=" ".join(outcome["missing"])))
    if outcome["unwanted"]:
        faults.append(say("cli.case_unwanted", ids=" ".join(outcome["unwanted"])))
    return (
        say("cli.case_fails", faults=say("cli.comma").join(faults))
        if faults
        else say("cli.case_passes")
    )


def _results(report: CaseReport) -> Iterator[str]:
    yield from table((case["id"], _verdict(case), case["prompt"]) for case in report["cases"])
    yield say("cli.score", **report)


def _compared(report: CaseReport) -> Iterator[str]:
    rows = [layout.headings("case", "in_force", "candidate", "change", "prompt")]
    for case in report["cases"]:
        change = say(f"change.{case['change']}")
        rows.append(
            [case["id"], _verdict(case), _verdict(case["candidate"]), change, case["prompt"]]
        )
    yield from table(rows)
    yield layout.labelled(say("column.candidate"), say("cli.score", **report["candidate"]))
    yield layout.labelled(say("column.in_force"), say("cli.score", **report))
