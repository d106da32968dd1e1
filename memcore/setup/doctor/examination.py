"""What the checks have found so far, and the means to add to it."""

from __future__ import annotations

import os
import re
from contextlib import contextmanager
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.util.lock import locked

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from memcore.hosts.types import Finding, Status
    from memcore.projects.caller import Caller
    from memcore.storage.home import Scope
    from memcore.storage.record_file import RecordFile


class Examination:
    def __init__(self, caller: Caller, fixing: bool) -> None:
        self.caller = caller
        self.home = caller.home
        self.fixing = fixing
        self.findings: list[Finding] = []
        self.paused = False

    def ok(self, check: str, detail: str) -> None:
        self._add("ok", check, detail, None)

    def note(self, check: str, detail: str, fix: str | None = None) -> None:
        self._add("note", check, detail, fix)

    def problem(self, check: str, detail: str, fix: str) -> None:
        self._add("problem", check, detail, fix)

    def mendable(
        self, check: str, detail: str, mend: Callable[[], object], status: Status = "problem"
    ) -> None:
        """A finding that `--fix` mends."""
        if self.fixing:
            mend()
            status = "fixed"
        self._add(status, check, detail, self.home.command("doctor", "--fix"))

    def _add(self, status: Status, check: str, detail: str, fix: str | None) -> None:
        # The output is meant to be shared, so it leaves out the user's name.
        user = os.path.expanduser("~")
        detail = detail.replace(user + os.sep, "~" + os.sep)
        if fix and os.name != "nt":
            fix = re.sub(rf"(?<!\S){re.escape(user)}/", "~/", fix)
        self.findings.append({"status": status, "check": check, "detail": detail, "fix": fix})

    @contextmanager
    def noting_failure(self, check: str) -> Iterator[None]:
        try:
            yield
        except (MemcoreError, OSError) as error:
            fix = say("doctor.mend_the_file", command=self.home.command("doctor"))
            self.problem(check, str(error), fix)

    def look_for_damage(self, check: str, load: Callable[[], RecordFile[Any]]) -> None:
        file = load()

        def set_aside() -> None:
            with locked(file.path):
                current = load()
                if current.damage:
                    current.save()

        if file.damage:
            self.mendable(check, file.damage_notice(), set_aside)

    def command_here(self, *arguments: str) -> str:
        """A command line that acts on the examined folder."""
        if self.caller.cwd == os.path.realpath("."):
            return self.home.command(*arguments)
        return self.home.command(*arguments, "--cwd", str(self.caller.cwd))

    def home_and_project(self) -> list[Scope]:
        """The scopes that can have redlines and settings."""
        project = self.caller.project_scope()
        return [self.home.redlines, project] if project else [self.home.redlines]
