"""The protocol: JSON-RPC, one message or batch on each line.

Since 2026-07-28 each request names its version. The earlier versions agree on one in `initialize`.
Both kinds are served side by side, and neither needs any state.
"""

from __future__ import annotations

import json
import sys
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.mcp.tools import TOOLS
from memcore.tools.call import failure
from memcore.tools.schemas import tool_named
from memcore.version import VERSION

if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO

    from memcore.mcp.tools import Tools
    from memcore.model.types import JsonObject
    from memcore.tools.schemas import Tool

MAX_MESSAGE = 4 << 20
CURRENT_VERSION = "2026-07-28"
HANDSHAKE_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
VERSIONS = (CURRENT_VERSION, *HANDSHAKE_VERSIONS)
PARSE_ERROR = -32700
INVALID_REQUEST = -32600
NO_SUCH_METHOD = -32601
INVALID_PARAMS = -32602
UNSUPPORTED_VERSION = -32022

_META = "io.modelcontextprotocol/"  # how the protocol's own keys in `_meta` start
_SERVER = {"name": "memcore", "version": VERSION}
_INSTRUCTIONS = (
    "memcore is the user's memory across conversations. "
    "Relevant entries arrive with each prompt in a [memcore] block. "
    "Save with memory_remember what will still matter in a later conversation."
)
# Asking again costs next to nothing, and a kept answer could outlast an upgrade.
_CACHING = {"ttlMs": 0, "cacheScope": "public"}


class ProtocolError(Exception):
    def __init__(self, code: int, message: str, **details: object) -> None:
        super().__init__(message)
        self.error = {"code": code, "message": message, **details}

    def reply(self, request_id: object = None) -> JsonObject:
        return {"jsonrpc": "2.0", "id": request_id, "error": self.error}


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


def answer(tools: Tools, line: bytes) -> JsonObject | list[JsonObject] | None:
    """The reply to one line, or None if it needs none."""
    try:
        parsed = _parsed(line)
    except ProtocolError as error:
        return error.reply()
    if isinstance(parsed, list) and parsed:  # a batch, as 2025-03-26 allows
        return [reply for message in parsed if (reply := _reply(tools, message))] or None
    return _reply(tools, parsed)


def _parsed(line: bytes) -> object:
    if len(line) > MAX_MESSAGE:
        raise ProtocolError(INVALID_REQUEST, f"a message is at most {MAX_MESSAGE >> 20} MB")
    try:
        return json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        raise ProtocolError(PARSE_ERROR, "the line is not JSON in UTF-8") from None


def _reply(tools: Tools, message: object) -> JsonObject | None:
    if not isinstance(message, dict):
        return ProtocolError(INVALID_REQUEST, "a message is a JSON object").reply()
    is_response = "result" in message or "error" in message
    is_notification = "method" in message and "id" not in message
    if is_response or is_notification:
        return None
    request_id = message["id"] if type(message.get("id")) in (str, int) else None
    method, params = message.get("method"), _object(message.get("params"))
    try:
        if request_id is None or not isinstance(method, str):
            raise ProtocolError(INVALID_REQUEST, "a request has an id and a method")
        if not _is_current(method, params):
            result = _handshake_result(tools, method, params)
        elif method == "subscriptions/listen":
            return _acknowledgement(request_id)
        else:
            result = _current_result(tools, method, params)
    except ProtocolError as error:
        return error.reply(request_id)
    return {"jsonrpc": "2.0", "id": request_id, "result": result}


def _object(value: object) -> JsonObject:
    return value if isinstance(value, dict) else {}


def _is_current(method: str, params: JsonObject) -> bool:
    """Whether a request is in the current version. One in a version that is unknown is refused."""
    meta = _object(params.get("_meta"))
    version = meta.get(f"{_META}protocolVersion")
    is_earlier = version is None or version in HANDSHAKE_VERSIONS
    if method == "initialize" or (is_earlier and method != "server/discover"):
        return False
    if isinstance(version, str) and version not in VERSIONS:
        data = {"supported": VERSIONS, "requested": version}
        raise ProtocolError(UNSUPPORTED_VERSION, "unsupported protocol version", data=data)
    if not (isinstance(version, str) and isinstance(meta.get(f"{_META}clientCapabilities"), dict)):
        needed = f"{_META}protocolVersion and {_META}clientCapabilities"
        raise ProtocolError(INVALID_PARAMS, f"_meta needs {needed}")
    return True


def _introduction(tools: Tools) -> JsonObject:
    instructions = _INSTRUCTIONS if tools.are_offered else ""
    return {"capabilities": {"tools": {}}, "instructions": instructions}


def _current_result(tools: Tools, method: str, params: JsonObject) -> JsonObject:
    if method == "server/discover":
        result: JsonObject = {"supportedVersions": VERSIONS, **_introduction(tools)}
    else:
        result = _result(tools, method, params)
    if method in ("server/discover", "tools/list"):
        result.update(_CACHING)
    return {**result, "resultType": "complete", "_meta": {f"{_META}serverInfo": _SERVER}}


def _acknowledgement(request_id: object) -> JsonObject:
    """The tools never change, so a subscription is to nothing, and stays open in silence."""
    params = {"notifications": {}, "_meta": {f"{_META}subscriptionId": request_id}}
    method = "notifications/subscriptions/acknowledged"
    return {"jsonrpc": "2.0", "method": method, "params": params}


def _handshake_result(tools: Tools, method: str, params: JsonObject) -> JsonObject:
    if method != "initialize":
        return _result(tools, method, params)
    asked = params.get("protocolVersion")
    version = asked if asked in HANDSHAKE_VERSIONS else HANDSHAKE_VERSIONS[0]
    return {"protocolVersion": version, "serverInfo": _SERVER, **_introduction(tools)}


def _result(tools: Tools, method: str, params: JsonObject) -> JsonObject:
    if method == "ping":
        return {}
    if method == "tools/list":
        return {"tools": list(map(_described, TOOLS)) if tools.are_offered else []}
    if method == "tools/call":
        return _call(tools, params.get("name"), params.get("arguments") or {})
    raise ProtocolError(NO_SUCH_METHOD, f"no method {method[:60]!r}")


def _described(tool: Tool) -> JsonObject:
    return {
        "name": tool.name,
        "description": tool.description,
        "inputSchema": tool.schema(),
        "annotations": {
            "readOnlyHint": tool.only_reads,
            "destructiveHint": False,
            "openWorldHint": False,
        },
    }


def _call(tools: Tools, name: object, arguments: object) -> JsonObject:
    try:
        tool = tool_named(name, TOOLS)
    except MemcoreError as error:
        raise ProtocolError(INVALID_PARAMS, str(error)) from None
    if not isinstance(arguments, dict):
        raise ProtocolError(INVALID_PARAMS, "the arguments are a JSON object")
    try:
        return _tool_result(tools.call(tool.name, arguments), is_error=False)
    except Exception as error:
        return _tool_result(failure(error), is_error=True)


def _tool_result(text: str, is_error: bool) -> JsonObject:
    return {"content": [{"type": "text", "text": text}], "isError": is_error}
