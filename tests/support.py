import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from memcore import Memory, cli

ROOT = Path(__file__).resolve().parent.parent
HOOK = (
    "import sys; sys.path.append(sys.argv[1]); from memcore.hook import main; main(*sys.argv[2:])"
)
# The hook's deadlines are twenty times as far off, so that a busy machine fails no test.
UNHURRIED_HOOK = HOOK.replace(
    "; main(",
    "; import time, memcore.hook.run as run; run.DEADLINE *= 20"
    "; import memcore.hook.chat.errands as errands; errands.WAIT *= 20"
    "; time.perf_counter = lambda clock=time.perf_counter: clock() / 20; main(",
)

posix_only = pytest.mark.skipif(os.name == "nt", reason="POSIX only")
windows_only = pytest.mark.skipif(os.name != "nt", reason="Windows only")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Answer(dict):
    @property
    def text(self):
        return self.get("hookSpecificOutput", self).get("additionalContext", "")

    @property
    def message(self):
        return self.get("systemMessage", "")


class World:
    def __init__(self, root, monkeypatch, capsys):
        self.root, self.monkeypatch, self.capsys = root, monkeypatch, capsys
        self.user = self.folder("user")
        self.home = self.user / ".memcore"
        self.app = self.folder("work/app")

    def folder(self, name):
        path = self.root / name
        path.mkdir(parents=True, exist_ok=True)
        return path

    def file(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, (str, bytes)):
            content = json.dumps(content, indent=2, ensure_ascii=False)
        if isinstance(content, str):
            content = content.encode()
        path.write_bytes(content)
        return path

    def memory(self, folder=None, **options):
        return Memory(folder or self.app, **options)

    def store(self, folder=None):
        return Path(self.memory(folder).where()["store"])

    def run(self, *arguments, given=b"", agent=False):
        """The command line, in this process."""
        self.capsys.readouterr()
        with self.monkeypatch.context() as patch:
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
            if agent:
                patch.setenv("CLAUDE_CODE_CHILD_SESSION", "1")
            try:
                status = cli.main([str(argument) for argument in arguments])
            except SystemExit as stop:
                status = stop.code
        return Done(status, *self.capsys.readouterr())

    def ok(self, *arguments, **options):
        done = self.run(*arguments, "--json", **options)
        assert done.status == 0, done.err
        return done.json

    def spawn(self, *arguments, given=b"", **variables):
        """The command line, in a process of its own."""
        return finished([sys.executable, ROOT / "memcore", *arguments], given, **variables)

    def hook_arguments(self, host="claude"):
        return [sys.executable, "-I", "-S", "-c", HOOK, str(ROOT), str(self.home), host]

    def hook(
        self, prompt="hello", host="claude", given=None, variables=None, hurried=False, **payload
    ):
        payload = {
            "hook_event_name": "UserPromptSubmit",
            "cwd": self.app,
            "prompt": prompt,
            "session_id": os.urandom(4).hex(),
            **payload,
        }
        if given is None:
            given = json.dumps(payload, default=str).encode()
        arguments = self.hook_arguments(host)
        arguments[4] = HOOK if hurried else UNHURRIED_HOOK
        done = finished(arguments, given, **(variables or {}))
        assert done.status == 0, done.err
        assert done.err == ""
        return Answer(json.loads(done.out) if done.out else {})

    def conversation(self, cwd=None, host="claude", **payload):
        """A function that sends a prompt in one conversation, and returns the answer."""
        payload = {"session_id": os.urandom(4).hex(), "cwd": cwd or self.app, **payload}
        return lambda prompt: self.hook(prompt, host, **payload)

    def everything_stored(self):
        return everything_in(self.home)

    def repository(self, name, origin=None):
        path = self.folder(name)
        git(path, "init", "-q")
        git(path, "commit", "-q", "--allow-empty", "-m", "first")
        if origin:
            git(path, "remote", "add", "origin", origin)
        return path


def machine_examples(share):
    """How many runs a state machine gets: a share of the profile's, and fewer under slow Wine."""
    examples = settings().max_examples // share
    return max(1, examples // 8) if os.name == "nt" else examples


def finished(arguments, given=b"", shell=False, **variables):
    if not shell:
        arguments = [str(argument) for argument in arguments]
    done = subprocess.run(
        arguments,
        input=given,
        shell=shell,
        capture_output=True,
        env=os.environ | variables,
        timeout=120,
    )
    return Done(done.returncode, done.stdout.decode(), done.stderr.decode(errors="replace"))


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    local_submodules = ["-c", "protocol.file.allow=always"]
    done = finished(["git", "-C", folder, *identity, *local_submodules, *arguments])
    assert done.status == 0, done.err
    return done.out


def delete(folder):
    for path in folder.rglob("*"):
        path.chmod(0o700)  # git's objects are read-only, which Windows honours
    shutil.rmtree(folder)


def texts(entries):
    return [entry["text"] for entry in entries]


def ids(entries):
    return [entry["id"] for entry in entries]


class Machine:
    """A home of its own, with a clone of one repository and a remote that all machines share."""

    origin = "https://example.com/team/app"

    def __init__(self, world, name, remote):
        self.world, self.remote = world, remote
        self.home = world.root / f"home-{name}"
        self.folder = world.repository(f"clone-{name}", self.origin)
        self.memory = Memory(self.folder, self.home)

    def use(self):
        self.world.monkeypatch.setenv("MEMCORE_HOME", str(self.home))
        self.world.monkeypatch.chdir(self.folder)

    def run(self, *arguments):
        self.use()
        return self.world.run(*arguments)

    def ok(self, *arguments):
        self.use()
        return self.world.ok(*arguments)

    def sync(self, extent="--everything"):
        return self.ok("sync", self.remote, extent)

    def in_force(self):
        return texts(self.memory.list())

    def edit_by_hand(self, old, new):
        for store in self.home.rglob("memory_store.json"):
            store.write_bytes(store.read_bytes().replace(old.encode(), new.encode()))

    def everything_stored(self):
        return everything_in(self.home)


def sync(*machines):
    """Syncs each in turn, and returns the last report."""
    for machine in machines:
        report = machine.sync()
    return report


def everything_in(folder):
    """The bytes of every file, and every name."""
    files = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    names = "".join(str(path.relative_to(folder)) for path in files if path.suffix != ".lock")
    return names.encode() + b"".join(path.read_bytes() for path in files)
