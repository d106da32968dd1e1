"""How entries and receipts are printed for people."""

from __future__ import annotations

from memcore.cli.columns import padded, table
from memcore.messages import name_of, say
from memcore.model import blocking, contested, seed
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from memcore.cli.invocation import Invocation
    from memcore.model.entry import Entry, Receipt
    from memcore.transfer.types import Skipped


def detail(label: str, value: str) -> str:
    """A line under a result, such as its store. `label` names a message in `label.json`."""
    return f"  {padded(say(f'label.{label}'), 8)} {value}"


def term(value: object) -> str:
    """A kind, source, status or verdict, in the user's language."""
    return name_of(f"term.{value}")


def labelled(label: str, text: str) -> str:
    return say("cli.labelled", label=label, text=text)


def warning(notice: str) -> str:
    return say("cli.warning", notice=notice)


def headings(*names: str) -> list[str]:
    return [say(f"column.{name}") for name in names]


def standing(entry: Entry) -> str:
    """What is out of the ordinary about an entry's status."""
    if entry["status"] == "proposed":
        return _as_proposal(entry)
    if entry["status"] != "active":
        retired = say("standing.retired")
        return f"{retired} → {entry.superseded_by}" if entry.superseded_by else retired
    if entry.expired:
        return say("standing.expired")
    if "gone_from" in entry:
        return say("standing.gone_from", file=entry["gone_from"])
    if "expires_at" in entry:
        return say("standing.until", date=clock.local(entry["expires_at"]))
    return ""


def _as_proposal(entry: Entry) -> str:
    if entry.retires:
        return say("standing.proposes_to_retire", id=entry.retires)
    if entry.would_replace:
        return say("standing.proposes_to_replace", ids=", ".join(entry.would_replace))
    return say("standing.proposed")


def entries(listed: Iterable[Entry], indent: str = "") -> Iterator[str]:
    return table(map(_row, listed), indent)


def extracted(call: Invocation, proposals: list[Entry], skipped: list[Skipped]) -> Iterator[str]:
    yield from entries(proposals, "  ")
    for item in skipped:
        yield "  " + say("cli.skipped", **item)
    if proposals:
        yield "  " + say("cli.to_go_through", command=call.line("audit"))


def _row(entry: Entry) -> tuple[str, ...]:
    text = seed.translated(entry["text"]) + "".join(f" #{tag}" for tag in entry.get("tags", ()))
    for sentence in filter(None, (blocking.sentence(entry), contested.sentence(entry))):
        text += f"  [{sentence}]"
    # A dry run of a sync lists what a purge would take.
    status = say("standing.purged") if entry["status"] == "purged" else standing(entry)
    return entry["id"], entry.date, term(entry["kind"]), term(entry["source"]), status, text


def receipt(call: Invocation, result: Receipt, verb: str | None = None) -> Iterator[str]:
    """`verb` names a message in `verb.json`. By default it is the receipt's decision."""
    entry = result.entry
    if not verb or result.decision in ("unchanged", "proposed"):
        verb = result.decision
    headline = say(
        "cli.headline",
        verb=say(f"verb.{verb}"),
        id=entry.id,
        about=_about(entry, verb),
        source=term(entry.source),
        date=entry.date,
    )
    if result.replaced:
        replaced_ids = say("cli.and").join(old.id for old in result.replaced)
        headline += say("cli.replacing", ids=replaced_ids)
    yield labelled(headline, seed.translated(entry.text))
    if entry.on and not entry.blocks:
        yield detail("on", "; ".join(entry.on))
    if sentence := blocking.sentence(entry, result.lifted):
        yield f"  {sentence}"
    for old in result.replaced:
        yield detail("retired", labelled(old.id, seed.translated(old.text)))
    yield detail("store", result.store)
    if entry.status == "proposed":
        yield "  " + say("cli.waits_for_approval", command=call.line("approve", entry.id))
    if result.undo:
        yield detail("undo", call.line(*result.undo))
    yield from _similar(call, result)
    yield from map(warning, result.warnings)


def _about(entry: Entry, verb: str) -> str:
    if verb == "proposed" and (entry.retires or entry.supersedes):
        return standing(entry)
    if verb == "rejected" and entry.retires:
        return say("standing.was_proposal_to_retire", id=entry.retires)
    return term(entry.kind)


def _similar(call: Invocation, result: Receipt) -> Iterator[str]:
    entry = result.entry
    successor = ("--by", entry.id) if entry.status == "active" else ()
    for other in result.similar:
        if other.id != entry.supersedes:
            yield warning(say("cli.may_repeat", id=other.id, text=seed.translated(other.text)))
            command = call.line("supersede", other.id, *successor)
            yield "  " + say("cli.to_retire", id=other.id, command=command)
