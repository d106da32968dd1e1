"""Commands that show, explain and steer recall."""

from __future__ import annotations

from memcore.cli import layout
from memcore.cli.columns import table
from memcore.cli.command_declaration import argument, command, flag
from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.util import clock, display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.cli.invocation import Invocation
    from memcore.recall.replay import Replay
    from memcore.recall.types import Explanation
    from memcore.review.types import Injection

_LONGEST_PROMPT = 32 << 20
_EVERYWHERE = flag("--global", dest="everywhere")


@command(
    argument("--prompt", "TEXT"),
    argument("--run", "COMMAND", dest="shell_line"),
    argument("--path", "FILE"),
    argument("--output", "TEXT"),
    flag("--explain"),
    argument("--entry", "ID"),
    argument("--session", "ID"),
    argument("--host", "HOST"),
)
def run_replay(call: Invocation) -> None:
    options = call.options
    if options.shell_line or options.path or options.output:
        _replay_action(call)
        return
    if options.prompt is None:
        if options.explain or options.entry or options.session or call.has_terminal:
            call.usage_error("usage.prompt_or_payload")
        from memcore.hook.run import replay as answer_as_the_hook

        answer_as_the_hook(options.host, options.cwd)
    prompt = call.text(options.prompt, _LONGEST_PROMPT)
    replay = call.memory.preview(prompt, session_id=options.session, host=options.host)
    _warn_of_trouble(call, replay)
    result = replay.as_json(options.explain and not options.entry)
    if options.entry:
        one = call.memory.explain(prompt, options.entry, options.session, host=options.host)
        result["candidates"] = [one]
    lines = _replayed(replay)
    if "candidates" in result:
        lines += ["", *replay.models] if replay.models else []
        lines += _explained(call, result["candidates"])
    call.show(result, lines)


def _warn_of_trouble(call: Invocation, replay: Replay) -> None:
    for notice in dict.fromkeys(replay.notices + replay.errors):
        call.warn(notice)


def _replay_action(call: Invocation) -> None:
    options = call.options
    is_for_a_prompt = options.prompt is not None or options.entry
    if is_for_a_prompt or (options.output and not options.shell_line):
        call.usage_error("usage.prompt_or_action")
    output = options.output and call.text(options.output, _LONGEST_PROMPT)
    replay = call.memory.preview_action(
        options.shell_line, options.path, output, options.session, host=options.host
    )
    _warn_of_trouble(call, replay)
    refused_by = replay.redlines[0].id if replay.redlines else None
    lines = _replayed(replay)
    if refused_by:
        lines.insert(0, say("cli.would_be_refused", id=refused_by))
    if not replay.paused and call.memory.policy()["actions"]["value"] == "off":
        lines = [say("cli.actions_are_off", command=call.line("config", "actions", "on"))]
    lines += [layout.labelled(entry_id, why) for entry_id, why in replay.reasons.items()]
    call.show({**replay.as_json(), "refused_by": refused_by}, lines)


def _replayed(replay: Replay) -> list[str]:
    if replay.text:
        return replay.text.splitlines()
    return [say("cli.injection_paused" if replay.paused else "cli.nothing_injected")]


def _explained(call: Invocation, explanations: list[Explanation]) -> Iterator[str]:
    if not explanations:
        yield from ("", say("cli.no_candidates"))
    for one in explanations:
        verdict = say(f"verdict.{one['verdict']}") if one["verdict"] else "-"
        yield ""
        yield from table([(one["id"], verdict, display.opening(one["text"], 160))])
        yield f"  {one['reason']}"
        yield f"  {one['remedy']}"
        if one["command"]:
            yield f"    {call.line(*one['command'])}"


@command(argument("--limit", "N", type=int, default=20))
def run_log(call: Invocation) -> None:
    runs = call.memory.log(call.options.limit, all_projects=True)
    call.show(runs, table(map(_run_row, runs)) if runs else [say("cli.empty_log")])


def _run_row(run: Injection) -> list[str]:
    if run.get("event") == "opened":
        outcome = say("cli.opened", ids=" ".join(run["ids"]))
    elif run.get("event") == "refusal":
        outcome = say("cli.logged_refusal", ids=" ".join(run["ids"]) or "-")
    elif run.get("event") == "learn":
        count = len(run.get("proposed", ()))
        outcome = say("learn.logged", count=count, skipped=run.get("skipped", 0))
    elif run.get("event") == "action":
        outcome = say("cli.logged_action", ids=" ".join(run["ids"]) or "-")
    else:
        redlines = say("cli.redline_count", count=len(run["ids"]) - len(run["recalled"]))
        outcome = " ".join([redlines, *run["recalled"]])
    if run.get("leads"):
        outcome += say("cli.leads", ids=" ".join(run["leads"]))
    if run.get("error"):
        outcome += "  " + say("cli.error", error=run["error"])
    return [
        clock.local(run["time"], "%Y-%m-%d %H:%M:%S"),
        run["host"],
        run["project_label"] or "-",
        f"{run['bytes']:5} B",
        f"{run['ms']:6.1f} ms",
        outcome,
    ]


@command(
    argument("name", "NAME", nargs="?"),
    argument("value", "VALUE", nargs="?"),
    _EVERYWHERE,
    flag("--unset"),
)
def run_config(call: Invocation) -> None:
    options = call.options
    if options.unset and (not options.name or options.value):
        call.usage_error("usage.unset")
    name = (options.name or "").replace("-", "_").lower()
    if options.value or options.unset:
        call.memory.set_policy(name, options.value, everywhere=options.everywhere)
    policy = call.memory.policy(everywhere=options.everywhere)
    if name and name not in policy:
        raise MemcoreError("storage.unknown_setting", name=name, names=", ".join(policy))
    values = {name: setting["value"] for name, setting in policy.items()}
    rows = [(name, values[name], say(f"set_for.{policy[name]['set_for']}")) for name in policy]
    call.show(values, table(rows))
    if name == "learn" and options.value and values[name] == "auto":
        call.warn(say("learn.auto_spends_tokens"))


@command(_EVERYWHERE)
def run_pause(call: Invocation) -> None:
    call.memory.pause(everywhere=call.options.everywhere)
    place = call.memory.where()
    if call.options.everywhere:
        lines = [
            say("cli.paused_everywhere"),
            layout.detail("undo", call.line("resume", "--global")),
        ]
    else:
        lines = [say("cli.paused", **place), layout.detail("undo", call.line("resume"))]
    call.show(place, lines)


@command(_EVERYWHERE)
def run_resume(call: Invocation) -> None:
    call.memory.resume(everywhere=call.options.everywhere)
    place = call.memory.where()
    if not place["paused"]:
        call.show(place, [say("cli.resumed")])
        return
    other = call.line("resume") if call.options.everywhere else call.line("resume", "--global")
    call.show(place, [say("cli.still_paused", project=place["project"], command=other)])
