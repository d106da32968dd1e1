"""The default extractor. It takes only what is marked as a decision, a lesson or a fact to keep."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memcore.util.chinese import either_script, simplified

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.model.types import Kind, Source
    from memcore.transfer.types import Statement

# A label is dropped, and marks the rest of its line.
_LABELS: dict[Kind, str] = {
    "decision": "decision|decided|决定|决策|结论",
    "lesson": "lessons? learn(?:ed|t)|lesson|gotcha|til|教训|经验教训|经验|踩坑",
    "fact": "remember|note to self|for the record|请?记住|记一下|记下|备忘",
}
# A phrase marks its own sentence.
_PHRASES: dict[Kind, str] = {
    "decision": (
        r"(?:we|i)(?:'ve| have)? (?:decided|agreed) (?:to|that|on)\b|(?:我们|最终|已经?)决定"
    ),
    "lesson": r"(?:we|i) learn(?:ed|t) that\b|the lesson is\b|教训是",
    "fact": r"^(?:please )?remember(?: that\b|,)|^请?记住",
}
_CLAUSE_START = r"(?:^|(?<=[-.!?:;>*\]。！？：；，]) ?)"
_ANY_LABEL = "|".join(f"(?P<{kind}>{labels})" for kind, labels in _LABELS.items())
_LABEL = either_script(rf"(?i){_CLAUSE_START}[*\s]{{0,4}}(?:{_ANY_LABEL})\*{{0,2}}[:：]\*{{0,2}}")
_SENTENCE_END = re.compile(r"(?<=[。！？])|(?<=[.!?]) ")
_TIMESTAMP = r"\[[^\]\n]{1,40}\] ?"
_SPEAKER = either_script(
    rf"(?i)(?:{_TIMESTAMP})?<?(?:(?P<user>user|human|用户)|assistant|ai|助手)(?:>|[:：]) ?"
)
_QUESTION_ENDS = ("?", "？", "吗")
_SHORTEST = 4


def statements(text: str) -> Iterator[Statement]:
    source: Source = "doc"
    for line in text.splitlines():
        if speaker := _SPEAKER.match(line):
            source = "user" if speaker["user"] else "ai"
            line = line[speaker.end() :]
        for kind, statement in _marked(line):
            if len(statement) >= _SHORTEST and not simplified(statement).endswith(_QUESTION_ENDS):
                yield {"text": statement, "kind": kind, "source": source}


def _marked(line: str) -> Iterator[tuple[Kind, str]]:
    labels = list(_LABEL.finditer(line))
    starts = [label.start() for label in labels] + [len(line)]
    for sentence in _SENTENCE_END.split(line[: starts[0]]):
        if phrased := _by_phrase(sentence.strip()):
            yield phrased
    for label, end in zip(labels, starts[1:]):
        kind = next(kind for kind in _LABELS if label[kind])
        yield kind, line[label.end() : end].strip()


def _by_phrase(sentence: str) -> tuple[Kind, str] | None:
    for kind, phrases in _PHRASES.items():
        if phrase := re.search(phrases, simplified(sentence), re.IGNORECASE):
            if kind == "fact":  # "remember that" is no part of the fact
                sentence = sentence[phrase.end() :]
            return kind, sentence.strip(" ，,")
    return None
