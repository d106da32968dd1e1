"""The parts that notes are cut into, and how they are put together again."""

from __future__ import annotations

from typing import Literal, NamedTuple

ElementKind = Literal[
    "heading",
    "title",  # a line of prose that serves as a heading
    "paragraph",
    "item",
    "step",  # a numbered item
    "code",
    "columns",  # the header of a table
    "row",
    "open",  # a tag that wraps other elements; each has its "close"
    "close",
    "break",
    "comment",
    "include",
]
LIST_KINDS = ("item", "step", "row")
SENTENCE_ENDS = (".", "。", "!", "！")


class Element(NamedTuple):
    kind: ElementKind
    text: str
    first: int  # line, counted from 1
    last: int
    level: float = 0  # of a heading, or the rank of a title


def ends_with_a_colon(text: str) -> bool:
    if text.endswith(">"):
        text = text.rpartition("</")[0]
    return text.rstrip("*_ ").endswith((":", "："))


def is_a_sentence(text: str) -> bool:
    return text.rstrip("*_").endswith(SENTENCE_ENDS)


def joined(elements: list[Element]) -> str:
    """Elements as one text, with their markers put back."""
    lines = []
    step = 0
    for element in elements:
        if element.kind == "step":
            step += 1
            lines.append(f"{step}. {element.text}")
            continue
        if element.kind != "code":
            step = 0
        if element.text:
            lines.append(_FORMS.get(element.kind, "{}").format(element.text))
    return "\n".join(lines)


_FORMS = {"item": "- {}", "row": "- {}", "heading": "{}:", "open": "<{}>", "close": "</{}>"}
