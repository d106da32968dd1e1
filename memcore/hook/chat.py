"""The commands that a user types at the start of a prompt, such as `+remember`. The hook carries them out."""

from __future__ import annotations

import re
from functools import partial
from itertools import islice

from memcore.editing import anchor, capture, lifecycle, moves, receipts
from memcore.errors import MemcoreError, describe
from memcore.hook import chat_syntax, impersonation
from memcore.hook.typed import PLACEHOLDER
from memcore.hosts.adapter import STAYS_IN_WINDOW
from memcore.recall import block, search
from memcore.storage.store import Store
from memcore.util import display

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from memcore.hook.chat_syntax import Command
    from memcore.hook.typed import Typed
    from memcore.hosts.adapter import Adapter
    from memcore.model.entry import Entry, Receipt
    from memcore.projects.caller import Caller
    from memcore.storage.record_file import Record

_IN_CHINESE = {
    "+{command} failed: {error}": "+{command} 未执行：{error}",
    "Saved {id} to project {project}: {text}": "已保存 {id} 到项目 {project}：{text}",
    "Saved redline {id}, for every project: {text}": "已保存红线 {id}，对所有项目生效：{text}",
    "Saved {id} as a personal preference, for every project: {text}": "已保存个人偏好 {id}，对所有项目生效：{text}",
    "Saved redline {id}, for project {project} alone: {text}": "已保存红线 {id}，仅对项目 {project} 生效：{text}",
    "Only the first command was carried out; send each by itself.": "只执行了第一条命令；请逐条发送。",
    "The lines after that were taken as your request, and were not saved.": "其后的内容视为你的请求，未保存。",
    "{id} was left as it is; to include it, send it by itself.": "{id} 未作改动；如需处理，请单独发送。",
    "{folder} has memory of its own, which is now out of sight.": "{folder} 另有自己的记忆，现已不可见。",
    "Already saved as {id}: {text}": "此前已保存为 {id}：{text}",
    "Undo with +retire {id}.": "撤销：+退役 {id}。",
    (
        "It may repeat or contradict {id} ({text}); +retire {id} retires that one."
    ): "它可能与 {id}（{text}）重复或矛盾；+退役 {id} 可退役旧条目。",
    STAYS_IN_WINDOW: "使用 +项目 名称 之前，它只留在本窗口。",
    "Approved; {id} is in force: {text}": "已批准，{id} 生效：{text}",
    "Approved; {id} is retired: {text}": "已批准，{id} 已退役：{text}",
    "Rejected {id}: {text}": "已拒绝 {id}：{text}",
    "Rejected {id}; {kept} stays: {text}": "已拒绝 {id}，{kept} 继续生效：{text}",
    "Retired {id}: {text}": "已退役 {id}：{text}",
    "Noted for the audit that {id} was overruled: {text}": "已记录 {id} 被否定，供审计参考：{text}",
    (
        "This folder is now in project {name}; {copied} entries came along."
    ): "本文件夹已归入项目 {name}，带入 {copied} 条记忆。",
    "The entries and redlines of {left} stay there, and no longer apply here.": "{left} 的记忆和红线仍留在原处，在这里不再生效。",
    "Waiting for +approve ID or +reject ID:": "等待 +批准 ID 或 +拒绝 ID：",
    "Redlines:": "红线：",
    "Project {project}, newest first:": "项目 {project}（最新在前）：",
    "Nothing is saved here yet.": "这里还没有记忆。",
    "There are more than are shown here.": "还有更多未显示。",
    "(to retire {id})": "（提议退役 {id}）",
    "(to replace {id})": "（提议替换 {id}）",
}
_LISTED = 15


def carry_out(
    caller: Caller, adapter: Adapter, command: Command, typed: Typed, payload: Record
) -> str:
    """Returns the receipt."""
    chat = _Chat(caller, adapter, command.is_chinese)
    chat.rest = command.rest
    try:
        # Chinese has no spaces, so "+个人中心…" may be no command at all, and these reach far.
        if command.name in ("redline", "rule", "personal", "project") and not command.is_set_off:
            raise MemcoreError("如果这是一条命令，请在命令后面加一个空格或冒号")
        if command.may_be_code:
            raise MemcoreError(
                "it reads as code or a diff; if it is a command, word it as a sentence, and put any code in a ``` fence"
            )
        folders = [folder for folder in (caller.cwd, payload.get("cwd")) if isinstance(folder, str)]
        impersonation.refuse(adapter, payload, folders, typed.first_line)
        text = typed.filled(command.text)
        if placeholder := re.search(PLACEHOLDER, text):
            raise MemcoreError(
                f"the host passed {placeholder[0]} on without its content; write that out as text"
            )
        if caller.cwd and caller.project().is_unsettled:
            moves.settle(caller)
        getattr(chat, command.name)(text)
        if chat_syntax.parse(command.rest):
            chat.say("Only the first command was carried out; send each by itself.")
        elif command.rest and command.name in chat_syntax.SAVING:
            chat.say("The lines after that were taken as your request, and were not saved.")
    except Exception as error:
        chat.say("+{command} failed: {error}", command=command.word, error=describe(error))
    return "\n".join(map(display.visible, chat.lines))


def _gist(entry: Entry, limit: int = 200) -> str:
    text = display.visible(entry.text)
    return (
        text
        if entry.kind == "redline" or display.size(text) <= limit
        else display.opening(text, limit) + "…"
    )


class _Chat:
    """One method for each command, which takes the rest of the prompt."""

    def __init__(self, caller: Caller, adapter: Adapter, chinese: bool) -> None:
        self.caller = caller
        self.adapter = adapter
        self.chinese = chinese
        self.rest = ""
        self.lines: list[str] = []

    def _words(self, wording: str, **values: object) -> str:
        return (_IN_CHINESE[wording] if self.chinese else wording).format(**values)

    def say(self, wording: str, entry: Entry | None = None, **values: object) -> None:
        self.lines.append(
            self._words(
                wording, **values, **({"id": entry.id, "text": _gist(entry)} if entry else {})
            )
        )

    def _save(self, wording: str, **fields: str) -> None:
        receipt = capture.capture(self.caller, {"source": "user", **fields})
        project = self.caller.project() if receipt.entry.id[0] == "p" else None
        saved = "Already saved as {id}: {text}" if receipt.decision == "unchanged" else wording
        self.say(saved, receipt.entry, project=project.label if project else "")
        self.say("Undo with +retire {id}.", receipt.entry)
        for other in receipt.similar[:2]:
            self.say(
                "It may repeat or contradict {id} ({text}); +retire {id} retires that one.", other
            )
        self.lines += receipt.warnings
        if project and self.adapter.is_window(project):
            self.say(STAYS_IN_WINDOW)

    def remember(self, text: str) -> None:
        self._save("Saved {id} to project {project}: {text}", text=text)

    def redline(self, text: str) -> None:
        self._save("Saved redline {id}, for every project: {text}", text=text, kind="redline")

    def rule(self, text: str) -> None:
        self._save(
            "Saved redline {id}, for project {project} alone: {text}",
            text=text,
            kind="redline",
            scope="project",
        )

    def personal(self, text: str) -> None:
        wording = "Saved {id} as a personal preference, for every project: {text}"
        self._save(wording, text=text, kind="preference", scope="personal")

    def _for_each_id(
        self, text: str, act: Callable[[str, str | None], Receipt], allows_reason: bool = True
    ) -> Iterator[Entry]:
        """Act on each id at the start, with the rest of the line as a reason or a note."""
        ids, note = chat_syntax.ids_and_note(text, allows_reason)
        for entry_id in ids:
            receipt = act(entry_id, display.opening(note, 1000) or None)
            yield receipt.entry
            for old in receipt.replaced:
                self.say("Retired {id}: {text}", old)
            self.lines += receipt.warnings
        if others := [
            other
            for other in chat_syntax.mentioned_ids(f"{note} {self.rest}")
            if other not in map(str.lower, ids)
        ]:
            self.say(
                "{id} was left as it is; to include it, send it by itself.",
                id=", ".join(others[:20]),
            )

    def approve(self, text: str) -> None:
        for entry in self._for_each_id(
            text, lambda id, _: lifecycle.approve(self.caller, id), allows_reason=False
        ):
            outcome = "is retired" if entry.status == "retired" else "is in force"
            self.say(f"Approved; {{id}} {outcome}: {{text}}", entry)

    def reject(self, text: str) -> None:
        for entry in self._for_each_id(text, partial(lifecycle.reject, self.caller)):
            self.say(
                "Rejected {id}; {kept} stays: {text}" if entry.retires else "Rejected {id}: {text}",
                entry,
                kept=entry.retires,
            )

    def retire(self, text: str) -> None:
        def act(entry_id: str, reason: str | None) -> Receipt:
            scope, entry_id = self.caller.locate(entry_id)
            store = Store(scope)
            entry = store.get(entry_id)
            if (
                entry.status == "retired" and not entry.superseded_by
            ):  # the host sent the same prompt twice
                return receipts.receipt(store, "unchanged", entry)
            return lifecycle.retire(self.caller, entry_id, reason=reason)

        for entry in self._for_each_id(text, act):
            self.say("Retired {id}: {text}", entry)

    def overruled(self, text: str) -> None:
        for entry in self._for_each_id(
            text, lambda id, note: lifecycle.feedback(self.caller, id, "overruled", note)
        ):
            self.say("Noted for the audit that {id} was overruled: {text}", entry)

    def project(self, text: str) -> None:
        result = anchor.anchor(self.caller, text)
        own = "This folder is now in project {name}; {copied} entries came along."
        self.say(own, name=result["name"], copied=result["copied"])
        if result["left"]:
            self.say(
                "The entries and redlines of {left} stay there, and no longer apply here.",
                left=result["left"],
            )
        for folder in result["below"]:
            self.say("{folder} has memory of its own, which is now out of sight.", folder=folder)

    def list(self, _: str) -> None:
        def listing(**filters: str) -> Iterator[Entry]:
            return search.listing(
                self.caller, search.Filter(False, **filters), self.lines.append, newest_first=True
            )

        sections = {
            "Waiting for +approve ID or +reject ID:": listing(status="proposed"),
            "Project {project}, newest first:": (
                entry for entry in listing() if not entry.is_redline
            ),
            "Redlines:": iter(block.redlines_among([*listing(kind="redline")][::-1])),
        }
        for heading, entries in sections.items():
            shown = [*islice(entries, _LISTED + 1)]
            if shown:
                self.say(heading, project=self.caller.project().label)
            for entry in shown[:_LISTED]:
                target = (
                    (entry.retires or ", ".join(entry.would_replace))
                    if entry.status == "proposed"
                    else None
                )
                about = (
                    self._words(
                        "(to retire {id})" if entry.retires else "(to replace {id})", id=target
                    )
                    if target
                    else ""
                )
                self.lines.append(f"{entry.id}{about} {_gist(entry, 120)}")
            if len(shown) > _LISTED:
                self.say("There are more than are shown here.")
        if not self.lines:
            self.say("Nothing is saved here yet.")
