"""Transcripts made by hand, with rows of the shape that each host writes."""

import json
import os
import time
from datetime import datetime, timezone

HOSTS = ("claude", "codebuddy", "codex", "gemini", "qwen")


class Transcript:
    def __init__(self, world, host="claude", name=None):
        self.world, self.host = world, host
        self.name = name or os.urandom(4).hex()
        self.path = world.folder("transcripts") / f"{self.name}.jsonl"
        self.seconds = None  # the time of the rows, if it is not now
        if host == "codex":
            self.add({"type": "session_meta", "payload": {"source": "cli"}})
        if host == "gemini":
            self.add({"sessionId": self.name, "projectHash": "88b9", "kind": "main"})

    def add(self, *rows):
        seconds = self.seconds or time.time()
        written = datetime.fromtimestamp(seconds, timezone.utc).isoformat(timespec="milliseconds")
        stamp = int(seconds * 1000) if self.host == "codebuddy" else written[:-6] + "Z"
        with self.path.open("ab") as file:
            for row in rows:
                line = json.dumps({"timestamp": stamp, **row}, ensure_ascii=False)
                file.write(line.encode() + b"\n")
        return self

    def user(self, text, **more):
        rows = {
            "claude": _claude("user", text),
            "codebuddy": _codebuddy("user", "input_text", text),
            "codex": _codex({"type": "UserMessage", "content": [{"type": "text", "text": text}]}),
            "gemini": _gemini("user", [{"text": text}]),
            "qwen": _qwen("user", "real_user", {"text": text}),
        }
        return self.add(rows[self.host] | more)

    def assistant(self, text, **more):
        rows = {
            "claude": _claude("assistant", [{"type": "text", "text": text}]),
            "codebuddy": _codebuddy("assistant", "output_text", text),
            "codex": _codex({"type": "AgentMessage", "content": [{"type": "Text", "text": text}]}),
            "gemini": _gemini("gemini", text),
            "qwen": _qwen("assistant", "assistant_output", {"text": text}),
        }
        return self.add(rows[self.host] | more)

    def edit(self, path, works=True):
        return self.add(*_EDITS[self.host]({"file_path": str(path)}, works))

    def hook(self, prompt, **more):
        """What the hook answers to a prompt of this conversation, which is then recorded."""
        if self.host == "qwen":
            more["submitted_prompt"] = prompt
        if self.host == "gemini":
            more["hook_event_name"] = "BeforeAgent"
        fields = {"host": self.host, "session_id": self.name, "transcript_path": self.path}
        answer = self.world.hook(prompt, **fields | more)
        self.user(prompt)
        return answer

    def turn(self, prompt, answer="Done.", **more):
        self.hook(prompt, **more)
        return self.assistant(answer)


def _claude(role, content):
    return {"parentUuid": None, "type": role, "message": {"role": role, "content": content}}


def _codebuddy(role, kind, text):
    content = [{"type": kind, "text": text}]
    return {"type": "message", "role": role, "content": content, "providerData": {"agent": "cli"}}


def _codex(item):
    return {"type": "event_msg", "payload": {"type": "item_completed", "item": item}}


def _gemini(kind, content):
    return {"id": os.urandom(4).hex(), "type": kind, "content": content}


def _qwen(kind, provenance, part):
    message = {"role": "model" if kind == "assistant" else "user", "parts": [part]}
    return {"parentUuid": None, "type": kind, "provenance": provenance, "message": message}


def _claude_edit(arguments, works):
    yield _claude(
        "assistant", [{"type": "tool_use", "id": "c", "name": "Edit", "input": arguments}]
    )
    result = {"type": "tool_result", "tool_use_id": "c", "content": "RESULT", "is_error": not works}
    yield _claude("user", [result])


def _codebuddy_edit(arguments, works):
    call = {"callId": "c", "name": "Write", "providerData": {}}
    yield call | {"type": "function_call", "arguments": json.dumps(arguments)}
    status = "completed" if works else "incomplete"
    yield call | {"type": "function_call_result", "status": status, "output": {"text": "RESULT"}}


def _codex_edit(arguments, works):
    changes = {arguments["file_path"]: {"type": "add"}}
    status = "completed" if works else "failed"
    yield _codex({"type": "FileChange", "changes": changes, "status": status, "stdout": "RESULT"})


def _gemini_edit(arguments, works):
    row = _gemini("gemini", "")
    call = {"id": row["id"] + "_0", "name": "write_file", "args": arguments}
    yield row
    for status in ("scheduled", "success" if works else "error"):
        yield row | {"toolCalls": [call | {"status": status}]}
    yield _gemini("user", [{"functionResponse": {"response": {"output": "RESULT"}}}])


def _qwen_edit(arguments, works):
    call = {"id": "c", "name": "edit", "args": arguments}
    yield _qwen("assistant", "assistant_output", {"functionCall": call})
    result = _qwen("tool_result", "tool_result", {"functionResponse": {"response": "RESULT"}})
    yield result | {"toolCallResult": {"callId": "c", "status": "success" if works else "error"}}


_EDITS = {
    "claude": _claude_edit,
    "codebuddy": _codebuddy_edit,
    "codex": _codex_edit,
    "gemini": _gemini_edit,
    "qwen": _qwen_edit,
}
