"""A protocol translates between one shape of host and the handlers. It decides nothing."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hosts.adapter import Adapter
    from memcore.model.types import JsonObject


class Event:
    """Why the host has called, in memcore's terms. What the host did not say stays empty."""

    def __init__(self, name: str, handler: str, payload: JsonObject) -> None:
        self.name = name  # the host's own word for it
        self.handler = handler  # a key of tables.HANDLERS
        self.payload = payload  # only for the protocol, whose output may have to repeat a part
        self.cwd = ""
        self.session_id = ""
        self.agent_id = ""  # within a subagent
        self.transcript_path = ""
        self.prompt = ""  # as the model will get it
        self.submitted_prompt = ""  # as the user sent it, where the host tells the two apart
        self.is_automatic = False  # the prompt is the host's or an agent's, and not the user's
        self.follows_compaction = False
        self.clears_context = False  # it is cleared or compacted, and the host takes no text now
        self.task = ""  # of a subagent that is about to start
        # Of a tool call:
        self.command = ""
        self.patch = ""
        self.edited = ""  # a path
        self.read = ""
        self.tool_folder = ""  # where the call says that it runs
        self.output = ""  # of the command
        self.has_failed: bool | None = None  # None if the host does not say


class Answer:
    """What goes back to the host."""

    def __init__(
        self, context: str = "", task: str = "", refusal: str = "", notice: str = ""
    ) -> None:
        self.context = context  # for the model
        self.task = task  # replaces the event's
        self.refusal = refusal  # why the tool must not run, for the model
        self.notice = notice  # for the user, who sees it after "memcore: "


class Protocol:
    def __init__(self, adapter: Adapter) -> None:
        self.adapter = adapter

    def parse(self, payload: JsonObject) -> Event:
        """Any field may be missing or of the wrong type. An empty payload is a prompt."""
        raise NotImplementedError

    def render(self, answer: Answer, event: Event) -> bytes:
        """What the hook prints, which is nothing for an empty answer."""
        raise NotImplementedError

    # The host's side, which install and doctor play to try the hook out

    def prompt_payload(self, prompt: str, cwd: str) -> JsonObject:
        raise NotImplementedError

    def context_in(self, output: bytes) -> str | None:
        """The text for the model in what `render` wrote, or None if that is malformed."""
        raise NotImplementedError


def text_in(fields: object, name: str) -> str:
    """A field of a JSON object, if that is an object and the field is a string."""
    if not isinstance(fields, dict):
        return ""
    value = fields.get(name)
    return value if isinstance(value, str) else ""
