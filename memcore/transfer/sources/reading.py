"""Has a model read long material, request by request. Each answer is saved before the next."""

from __future__ import annotations

import json
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, NamedTuple

from memcore.client import UnavailableError
from memcore.client.replies import items_in
from memcore.errors import BusyError, MemcoreError
from memcore.messages import say
from memcore.util import display
from memcore.util.lock import locked

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.client import Model
    from memcore.model.types import JsonObject
    from memcore.transfer.types import Progress, Skipped

REQUEST_BYTES = 24_000
PASSAGE_BYTES = 3_000  # what is not worth halving
_MOST_SET_ASIDE_IN_A_ROW = 3  # more than that, and it is hardly the material's fault
_HARMLESS = "The weather is fine."


class Passage(NamedTuple):
    text: str
    end: int  # where the cursor stands once it is read
    label: str = ""  # its speaker, or its id
    time: str = ""


class Material:
    """One source, one conversation, or some entries: what is asked of it, and what is kept."""

    instructions = ""
    key = "memories"  # of the list in the answer
    most_passages = 1000  # in one request

    def __init__(self, where: str, passages: list[Passage]) -> None:
        self.where = where  # in the user's words
        self.requests = _batched(passages, self.most_passages)

    def text_of(self, passages: list[Passage]) -> str:
        raise NotImplementedError

    def keep(self, passages: list[Passage], items: list[JsonObject]) -> None:
        """Save what the model found, and only then move the cursor past the passages."""
        raise NotImplementedError


def size_of(passages: list[Passage]) -> int:
    return sum(display.size(passage.text) for passage in passages)


def _batched(passages: list[Passage], most: int) -> list[list[Passage]]:
    batches: list[list[Passage]] = []
    room = 0
    for passage in passages:
        size = display.size(passage.text)
        if not batches or size > room or len(batches[-1]) == most:
            batches.append([])
            room = REQUEST_BYTES
        batches[-1].append(passage)
        room -= size
    return batches


def as_data(value: object) -> str:
    """JSON without an `@`, since a host attaches the file that follows one in its prompt."""
    return json.dumps(value, ensure_ascii=False).replace("@", "\\u0040")


@contextmanager
def alone(path: str) -> Iterator[None]:
    """Two runs at once would pay twice."""
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(path, seconds=0.01))
        except BusyError:
            raise BusyError("source.already_running") from None
        yield


class Reader:
    """Raises a failure that is the model's. One that is a passage's goes into `skipped`."""

    def __init__(self, model: Model, skipped: list[Skipped], progress: Progress) -> None:
        self.model = model
        self.skipped = skipped
        self.progress = progress
        self._set_aside_in_a_row = 0

    def read(self, material: Material) -> None:
        for number, passages in enumerate(material.requests, 1):
            total = len(material.requests)
            self.progress(say("source.reading", where=material.where, number=number, total=total))
            self._read(material, passages)

    def _read(self, material: Material, passages: list[Passage], is_retry: bool = False) -> None:
        text = material.text_of(passages)
        try:
            items = items_in(self.model.ask(material.instructions, text), material.key)
        except UnavailableError:
            raise
        except MemcoreError as error:
            self._require_a_working_model(material)
            if len(passages) > 1 and size_of(passages) > PASSAGE_BYTES:
                middle = len(passages) // 2
                self._read(material, passages[:middle])
                self._read(material, passages[middle:])
            elif not is_retry:
                self._read(material, passages, is_retry=True)
            else:
                self._set_aside(material, passages, error)
        else:
            self._set_aside_in_a_row = 0
            material.keep(passages, items)

    def _require_a_working_model(self, material: Material) -> None:
        """No status tells a bad text from a bad model name or login, but a harmless text does."""
        text = material.text_of([Passage(_HARMLESS, 0, "user")])
        items_in(self.model.ask(material.instructions, text), material.key)

    def _set_aside(self, material: Material, passages: list[Passage], error: MemcoreError) -> None:
        if self._set_aside_in_a_row == _MOST_SET_ASIDE_IN_A_ROW:
            raise error
        self._set_aside_in_a_row += 1
        material.keep(passages, [])
        reason = say("source.set_aside", size=size_of(passages), cause=error)
        self.skipped.append({"where": material.where, "reason": reason})
