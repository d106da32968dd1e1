"""The server accepts what each version of the protocol that it advertises allows."""

import json

import pytest
from support import texts

from memcore.mcp import server
from memcore.mcp.tools import Tools

FACT = "The staging database listens on port 6543"
SAVE = {"name": "memory_remember", "arguments": {"text": FACT}}
EARLIER = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"]
VERSION = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
CURRENT = {VERSION: "2026-07-28", CAPABILITIES: {}}
NOTIFICATION = {"jsonrpc": "2.0", "method": "notifications/initialized"}


def request(method, id=1, **params):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


@pytest.fixture
def send(memory):
    tools = Tools(memory, None)
    return lambda message: json.loads(
        json.dumps(server.answer(tools, json.dumps(message).encode()))
    )


def test_discovery_lists_every_version(send):
    result = send(request("server/discover", _meta=CURRENT))["result"]
    assert result["supportedVersions"] == ["2026-07-28", *EARLIER]
    assert result["capabilities"] == {"tools": {}}
    assert "memory_remember" in result["instructions"]


def test_a_current_request_needs_no_handshake(send, memory):
    result = send(request("tools/call", _meta=CURRENT, **SAVE))["result"]
    assert result["resultType"] == "complete"
    assert result["_meta"]["io.modelcontextprotocol/serverInfo"]["name"] == "memcore"
    assert texts(memory.list()) == [FACT]


@pytest.mark.parametrize("method", ["server/discover", "tools/list"])
def test_a_current_listing_says_how_long_it_may_be_kept(send, method):
    result = send(request(method, _meta=CURRENT))["result"]
    assert (result["ttlMs"], result["cacheScope"]) == (0, "public")


def test_an_unknown_version_is_told_the_known_ones_and_nothing_is_done(send, memory):
    error = send(request("tools/call", _meta={**CURRENT, VERSION: "2099-01-01"}, **SAVE))["error"]
    assert error["code"] == -32022
    assert error["data"] == {"supported": ["2026-07-28", *EARLIER], "requested": "2099-01-01"}
    assert memory.list() == []


@pytest.mark.parametrize("meta", [{VERSION: "2026-07-28"}, {**CURRENT, VERSION: [2026]}])
def test_a_current_request_needs_its_version_and_capabilities(send, meta):
    assert send(request("tools/list", _meta=meta))["error"]["code"] == -32602


def test_a_subscription_is_acknowledged_as_one_to_nothing(send):
    wanted = {"toolsListChanged": True}
    reply = send(request("subscriptions/listen", "s", _meta=CURRENT, notifications=wanted))
    assert reply == {
        "jsonrpc": "2.0",
        "method": "notifications/subscriptions/acknowledged",
        "params": {"notifications": {}, "_meta": {"io.modelcontextprotocol/subscriptionId": "s"}},
    }


@pytest.mark.parametrize(
    ("asked", "agreed"), [*zip(EARLIER, EARLIER), ("2026-07-28", "2025-11-25")]
)
def test_the_handshake_agrees_on_a_version_that_has_one(send, asked, agreed):
    send(request("server/discover", _meta=CURRENT))  # a client may have given up waiting for this
    assert send(request("initialize", protocolVersion=asked))["result"]["protocolVersion"] == agreed


@pytest.mark.parametrize("meta", [None, {"progressToken": 1}, {VERSION: "2025-11-25"}])
def test_an_earlier_version_is_not_sent_the_fields_of_the_current_one(send, meta):
    assert list(send(request("tools/list", _meta=meta))["result"]) == ["tools"]
    assert send(request("ping", _meta=meta))["result"] == {}


def test_a_batch_gets_one_reply_for_each_request(send, memory):
    batch = [request("tools/call", "a", **SAVE), NOTIFICATION, [], request("unknown", "b")]
    saved, malformed, unknown = send(batch)
    assert (saved["id"], saved["result"]["isError"]) == ("a", False)
    assert (malformed["id"], malformed["error"]["code"]) == (None, -32600)
    assert (unknown["id"], unknown["error"]["code"]) == ("b", -32601)
    assert texts(memory.list()) == [FACT]


def test_a_batch_of_notifications_gets_no_reply(send):
    assert send([NOTIFICATION, NOTIFICATION]) is None
