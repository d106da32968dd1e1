"""The redlines and one project's entries as a file: JSON that import reads back, or Markdown."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.messages import name_of, say
from memcore.model import blocking
from memcore.model.entry import KINDS
from memcore.storage import record_file
from memcore.storage.store import Store
from memcore.transfer.markdown_escapes import escaped, joined
from memcore.util import clock

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.model.entry import Entry
    from memcore.projects.caller import Caller
    from memcore.transfer.types import ExportFormat

_GROUPS = (*KINDS, "other", "proposed", "retired")


def run(caller: Caller, format: ExportFormat) -> bytes:
    redlines = Store(caller.home.redlines)
    entries = [caller.view_of(entry) for entry in redlines.entries() if caller.sees(entry)]
    header: dict[str, object] = {
        "project": caller.project().label,
        "exported_at": clock.stamp(),
        "purged": [],
        "purged_redlines": redlines.purged,
        "absent_redlines": redlines.absent,
    }
    scope = caller.project_scope()
    store = Store(scope) if scope else None
    if store:
        header.update(purged=store.purged, absent=store.absent)
    if format == "json":
        return record_file.document(header, entries, followed_by=store)
    if format == "markdown":
        entries += store.entries() if store else []
        return "\n".join(_markdown(caller.project().label, entries)).encode()
    raise MemcoreError("transfer.unknown_export_format")


def _group_of(entry: Entry) -> str:
    if entry.status == "active":
        return entry.kind if entry.kind in KINDS else "other"
    return "proposed" if entry.status == "proposed" else "retired"


def _markdown(project: str, entries: list[Entry]) -> Iterator[str]:
    groups = defaultdict(list)
    for entry in entries:
        groups[_group_of(entry)].append(entry)
    yield f"# {say('transfer.export_title', project=escaped(project))}\n"
    for name in filter(groups.get, _GROUPS):
        yield f"## {say(f'heading.{name}')}\n"
        for entry in groups[name]:
            yield f"- **{joined(_facts(entry))}**\n"
            for line in entry.text.splitlines():
                yield f"  > {escaped(line)}" if line else "  >"
            yield ""
            if entry.when:
                yield f"  {say('transfer.export_cues', cues=joined(entry.when))}\n"
            if entry.on:
                yield f"  {say('transfer.export_triggers', on=joined(entry.on))}\n"
            if sentence := blocking.sentence(entry):
                yield f"  {escaped(sentence)}\n"


def _facts(entry: Entry) -> Iterator[str]:
    yield from (entry.id, entry.date, name_of(f"term.{entry.source}"))
    if entry.status != "active":  # so its heading does not say the kind
        yield name_of(f"term.{entry.kind}")
    if entry.is_redline and entry.scope == "project":
        yield say("term.project")
    for tag in entry.tags or ():
        yield f"#{tag}"
    if entry.expires_at:
        yield say("standing.until", date=clock.local(entry.expires_at))
    if entry.superseded_by:
        yield say("standing.superseded_by", id=entry.superseded_by)
    if entry.reason:
        yield say("transfer.export_reason", reason=entry.reason)
