"""Checks whether the imported entries still stand in their files."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.messages import say
from memcore.recall import origins
from memcore.storage.store import Store
from memcore.transfer.importing import standing

if TYPE_CHECKING:
    from memcore.setup.doctor.examination import Examination

_IDS_NAMED = 20


def check_imports(exam: Examination) -> None:
    imported = []
    for scope in exam.home_and_project():
        with_evidence = Store(scope).having("evidence")
        imported += [entry for entry in with_evidence if entry.is_imported and entry.in_force]
    gone: dict[str, list[str]] = {}
    for entry in origins.all_marked(exam.caller, imported, standing.check):
        if entry.gone_from:
            gone.setdefault(entry.gone_from, []).append(entry.id)
    for file, ids in gone.items():
        named = ", ".join(ids[:_IDS_NAMED]) + "…" * (len(ids) > _IDS_NAMED)
        fix = say("doctor.mend_gone", command=exam.command_here("audit"))
        exam.note("imports", say("doctor.gone_from_file", file=file, ids=named), fix)
    if imported and not gone:
        exam.ok("imports", say("doctor.imports_stand"))
