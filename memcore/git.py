"""What project identity needs to know of a git repository, read without starting git."""

from __future__ import annotations

import os
import re

TOKEN_FILE = "memcore-id"


def _text(*parts: str) -> str:
    path = os.path.join(*parts)
    if not os.path.isfile(path):  # opening a pipe would hang
        return ""
    try:
        with open(path, "rb") as file:
            return file.read(1 << 16).decode("utf-8", "replace").strip()
    except OSError:
        return ""


def same_folder(first: str, second: str) -> bool:
    try:
        return first == second or os.path.samefile(first, second)
    except OSError:
        return False


def tokens(git_folder: str) -> list[str]:
    """The random ids that memcore's writes left there, newest first."""
    return _text(git_folder, TOKEN_FILE).split()[:-20:-1]


class Repository:
    """The repository checked out at `top`. For a linked worktree, `root` is the main checkout."""

    def __init__(self, top: str) -> None:
        self.top = self.root = top
        self.git = os.path.join(top, ".git")
        pointer = _text(self.git)
        if not pointer.startswith("gitdir:") or "\0" in pointer:
            return
        self.git = os.path.realpath(os.path.join(top, pointer[len("gitdir:") :].strip()))
        common, back = _text(self.git, "commondir"), _text(self.git, "gitdir")
        # An unpacked archive can point at any repository, so a worktree counts only if that repository points back.
        if common and back and same_folder(os.path.dirname(os.path.join(self.git, back)), top):
            self.git = os.path.realpath(os.path.join(self.git, common))
            self.root = os.path.dirname(self.git) if os.path.basename(self.git) == ".git" else self.git

    def was_cloned(self) -> bool:
        return "\tclone: " in _text(self.git, "logs", "HEAD").partition("\n")[0]

    def origin(self) -> str:
        """The origin as `host/path`: the same over SSH and HTTPS, and without any credential."""
        section = _text(self.git, "config").partition('[remote "origin"]')[2].partition("\n[")[0]
        urls = [line.partition("=")[2] for line in section.splitlines() if line.partition("=")[0].strip() == "url"]
        if not urls:
            return ""
        url = urls[0].strip().strip('"').removeprefix("file://").rstrip("/").removesuffix(".git")
        if os.path.isabs(url) or ":" not in url:
            return os.path.normpath(os.path.join(self.root, url))
        host, path = [*re.split("/" if "://" in url else ":", url.split("://")[-1], maxsplit=1), ""][:2]
        return f"{host.rpartition('@')[2].lower()}/{path.lstrip('/')}"
