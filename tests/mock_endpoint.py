"""An OpenAI-compatible endpoint on loopback, whose answers a test writes."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple, Optional


class Status(NamedTuple):
    code: int
    retry_after: Optional[str] = None
    body: object = None


def memories(*items):
    return json.dumps({"memories": list(items)})


class MockEndpoint(ThreadingHTTPServer):
    """It plays `script`, and then calls `answer`. Each gives a Status, or a reply's content."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}/v1"
        self.script = []
        self.answer = lambda text: memories()
        self.texts = []  # of the requests
        self.waits = []  # of the client
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text = request["messages"][-1]["content"]
        self.server.texts.append(text)
        reply = self.server.script.pop(0) if self.server.script else self.server.answer(text)
        status = reply if isinstance(reply, Status) else Status(200)
        body = status.body or {"choices": [{"message": {"content": reply}}]}
        with suppress(OSError):  # the client may have given up
            self.send_response(status.code)
            if status.retry_after:
                self.send_header("Retry-After", status.retry_after)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())
