"""Reads from git's settings where a repository was cloned from."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Setting:
    def __init__(self, heading: str, name: str, value: str) -> None:
        section, _, subsection = heading.partition(" ")
        self.section = section.lower()
        self.subsection = subsection.strip().strip('"')
        self.key = f"{self.section}.{name.strip().lower()}"
        self.value = value.strip().strip('"')


def parse(text: str) -> list[Setting]:
    found = []
    heading = ""
    for line in text.splitlines():
        line = line.strip()
        if line.startswith("["):
            heading, _, line = line[1:].partition("]")
        name, has_value, value = line.partition("=")
        if has_value and not line.startswith(("#", ";")):
            found.append(Setting(heading, name, value))
    return found


def origins(config: str, root: str, read: Callable[..., str]) -> list[str]:
    """The spellings of the remote "origin", or else of the first. `read` gives a file's text."""
    settings = parse(config)
    remotes = [setting for setting in settings if setting.key == "remote.url"]
    if not remotes:
        return []
    url = min(remotes, key=lambda remote: remote.subsection != "origin").value
    rewritten = _rewritten(url, _users_settings(read) + settings)
    found = _spellings(url, root)
    # A shorthand such as `gh:` can stand for another server in another person's settings.
    if rewritten != url and "." not in found[0].partition("/")[0]:
        found = []
    return list(dict.fromkeys(found + _spellings(rewritten, root)))


def _users_settings(read: Callable[..., str]) -> list[Setting]:
    folder = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    paths = [os.path.join(folder, "git", "config"), os.path.expanduser("~/.gitconfig")]
    if "GIT_CONFIG_GLOBAL" in os.environ:
        paths = [os.environ["GIT_CONFIG_GLOBAL"]]
    found = []
    for path in paths:
        for setting in parse(read(path)):
            found.append(setting)
            if setting.key == "include.path":
                found += parse(read(os.path.dirname(path), os.path.expanduser(setting.value)))
    return found


def _rewritten(url: str, settings: list[Setting]) -> str:
    """The address after git's `insteadOf` rules, of which the longest match wins."""
    rules = [
        rule for rule in settings if rule.key == "url.insteadof" and url.startswith(rule.value)
    ]
    if not rules:
        return url
    rule = max(rules, key=lambda rule: len(rule.value))
    return rule.subsection + url.removeprefix(rule.value)


def _spellings(url: str, root: str) -> list[str]:
    """An address as `host/path`, with no credential; and again with its port, if it has one."""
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
