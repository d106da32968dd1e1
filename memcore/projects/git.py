"""What project identity needs to know of a git repository, read without starting git."""

from __future__ import annotations

import os

from memcore.projects import folders

TOKEN_FILE = "memcore-id"
_MOST_TOKENS = 20


def text_of(*parts: str) -> str:
    """The start of a small file, or nothing if it cannot be read."""
    path = os.path.join(*parts)
    if not os.path.isfile(path):  # opening a pipe would hang
        return ""
    try:
        with open(path, "rb") as file:
            return file.read(1 << 16).decode("utf-8", "replace").strip()
    except OSError:
        return ""


def tokens(git_folder: str) -> list[str]:
    """The random ids that memcore's writes left there, newest first."""
    return text_of(git_folder, TOKEN_FILE).split()[-_MOST_TOKENS:][::-1]


class Repository:
    """The repository checked out at `top`. For a linked worktree, `root` is the main checkout."""

    def __init__(self, top: str) -> None:
        self.top = self.root = top
        self.git = os.path.join(top, ".git")
        self.claims_worktree_of = ""  # a checkout that does not point back, as after a plain `mv`
        pointer = text_of(self.git)
        if pointer.startswith("gitdir:") and "\0" not in pointer:
            self._follow(pointer.removeprefix("gitdir:").strip())

    def _follow(self, pointer: str) -> None:
        self.git = os.path.realpath(os.path.join(self.top, pointer))
        common, back = text_of(self.git, "commondir"), text_of(self.git, "gitdir")
        if not (common and back):  # a submodule
            return
        shared = os.path.realpath(os.path.join(self.git, common))
        main = os.path.dirname(shared) if os.path.basename(shared) == ".git" else shared
        # An unpacked archive can point at any repository, so that repository must point back.
        if folders.is_same(os.path.dirname(os.path.join(self.git, back)), self.top):
            self.git, self.root = shared, main
        else:
            self.claims_worktree_of = main

    def path_within(self, folder: str) -> str:
        """Such as `apps/web/`, or nothing for the top."""
        if folder == self.top:
            return ""
        return os.path.relpath(folder, self.top).replace(os.sep, "/") + "/"

    def may_be_clone(self) -> bool:
        """False only if it was surely made by `git init`."""
        from memcore.projects import git_config

        first_move = text_of(self.git, "logs", "HEAD").partition("\n")[0]
        if first_move:
            return "\tclone: " in first_move
        sections = {setting.section for setting in git_config.parse(text_of(self.git, "config"))}
        has_refs = any(os.path.exists(f"{self.git}/{name}") for name in ("reftable", "packed-refs"))
        return "remote" in sections and (has_refs or "branch" in sections)

    def origins(self) -> list[str]:
        """The ways to write where it was cloned from, so that SSH, HTTPS and a shorthand meet."""
        from memcore.projects import git_config

        return git_config.origins(text_of(self.git, "config"), self.root, text_of)

    def origin(self) -> str:
        return "".join(self.origins()[:1])
