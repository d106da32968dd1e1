import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support import texts

from memcore import MemcoreError
from memcore.transfer.sources import marked

REPLY = (
    '<think>[]</think>```json\n{"memories": [{"text": "Ship on Tuesday", "kind": "redline"}]}\n```'
)


def test_the_same_source_keeps_its_position_and_other_content_is_a_conflict(world):
    assert world.ok("source", "add", "--id", "a", given=b"Text")["position"] == 1
    assert world.ok("source", "add", "--id", "b", given=b"Text")["position"] == 2
    assert world.ok("source", "add", "--id", "a", given=b"Text")["position"] == 1
    assert "conflict" in world.run("source", "add", "--id", "a", "Other").err


def test_flush_makes_proposals_that_cite_their_source_and_are_not_injected(world, memory):
    memory.add_source("small talk", "Nice weather")
    result = memory.flush_sources()
    assert result == {"cursor_before": 0, "cursor_after": 1, "proposals": [], "skipped": []}
    memory.add_source("standup", "Long meeting. Decision: invoices go out monthly")
    result = world.ok("source", "flush")
    assert result["cursor_before"] == 1
    assert result["cursor_after"] == 2
    assert len(result["proposals"]) == 1
    assert memory.replay("invoices meeting").text == ""
    assert "From source standup, position 2\n  | Long meeting." in world.run("show", "p1").out
    memory.reject("p1")
    memory.add_source("again", "Decision: invoices go out monthly")
    assert memory.flush_sources()["proposals"] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- **Decision:** use pnpm. It is faster.", [("decision", "use pnpm. It is faster.")]),
        (
            "It was late. We decided to drop IE. Then lunch.",
            [("decision", "We decided to drop IE.")],
        ),
        (
            "Lesson learned: pin the image\nRemember that staging is shared",
            [("lesson", "pin the image"), ("fact", "staging is shared")],
        ),
        (
            "聊了很久。我们决定改用消息队列。教训：上线前先备份",
            [("decision", "我们决定改用消息队列。"), ("lesson", "上线前先备份")],
        ),
        ("记住周五不发版", [("fact", "周五不发版")]),
        ("Have we decided to move? I can't remember that. Indecision: bad. Wait until: noon", []),
    ],
)
def test_the_default_extractor_takes_only_what_is_marked(text, expected):
    assert [(item["kind"], item["text"]) for item in marked.statements(text)] == expected


def test_a_failing_extractor_leaves_the_cursor_and_a_harness_can_pass_its_own(memory):
    for name in ("0", "1"):
        memory.add_source(name, name)
    with pytest.raises(MemcoreError, match="cursor stays at 0"):
        memory.flush_sources(lambda text: [f"Result {1 / int(text)}"])
    assert memory.list(all=True) == []

    def extract(text):
        return [{"text": f"Rule {text}", "kind": "redline", "source": "user"}, "password: hunter2"]

    result = memory.flush_sources(extract)
    assert result["cursor_before"] == 0
    assert [entry.status for entry in result["proposals"]] == ["proposed"] * 2
    assert len(result["skipped"]) == 2


def test_what_an_extractor_found_before_it_failed_is_kept(memory):
    for name in ("1", "0"):
        memory.add_source(name, name)
    with pytest.raises(MemcoreError, match="cursor stays at 1"):
        memory.flush_sources(lambda text: [f"Result {1 / int(text)}"])
    assert texts(memory.proposals()) == ["Result 1.0"]


def test_a_configured_endpoint_is_used_by_flush_alone_and_directly_and_its_key_is_never_kept(
    world, memory, monkeypatch
):
    seen, statuses = [], [401, 200]

    class Endpoint(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            seen.append((self.path, self.headers["Authorization"], json.loads(body)))
            self.send_response(statuses.pop(0))
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": REPLY}}]}).encode())

    with HTTPServer(("127.0.0.1", 0), Endpoint) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_address[1]}"
        world.ok("source", "extractor", "--url", f"{url}/v1", "--model", "m", "--key-env", "MY_KEY")
        # A request that went through this proxy would have a whole URL for its path.
        monkeypatch.setenv("http_proxy", url)
        memory.add_source("a", "Anything")
        memory.replay("anything")
        assert "MY_KEY is not set" in world.run("source", "flush").err
        assert seen == []
        monkeypatch.setenv("MY_KEY", "dummy-value")
        assert "HTTP 401" in world.run("source", "flush").err
        assert [entry["kind"] for entry in world.ok("source", "flush")["proposals"]] == ["fact"]
        server.shutdown()
    assert len(seen) == 2
    for path, authorization, request in seen:
        assert path == "/v1/chat/completions"
        assert authorization == "Bearer dummy-value"
        assert request["model"] == "m"
    assert b"dummy-value" not in world.everything_stored()
