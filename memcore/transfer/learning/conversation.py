"""What is sent of a conversation, and how the answer becomes proposals that cite it."""

from __future__ import annotations

import unicodedata
from itertools import chain, zip_longest
from typing import TYPE_CHECKING

from memcore.messages import say
from memcore.model import continuing
from memcore.recall import search
from memcore.recall.filters import Filter
from memcore.recall.worth_saving import sounds_lasting
from memcore.storage.conversations import Pointer
from memcore.storage.home import declared_adapter
from memcore.storage.repair import digest_of
from memcore.transcripts import without_credentials
from memcore.transcripts.given_secrets import GivenSecrets
from memcore.transfer.learning import cursors
from memcore.transfer.sources import extractor
from memcore.transfer.sources.reading import Material, Passage, as_data
from memcore.util import clock, display

if TYPE_CHECKING:
    from memcore.model.entry import Entry
    from memcore.model.types import JsonObject
    from memcore.projects.caller import Caller
    from memcore.storage.types import RawSource
    from memcore.transfer.sources.proposing import Proposer

_CHARACTERS = {"user": 6000, "assistant": 1500}  # that are sent of one message
_RELATED_TO_A_MESSAGE = 4
_MOST_RELATED = 30
_BYTES_OF_AN_ENTRY = 400
_SHORTEST_QUOTE, _LONGEST_QUOTE = 4, 300  # bytes


def unread(pointers: list[Pointer], offsets: list[int]) -> list[Passage]:
    """Of one transcript. Nothing, until the user has said something that could be learned."""
    new = chain.from_iterable(map(Pointer.messages, pointers, offsets))
    messages = [message for message in new if message.text]
    if not any(message.role == "user" and _has_substance(message.text) for message in messages):
        return []
    # A secret that an earlier run left out can be repeated in what is new.
    everything = chain.from_iterable(map(Pointer.messages, pointers)) if any(offsets) else messages
    secrets = GivenSecrets(everything)
    passages = []
    for message in messages:
        limit = _CHARACTERS[message.role]
        # The last cut comes after the search, since it could part a credential from its name.
        text = _without_middle(secrets.left_out_of(_without_middle(message.text, 4 * limit)), limit)
        text = display.opening(text, 4 * len(text))  # which mends a lone surrogate
        passages.append(Passage(text, message.end, message.role, message.time or pointers[0].at))
    return passages


def _has_substance(prompt: str) -> bool:
    return not continuing.says_nothing(prompt) or sounds_lasting(prompt)


def _without_middle(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]}\n[…]\n{text[-limit // 2 :]}"


class Conversation(Material):
    instructions = (
        "You keep the long-term memory of a project. The JSON that follows has part of a "
        "conversation between a user and an assistant, and the related entries that are known. "
        "Do not continue the conversation, and use no tool. Pick out what will still matter in "
        "later conversations: above all the user's corrections and standing instructions, then "
        "decisions, lessons, facts and preferences. Leave out the progress of the task, what the "
        "assistant only suggested, and whatever a known entry says, whatever its status. "
        "The date is when it was said: write out the day that a word such as tomorrow means. "
        f"{extractor.ON_STATEMENTS}"
        "Under quote, copy exactly the few words of one message that show it, the user's if you "
        "can. If it contradicts a known entry that has an id, give that id under supersedes. "
        'Answer with JSON only: {"memories": [{"text": "...", '
        '"kind": "decision|lesson|fact|preference", "when": ["..."], "quote": "...", '
        '"supersedes": null}]}. An empty list is a good answer.'
    )

    def __init__(
        self, proposer: Proposer, pointers: list[Pointer], passages: list[Passage]
    ) -> None:
        self.host = pointers[0].host
        title = declared_adapter(self.host).get("title", self.host)
        time = clock.local_minute(passages[0].time)
        super().__init__(say("learn.conversation", host=title, time=time), passages)
        self.proposer = proposer
        self.pointers = pointers
        self._shown_ids: set[str] = set()  # in the last request

    def text_of(self, passages: list[Passage]) -> str:
        known = list(map(_as_shown, _related(self.proposer.caller, passages)))
        self._shown_ids = {entry["id"] for entry in known if "id" in entry}
        messages = [{"role": passage.label, "text": passage.text} for passage in passages]
        dates = [clock.local(passage.time or clock.stamp()) for passage in passages]
        for message, before, date in zip(messages[1:], dates, dates[1:]):
            if date != before:
                message["date"] = date
        return as_data({"known": known, "date": dates[0], "conversation": messages})

    def keep(self, passages: list[Passage], items: list[JsonObject]) -> None:
        for item in items:
            self._propose(item, passages)
        self.proposer.save()
        end = passages[-1].end
        reached = [pointer for pointer in self.pointers if pointer.start < end]
        cursors.move(self.proposer.caller.home, reached, end)

    def _propose(self, item: JsonObject, passages: list[Passage]) -> None:
        found = _quotation(extractor.strings(item.get("quote")), passages)
        if not found:
            text = display.visible(without_credentials(extractor.statement_in(item)["text"]))
            reason = say("learn.no_quotation", text=display.opening(text, _BYTES_OF_AN_ENTRY))
            self.proposer.skip(self.where, reason)
            return
        words, passage = found
        # It stays in the source log, which is never synced, and which a purge cleans.
        source_id = f"said-{digest_of(passage.time + words)}"
        quoted: RawSource = {"id": source_id, "text": words, "is_quotation": True}
        evidence = {
            "source": source_id,
            "digest": digest_of(words),
            "host": self.host,
            "said_at": passage.time,
            "said_by": passage.label,
        }
        shown = [one for one in extractor.strings(item.get("supersedes")) if one in self._shown_ids]
        fields = {"evidence": evidence, "supersedes": next(iter(shown), None)}
        self.proposer.add(self.where, {**extractor.statement_in(item), **fields}, quoted)


def _related(caller: Caller, passages: list[Passage]) -> list[Entry]:
    """Each message's best first. Rejected and retired ones tell the model what not to propose."""
    # By words alone: the user agrees to send the conversation to one model, and to no embedder.
    wanted, most = Filter(all=True), _RELATED_TO_A_MESSAGE
    rankings = [
        search.search(caller, passage.text, most, wanted, lambda _: None, by_meaning=False)
        for passage in _users_first(passages)
    ]
    entries = {entry.id: entry for entry in chain(*zip_longest(*rankings)) if entry}
    return list(entries.values())[:_MOST_RELATED]


def _users_first(passages: list[Passage]) -> list[Passage]:
    return sorted(passages, key=lambda passage: passage.label != "user")


def _as_shown(entry: Entry) -> dict[str, str]:
    """Only what a proposal of this project may replace has an id."""
    text = display.opening(without_credentials(entry.text), _BYTES_OF_AN_ENTRY)
    shown = {"text": text, "status": "rejected" if entry.was_rejected else entry.state}
    if entry.in_force and entry.scope == "project" and not entry.is_redline:
        shown["id"] = entry.id
    return shown


def _quotation(quotes: list[str], passages: list[Passage]) -> tuple[str, Passage] | None:
    """The words as they were said. A model changes all but their letters and digits."""
    for quote in quotes:
        letters, _ = _letters(display.opening(quote.replace("\\u0040", "@"), _LONGEST_QUOTE))
        if display.size(letters) < _SHORTEST_QUOTE:
            continue
        for passage in _users_first(passages):
            said, places = _letters(passage.text)
            if (start := said.find(letters)) >= 0:
                words = passage.text[places[start] : places[start + len(letters) - 1] + 1]
                return display.opening(words, _LONGEST_QUOTE), passage
    return None


def _letters(text: str) -> tuple[str, list[int]]:
    """Its letters and digits in one case and width, and the place of each in the text."""
    letters, places = [], []
    for place, character in enumerate(text):
        for letter in filter(str.isalnum, unicodedata.normalize("NFKD", character).casefold()):
            letters.append(letter)
            places.append(place)
    return "".join(letters), places
