"""The redlines and one project's entries as a file: JSON that import reads back, or Markdown for people."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore.model.entry import KINDS
from memcore.storage import record_file
from memcore.storage.store import Store
from memcore.util import clock, display

if TYPE_CHECKING:
    from memcore.projects.caller import Caller
    from memcore.storage.record_file import Record


def _stores(caller: Caller) -> list[Store]:
    return [Store(scope) for scope in (caller.home.redlines, caller.project_scope()) if scope]


def as_json(caller: Caller) -> bytes:
    redlines, *project = stores = _stores(caller)
    header: Record = {"project": caller.project().label, "exported_at": clock.stamp(), "purged": []}
    header |= {"purged_redlines": redlines.purged, "absent_redlines": redlines.absent}
    for store in project:
        header |= {"purged": store.purged, "absent": store.absent}
    return record_file.document(header, [entry for store in stores for entry in store.entries()])


def as_markdown(caller: Caller) -> bytes:
    entries = [entry for store in _stores(caller) for entry in store.entries()]
    groups = {
        f"{kind.title()}s": [
            entry for entry in entries if entry.status == "active" and entry.kind == kind
        ]
        for kind in KINDS
    }
    groups["Other"] = [
        entry for entry in entries if entry.status == "active" and entry.kind not in KINDS
    ]
    groups["Proposed"] = [entry for entry in entries if entry.status == "proposed"]
    groups["Retired"] = [entry for entry in entries if entry.status not in ("active", "proposed")]
    lines = [f"# Memory of {_literal(caller.project().label)}"]
    for heading, group in groups.items():
        lines += ["", f"## {heading}", ""] if group else []
        for entry in group:
            facts = [entry.id, entry.date, entry.source, *(f"#{tag}" for tag in entry.tags or ())]
            facts += [f"until {clock.local(entry.expires_at)}"] if entry.expires_at else []
            facts += [f"superseded by {entry.superseded_by}"] if entry.superseded_by else []
            facts += [entry.reason] if entry.reason else []
            lines += [
                f"- **{_literal(' · '.join(facts))}**",
                "",
                *(f"  > {_literal(line)}".rstrip() for line in entry.text.splitlines()),
                "",
            ]
    return ("\n".join(lines).rstrip() + "\n").encode()


def _literal(text: str) -> str:
    """Text that a Markdown viewer will not take for HTML or for an image to fetch."""
    return display.visible(text).replace("<", "&lt;").replace("![", "!\\[")
