"""Takes off what hosts, and memcore itself, put round the user's words."""

from __future__ import annotations

from memcore.model.block_words import CLOSING

REFERENCED_FILES = "\n--- Content from referenced files ---"
_INJECTED_BLOCKS = {
    "<system-reminder": "</system-reminder>",
    "<hook_context>": "</hook_context>",
    "<qwen:user-prompt-submit-context>": "</qwen:user-prompt-submit-context>",
    "<ide_opened_file>": "</ide_opened_file>",
    "<ide_selection>": "</ide_selection>",
    "[memcore]": CLOSING,
}


def latest_turn(prompt: str) -> str:
    """The user's last message, without injected blocks. Some hosts send the whole conversation."""
    _, opened, turn = prompt.rpartition("<user_query>")
    if opened:
        prompt = turn.partition("</user_query>")[0]
    return without_blocks(prompt)


def without_blocks(text: str) -> str:
    for opening, closing in _INJECTED_BLOCKS.items():
        if opening in text and closing in text:
            text = _without(text, opening, closing)
    return text


def _without(text: str, opening: str, closing: str) -> str:
    first, *pieces = text.split(opening)
    kept = [first]
    for piece in pieces:
        _, closed, after = piece.partition(closing)
        if closed:
            kept.append(after)
        else:
            kept.append(opening + piece)
    return "".join(kept)
