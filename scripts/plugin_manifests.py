"""Writes the plugin's manifests from the adapters and the version. Run it when either changes."""

import json
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from memcore.hosts.adapter import Adapter  # noqa: E402
from memcore.version import VERSION  # noqa: E402

# Each host prefers the manifest in its own folder, so each gets its own events.
HOSTS = ("claude", "codebuddy")
DESCRIPTION = "Memory for AI agents: standing rules in every prompt, and the memories that matter."
AUTHOR = {"name": "memcore"}
TIMEOUT = 30  # seconds, which leaves room for plugin/common to wait for the first set-up


def hooks_of(adapter):
    hooks = {}
    for event in adapter.events:
        # Without braces the shell expands the variable, and no host pastes a path into the command.
        script = f'sh "$CLAUDE_PLUGIN_ROOT/plugin/hook" {adapter.name} {event["handler"]}'
        hook = {"type": "command", "command": f"{script} 2>/dev/null || true", "timeout": TIMEOUT}
        matcher = adapter.matcher_of(event)
        group = {"matcher": matcher} if matcher else {}
        hooks.setdefault(event["name"], []).append({**group, "hooks": [hook]})
    return hooks


def manifest_of(host):
    # The server is declared here: a .mcp.json would also load for whoever opens this repository.
    server = {"command": "${CLAUDE_PLUGIN_ROOT}/plugin/mcp", "args": [host]}
    return {
        "name": "memcore",
        "version": VERSION,
        "description": DESCRIPTION,
        "author": AUTHOR,
        "hooks": hooks_of(Adapter.named(host)),
        "mcpServers": {"memcore": server},
    }


def manifests():
    """By their paths in the repository."""
    marketplace = {
        "name": "memcore",
        "description": DESCRIPTION,
        "owner": AUTHOR,
        "plugins": [{"name": "memcore", "source": "./", "description": DESCRIPTION}],
    }
    plugins = {f".{host}-plugin/plugin.json": manifest_of(host) for host in HOSTS}
    return {".claude-plugin/marketplace.json": marketplace, **plugins}


if __name__ == "__main__":
    for name, manifest in manifests().items():
        (ROOT / name).parent.mkdir(exist_ok=True)
        (ROOT / name).write_bytes(json.dumps(manifest, indent=2).encode() + b"\n")
