"""The prompt hook. Whatever breaks, it exits 0 within its deadline, with valid output or none.

This runs before every prompt, so it imports little; tests/test_hook.py pins the list.
"""

from __future__ import annotations

import json
import os
import sys
import threading

from memcore.errors import MemcoreError, describe
from memcore.hook import reminders
from memcore.hook.typed import Typed
from memcore.hosts.adapter import Adapter
from memcore.projects.caller import Caller
from memcore.recall import recording
from memcore.recall.pipeline import Pipeline, is_disabled
from memcore.recall.session import Session
from memcore.storage import injection_log
from memcore.storage.home import Home
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from memcore.storage.record_file import Record

DEADLINE = 1.8  # seconds, which leaves the rest of two for starting and answering
MAX_PAYLOAD = 32 << 20
PREVIEW = (
    "MEMCORE_PREVIEW"  # set by install and doctor: a trial run, which changes and logs nothing
)
_PROMPT_EVENTS = ("UserPromptSubmit", "BeforeAgent")
_ROLES = {"SessionStart": "restart", "SubagentStart": "subagent", "PreToolUse": "delegation"}


def read_payload() -> Record:
    """The JSON object on stdin, as soon as it is whole: some hosts leave the pipe open."""
    data = bytearray()
    while True:
        chunk = os.read(0, 1 << 20)
        data += chunk
        if len(data) > MAX_PAYLOAD:
            raise MemcoreError(f"the host's payload is over {MAX_PAYLOAD >> 20} MB")
        if chunk and not chunk.rstrip().endswith(b"}"):
            continue
        try:
            payload = json.loads(data.decode("utf-8-sig", "replace"))
        except (ValueError, RecursionError):
            if chunk:
                continue
            payload = None
        if isinstance(payload, dict):
            return payload
        raise MemcoreError("the host's payload is not a JSON object")


def _settle(caller: Caller) -> None:
    from memcore.editing import moves

    moves.settle(caller)


def _text(payload: Record, field: str) -> str:
    value = payload.get(field)
    return value if isinstance(value, str) else ""


class Run:
    """One call by a host. Only a `registered` run, the one that the host itself starts, obeys chat commands."""

    def __init__(
        self, home: Home, adapter: Adapter, registered: bool, cwd: str | None = None
    ) -> None:
        self.adapter = adapter
        self.preview = bool(os.environ.get(PREVIEW))
        self.registered = registered and not self.preview
        self.caller = Caller(home, cwd, hurried=True)
        self.replay = Pipeline(self.caller, limit=adapter.size_cap, settle=_settle)
        self.payload: Record = {}
        self.event = adapter.prompt_event
        self.role = "prompt"
        self.silent = False
        self.pending = ""  # what the user must hear if time runs out now
        self._answering = threading.Lock()

    def serve(self) -> NoReturn:
        threading.Timer(DEADLINE, self._time_out).start()
        with self.replay.step():
            self.payload = read_payload()
        with self.replay.step():
            self.work()
        self._answer()

    def _time_out(self) -> None:
        threading.Timer(
            0.15, os._exit, [0]
        ).start()  # should even the answer hang on a disk or a pipe
        self._answer(f"out of time after {DEADLINE} s")

    def work(self) -> None:
        payload, adapter = self.payload, self.adapter
        self.event = _text(payload, "hook_event_name") or self.event
        if self.event not in (*_ROLES, *_PROMPT_EVENTS, adapter.prompt_event):
            self.role, self.silent = "unknown", True
            return
        self.role = _ROLES.get(self.event) or ("refire" if adapter.is_refire(payload) else "prompt")
        self.caller.cwd = adapter.project_folder(payload) or self.caller.cwd
        session = self._session()
        self.replay.block.hint = self._hint(session)
        getattr(self, f"_on_{self.role}")(session)

    def _on_restart(self, session: Session | None) -> None:
        """Compaction drops the redlines in mid-turn. After a start or a resume, a prompt follows anyway."""
        compacted = self.payload.get("source") == "compact"
        # A host that fires again after each tool result takes no text here, so the next firing is owed them.
        self.silent = not compacted or bool(self.adapter.user_prompt_field)
        if not self.silent:
            self.replay.run(None)
        if session:
            session.restart()
            session.state["owed"] = compacted and self.silent
            session.save()

    def _on_refire(self, session: Session | None) -> None:
        self.silent = not (session and session.state.pop("owed", False))
        if session and not self.silent:
            self.replay.run(None)
            session.save()

    def _on_subagent(self, _: Session | None) -> None:
        self.replay.run(None)

    def _on_delegation(self, _: Session | None) -> None:
        """The host is about to start a subagent, whose task can be rewritten."""
        tool_input = self.payload.get("tool_input")
        task = _text(tool_input, "prompt") if isinstance(tool_input, dict) else ""
        self.silent = not task or self.payload.get("tool_name") != self.adapter.events.get(
            self.event
        )
        if not self.silent:
            self.replay.run(task)

    def _session(self) -> Session | None:
        key = _text(self.payload, "session_id")[:200]
        if self.preview or self.role == "subagent" or not (key or self.adapter.shares_mcp_server):
            return None
        key = f"{key or self.caller.cwd} {_text(self.payload, 'agent_id')[:200]}".strip()
        session = Session(self.caller.home, key, self.caller.cwd or "")
        session.state["host"] = self.adapter.name
        return session

    def _hint(self, session: Session | None) -> str:
        adapter = self.adapter
        if not adapter.mcp:
            return f"To save a lasting fact: {self.caller.home.command('capture', 'TEXT')}"
        handle = (
            f' with handle "{session.state["handle"]}"'
            if session and adapter.shares_mcp_server
            else ""
        )
        return f"To save a lasting fact: the memory_remember tool{handle}."

    def _on_prompt(self, session: Session | None) -> None:
        adapter, replay = self.adapter, self.replay
        if session and _text(self.payload, "session_id"):
            replay.session = session
            session.state.pop("owed", None)
            if not adapter.keeps_context:
                session.sent.clear()
        elif session:  # it only carries the handle
            with replay.step():
                session.save()
        typed = Typed(adapter, self.payload)
        from_user = adapter.is_from_user(self.payload)
        task = self._carry_out(typed) if self.registered and from_user else None
        replay.run(typed.query if task is None else task)
        if task is not None:
            self._relay()
        elif from_user and not (replay.paused or self.preview):
            reminders.add(replay, adapter)

    def _carry_out(self, typed: Typed) -> str | None:
        """If the prompt begins with a command: the rest of it. The command's receipt is then pending."""
        if not typed.text.startswith(("+", "＋")):
            return None
        from memcore.hook import chat, chat_syntax

        command = chat_syntax.parse(typed.text)
        if not command:
            return None
        self.pending = "the command ran out of time and may not have been carried out; +list shows what is saved"
        self.pending = chat.carry_out(self.caller, self.adapter, command, typed, self.payload)
        return (
            typed.query
            if command.may_be_code
            else typed.filled(command.rest, skipping=command.text)
        )

    def _relay(self) -> None:
        notice, self.pending = self.pending, ""
        self.replay.notices.insert(0, notice)
        self.replay.block.notes.insert(
            0, f"memcore has dealt with the user's + command. {reminders.RELAY}{notice}"
        )

    def output(self) -> Record:
        text = self.replay.result().text
        output: Record = {}
        if text and self.role == "delegation":
            tool_input = self.payload["tool_input"]
            updated = {**tool_input, "prompt": f"{text}\n\n{tool_input['prompt']}"}
            output["hookSpecificOutput"] = {"hookEventName": self.event, "updatedInput": updated}
        elif text:
            output["hookSpecificOutput"] = {"hookEventName": self.event, "additionalContext": text}
        if self.replay.notices and self.role == "prompt":
            output["systemMessage"] = "\n".join(
                f"memcore: {notice}" for notice in self.replay.notices
            )
        return output

    def _answer(self, late: str = "") -> NoReturn:
        self._answering.acquire()  # never released: the first of the two threads to get here ends the process
        try:
            if late:
                self.replay.errors.append(late)
                self.replay.session = None
                if self.pending:
                    self._relay()
                if not (self.replay.redlines or self.replay.paused or self.silent):
                    self.replay.load_home_redlines()
            output = {} if self.silent else self.output()
            if output:
                # PowerShell recodes what passes through it. A lone surrogate would fail the whole model request.
                text = json.dumps(output, ensure_ascii=False).encode("utf-8", "replace")
                sys.stdout.buffer.write(
                    (json.dumps(json.loads(text)).encode() if os.name == "nt" else text) + b"\n"
                )
                sys.stdout.buffer.flush()
            if not self.preview and (
                self.replay.errors or self.role not in ("refire", "unknown") or output
            ):
                recording.record(
                    self.replay, self.replay.result(), self.adapter.name, self.role, bool(late)
                )
        finally:
            os._exit(0)


def main(home_path: str = "", host: str = "", *_: str) -> NoReturn:
    """The registered hook, as the launcher calls it."""
    home = Home(os.environ.get("MEMCORE_HOME") or home_path)
    try:
        if not is_disabled():
            Run(home, Adapter.named(host), registered=True).serve()
    except Exception as error:
        injection_log.write(
            home,
            {
                "time": clock.stamp(),
                "host": host[:40],
                "event": "prompt",
                "ids": [],
                "bytes": 0,
                "ms": 0,
                "error": describe(error),
            },
        )
    os._exit(0)
