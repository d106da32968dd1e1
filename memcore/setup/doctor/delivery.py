"""Checks the way to the model: the switches, each host's registration, and the log of runs."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.hosts import codex, hook_entries, marketplace, nm_memory
from memcore.hosts.host_folder import find_hosts
from memcore.hosts.registration import Plan
from memcore.messages import say
from memcore.recall.groundwork import is_disabled
from memcore.setup import trial
from memcore.storage import deploy, injection_log, settings
from memcore.util import clock

if TYPE_CHECKING:
    from collections.abc import Iterable

    from memcore.hosts.host_folder import HostFolder
    from memcore.setup.doctor.examination import Examination
    from memcore.storage.types import Run

_LATE_RUNS = 3  # this many in a row are no accident


def check_switches(exam: Examination) -> None:
    if is_disabled():
        exam.problem("switches", say("doctor.disabled"), say("doctor.unset_it"))
    for scope in exam.home_and_project():
        exam.look_for_damage("settings", partial(settings.file_of, scope))
        values = settings.read(scope)
        if values.get("paused"):
            exam.paused = True
            if scope.name == "global":
                resume = exam.home.command("resume", "--global")
                exam.problem("switches", say("doctor.paused_everywhere"), resume)
            else:
                exam.problem("switches", say("doctor.paused_here"), exam.command_here("resume"))
        settings.policy(values)  # which refuses a value that is out of range
    _check_actions(exam)


def _check_actions(exam: Examination) -> None:
    if exam.caller.settings().get("actions") != "off":
        return
    if "actions" in settings.read(exam.caller.project_scope()):
        switch_on = exam.command_here("config", "actions", "on")
    else:
        switch_on = exam.home.command("config", "actions", "on", "--global")
    exam.note("switches", say("doctor.actions_off"), switch_on)


def check_hosts(exam: Examination) -> None:
    before = len(exam.findings)
    for host in find_hosts(exam.home, []):
        with exam.noting_failure(host.adapter.title):
            _check_host(exam, host)
    if all(finding["status"] == "note" for finding in exam.findings[before:]):
        exam.problem("hosts", say("doctor.no_host"), exam.home.command("install"))


def _check_host(exam: Examination, host: HostFolder) -> None:
    title = host.adapter.title
    plan = Plan(host)
    plugin = marketplace.enabled_plugin(host, exam.caller.cwd)
    if plugin and not plan.is_registered():
        _check_plugin(exam, plan, plugin)
        return
    if plugin:
        exam.note(title, say("plugin.yields", name=plugin))
    if not plan.is_registered():
        detail = say("doctor.not_registered", path=host.settings)
        exam.note(title, detail, exam.home.command("install", host.adapter.name))
        return
    _check_other_settings(exam, plan)
    command = None if exam.fixing else _registered_command(plan)
    _check_entries(exam, plan)
    if host.adapter.needs_trust and not _is_trusted(plan):
        exam.problem(title, say("doctor.not_trusted"), host.adapter.next_step())
    _try_command(exam, host, command)


def _check_plugin(exam: Examination, plan: Plan, name: str) -> None:
    host = plan.host
    if not deploy.installed(exam.home):
        detail = say("plugin.has_not_run", name=name)
        exam.problem(host.adapter.title, detail, host.adapter.next_step())
        return
    exam.ok(host.adapter.title, say("plugin.is_on", name=name))
    _check_other_settings(exam, plan)
    _try_command(exam, host, None)  # the home's launcher, to which the plugin passes each event


def _check_other_settings(exam: Examination, plan: Plan) -> None:
    title = plan.host.adapter.title
    install = partial(exam.home.command, "install", plan.host.adapter.name)
    if plan.has_flat_entries():
        exam.problem(title, say("host.flat_entry", path=plan.settings.path), install("--repair"))
    if nm_memory.hooks(plan.settings.document()):
        exam.note(title, say("doctor.old_hook"), install("--switch"))
    for problem in plan.problems():
        exam.problem(title, problem, say("doctor.edit_that_file"))


def _registered_command(plan: Plan) -> str | None:
    for hook in hook_entries.ours(plan.settings.document()):
        if hook.event == plan.host.adapter.prompt_event:
            return hook.command
    return None


def _check_entries(exam: Examination, plan: Plan) -> None:
    def save() -> None:
        for file in plan.changed():
            file.save()

    plan.register()
    if paths := [file.path for file in plan.changed()]:
        detail = say("doctor.entries_differ", paths=", ".join(paths))
        exam.mendable(plan.host.adapter.title, detail, save)


def _is_trusted(plan: Plan) -> bool:
    config = plan.servers.text if plan.servers else ""
    hooks = hook_entries.ours(plan.settings.document())
    return all(codex.is_trusted(config, hook) for hook in hooks)


def _try_command(exam: Examination, host: HostFolder, command: str | None) -> None:
    title, name = host.adapter.title, host.adapter.name
    if exam.paused:
        exam.ok(title, say("doctor.not_run_while_paused"))
        return
    try:
        injected = trial.run(host, exam.caller.cwd or "", command)
    except MemcoreError as error:
        exam.problem(title, str(error), exam.home.command("install", name))
        return
    own_runs = (run for run in injection_log.runs(exam.home) if run["host"] == name)
    heard = _last_success(own_runs) or say("doctor.no_real_prompt")
    exam.ok(title, say("doctor.injects", size=len(injected.encode()), heard=heard))


def check_log(exam: Examination) -> None:
    runs = [run for run in injection_log.runs(exam.home) if run.get("event") != "learn"]
    exam.ok("log", _last_success(runs) or say("doctor.no_success"))
    failed = next((run for run in runs if run.get("error")), None)
    if not failed:
        return
    time = clock.local_minute(failed["time"])
    detail = say("doctor.last_error", time=time, host=failed["host"], error=failed["error"])
    if len(runs) >= _LATE_RUNS and all(run.get("late") for run in runs[:_LATE_RUNS]):
        exam.problem("log", detail, say("doctor.use_a_local_disk"))
    else:
        exam.note("log", detail)


def check_learning(exam: Examination) -> None:
    if exam.caller.settings().get("learn") != "auto":
        return
    runs = injection_log.runs_of(exam.home, exam.caller.project().marks)
    last = next((run for run in runs if run.get("event") == "learn"), None)
    if last and last.get("error"):
        when = clock.local_minute(last["time"])
        detail = say("learn.last_run_failed", time=when, error=last["error"])
        exam.note("learning", detail, exam.command_here("learn"))
    elif last:
        exam.ok("learning", say("learn.last_run", time=clock.local_minute(last["time"])))


def _last_success(runs: Iterable[Run]) -> str | None:
    """Only a prompt counts: the other events can fire while the prompt hook is dead."""
    for run in runs:
        if run.get("event", "prompt") == "prompt" and not run.get("error"):
            return say("doctor.last_success", time=clock.local_minute(run["time"]))
    return None
