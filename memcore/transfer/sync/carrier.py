"""Carries files to and from one branch of a git remote.

It works in a throw-away bare repository, so no copy of the remote stays in the home, and no filter,
attribute or hook applies. Of the user's git settings and variables it takes only those that say how
to reach a server and log in.
"""

from __future__ import annotations

import io
import os
import shutil
import subprocess
import time

from memcore.errors import MemcoreError
from memcore.util import progress

BRANCH = "refs/heads/memcore"
_LOGIN_SETTINGS = (
    "credential.",
    "http.",
    "url.",
    "ssh.",
    "safe.directory",
    "core.sshcommand",
    "core.askpass",
    "core.gitproxy",
)
_LOGIN_VARIABLES = (
    "GIT_SSH",
    "GIT_ASKPASS",
    "GIT_SSL_",
    "GIT_PROXY_",
    "GIT_HTTP_",
    "GIT_TERMINAL_PROMPT",
    "GIT_EXEC_PATH",
)
_SETTINGS_VARIABLES = "GIT_CONFIG_"


class GitError(MemcoreError):
    """Git refused, or could not reach the remote."""


def _environment(*kept: str) -> dict[str, str]:
    variables = dict(os.environ, LC_ALL="C")
    for name in os.environ:
        if name.startswith("GIT_") and not name.startswith(kept):
            del variables[name]
    return variables


def _run(
    folder: str, arguments: list[str], environment: dict[str, str], given: bytes = b""
) -> bytes:
    program = shutil.which("git")
    if not program:
        raise MemcoreError("sync.no_git")
    try:
        done = subprocess.run(
            [program, *arguments],
            cwd=folder,
            env=environment,
            input=given,
            capture_output=True,
            timeout=600,
        )
    except subprocess.TimeoutExpired:
        raise MemcoreError("sync.git_timed_out", command=arguments[0]) from None
    if done.returncode:
        raise GitError("sync.git_failed", command=arguments[0], cause=_cause(done.stderr))
    return done.stdout


def _cause(stderr: bytes) -> str:
    lines = stderr.decode(errors="replace").strip().splitlines()
    telling = [line for line in lines if line.startswith(("fatal", "remote:", " !"))]
    return (telling or lines or ["?"])[0].strip()


def users_settings(folder: str, remote: str) -> list[tuple[str, str]]:
    """What git would use in this folder if it had this remote, which an `includeIf` can ask."""
    arguments = ["-c", f"remote.memcore.url={remote}", "config", "--list", "--null"]
    listed = os.fsdecode(_run(folder, arguments, _environment(_SETTINGS_VARIABLES)))
    settings = [setting.partition("\n") for setting in listed.split("\0") if setting]
    return [(name, value if has_value else "true") for name, has_value, value in settings]


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def _as_config_file(settings: list[tuple[str, str]]) -> bytes:
    lines = []
    for key, value in settings:
        section, _, rest = key.partition(".")
        subsection, _, name = rest.rpartition(".")
        lines.append(f"[{section} {_quoted(subsection)}]" if subsection else f"[{section}]")
        lines.append(f"{name} = {_quoted(value)}")
    return os.fsencode("\n".join(lines) + "\n")


class Carrier:
    def __init__(self, scratch: str, remote: str, repository: str | None) -> None:
        """`repository` is a folder whose own git settings count too."""
        self.remote = remote
        self.folder = os.path.join(scratch, "repository")
        self.tip = ""
        self.environment = _environment(*_LOGIN_VARIABLES)
        self.environment |= {
            "GIT_CONFIG_GLOBAL": os.path.join(scratch, "config"),
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        self._start("sha1")
        settings = users_settings(repository or self.folder, remote)
        for_login = [(key, value) for key, value in settings if key.startswith(_LOGIN_SETTINGS)]
        with open(self.environment["GIT_CONFIG_GLOBAL"], "wb") as file:
            file.write(_as_config_file(for_login))

    def _git(self, *arguments: str, given: bytes = b"") -> bytes:
        return _run(self.folder, list(arguments), self.environment, given)

    def _start(self, hash_name: str) -> None:
        self.folder += "+"
        os.mkdir(self.folder)
        self.environment |= {"GIT_DIR": self.folder, "GIT_DEFAULT_HASH": hash_name}
        self._git("init", "--quiet", "--bare", "--template=")

    def fetch(self) -> dict[str, bytes]:
        """The JSON files on the branch, by name."""
        with progress.step("progress.fetching", may_prompt=True):
            listed = self._git("ls-remote", "--", self.remote, BRANCH).decode().split()
        self.tip = ""
        if not listed:
            return {}
        self._start("sha256" if len(listed[0]) == 64 else "sha1")
        with progress.step("progress.fetching", may_prompt=True):
            self._git("fetch", "--quiet", "--depth", "1", "--", self.remote, BRANCH)
        self.tip = self._git("rev-parse", "FETCH_HEAD").decode().strip()
        blobs = {}
        for row in self._git("ls-tree", "-z", self.tip).decode(errors="replace").split("\0"):
            details, _, name = row.partition("\t")
            if name.endswith(".json") and details.split()[1] == "blob":
                blobs[name] = details.split()[2]
        wanted = "".join(f"{blob}\n" for blob in blobs.values())
        contents = io.BytesIO(self._git("cat-file", "--batch", given=wanted.encode()))
        found = {}
        for name in blobs:
            size = int(contents.readline().split()[2])
            found[name] = contents.read(size)
            contents.readline()
        return found

    def push(self, files: dict[str, bytes]) -> None:
        """Add one commit to what was fetched. It fails if another machine got there first."""
        try:
            self._commit_and_push(files)
        except GitError as error:
            # Without the branch, nothing told which hash the remote uses.
            if self.tip or "hash algorithm" not in str(error):
                raise
            self._start("sha256")
            self._commit_and_push(files)

    def _commit_and_push(self, files: dict[str, bytes]) -> None:
        message = "Sync memory"
        opening = f"commit {BRANCH}\n"
        opening += f"committer memcore <memcore@localhost> {int(time.time())} +0000\n"
        opening += f"data {len(message)}\n{message}\n"
        if self.tip:
            opening += f"from {self.tip}\n"
        stream = [opening.encode()]
        for name, data in files.items():
            stream += [f"M 100644 inline {name}\ndata {len(data)}\n".encode(), data, b"\n"]
        self._git("fast-import", "--quiet", "--force", given=b"".join(stream))
        with progress.step("progress.pushing", may_prompt=True):
            self._git("push", "--quiet", "--", self.remote, f"{BRANCH}:{BRANCH}")
