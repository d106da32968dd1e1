"""A handler does what one sort of event calls for, whichever host it comes from."""

from __future__ import annotations

from memcore.hook.protocols import Answer
from memcore.recall.pipeline import Pipeline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from memcore.hook.protocols import Event
    from memcore.hosts.adapter import Adapter
    from memcore.messages import Language
    from memcore.projects.caller import Caller
    from memcore.recall.origins.records import Record, Task
    from memcore.recall.session import Session

    # Who started the hook: the host itself, `memcore replay`, or install or doctor as a trial.
    # Only the first obeys chat commands, and the last changes and logs nothing.
    Mode = Literal["registered", "replay", "trial"]

_LONGEST_ID = 200
_TURNS_TO_A_COMPACTION = 30  # a guess, for a host that does not say when it compacts


def _settle(caller: Caller) -> None:
    from memcore.editing import moves

    moves.settle(caller)


def _check(task: Task) -> Record:
    from memcore.transfer.importing import standing

    return standing.check(task)


class Handler:
    """When time runs out, another thread calls `cut_short` and `answer` while `handle` goes on."""

    has_session = True  # the event belongs to a conversation, of which a record is kept
    logs_silence = True  # a run that printed nothing is logged all the same
    logged_as = ""  # if not by the handler's name
    pipeline_type = Pipeline

    def __init__(self, event: Event, adapter: Adapter, caller: Caller, mode: Mode) -> None:
        self.event = event
        self.adapter = adapter
        self.caller = caller
        self.pipeline = self.pipeline_type(
            caller, limit=adapter.size_cap, settle=_settle, check=_check
        )
        self.pipeline.host = adapter.declared
        self.pipeline.is_for_subagent = bool(event.agent_id)
        self.mode = mode
        self.session: Session | None = None
        self.silent = False  # the host gets no answer
        self.language: Language | None = None  # the user's, where the event shows it

    def prepare(self) -> None:
        """Find the project's folder and the conversation."""
        self.find_folder()
        if self.has_session and self.mode != "trial":
            self.session = self.open_session()
        self.pipeline.block.how_to_save = self._how_to_save()
        self.pipeline.block.how_to_open = self._how_to_open()

    def handle(self) -> None:
        """Do the work, which is usually to run the pipeline."""
        raise NotImplementedError

    def cut_short(self) -> None:
        """Time is up. The home's redlines go out even so."""
        pipeline = self.pipeline
        if not (pipeline.redlines or pipeline.paused or self.silent):
            pipeline.load_home_redlines()

    def answer(self) -> Answer:
        return Answer(context=self.pipeline.result().text)

    def send_what_was_lost(self) -> None:
        """After a compaction: the redlines, and the preferences, which a prompt need not repeat."""
        replay = self.pipeline.run("")
        if self.session:
            self.session.mark_sent(replay.preferences, [])
            self.session.save()

    def find_folder(self) -> None:
        self.caller.cwd = self.adapter.project_folder(self.event.cwd) or self.caller.cwd

    def open_session(self) -> Session | None:
        from memcore.recall.session import Session

        session_id = self.event.session_id[:_LONGEST_ID]
        if not (session_id or self.adapter.shares_mcp_server):
            return None
        key = f"{session_id or self.caller.cwd} {self.event.agent_id[:_LONGEST_ID]}".strip()
        horizon = _TURNS_TO_A_COMPACTION if self.adapter.compacts_unannounced else None
        session = Session(self.caller.home, key, self.caller.cwd or "", horizon)
        session.state["host"] = self.adapter.name
        return session

    def _how_to_open(self) -> str:
        if self.adapter.mcp:
            return "give its id to memory_retrieve"
        return f"run {self.caller.home.command('show', 'ID')}"

    def _how_to_save(self) -> str:
        if not self.adapter.mcp:
            return self.caller.home.command("capture", "TEXT")
        if self.session and self.adapter.shares_mcp_server:
            handle = self.session.state["handle"]
            return f'the memory_remember tool with handle "{handle}".'
        return "the memory_remember tool."


class SilentHandler(Handler):
    """For an event that memcore has no use for."""

    logs_silence = False

    def prepare(self) -> None:
        self.silent = True

    def handle(self) -> None:
        pass
