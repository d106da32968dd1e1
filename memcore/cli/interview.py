"""The audit in a terminal: one key for each item, each answer saved at once."""

from __future__ import annotations

import locale
import os
import sys
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from memcore.cli import layout
from memcore.errors import MemcoreError
from memcore.review import audit
from memcore.util import clock, display

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.cli.invocation import Invocation
    from memcore.model.entry import Entry
    from memcore.storage.record_file import Record

_WORDS = {
    "title": (
        "Audit of the redlines and {project}. Last finished: {date}.",
        "审计：红线与项目 {project}。上次完成：{date}。",
    ),
    "never": ("never", "从未"),
    "redlines": ("Redline", "红线"),
    "proposals": ("Waiting proposal", "待批提议"),
    "pairs": ("These may contradict or repeat each other", "可能矛盾或重复"),
    "disputed": ("Decided one way here, and another way elsewhere", "在不同机器上作了不同的决定"),
    "keys disputed": (
        "[k]eep it in force  [e]dit wording  [r]etire  [s]kip  [q]uit",
        "[k]保持生效  [e]改写  [r]退役  [s]跳过  [q]退出",
    ),
    "is retired": ("now retired", "当前已退役"),
    "overruled": ("Overruled", "曾被否定"),
    "expired": ("Expired", "已过期"),
    "unused": ("Old, and never recalled", "陈旧且从未被召回"),
    "questions": (
        "Does it still hold? Was anything it led to overruled this quarter?",
        "它仍然成立吗？本季度它导致的做法被否定过吗？",
    ),
    "facts": (
        "{age_days} days old · about {tokens} tokens · this quarter: overruled {overruled}, helpful {helpful}",
        "已存在 {age_days} 天 · 约 {tokens} token · 本季度：被否定 {overruled} 次，有帮助 {helpful} 次",
    ),
    "retires": ("proposes to retire {id}", "提议退役 {id}"),
    "supersedes": ("would replace {id}", "将替换 {id}"),
    "keys": (
        "[k]eep  [e]dit wording  [r]etire  [o]verruled  [s]kip  [q]uit",
        "[k]保留  [e]改写  [r]退役  [o]被否定过  [s]跳过  [q]退出",
    ),
    "keys proposals": (
        "[k]eep: approve  [e]dit wording  [r]eject  [s]kip  [q]uit",
        "[k]批准  [e]改写  [r]拒绝  [s]跳过  [q]退出",
    ),
    "keys pairs": (
        "[k]eep both  retire [1] or [2]  [e]dit 2 to stand for both  [s]kip  [q]uit",
        "[k]都保留  退役 [1] 或 [2]  [e]改写 2 以合并两条  [s]跳过  [q]退出",
    ),
    "wording": ("New wording (empty to go back): ", "新的表述（留空返回）："),
    "note": ("What happened (optional): ", "发生了什么（可留空）："),
    "candidate": (
        "Noted. That makes it a candidate for retirement.",
        "已记录。它因此成为退役候选。",
    ),
    "keep": ("kept {id}", "已保留 {id}"),
    "reword": ("reworded as {id}", "已改写为 {id}"),
    "retire": ("retired {id}", "已退役 {id}"),
    "undo": ("; undo: {command}", "；撤销：{command}"),
    "more": ("{count} more wait for the next audit.", "另有 {count} 项留待下次审计。"),
    "finished": (
        "The audit is finished, and today's date is recorded.",
        "审计完成，已记录今天的日期。",
    ),
    "stopped": ("Stopped. Your answers so far are saved.", "已停止。已作出的决定都已保存。"),
}


def _is_chinese() -> bool:
    chosen = (
        next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), None)
        or locale.getlocale()[0]
        or ""
    )
    return chosen.lower().startswith(("zh", "chinese"))


def _say(name: str, /, **values: object) -> str:
    return _WORDS[name][_is_chinese()].format(**values)


def _title(report: Record) -> str:
    date = clock.local(report["audited_at"]) if report["audited_at"] else _say("never")
    return _say("title", project=display.visible(report["project"]), date=date)


def _entry_lines(entry: Entry, label: str = "") -> Iterator[str]:
    yield from layout.table([(label + entry.id, entry.text)], "  ")
    facts = [f"{entry.date} · {entry.source}", _say("facts", **entry)]
    if entry.status == "proposed":
        facts += [_say("retires", id=entry.retires)] if entry.retires else []
        facts += [_say("supersedes", id=replaced) for replaced in entry.would_replace]
    if entry.status == "retired":
        facts.append(_say("is retired"))
    for line in (
        " · ".join(facts),
        *(f"“{note}”" for note in (*entry["notes"], *filter(None, [entry.reason]))),
    ):
        yield " " * (len(label + entry.id) + 4) + display.visible(line)


def _item_lines(entries: list[Entry]) -> Iterator[str]:
    for number, entry in enumerate(entries, 1):
        yield from _entry_lines(entry, f"[{number}] " if len(entries) > 1 else "")


def _left_over(report: Record) -> list[str]:
    count = sum(total - len(report[section]) for section, total in report["totals"].items())
    return [_say("more", count=count)] if count else []


def written(report: Record) -> Iterator[str]:
    yield _title(report)
    for section in filter(report.get, audit.SECTIONS):
        yield ""
        yield f"{_say(section)} ({report['totals'][section]})" + (
            f": {_say('questions')}" if section == "redlines" else ""
        )
        for found in report[section]:
            yield from _item_lines(found if section == "pairs" else [found])
    yield from _left_over(report)


if sys.platform == "win32":
    import msvcrt

    @contextmanager
    def _single_keys() -> Iterator[None]:
        yield

    def _next_key() -> str:
        key = msvcrt.getwch()
        return (
            key + msvcrt.getwch() if key in "\x00\xe0" else key
        )  # an arrow or function key is two

else:
    import select
    import termios
    import tty

    @contextmanager
    def _single_keys() -> Iterator[None]:
        saved = termios.tcgetattr(0)
        try:
            tty.setcbreak(0, termios.TCSANOW)
            yield
        finally:
            termios.tcsetattr(0, termios.TCSANOW, saved)

    def _next_key() -> str:
        key = os.read(0, 1)
        if (
            key == b"\x1b" and select.select([0], [], [], 0.05)[0]
        ):  # an arrow or function key, whose tail is no answer
            key += os.read(0, 16)
        return key.decode("ascii", "replace")


def _key(menu: str, keys: str) -> str:
    with _single_keys():
        print(f"  {menu} ", end="", flush=True)
        while (key := _next_key().lower()) not in (*keys, "", "\x03", "\x04"):
            pass
    print(key if key.isprintable() else "")
    if key in ("q", "", "\x03", "\x04"):
        raise EOFError
    return key


def _ask(call: Invocation, section: str, entries: list[Entry], gone: set[str]) -> None:
    ids = [entry.id for entry in entries]
    keys = {"pairs": "k12esq", "proposals": "kersq", "disputed": "kersq"}.get(section, "kerosq")
    while (
        key := _key(_say(f"keys {section}" if f"keys {section}" in _WORDS else "keys"), keys)
    ) != "s":
        action = {"k": "keep", "e": "reword"}.get(key, "retire")
        order = ids[::-1] if key in "2e" else ids
        try:
            if key == "o":
                call.memory.feedback(ids[0], "overruled", input(f"  {_say('note')}"))
                print(f"  {_say('candidate')}")
                continue
            text = input(f"  {_say('wording')}").strip() if key == "e" else None
            if text == "":
                continue
            receipt = audit.decide(call.caller, section, action, order, text)
        except MemcoreError as error:
            print(f"  {error}")
            continue
        gone.update(
            order[: {"keep": 0, "retire": 1, "reword": 2}[action]],
            [receipt.entry.id] * (receipt.entry.status == "retired"),
        )
        undo = _say("undo", command=call.line(*receipt.undo)) if receipt.undo else ""
        print(
            f"  {_say('retire' if receipt.entry.status == 'retired' else action, id=receipt.entry.id)}{undo}"
        )
        return


def conduct(call: Invocation, report: Record) -> None:
    with suppress(ImportError):
        import readline  # noqa: F401  (line editing for input(), with wide characters)
    print(_title(report))
    items = audit.items(report)
    gone: set[str] = set()
    try:
        for number, item in enumerate(items, 1):
            if gone.isdisjoint(entry.id for entry in item["entries"]):
                print(
                    f"\n{number}/{len(items)}  {_say(item['section'])}",
                    *_item_lines(item["entries"]),
                    sep="\n",
                )
                if item["section"] == "redlines":
                    print(f"  {_say('questions')}")
                _ask(call, item["section"], item["entries"], gone)
    except (EOFError, KeyboardInterrupt):
        print(f"\n{_say('stopped')}")
        return
    audit.finish(call.caller)
    print("", *_left_over(report), _say("finished"), sep="\n")
