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
    from memcore.messages import Language

_PLUS = ("+", "＋", "➕")  # the last only ever begins a near miss
_LAPSING = ("deletion", "undo")
_IDS_AND_FIGURES = "gpwuGPWU0123456789 ,.，、"
_TELLING_WORDS = 4  # fewer English words, as in "ok" or "p3", occur in any language


class PromptHandler(Handler):
    _receipt = ""  # of a chat command: what the user must hear if time runs out now
    _caveat = ""  # what the model must know of the receipt
    _outcome = ""  # of an earlier command that took long, or was not confirmed

    def handle(self) -> None:
        self._join_conversation()
        event = self.event
        typed = UserInput(event.prompt, event.submitted_prompt, self.adapter.resends_conversation)
        command = self._command_in(typed)
        self.language = self._language(command, typed)
        with speaking(self.language):
            self._catch_up(command)
            request = typed.text
            if command:
                request = self._obey(command, typed)
            else:
                self._recall(typed)
                self._point_out_near_miss(typed)
            self._tell(self._outcome)
        if self._takes_commands():
            with self.pipeline.step():
                continuity.attend(self.pipeline, self.adapter, event.transcript_path, request)

    def cut_short(self) -> None:
        self._relay_receipt()
        self._tell(self._outcome)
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

    def _takes_commands(self) -> bool:
        return self.mode == "registered" and self._is_from_user()

    def _command_in(self, typed: UserInput) -> Command | None:
        if not (typed.text.startswith(_PLUS) and self._takes_commands()):
            return None
        from memcore.hook.chat import syntax

        return syntax.parse(typed.text)

    def _recall(self, typed: UserInput) -> None:
        # `memcore replay` obeys no chat command, but its prompt is the user's all the same.
        is_users = self._is_from_user() or (self.mode == "replay" and not self.event.is_automatic)
        self.pipeline.watches_files = self._takes_commands()
        self.pipeline.run(typed.query, typed=typed.text if is_users else "")
        if self._is_from_user() and not self.pipeline.paused and self.mode != "trial":
            reminders.add(self.pipeline, self.adapter, typed.query)
            if self.pipeline.settings.get("learn") == "auto" and self.mode == "registered":
                from memcore.hook import learning

                with self.pipeline.step():
                    learning.start_if_due(self.pipeline, self.adapter.name)
        if self.pipeline.origins and self._takes_commands() and not self.event.agent_id:
            with self.pipeline.step():
                reminders.tell_of_changed_files(self.pipeline, self.pipeline.origins)

    def _obey(self, command: Command, typed: UserInput) -> str:
        """Carry out the command, and recall for the rest of the prompt, which is returned."""
        from memcore.hook.chat import carry_out
        from memcore.hook.chat.conversation import NOT_IN_FORCE, Chat

        rest = typed.with_pastes(command.rest, after=command.text)
        request = typed.query if command.may_be_code else rest
        chat = Chat(self.pipeline, self.adapter, request, self.event.transcript_path)
        self._receipt = say("chat.out_of_time")
        carry_out(chat, command, typed, self.event)
        self._receipt, self._caveat = chat.receipt, NOT_IN_FORCE if chat.quotes_inactive else ""
        self._let_question_lapse(command)  # after a +yes that was refused
        self._save_session()
        chat.recall()
        if not (chat.quotes_inactive or self.pipeline.paused):  # or it may have listed them
            with self.pipeline.step():
                reminders.count_new_proposals(self.pipeline)
        self._relay_receipt()
        return chat.rest

    def _relay_receipt(self) -> None:
        receipt, self._receipt = self._receipt, ""
        self._tell(receipt, f"memcore has dealt with the user's + command. {self._caveat}")

    def _save_session(self) -> None:
        """At once, since a run that is cut short saves nothing."""
        if self.pipeline.session:
            with self.pipeline.step():
                self.pipeline.session.save()

    def _language(self, command: Command | None, typed: UserInput) -> Language | None:
        """That of the command, or of the prompt if its words tell, or else the conversation's."""
        told = command.language if command else language_of(typed.text)
        if not typed.text.strip(_IDS_AND_FIGURES):
            told = None
        session = self.pipeline.session
        if not session:
            return told
        is_short = not command and len(typed.text[:200].split()) < _TELLING_WORDS
        if not told or (told == "en" and is_short) or not self._is_from_user():
            told = session.state.get("language", told)
        if told:
            session.state["language"] = told
        return told

    def _catch_up(self, command: Command | None) -> None:
        """Deal with what the last prompt left open."""
        session = self.pipeline.session
        if not (session and self._takes_commands()):
            return
        if not (command and command.name == "yes"):
            self._let_question_lapse(command)
        if "errand" in session.state:
            from memcore.hook.chat import report_errand
            from memcore.hook.chat.conversation import Chat

            chat = Chat(self.pipeline, self.adapter)
            report_errand(chat)
            self._outcome = f"{self._outcome}\n{chat.receipt}".strip()

    def _let_question_lapse(self, command: Command | None) -> None:
        """Only the very next prompt can agree to a deletion, or to an undo that was held up."""
        session = self.pipeline.session
        offer = session.state.get("offer") if session else None
        if not (session and offer) or session.has_offered or offer["what"] not in _LAPSING:
            return
        del session.state["offer"]
        self._save_session()
        if offer["what"] == "deletion" and not (command and command.name == "forget"):
            self._outcome = say("chat.not_deleted", id=offer["ids"][0])

    def _point_out_near_miss(self, typed: UserInput) -> None:
        if not (typed.text.startswith(_PLUS) and self._takes_commands()):
            return
        from memcore.hook.chat import near_misses

        if notice := near_misses.notice(typed.text):
            self._tell(notice, "That is no memcore command: NOTHING was saved or changed. ")

    def _tell(self, notice: str, caveat: str = "") -> None:
        """Before all that has been said so far."""
        if notice:
            self.pipeline.notices.insert(0, notice)
            self.pipeline.block.notes.insert(0, caveat + reminders.RELAY + notice)
