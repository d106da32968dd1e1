"""Answers "why is my memory not arriving?". Nothing that it reports holds memory text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.messages import say
from memcore.setup.doctor import delivery, imports, installation, models, stores
from memcore.setup.doctor.examination import Examination
from memcore.util.gc_pause import without_cycle_collection

if TYPE_CHECKING:
    from memcore.hosts.types import Diagnosis
    from memcore.memory import Memory

_CHECKS = {
    "home": installation.check_home,
    "engine": installation.check_engine,
    "registry": stores.check_registry,
    "stores": stores.check_stores,
    "imports": imports.check_imports,
    "switches": delivery.check_switches,
    "hosts": delivery.check_hosts,
    "log": delivery.check_log,
    "learning": delivery.check_learning,
    "models": models.check_models,
}
_LABELS = {
    "home": "doctor.check_home",
    "engine": "doctor.check_engine",
    "registry": "doctor.check_registry",
    "project": "doctor.check_project",
    "stores": "doctor.check_stores",
    "global store": "doctor.check_global_store",
    "project store": "doctor.check_project_store",
    "workspace store": "doctor.check_workspace_store",
    "personal store": "doctor.check_personal_store",
    "project index": "doctor.check_project_index",
    "workspace index": "doctor.check_workspace_index",
    "personal index": "doctor.check_personal_index",
    "redlines": "doctor.check_redlines",
    "imports": "doctor.check_imports",
    "switches": "doctor.check_switches",
    "settings": "doctor.check_settings",
    "hosts": "doctor.check_hosts",
    "log": "doctor.check_log",
    "learning": "doctor.check_learning",
    "models": "models.all",
    "embedder": "models.embedder",
    "judge": "models.judge",
}


@without_cycle_collection()
def examine(memory: Memory, fix: bool) -> Diagnosis:
    exam = Examination(memory.caller, fix)
    for name, check in _CHECKS.items():
        with exam.noting_failure(name):
            check(exam)
    is_well = all(finding["status"] != "problem" for finding in exam.findings)
    return {"ok": is_well, "findings": exam.findings}


def label(check: str) -> str:
    """A finding's `check` in the user's language. A host's title is the same in all."""
    return say(_LABELS[check]) if check in _LABELS else check
