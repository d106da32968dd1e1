"""Checks the registry, the stores in reach, their indexes, and whether the redlines fit."""

from __future__ import annotations

import os
import sqlite3
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from memcore.messages import say
from memcore.model import blocking
from memcore.recall import block
from memcore.recall.index import reader as index_reader
from memcore.recall.index import writer as index_writer
from memcore.review import project_list
from memcore.storage.store import Store

if TYPE_CHECKING:
    from memcore.projects.project import Project
    from memcore.setup.doctor.examination import Examination
    from memcore.storage.home import Home, Scope


def check_registry(exam: Examination) -> None:
    exam.look_for_damage("registry", exam.caller.registry)
    project = exam.caller.project()
    _check_for_lost_stores(exam, project)
    restore = exam.home.command("backup", "restore", "FILE")
    if project.damage and not os.path.exists(exam.home.registry):
        exam.problem("registry", project.damage, restore)
    if project.is_deleted:
        exam.problem("project", project.damage, restore)
    elif project.relative:
        fix = say("doctor.see", command=exam.command_here("where"))
        exam.note("project", say("doctor.memory_out_of_reach"), fix)
    elif project.id:
        exam.ok("project", say("doctor.has_store"))
    else:
        exam.ok("project", say("doctor.nothing_saved"))


def _check_for_lost_stores(exam: Examination, project: Project) -> None:
    for listed in project_list.projects(exam.home):
        if not listed["entries"] or listed["name"] or listed["folders"] or listed["origin"]:
            continue
        scope = exam.home.project(listed["id"])
        detail = say("doctor.lost_store", store=scope.store)
        if project.id:
            exam.note("registry", detail, _way_back(exam.home, scope))
        else:  # it may be this folder's
            exam.problem("registry", detail, _way_back(exam.home, scope))


def _way_back(home: Home, lost: Scope) -> str:
    if name := Store(lost).header.get("name"):
        code = f"Memory(project={name!r}).migrate({lost.folder!r}, scope='global')"
        return say("doctor.migrate_in_python", code=code)
    return say("doctor.migrate_in_folder", command=home.command("migrate", "--from", lost.folder))


def check_stores(exam: Examination) -> None:
    for scope in exam.caller.scopes():
        if scope.has_store():
            with exam.noting_failure(f"{scope.name} store"):
                _check_store(exam, scope)
    _check_redlines(exam)


def _check_store(exam: Examination, scope: Scope) -> None:
    check = f"{scope.name} store"
    exam.look_for_damage(check, partial(Store, scope))
    store = Store(scope)
    if not store.damage:
        active, proposed = store.count("active"), store.count("proposed")
        exam.ok(check, say("doctor.store_counts", active=active, proposed=proposed))
    for entry in store.entries():
        if fault := blocking.fault(entry):
            replace = exam.command_here("supersede", entry.id, "--with", "TEXT", "--on", "TRIGGER")
            detail = say("cli.labelled", label=entry.id, text=fault)
            exam.problem(check, detail, say("doctor.mend_triggers", command=replace))
        if entry.in_force and "expires_at_unread" in entry and not entry.expires_at:
            amend = exam.command_here("amend", entry.id, "--expires", "DATE")
            detail = say("doctor.unread_expiry", id=entry.id)
            exam.problem(check, detail, say("doctor.mend_expiry", command=amend))
    if scope.name != "global":
        _check_index(exam, scope, store)


def _check_index(exam: Examination, scope: Scope, store: Store) -> None:
    def rebuild() -> None:
        index_writer.healed(scope, hurried=False, broken=True).close()

    check = f"{scope.name} index"
    try:
        is_current = os.path.exists(scope.index) and _index_is_current(scope, store)
    except sqlite3.DatabaseError:
        exam.mendable(check, say("doctor.index_damaged"), rebuild)
        return
    if is_current:
        exam.ok(check, say("doctor.index_current"))
    else:
        exam.mendable(check, say("doctor.index_stale"), rebuild, "note")


def _index_is_current(scope: Scope, store: Store) -> bool:
    with closing(index_reader.connect(scope, hurried=False)) as connection:
        if connection.execute("PRAGMA quick_check").fetchone()[0] != "ok":
            raise sqlite3.DatabaseError
        if not index_reader.current(connection, scope):
            return False
        rows = connection.execute("SELECT line FROM entries ORDER BY position")
        indexed = [line for (line,) in rows]
    return indexed == [store.packed(position) for position in range(store.size)]


def _check_redlines(exam: Examination) -> None:
    redlines = []
    for scope in exam.home_and_project():
        redlines += Store(scope).redlines()
    lines, left_out = block.fitting(redlines, block.LIMIT)
    size = sum(map(block.cost, lines.values()))
    sent = say("doctor.redlines_sent", count=len(lines), size=size, budget=block.REDLINE_BUDGET)
    if left_out:
        detail = say("doctor.redlines_left_out", sent=sent, ids=", ".join(left_out))
        exam.problem("redlines", detail, exam.home.command("audit"))
    elif len(redlines) > block.ADVISED_REDLINES:
        detail = say("doctor.many_redlines", sent=sent, advised=block.ADVISED_REDLINES)
        exam.note("redlines", detail, exam.home.command("audit"))
    else:
        exam.ok("redlines", sent)
