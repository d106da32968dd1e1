"""A prompt is on its way to the model."""

from __future__ import annotations

from memcore.hook import continuity, reminders
from memcore.hook.handlers import Handler
from memcore.hook.user_input import UserInput
from memcore.messages import language_of, say, speaking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hook.chat.syntax import Command
    from memcore.hook.protocols import Answer


class PromptHandler(Handler):
    _receipt = ""  # of a chat command: what the user must hear if time runs out now

    def handle(self) -> None:
        self._join_conversation()
        event = self.event
        typed = UserInput(event.prompt, event.submitted_prompt, self.adapter.resends_conversation)
        command = self._command_in(typed)
        self.language = command.language if command else language_of(typed.text)
        with speaking(self.language):
            if command:
                self._obey(command, typed)
            else:
                self._recall(typed)
        if self.mode == "registered" and self._is_from_user():
            with self.pipeline.step():
                request = command.rest if command else typed.text
                continuity.attend(self.pipeline, self.adapter, event.transcript_path, request)

    def cut_short(self) -> None:
        self._relay_receipt()
        super().cut_short()

    def answer(self) -> Answer:
        answer = super().answer()
        answer.notice = "\n".join(self.pipeline.notices)
        return answer

    def _join_conversation(self) -> None:
        session = self.session
        if not session:
            return
        if not self.event.session_id:  # the record only carries the handle
            with self.pipeline.step():
                session.save()
            return
        self.pipeline.session = session
        session.state.pop("owed", None)
        if not self.adapter.keeps_context:
            session.drop_prompt_blocks()

    def _is_from_user(self) -> bool:
        if self.event.is_automatic or not self.adapter.chat_commands:
            return False
        return not self.adapter.is_automation(self.event.cwd)

    def _command_in(self, typed: UserInput) -> Command | None:
        if self.mode != "registered" or not typed.text.startswith(("+", "＋")):
            return None
        if not self._is_from_user():
            return None
        from memcore.hook.chat import syntax

        return syntax.parse(typed.text)

    def _recall(self, typed: UserInput) -> None:
        self.pipeline.run(typed.query)
        if self._is_from_user() and not self.pipeline.paused and self.mode != "trial":
            reminders.add(self.pipeline, self.adapter)
            if self.pipeline.settings.get("learn") == "auto" and self.mode == "registered":
                from memcore.hook import learning

                with self.pipeline.step():
                    learning.start_if_due(self.pipeline, self.adapter.name)

    def _obey(self, command: Command, typed: UserInput) -> None:
        """Carry out the command, and recall for the rest of the prompt."""
        from memcore.hook import chat

        self._receipt = say("chat.out_of_time")
        self._receipt = chat.carry_out(self.caller, self.adapter, command, typed, self.event)
        if command.may_be_code:
            self.pipeline.run(typed.query)
        else:
            self.pipeline.run(typed.with_pastes(command.rest, after=command.text))
        self._relay_receipt()

    def _relay_receipt(self) -> None:
        receipt, self._receipt = self._receipt, ""
        if not receipt:
            return
        note = f"memcore has dealt with the user's + command. {reminders.RELAY}{receipt}"
        self.pipeline.notices.insert(0, receipt)
        self.pipeline.block.notes.insert(0, note)
