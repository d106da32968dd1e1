"""What project identity needs to know of a git repository, read without starting git."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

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


def _settings(text: str) -> Iterator[tuple[str, str, str, str]]:
    """The section, subsection, name and value of each setting in a git config file."""
    section = subsection = ""
    for line in text.splitlines():
        line = line.strip()
        if line.startswith("["):
            heading, _, line = line[1:].partition("]")
            section, _, subsection = heading.partition(" ")
        name, has_value, value = line.partition("=")
        if has_value and not line.startswith(("#", ";")):
            yield section.lower(), subsection.strip().strip('"'), name.strip().lower(), value.strip().strip('"')


def _users_settings() -> list[tuple[str, str, str, str]]:
    folder = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    paths = [os.path.join(folder, "git", "config"), os.path.expanduser("~/.gitconfig")]
    if "GIT_CONFIG_GLOBAL" in os.environ:
        paths = [os.environ["GIT_CONFIG_GLOBAL"]]
    found = []
    for path in paths:
        for setting in _settings(_text(path)):
            found.append(setting)
            if setting[:3] == ("include", "", "path"):
                found += _settings(_text(os.path.dirname(path), os.path.expanduser(setting[3])))
    return found


def _rewritten(url: str, settings: list[tuple[str, str, str, str]]) -> str:
    """The address after git's `insteadOf` rules, of which the longest match wins."""
    rules = [(value, base) for section, base, name, value in settings if (section, name) == ("url", "insteadof")]
    matching = [rule for rule in rules if url.startswith(rule[0])]
    prefix, base = max(matching, key=lambda rule: len(rule[0]), default=("", ""))
    return base + url[len(prefix) :]


def _spellings(url: str, root: str) -> list[str]:
    """An address as `host/path`, without any credential. One with a port is given without it, then with it."""
    url = url.removeprefix("file://").rstrip("/").removesuffix(".git")
    if os.path.isabs(url) or ":" not in url:
        return [os.path.normpath(os.path.join(root, url))]
    scheme, _, rest = url.rpartition("://")
    server, _, path = rest.partition("/" if scheme else ":")
    server, path = server.rpartition("@")[2].lower(), path.lstrip("/")
    host, _, port = server.rpartition(":")
    # Another HTTP port may be another server, but SSH has a port of its own beside the same one.
    if port.isdigit() and (port in ("80", "443") or not scheme.startswith("http")):
        return [f"{host}/{path}", f"{server}/{path}"]
    return [f"{server}/{path}"]


class Repository:
    """The repository checked out at `top`. For a linked worktree, `root` is the main checkout."""

    def __init__(self, top: str) -> None:
        self.top = self.root = top
        self.git = os.path.join(top, ".git")
        self.claims_worktree_of = ""  # a checkout that does not point back, as after a plain `mv`
        pointer = _text(self.git)
        if not pointer.startswith("gitdir:") or "\0" in pointer:
            return
        self.git = os.path.realpath(os.path.join(top, pointer[len("gitdir:") :].strip()))
        common, back = _text(self.git, "commondir"), _text(self.git, "gitdir")
        if not (common and back):
            return
        shared = os.path.realpath(os.path.join(self.git, common))
        main = os.path.dirname(shared) if os.path.basename(shared) == ".git" else shared
        # An unpacked archive can point at any repository, so a worktree counts only if that repository points back.
        if same_folder(os.path.dirname(os.path.join(self.git, back)), top):
            self.git, self.root = shared, main
        else:
            self.claims_worktree_of = main

    def may_be_clone(self) -> bool:
        """False only if it was surely made by `git init`."""
        first_move = _text(self.git, "logs", "HEAD").partition("\n")[0]
        if first_move:
            return "\tclone: " in first_move
        has_refs = any(os.path.exists(os.path.join(self.git, name)) for name in ("reftable", "packed-refs"))
        sections = {setting[0] for setting in _settings(_text(self.git, "config"))}
        return "remote" in sections and (has_refs or "branch" in sections)

    def origins(self) -> list[str]:
        """The ways to write where it was cloned from, so that SSH, HTTPS and a shorthand all meet."""
        settings = list(_settings(_text(self.git, "config")))
        urls = [(remote, value) for section, remote, name, value in settings if (section, name) == ("remote", "url")]
        if not urls:
            return []
        url = next((url for remote, url in urls if remote == "origin"), urls[0][1])
        rewritten = _rewritten(url, _users_settings() + settings)
        # A shorthand such as `gh:` can stand for another server in another person's settings.
        is_shorthand = rewritten != url and "." not in _spellings(url, self.root)[0].partition("/")[0]
        addresses = [rewritten] if is_shorthand else [url, rewritten]
        return list(dict.fromkeys(spelling for address in addresses for spelling in _spellings(address, self.root)))

    def origin(self) -> str:
        return next(iter(self.origins()), "")
