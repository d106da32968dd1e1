"""Where in a project each tool keeps its notes. A place is a file, or a folder of them."""

from __future__ import annotations

import os
import re

from memcore.transfer.importing import nm_memory

_ROO_MODE = re.compile(r"/\.roo(?:/rules-([\w-]+)/|rules-([\w-]+)$)")
_MARKDOWN = (".md",)
_MARKDOWN_OR_TEXT = (".md", ".txt")

# Each place, with the endings of the files that the tool reads if the place is a folder. With
# none, it is every file that memcore can import. Only the last name of a place may hold a `*`.
PLACES: dict[str, tuple[str, ...]] = {
    # Claude Code, Codex, Gemini CLI, Qwen Code, CodeBuddy and WorkBuddy
    "CLAUDE.md": (),
    "CLAUDE.local.md": (),
    "AGENTS.md": (),
    "GEMINI.md": (),
    "QWEN.md": (),
    "CODEBUDDY.md": (),
    ".claude/CLAUDE.md": (),
    ".claude/rules": (),
    ".claude/memory": (),
    ".workbuddy/memory": (),
    ".codebuddy/memory": (),
    ".codebuddy/rules": (),
    # OpenClaw
    "USER.md": (),
    "MEMORY.md": (),
    "memory": _MARKDOWN,
    # Cursor
    ".cursorrules": (),
    ".cursor/rules": (),
    # Copilot
    ".github/copilot-instructions.md": (),
    ".github/instructions": _MARKDOWN,
    # Kiro
    ".kiro/steering": _MARKDOWN,
    # Serena
    ".serena/memories": _MARKDOWN,
    # Windsurf
    ".windsurfrules": (),
    ".windsurf/rules": _MARKDOWN,
    # Cline
    ".clinerules": _MARKDOWN_OR_TEXT,
    ".cline/rules": _MARKDOWN_OR_TEXT,
    "memory-bank": _MARKDOWN,
    # Roo Code
    ".roorules": (),
    ".roorules-*": (),
    ".roo/rules": _MARKDOWN_OR_TEXT,
    ".roo/rules-*": _MARKDOWN_OR_TEXT,
    # Memory tools
    **dict.fromkeys(nm_memory.PROJECT_STORES, ()),
    ".memory/memory.jsonl": (),
    # Decision records and glossaries
    "adr": (),
    "doc/adr": (),
    "docs/adr": (),
    "docs/decisions": (),
    "doc/architecture/decisions": (),
    "docs/architecture/decisions": (),
    "GLOSSARY.md": (),
    "docs/glossary.md": (),
}

# These lie among rules, but hold only when they are called for.
NOT_NOTES = (".clinerules/workflows", ".clinerules/hooks", ".clinerules/skills")


def mode_of(path: str) -> str:
    """A line for each entry of rules that Roo Code uses in one mode. It is never translated."""
    mode = _ROO_MODE.search(path.replace(os.sep, "/"))
    return f"\n(applies: in Roo Code's {mode[1] or mode[2]} mode)" if mode else ""
