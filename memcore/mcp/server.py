"""The protocol: JSON-RPC, one message on each line."""

from __future__ import annotations

import json
import sys
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError, describe
from memcore.mcp.schemas import INSTRUCTIONS, TOOLS
from memcore.version import VERSION

if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO

    from memcore.mcp.tools import Tools
    from memcore.model.types import JsonObject

MAX_MESSAGE = 4 << 20
USUAL_VERSION = "2025-06-18"  # offered to a client that asks for an unknown one
VERSIONS = ("2025-11-25", USUAL_VERSION, "2025-03-26", "2024-11-05")
PARSE_ERROR = -32700
INVALID_REQUEST = -32600
NO_SUCH_METHOD = -32601
INVALID_PARAMS = -32602


class ProtocolError(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


def serve(tools: Tools) -> None:
    for line in _lines(sys.stdin.buffer):
        if reply := answer(tools, line):
            text = json.dumps(reply, ensure_ascii=False)
            sys.stdout.buffer.write(text.encode("utf-8", "replace") + b"\n")
            sys.stdout.buffer.flush()


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    while line := stream.readline(MAX_MESSAGE + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):  # drop what is past the limit, without holding it
            rest = stream.readline(1 << 20)
        if line.strip():
            yield line


def answer(tools: Tools, line: bytes) -> dict[str, object] | None:
    """The reply to one line, or None if it needs none."""
    reply: dict[str, object] = {"jsonrpc": "2.0", "id": None}
    try:
        message = _parsed(line)
        is_response = "result" in message or "error" in message
        is_notification = "method" in message and "id" not in message
        if is_response or is_notification:
            return None
        if type(message.get("id")) in (str, int):
            reply["id"] = message["id"]
        if reply["id"] is None or not isinstance(message.get("method"), str):
            raise ProtocolError(INVALID_REQUEST, "a request has an id and a method")
        params = message.get("params")
        reply["result"] = _result(
            tools, message["method"], params if isinstance(params, dict) else {}
        )
    except ProtocolError as error:
        reply["error"] = {"code": error.code, "message": str(error)}
    return reply


def _parsed(line: bytes) -> JsonObject:
    if len(line) > MAX_MESSAGE:
        raise ProtocolError(INVALID_REQUEST, f"a message is at most {MAX_MESSAGE >> 20} MB")
    try:
        message = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        raise ProtocolError(PARSE_ERROR, "the line is not JSON in UTF-8") from None
    if not isinstance(message, dict):
        raise ProtocolError(INVALID_REQUEST, "a message is one JSON object")
    return message


def _result(tools: Tools, method: str, params: JsonObject) -> dict[str, object]:
    if method == "initialize":
        asked = params.get("protocolVersion")
        return {
            "protocolVersion": asked if asked in VERSIONS else USUAL_VERSION,
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "memcore", "version": VERSION},
            "instructions": INSTRUCTIONS if tools.are_offered else "",
        }
    if method == "ping":
        return {}
    if method == "tools/list":
        return {"tools": [tool.as_json() for tool in TOOLS.values() if tools.are_offered]}
    if method == "tools/call":
        return _call(tools, params.get("name"), params.get("arguments") or {})
    raise ProtocolError(NO_SUCH_METHOD, f"no method {method[:60]!r}")


def _call(tools: Tools, name: object, arguments: object) -> dict[str, object]:
    if not isinstance(name, str) or name not in TOOLS or not isinstance(arguments, dict):
        names = ", ".join(TOOLS)
        raise ProtocolError(INVALID_PARAMS, f"name one of {names}, with an object of arguments")
    try:
        return _tool_result(tools.call(name, arguments), is_error=False)
    except MemcoreError as error:
        return _tool_result(f"Refused: {error}", is_error=True)
    except Exception as error:
        return _tool_result(f"Failed: {describe(error)}", is_error=True)


def _tool_result(text: str, is_error: bool) -> dict[str, object]:
    return {"content": [{"type": "text", "text": text}], "isError": is_error}
