"""The user's settings, global or for one project. The recall policy is among them."""

from __future__ import annotations

from memcore.errors import MemcoreError
from memcore.storage.record_file import RecordFile, editing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.storage.home import Scope
    from memcore.storage.record_file import Record

# name -> default, least, most
POLICY: dict[str, tuple[float, float, float]] = {
    "top_k": (5, 0, 20),
    "budget": (3000, 200, 9000),
    "strictness": (0.0, -5.0, 5.0),
}
REMOTES = ("remote", "earlier_remotes")
_TYPES = {"paused": bool, "extractor": dict, "remote": str, "earlier_remotes": list, "audited_at": str}


def read(scope: Scope | None) -> Record:
    """The settings that have a value of the right type."""
    records = RecordFile(scope.settings).records() if scope else []
    return {
        record["id"]: record["value"]
        for record in records
        if isinstance(record.get("value"), _TYPES.get(record["id"], (int, float, str)))
    }


def write(scope: Scope, name: str, value: object) -> None:
    """Set a value, or drop it with None."""
    with editing(scope.settings) as ledger:
        others = [record for record in ledger.records() if record["id"] != name]
        ledger.rewrite(others if value is None else [*others, {"id": name, "value": value}])


def checked(name: str, value: object) -> float:
    if name not in POLICY:
        raise MemcoreError(f"{name!r} is not part of the recall policy; use {', '.join(POLICY)}")
    default, least, most = POLICY[name]
    try:
        number = type(default)(str(value))
        if least <= number <= most:
            return number
    except ValueError:
        pass
    raise MemcoreError(f"{name} is a {'whole ' * isinstance(default, int)}number from {least} to {most}")


def policy(values: Record) -> dict[str, float]:
    return {name: checked(name, values.get(name, default)) for name, (default, _, _) in POLICY.items()}
