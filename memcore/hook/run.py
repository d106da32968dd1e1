"""One run of the hook. Whatever breaks, it exits 0 within its deadline, with valid output or none.

This runs before every prompt, so it imports little; tests/hook/test_hook.py pins the list.
"""

from __future__ import annotations

import _thread  # `threading` takes a millisecond to import
import json
import os
import sys
import time

from memcore.errors import MemcoreError, describe
from memcore.hook import tables
from memcore.hosts.adapter import Adapter
from memcore.messages import say, speaking
from memcore.projects.caller import Caller
from memcore.recall.groundwork import is_disabled
from memcore.storage.home import Home
from memcore.util import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from memcore.hook.handlers import Handler, Mode
    from memcore.model.types import JsonObject
    from memcore.recall.pipeline import Pipeline
    from memcore.storage.types import Run as LoggedRun

DEADLINE = 1.8  # seconds, which leaves the rest of two for starting and answering
_TIME_TO_ANSWER = 0.15
_NOTICE_PREFIX = "memcore: "
MAX_PAYLOAD = 32 << 20
TRIAL_VARIABLE = "MEMCORE_PREVIEW"  # set by install and doctor


def main(home_path: str = "", host: str = "", *_: str) -> NoReturn:
    """The registered hook, as the launcher calls it."""
    home = Home(os.environ.get("MEMCORE_HOME") or home_path)
    try:
        if not is_disabled():
            Run(home, Adapter.named(host), registered=True).serve()
    except Exception as error:
        _log_failure(home, host, error)
    os._exit(0)


def replay(host: str | None, cwd: str | None) -> NoReturn:
    """Answer the payload on stdin as the hook would, but obey no chat command."""
    adapter = Adapter.named(host) if host else Adapter("replay", {"chat_commands": False})
    Run(Home(), adapter, registered=False, cwd=cwd).serve()


class Run:
    """One call by a host. It is `registered` if the host itself started it."""

    def __init__(
        self, home: Home, adapter: Adapter, registered: bool, cwd: str | None = None
    ) -> None:
        self.adapter = adapter
        self.mode = _mode(registered)
        self.protocol = tables.protocol_of(adapter)
        self.caller = Caller(home, cwd, hurried=True)
        self._handler: Handler | None = None
        self._answering = _thread.allocate_lock()

    @property
    def handler(self) -> Handler:
        """If the payload cannot be read or never arrives, it is answered as an empty one."""
        if not self._handler:
            self._handler = self._handler_for({})
        return self._handler

    @property
    def pipeline(self) -> Pipeline:
        return self.handler.pipeline

    def serve(self) -> NoReturn:
        _thread.start_new_thread(self._watch_the_time, ())
        payload: JsonObject = {}
        try:
            payload = read_payload()
        except Exception as error:
            self.pipeline.errors.append(describe(error))
        try:
            self.handle(payload)
        except Exception as error:
            self.pipeline.errors.append(describe(error))
        self._finish(late=False)

    def handle(self, payload: JsonObject) -> None:
        if payload:
            self._handler = self._handler_for(payload)
        self.handler.prepare()
        self.handler.handle()

    def output(self) -> bytes:
        if self.handler.silent:
            return b""
        answer = self.handler.answer()
        if answer.notice:
            answer.notice = _NOTICE_PREFIX + answer.notice
        return self.protocol.render(answer, self.handler.event)

    def _handler_for(self, payload: JsonObject) -> Handler:
        event = self.protocol.parse(payload)
        if self.mode == "registered" and self.adapter.is_foreign(payload):
            event.handler = "unknown"
        handler = tables.handler_named(event.handler)
        return handler(event, self.adapter, self.caller, self.mode)

    def _watch_the_time(self) -> None:
        time.sleep(DEADLINE)
        # Even the answer can hang on a disk or a pipe.
        _thread.start_new_thread(_exit_after, (_TIME_TO_ANSWER,))
        self._finish(late=True)

    def _finish(self, late: bool) -> NoReturn:
        self._answering.acquire()  # never released: the first thread to get here ends the process
        try:
            if late:
                self._cut_short()
            output = self.output()
            if output:
                sys.stdout.buffer.write(output)
                sys.stdout.buffer.flush()
            if output or self.pipeline.errors or self.handler.logs_silence:
                self._record(late)
            if output and self.mode == "registered" and self.adapter.stops_reading_at_exit:
                from memcore.hook import delivery

                delivery.wait_until_read()
        finally:
            os._exit(0)

    def _cut_short(self) -> None:
        with speaking(self.handler.language):  # this thread has not inherited it
            self.pipeline.errors.append(say("hook.out_of_time", seconds=DEADLINE))
            self.pipeline.session = None
            self.handler.cut_short()

    def _record(self, late: bool) -> None:
        if self.mode != "trial":
            from memcore.recall import recording

            result = self.pipeline.result()
            event = self.handler.logged_as or self.handler.event.handler
            recording.record(self.pipeline, result, self.adapter.name, event, late)


def read_payload() -> JsonObject:
    """The JSON object on stdin, as soon as it is whole: some hosts leave the pipe open."""
    data = bytearray()
    while True:
        chunk = os.read(0, 1 << 20)
        data += chunk
        if len(data) > MAX_PAYLOAD:
            raise MemcoreError("hook.payload_too_large", megabytes=MAX_PAYLOAD >> 20)
        if chunk and not chunk.rstrip().endswith(b"}"):
            continue
        try:
            payload = json.loads(data.decode("utf-8", "replace").removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            if chunk:
                continue
            payload = None
        if isinstance(payload, dict):
            return payload
        raise MemcoreError("hook.payload_is_not_an_object")


def _mode(registered: bool) -> Mode:
    if os.environ.get(TRIAL_VARIABLE):
        return "trial"
    return "registered" if registered else "replay"


def _exit_after(seconds: float) -> NoReturn:
    time.sleep(seconds)
    os._exit(0)


def _log_failure(home: Home, host: str, error: Exception) -> None:
    from memcore.storage import injection_log

    run: LoggedRun = {
        "time": clock.stamp(),
        "host": host[:40],
        "event": "prompt",
        "ids": [],
        "bytes": 0,
        "ms": 0,
        "error": describe(error),
    }
    injection_log.write(home, run)
