"""The user's settings, global or for one project. The recall policy is among them."""

from __future__ import annotations

from memcore.errors import MemcoreError
from memcore.storage.record_file import RecordFile
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from memcore.storage.home import Scope
    from memcore.storage.types import Policy, Role, Setting, Settings

# name -> default, least, most
POLICY: dict[str, tuple[float, float, float]] = {
    "top_k": (5, 0, 20),
    "budget": (3000, 200, 9000),
    "strictness": (0.0, -5.0, 5.0),
}
# name -> its choices, the default first
SWITCHES = {"actions": ("on", "off"), "handoff": ("on", "off"), "learn": ("off", "auto")}
DEFAULTS: dict[str, float | str] = {name: row[0] for name, row in (POLICY | SWITCHES).items()}
ROLES: tuple[Role, ...] = ("embedder", "judge")  # of the optional models
REMOTES = ("remote", "earlier_remotes")
_TIMES = ("audited_at", "project_audited_at", "tenant_audited_at")
_TYPES = {
    "paused": bool,
    "extractor": dict,
    "embedder": dict,
    "judge": dict,
    "remote": str,
    "earlier_remotes": list,
}


def file_of(scope: Scope) -> RecordFile[Setting]:
    return RecordFile(scope.settings)


def read(scope: Scope | None) -> Settings:
    """The settings that have a usable value. A hand edit can leave anything in them."""
    found: Settings = {}
    for setting in file_of(scope).records() if scope else ():
        name, value = setting["id"], setting.get("value")
        if _is_usable(name, value):
            found[name] = value  # type: ignore[literal-required]
    return found


def _is_usable(name: str, value: object) -> bool:
    if name not in _TIMES:
        return isinstance(value, _TYPES.get(name, (int, float, str)))
    try:
        clock.parse(value)
    except MemcoreError:
        return False
    return isinstance(value, str)


def write(scope: Scope, name: str, value: object) -> None:
    """Set a value, or drop it with None."""
    with RecordFile["Setting"].editing(scope.settings) as file:
        kept = [setting for setting in file.records() if setting["id"] != name]
        if value is not None:
            kept.append({"id": name, "value": value})
        file.rewrite(kept)


def require_policy_name(name: str) -> None:
    if name not in DEFAULTS:
        raise MemcoreError("storage.unknown_setting", name=name, names=", ".join(DEFAULTS))


def checked(name: str, value: object) -> float | str:
    """A value that `config` sets: one of a switch's choices, or a number within its range."""
    require_policy_name(name)
    if name not in SWITCHES:
        return _checked_number(name, value)
    choice = str(value).lower()
    if choice not in SWITCHES[name]:
        raise MemcoreError("storage.bad_choice", name=name, choices=", ".join(SWITCHES[name]))
    return choice


def _checked_number(name: str, value: object) -> float:
    default, least, most = POLICY[name]
    try:
        number = type(default)(str(value))
        if least <= number <= most:
            return number
    except ValueError:
        pass
    if isinstance(default, int):
        raise MemcoreError("storage.bad_whole_number", name=name, least=least, most=most)
    raise MemcoreError("storage.bad_number", name=name, least=least, most=most)


def policy(values: Mapping[str, object]) -> Policy:
    def value_of(name: str) -> float:
        return _checked_number(name, values.get(name, DEFAULTS[name]))

    return {
        "top_k": int(value_of("top_k")),
        "budget": int(value_of("budget")),
        "strictness": value_of("strictness"),
    }
