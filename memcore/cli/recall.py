"""Commands that show, explain and steer recall."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from memcore.cli import layout
from memcore.cli.invocation import Invocation, argument, command, flag
from memcore.editing import configure
from memcore.review import cases
from memcore.storage import injection_log, settings
from memcore.storage.home import Home
from memcore.storage.record_file import RecordFile
from memcore.util import clock, display

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.recall.replay import Replay
    from memcore.storage.record_file import Record


@command(
    argument("--prompt", "show what this prompt would get; - reads it from stdin", metavar="TEXT"),
    flag("--explain", "with --prompt: each candidate, and why it was selected or left out"),
    argument(
        "--session",
        "with --prompt: take account of what this conversation has been sent",
        metavar="ID",
    ),
    argument("--host", "without --prompt: answer as the hook would for this host", metavar="HOST"),
)
def run_replay(call: Invocation) -> None:
    """Show what a prompt gets. Without --prompt, read a host's payload on stdin and print the hook's JSON."""
    options = call.options
    if options.prompt is None:
        if options.explain or options.session or call.has_terminal:
            options.usage_error("give --prompt TEXT, or a host's payload on stdin")
        from memcore.hook.run import Run
        from memcore.hosts.adapter import Adapter

        adapter = (
            Adapter.named(options.host)
            if options.host
            else Adapter("replay", {"chat_commands": False})
        )
        Run(Home(), adapter, registered=False, cwd=options.cwd).serve()
    result = call.memory.preview(call.text(options.prompt, 32 << 20), session_id=options.session)
    for notice in dict.fromkeys(result.notices + result.errors):
        call.warn(notice)
    call.show(result.as_json(options.explain), _replayed(result, options.explain))


def _replayed(result: Replay, explain: bool) -> Iterator[str]:
    yield from result.text.splitlines() or [
        "Injection is paused." if result.paused else "Nothing would be injected."
    ]
    if explain:
        rows = [
            (found["id"], f"{found['score']:5.2f}", f"{found['relevance']:+9.1f}", found["verdict"],
             f"{', '.join(found['matched'][:8])} ← {display.opening(found['text'], 80)}")
            for found in result.as_json(explain)["candidates"]
        ]  # fmt: skip
        yield ""
        yield from (
            layout.table([("id", "score", "relevance", "verdict", "matched"), *rows])
            if rows
            else ["No entry shares a term with it."]
        )


@command(argument("--limit", "default: 20", type=int, default=20, metavar="N"))
def run_log(call: Invocation) -> None:
    """Show recent injections in all projects, newest first."""

    def row(run: Record) -> tuple[object, ...]:
        recalled = injection_log.recalled(run)
        sent = " ".join([f"{len(run['ids']) - len(recalled)} redlines", *recalled])
        project = (
            names.get(run.get("project")) or (run.get("project") or "-").rpartition("-")[0] or "-"
        )
        outcome = sent + (f"  ERROR {run['error']}" if run.get("error") else "")
        return (
            clock.local(run["time"], "%Y-%m-%d %H:%M:%S"),
            run["host"],
            project,
            f"{run['bytes']:5} B",
            f"{run['ms']:6.1f} ms",
            outcome,
        )

    names = {
        record["id"]: record["name"]
        for record in RecordFile(call.caller.home.registry).having("name")
    }
    runs = list(islice(injection_log.runs(call.caller.home), max(0, call.options.limit)))
    call.show(
        runs, layout.table(map(row, runs)) if runs else ["No prompt has reached memcore yet."]
    )


@command(
    argument("name", ", ".join(settings.POLICY), nargs="?", metavar="NAME"),
    argument("value", "the new value", nargs="?", metavar="VALUE"),
    flag("--global", "for every project that has no value of its own", dest="everywhere"),
    flag("--unset", "go back to the global or default value"),
)
def run_config(call: Invocation) -> None:
    """Show or set the recall policy."""
    options, caller = call.options, call.caller
    if options.unset and (not options.name or options.value):
        options.usage_error("--unset takes a NAME and no VALUE")
    name = options.name and options.name.replace("-", "_").lower()
    if name:
        value = settings.checked(name, options.value or settings.POLICY.get(name, (0,))[0])
        if options.value or options.unset:
            configure.set_value(caller, name, None if options.unset else value, options.everywhere)
    for scope in filter(None, (caller.home.redlines, caller.project_scope())):
        if notice := RecordFile(scope.settings).damage_notice():
            call.warn(notice)
    shared = settings.read(caller.home.redlines)
    own = {} if options.everywhere else settings.read(caller.project_scope())
    policy = settings.policy(shared | own)
    rows = (
        (name, value, "this project" if name in own else "global" if name in shared else "default")
        for name, value in policy.items()
    )
    call.show(policy, layout.table(rows))


def _case_rows(listed: list[Record]) -> Iterator[str]:
    def wanted(case: Record) -> str:
        return " ".join(
            [
                *(f"+{entry_id}" for entry_id in case["expect"]),
                *(f"-{entry_id}" for entry_id in case["not"]),
            ]
        )

    return layout.table((case["id"], wanted(case), case["prompt"]) for case in listed)


@command(
    argument("--prompt", "the prompt", required=True, metavar="TEXT"),
    argument(
        "--expect",
        "entries that it must recall",
        nargs="+",
        action="extend",
        default=[],
        metavar="ID",
    ),
    argument(
        "--not",
        "entries that it must not",
        nargs="+",
        action="extend",
        default=[],
        dest="unwanted",
        metavar="ID",
    ),
)
def run_case_add(call: Invocation) -> None:
    """Save what a prompt should and should not recall."""
    options = call.options
    case = cases.add(call.caller, call.text(options.prompt), options.expect, options.unwanted)
    call.show(
        case, [f"saved case {case['id']}", f"  undo:    {call.line('case', 'remove', case['id'])}"]
    )


@command()
def run_case_list(call: Invocation) -> None:
    """List this project's cases."""
    listed = cases.listing(call.caller)
    call.show(listed, _case_rows(listed) if listed else ["No cases yet."])


@command(argument("id", "a case", metavar="ID"))
def run_case_remove(call: Invocation) -> None:
    """Delete a case."""
    cases.remove(call.caller, call.options.id)
    call.show({"removed": call.options.id}, [f"removed case {call.options.id}"])


@command(argument("--policy", "a JSON file with a candidate policy to compare", metavar="FILE"))
def run_case_run(call: Invocation) -> int:
    """Replay every case. Exit 1 if one fails, under the candidate policy if one is given."""
    candidate = cases.read_policy(call.options.policy) if call.options.policy else None
    result = cases.run(call.caller, candidate)
    call.show(result, _case_results(result))
    return int(bool((result.get("candidate") or result)["failed"]))


def _case_results(result: Record) -> Iterator[str]:
    def verdict(outcome: Record) -> str:
        faults = [
            f"{label} {' '.join(outcome[label])}"
            for label in ("missing", "unwanted")
            if outcome[label]
        ]
        return "FAIL: " + ", ".join(faults) if faults else "pass"

    if "candidate" in result:
        rows = (
            (case["id"], verdict(case), verdict(case["candidate"]), case["change"], case["prompt"])
            for case in result["cases"]
        )
        yield from layout.table([("case", "in force", "candidate", "change", "prompt"), *rows])
        yield "candidate: {passed} passed, {failed} failed".format(**result["candidate"])
    else:
        yield from layout.table(
            (case["id"], verdict(case), case["prompt"]) for case in result["cases"]
        )
    yield "in force: " * ("candidate" in result) + "{passed} passed, {failed} failed".format(
        **result
    )
