"""The redlines and one project's entries as a file: JSON that import reads back, or Markdown for people."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcore import clock, display, ledger
from memcore.entry import KINDS
from memcore.store import Store

if TYPE_CHECKING:
    from memcore.context import Context
    from memcore.ledger import Record


def _stores(context: Context) -> list[Store]:
    return [Store(scope) for scope in (context.home.redlines, context.project_scope()) if scope]


def as_json(context: Context) -> bytes:
    redlines, *project = stores = _stores(context)
    header: Record = {"project": context.project().label, "exported_at": clock.stamp(), "purged": []}
    header |= {"purged_redlines": redlines.purged, "absent_redlines": redlines.absent}
    for store in project:
        header |= {"purged": store.purged, "absent": store.absent}
    return b"{" + ledger.body(header, [line for store in stores for line in store.lines])


def as_markdown(context: Context) -> bytes:
    entries = [entry for store in _stores(context) for entry in store.entries()]
    groups = {
        f"{kind.title()}s": [entry for entry in entries if entry.status == "active" and entry.kind == kind]
        for kind in KINDS
    }
    groups["Other"] = [entry for entry in entries if entry.status == "active" and entry.kind not in KINDS]
    groups["Proposed"] = [entry for entry in entries if entry.status == "proposed"]
    groups["Retired"] = [entry for entry in entries if entry.status not in ("active", "proposed")]
    lines = [f"# Memory of {_literal(context.project().label)}"]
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
