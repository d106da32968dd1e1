"""The user's own host as a model: run once, with hooks and tools off, in an empty folder."""

from __future__ import annotations

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from typing import IO, TYPE_CHECKING

from memcore.client import Model, UnavailableError
from memcore.errors import MemcoreError
from memcore.model import credentials
from memcore.storage.home import adapter_names, declared_adapter
from memcore.util import display, files

if TYPE_CHECKING:
    from memcore.storage.types import OneShot

SECONDS = 300.0
_TEXT = "{text}"  # the argument of a host that cannot read the text from stdin
_NO_SERVERS = "{no_servers}"
_LONGEST_REPLY = 4 << 20
_LONGEST_COMPLAINT = 200


def named(name: str) -> HostModel | None:
    """None unless the host has a one-shot command, and a program to run it with."""
    declared = declared_adapter(name)
    one_shot: OneShot | None = declared.get("one_shot")
    if not one_shot:
        return None
    places = [one_shot["command"][0], *declared.get("engines", ())]
    program = next(filter(None, map(shutil.which, places)), None)
    # Windows looks in the current folder first, which may be a stranger's repository.
    if not (program and os.path.isabs(program)):
        return None
    # And it gives a batch file's arguments to cmd, which would run parts of the text.
    if _TEXT in one_shot["command"] and program.lower().endswith((".cmd", ".bat")):
        return None
    return HostModel(declared.get("title", name), program, one_shot)


def any_installed() -> HostModel | None:
    return next(filter(None, map(named, adapter_names())), None)


class HostModel(Model):
    def __init__(self, title: str, program: str, one_shot: OneShot) -> None:
        self.title = f"{title} ({one_shot['command'][0]})"
        self.program = program
        self.one_shot = one_shot

    def ask(self, instructions: str, text: str) -> str:
        folder = tempfile.mkdtemp(prefix="memcore-")
        try:
            for name, content in self.one_shot.get("files", {}).items():
                files.replace(os.path.join(folder, name), json.dumps(content).encode())
            prompt = f"{instructions}\n\n{text}"
            words = self.one_shot["command"][1:]
            blanks = {_TEXT: prompt, _NO_SERVERS: self._no_servers(folder)}
            arguments = [blanks.get(word, word) for word in words]
            return self._run(arguments, "" if _TEXT in words else prompt, folder)
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def _no_servers(self, folder: str) -> str:
        """For a host that can switch off its MCP servers only by their names."""
        if "list_servers" not in self.one_shot:
            return ""
        listed = self._run(self.one_shot["list_servers"], "", folder)
        try:
            names = [json.dumps(row["name"], ensure_ascii=False) for row in json.loads(listed)]
        except (ValueError, LookupError, TypeError):
            raise UnavailableError("client.no_list_of_servers") from None
        settings = ",".join(f"{name}={{enabled=false}}" for name in names)
        return f"mcp_servers={{{settings}}}"

    def _run(self, arguments: list[str], stdin: str, folder: str) -> str:
        # Files, not pipes: a child that the host leaves behind could hold a pipe open.
        temporary = tempfile.TemporaryFile
        with temporary() as given, temporary() as out, temporary() as err:
            given.write(stdin.encode("utf-8", "replace"))
            given.seek(0)
            try:
                process = subprocess.Popen(
                    [self.program, *arguments],
                    stdin=given,
                    stdout=out,
                    stderr=err,
                    cwd=folder,
                    env=self._environment(folder),
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
            except OSError as error:
                raise UnavailableError("client.cannot_start", cause=error.strerror) from None
            status, reply = _wait_for(process), _read(out)
            # CodeBuddy exits with 0 when it is not logged in.
            if status or not reply.strip():
                said = " ".join(filter(None, map(_last_line, (reply, _read(err)))))
                raise MemcoreError("client.host_failed", status=status, said=said or "-")
            return reply

    def _environment(self, folder: str) -> dict[str, str]:
        """Started from a hook, the host must not take itself for a part of that conversation."""
        outer: set[str | None] = set()
        for host in map(declared_adapter, adapter_names()):
            outer.update(host.get("shell_markers", ()), host.get("nested_markers", ()))
            outer.update([host.get("session_variable"), host.get("project_variable")])
            outer.update(host.get("one_shot", {}).get("unset", ()))
        kept = {name: value for name, value in os.environ.items() if name not in outer}
        return kept | self.one_shot.get("variables", {}) | {"PWD": folder, "MEMCORE_DISABLE": "1"}


def _wait_for(process: subprocess.Popen[bytes]) -> int:
    try:
        return process.wait(SECONDS)
    except subprocess.TimeoutExpired:
        raise MemcoreError("client.timed_out", seconds=round(SECONDS)) from None
    finally:
        if process.returncode is None:  # after Ctrl-C too, which does not reach its group
            _kill_group(process)


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            taskkill = os.path.join(os.environ.get("SYSTEMROOT", ""), "System32", "taskkill.exe")
            subprocess.run([taskkill, "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _read(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(_LONGEST_REPLY).decode("utf-8", "replace")


def _last_line(output: str) -> str:
    """Where a host says that it is not logged in, or quotes the key that it was refused."""
    lines = [line.strip() for line in output.splitlines() if any(map(str.isalpha, line))]
    if not lines or credentials.find(lines[-1]):
        return ""
    return display.opening(display.visible(lines[-1]), _LONGEST_COMPLAINT)
