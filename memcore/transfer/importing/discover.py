"""The files in and around a project that usually hold an agent's notes."""

from __future__ import annotations

import os
import re

_USUAL = """
CLAUDE.md CLAUDE.local.md AGENTS.md GEMINI.md QWEN.md CODEBUDDY.md MEMORY.md GLOSSARY.md .cursorrules memory_store.json
.claude/CLAUDE.md .claude/rules .claude/memory .cursor/rules .github/copilot-instructions.md .workbuddy/memory
.workbuddy/memory_store.json .codebuddy/memory .codebuddy/rules .memory/memory.jsonl adr doc/adr docs/adr docs/decisions
doc/architecture/decisions docs/architecture/decisions docs/glossary.md
"""


def candidates(folder: str) -> list[str]:
    inside = [os.path.realpath(os.path.join(folder, name)) for name in _USUAL.split()]
    claude = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    own = os.path.join(claude, "projects", re.sub(r"[^A-Za-z0-9]", "-", folder), "memory")
    # A link in a cloned repository could lead anywhere.
    found = [*(path for path in inside if path.startswith(os.path.join(folder, ""))), own]
    return [path for path in dict.fromkeys(found) if os.path.exists(path)]
