"""A Model Context Protocol server on stdio: newline-delimited JSON-RPC. It is how a sandboxed agent writes."""

from __future__ import annotations

import json
import sys
from typing import TYPE_CHECKING, Any

from memcore import __version__
from memcore.errors import MemcoreError, describe
from memcore.mcp.tools import INSTRUCTIONS, TOOLS, Tools

if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO

    from memcore.storage.home import Home
    from memcore.storage.record_file import Record

MAX_MESSAGE = 4 << 20
VERSIONS = (
    "2025-06-18",
    "2025-11-25",
    "2025-03-26",
    "2024-11-05",
)  # the first is offered to any other
PARSE_ERROR, INVALID_REQUEST, NO_SUCH_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602


class ProtocolError(Exception):
    pass


def serve(home: Home, cwd: str, host: str | None) -> None:
    tools = Tools(home, cwd, host)
    for line in _lines(sys.stdin.buffer):
        reply = answer(tools, line)
        if reply:
            sys.stdout.buffer.write(
                json.dumps(reply, ensure_ascii=False).encode("utf-8", "replace") + b"\n"
            )
            sys.stdout.buffer.flush()


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    while line := stream.readline(MAX_MESSAGE + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):  # drop what is past the limit, without holding it
            rest = stream.readline(1 << 20)
        if line.strip():
            yield line


def answer(tools: Tools, line: bytes) -> Record | None:
    """The reply to one line, or None if it needs none."""
    request_id = None
    try:
        if len(line) > MAX_MESSAGE:
            raise ProtocolError(INVALID_REQUEST, f"a message is at most {MAX_MESSAGE >> 20} MB")
        try:
            message = json.loads(line.decode("utf-8-sig"))
        except (ValueError, RecursionError):
            raise ProtocolError(PARSE_ERROR, "the line is not JSON in UTF-8") from None
        if not isinstance(message, dict):
            raise ProtocolError(INVALID_REQUEST, "a message is one JSON object")
        if (
            "result" in message
            or "error" in message
            or ("id" not in message and "method" in message)
        ):
            return None
        if type(message.get("id")) in (str, int):
            request_id = message["id"]
        if request_id is None or not isinstance(message.get("method"), str):
            raise ProtocolError(INVALID_REQUEST, "a request has an id and a method")
        return {
            "jsonrpc": "2.0",
            "id": request_id,
            "result": _result(tools, message["method"], message.get("params")),
        }
    except ProtocolError as error:
        return {
            "jsonrpc": "2.0",
            "id": request_id,
            "error": {"code": error.args[0], "message": error.args[1]},
        }


def _result(tools: Tools, method: str, params: Any) -> Record:
    params = params if isinstance(params, dict) else {}
    if method == "initialize":
        asked = params.get("protocolVersion")
        return {
            "protocolVersion": asked if asked in VERSIONS else VERSIONS[0],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "memcore", "version": __version__},
            "instructions": INSTRUCTIONS,
        }
    if method == "ping":
        return {}
    if method == "tools/list":
        return {"tools": list(TOOLS.values())}
    if method != "tools/call":
        raise ProtocolError(NO_SUCH_METHOD, f"no method {method[:60]!r}")
    name, arguments = params.get("name"), params.get("arguments") or {}
    if not isinstance(name, str) or name not in TOOLS or not isinstance(arguments, dict):
        raise ProtocolError(
            INVALID_PARAMS, f"name one of {', '.join(TOOLS)}, with an object of arguments"
        )
    try:
        text, failed = tools.call(name, arguments), False
    except Exception as error:
        text, failed = (
            ("Refused: " if isinstance(error, MemcoreError) else "Failed: ") + describe(error),
            True,
        )
    return {"content": [{"type": "text", "text": text}], "isError": failed}
