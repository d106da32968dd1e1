"""What one conversation has been sent and told. Each has a small file, and the oldest go."""

from __future__ import annotations

import json
import os
import zlib
from contextlib import contextmanager, suppress

from memcore.model.entry import scope_of
from memcore.util import files
from memcore.util.lock import locked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable, Iterator
    from contextlib import AbstractContextManager
    from typing import Any

    from memcore.model.entry import Entry
    from memcore.model.types import ScopeName
    from memcore.recall.types import SessionState
    from memcore.storage.home import Home

KEPT = 2000  # conversations, or a few more between clean-ups
_REMEMBERED_IDS = 2000
_NEVER_ARRIVED = -1  # in place of a turn
_REMEMBERED_TOPICS = 20
_COMPARED_OF_A_PROMPT = 2000
_NAME_LENGTH = 12
_KEPT_OF_A_UID = 6
_MOST_OPEN_AT_ONCE = 100
_TABLES = ("sent", "leads", "uids")  # by entry id
_PATIENCE = 1.5  # seconds
_TIDY_ONE_IN = 16  # of the new conversations, since a look at the folder takes a millisecond


def _empty() -> SessionState:
    return {"folder": "", "handle": "", "project": "", "turn": 0, "sent": {}, "told": []}


def _is_state(state: object) -> bool:
    if not isinstance(state, dict):
        return False
    return all(type(state.get(name)) is type(value) for name, value in _empty().items())


def _content(path: str) -> bytes:
    with suppress(OSError), open(path, "rb") as file:
        return file.read()
    return b""


def _parse(content: bytes) -> SessionState:
    with suppress(ValueError):
        state: SessionState = json.loads(content)
        if _is_state(state):
            return state
    return _empty()


def _read(path: str) -> SessionState:
    return _parse(_content(path))


def _take_changes(ours: Any, before: Any, theirs: Any) -> None:
    """Do to `ours` what another run did to `before`. Where both changed a value, ours stays."""
    for name in before | theirs:
        if name in _TABLES:
            _take_changes(ours[name], before.get(name, {}), theirs.get(name, {}))
        elif ours.get(name) != before.get(name):
            continue
        elif name in theirs:
            ours[name] = theirs[name]
        else:
            ours.pop(name, None)


def _paths(home: Home) -> list[str]:
    try:
        names = os.listdir(home.join("sessions"))
    except FileNotFoundError:
        return []
    return [home.join("sessions", name) for name in names if name.endswith(".json")]


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "replace"))


def folder_for(home: Home, handle: str) -> str | None:
    """The folder of the conversation that was given this handle."""
    if not handle.isalnum():
        return None
    state = _read(home.join("sessions", handle[:_NAME_LENGTH] + ".json"))
    return state["folder"] if state["handle"] == handle else None


def folders_of(home: Home, host: str) -> set[str]:
    """The folders in which a host's recent conversations took place."""
    states = map(_read, _paths(home))
    return {state["folder"] for state in states if state.get("host") == host} - {""}


def latest_in(home: Home, folder: str) -> Session | None:
    """The conversation that was last active in a folder."""
    for path in sorted(_paths(home), key=os.path.getmtime, reverse=True)[:_MOST_OPEN_AT_ONCE]:
        if os.path.realpath(_read(path)["folder"]) == folder:
            return _at(home, path)
    return None


def with_handle(home: Home, handle: str) -> Session | None:
    if folder_for(home, handle) is None:
        return None
    return _at(home, home.join("sessions", handle[:_NAME_LENGTH] + ".json"))


def _at(home: Home, path: str) -> Session:
    session = Session(home, "", "")
    session.path = path
    session.reload()
    return session


def forget(home: Home, projects: Container[str]) -> None:
    for path in _paths(home):
        if _read(path)["project"] in projects:
            files.remove(path)


def _drop_oldest(home: Home) -> None:
    paths = _paths(home)
    if len(paths) <= KEPT:
        return
    with suppress(OSError):  # another process is at it too
        paths.sort(key=os.path.getmtime, reverse=True)
        for path in paths[KEPT * 9 // 10 :]:
            os.remove(path)


class Session:
    def __init__(self, home: Home, key: str, folder: str, horizon: int | None = None) -> None:
        """`horizon` is how many turns the model remembers, for a host that compacts unannounced."""
        self.horizon = horizon
        self.home = home
        self._name = f"{_checksum(key):08x}{_checksum(key[::-1]):08x}"[:_NAME_LENGTH]
        self._folder = folder
        self.has_offered = False  # in this run: one `+yes` cannot answer two questions
        self.path = home.join("sessions", self._name + ".json")
        self.reload()

    def reload(self) -> None:
        self._last_seen = _content(self.path)
        self.state = _parse(self._last_seen)
        self.is_new = not self.state["handle"]
        if self.is_new or (self._folder and self.state["folder"] != self._folder):
            self.state["folder"] = self._folder
            self.state["handle"] = self._name + os.urandom(4).hex()
        self.sent = self.state["sent"]
        self.leads = self.state.setdefault("leads", {})
        self._uids = self.state.setdefault("uids", {})

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        """Read the record afresh, and save it, while others who would save it wait."""
        with self._locked():
            self.reload()
            yield
            self._write()

    def _locked(self) -> AbstractContextManager[None]:
        # Lock files stay, so conversations share sixteen, by the first digit of their names.
        folder, name = os.path.split(self.path)
        return locked(os.path.join(folder, name[0]), _PATIENCE)

    def begin_turn(self, project: str) -> None:
        self.state["turn"] += 1
        self.enter(project)

    def enter(self, project: str) -> None:
        if self.state["project"] != project:  # the same ids now name other entries
            self.state["project"] = project
            self.forget(self.shown_from("project") + self.shown_from("workspace"))

    def shown_from(self, scope: ScopeName) -> list[str]:
        return [entry_id for entry_id in self.sent | self.leads if scope_of(entry_id) == scope]

    def note_prompt(self, prompt: str) -> None:
        """A prompt that comes again, perhaps longer, was cancelled, and its block never arrived."""
        length, checksum = self.state.get("prompt", [0, 0])
        if length and _checksum(prompt[:length]) == checksum:
            for turns in (self.sent, self.leads):
                for entry_id, turn in turns.items():
                    if turn == self.state["turn"] - 1:
                        turns[entry_id] = _NEVER_ARRIVED
        opening = prompt.rstrip(" \n.?!。？！")[:_COMPARED_OF_A_PROMPT]
        self.state["prompt"] = [len(opening), _checksum(opening)]

    def _is_in_context(self, turn: int) -> bool:
        if self.horizon and self.state["turn"] - turn > self.horizon:
            return False
        return turn >= self.state.get("since", 0)

    def has_whole(self, entry_id: str) -> bool:
        """Whether the model can still see the entry's text."""
        return self._is_in_context(self.sent.get(entry_id, _NEVER_ARRIVED))

    def has_seen(self, entry_id: str) -> bool:
        """Whether it can see at least the opening."""
        lead_turn = self.leads.get(entry_id, _NEVER_ARRIVED)
        return self.has_whole(entry_id) or self._is_in_context(lead_turn)

    def was_shown_otherwise(self, entry: Entry) -> bool:
        """Whether its text has been edited by hand since, which keeps the id but not the uid."""
        return not entry.uid.startswith(self._uids.get(entry.id, ""))

    def is_news(self, scope: ScopeName, signature: str) -> bool:
        """Whether a store has changed since this was last asked."""
        signatures = self.state.setdefault("signatures", {})
        before, signatures[scope] = signatures.get(scope), signature
        return before != signature

    def mark_sent(self, whole: list[Entry], leads: list[Entry]) -> None:
        # They move to the end, so that the oldest are dropped.
        self.forget(entry.id for entry in whole + leads)
        for turns, entries in ((self.sent, whole), (self.leads, leads)):
            for entry in entries:
                turns[entry.id] = self.state["turn"]
                self._uids[entry.id] = entry.uid[:_KEPT_OF_A_UID]
            self.forget(list(turns)[:-_REMEMBERED_IDS])

    def mark_sent_with_result(self, entries: list[Entry]) -> None:
        self.mark_sent(entries, [])
        ids = [entry.id for entry in entries]
        in_results = dict.fromkeys([*self.state.get("in_results", ()), *ids])
        self.state["in_results"] = [entry_id for entry_id in in_results if entry_id in self.sent]

    def drop_prompt_blocks(self) -> None:
        """For a host that keeps its tools' results, but not what came with earlier prompts."""
        self.forget((self.sent | self.leads).keys() - self.state.get("in_results", ()))

    def forget(self, ids: Iterable[str]) -> None:
        for entry_id in ids:
            self.sent.pop(entry_id, None)
            self.leads.pop(entry_id, None)
            self._uids.pop(entry_id, None)

    def restart(self) -> None:
        """The model has lost the earlier blocks. Their entries still count as shown."""
        self.state["turn"] += 1  # since tools may yet bring entries before the next prompt
        self.state["since"] = self.state["turn"]

    def offer(self, what: str, ids: list[str], project: str = "", uids: Iterable[str] = ()) -> None:
        """It replaces any earlier offer."""
        self.state["offer"] = {"what": what, "ids": ids, "project": project, "uids": list(uids)}
        self.has_offered = True

    def first_time(self, topic: str) -> bool:
        if topic in self.state["told"]:
            return False
        self.state["told"] = [*self.state["told"][-_REMEMBERED_TOPICS:], topic]
        return True

    def save(self) -> None:
        """A host may run hooks side by side, so what another has saved meanwhile is kept."""
        with self._locked():
            self._write()

    def _write(self) -> None:
        # It is disposable, so it is overwritten in place and padded: truncating or renaming makes
        # some file systems flush.
        with open(files.private(self.path, os.O_RDWR | os.O_CREAT), "r+b") as file:
            stored = file.read()
            if stored != self._last_seen:
                self._catch_up(_parse(stored))
            self._last_seen = json.dumps(self.state).encode().ljust(len(stored))
            file.seek(0)
            file.write(self._last_seen)
        if self.is_new and os.urandom(1)[0] % _TIDY_ONE_IN == 0:
            _drop_oldest(self.home)
        self.is_new = False

    def _catch_up(self, theirs: SessionState) -> None:
        if theirs["handle"]:  # or the record has been deleted or damaged
            _take_changes(self.state, _parse(self._last_seen), theirs)
