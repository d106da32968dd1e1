import json
import threading
from http.client import HTTPConnection

import pytest
from support import ids

from memcore.console import server


class Client:
    def __init__(self, console):
        self.console = console
        self.link = console.new_link().removeprefix(f"http://{console.host}")
        self.headers = {}
        response, _ = self.request("GET", self.link)
        self.root = response.headers["Location"]
        self.headers = {
            "Cookie": response.headers["Set-Cookie"].split(";")[0],
            "Origin": f"http://{console.host}",
        }

    def request(self, method, path, body=None, **changed):
        connection = HTTPConnection(self.console.host)
        headers = {name: value for name, value in (self.headers | changed).items() if value}
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        return response, response.read()

    def call(self, name, **request):
        _, body = self.request("POST", f"{self.root}api/{name}", json.dumps(request))
        return json.loads(body)


@pytest.fixture
def client(request, world):
    world.memory().capture("Never push to main", kind="redline")
    world.memory(actor="agent").capture("Proposed", kind="redline")
    actor = getattr(request, "param", "user")
    with server.Console(world.memory(actor=actor)) as console:
        threading.Thread(target=console.serve_forever, args=[0.01]).start()
        yield Client(console)
        console.shutdown()


def test_a_link_works_once_and_only_for_a_while(client, monkeypatch):
    monkeypatch.setattr(server, "LINK_SECONDS", -1)
    expired = client.console.new_link().removeprefix(f"http://{client.console.host}")
    for link in (client.link, expired):
        response, _ = client.request("GET", link, Cookie=None)
        assert response.status == 403
    assert client.console.server_address[0] == "127.0.0.1"


@pytest.mark.parametrize(
    "changed",
    [
        {"Cookie": None},
        {"Cookie": "memcore=x"},
        {"Host": "example.com"},
        {"Origin": "http://example.com"},
        {"Origin": None},
    ],
)
def test_a_request_without_the_session_or_from_elsewhere_gets_nothing(client, changed):
    response, body = client.request("POST", f"{client.root}api/memories", **changed)
    assert response.status == 403
    assert b"Never push" not in body


def test_only_the_pages_own_files_are_served_under_a_strict_policy(client):
    response, _ = client.request("GET", client.root)
    assert response.status == 200
    assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")
    response, _ = client.request("GET", client.root + "../server.py")
    assert response.status == 404


@pytest.mark.parametrize("client", ["agent"], indirect=True)
def test_an_agents_console_cannot_approve_or_change_redlines(client, memory):
    for name, request in (
        ("approve", {"id": "g2"}),
        ("decide", {"section": "redlines", "action": "retire", "ids": ["g1"]}),
        ("finish", {}),
    ):
        assert "only the user" in client.call(name, **request)["error"]
    assert client.call("supersede", id="g1", text="Weaker", source="user")["decision"] == "proposed"
    assert ids(memory.list()) == ["g1"]


def test_the_user_can_look_at_another_project(world, client):
    world.memory(world.folder("other")).capture("In the other project")
    _, other = client.call("projects")["projects"]
    assert ids(client.call("memories", project=other["id"])["entries"]) == ["p1", "g1"]
    assert ids(client.call("memories")["entries"]) == ["g1"]
