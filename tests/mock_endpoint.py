"""An OpenAI-compatible endpoint on loopback, whose answers a test writes."""

import json
import random
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple, Optional


class Status(NamedTuple):
    code: int
    retry_after: Optional[str] = None
    body: object = None
    location: Optional[str] = None
    drips: bool = False  # the body comes a byte at a time, for half a minute


# Words that the mock embedder takes to mean the same.
TOPICS = (("feline", "kitten"), ("zeppelin", "airship"), ("marzipan", "confection"))


def vectors_of(texts, model="small", dimensions=64):
    """A text's vector is chance, plus that of any topic which it has a word of."""

    def noise(seed):
        chance = random.Random(f"{model} {seed}")
        return [chance.gauss(0, 1) for _ in range(dimensions)]

    found = []
    for text in texts:
        topics = [topic for topic in TOPICS if any(word in text.lower() for word in topic)]
        found.append(list(map(sum, zip(noise(text), *map(noise, topics * 3)))))
    return found


def embeddings(vectors):
    data = [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)]
    return Status(200, body={"data": data})


def memories(*items):
    return json.dumps({"memories": list(items)})


class MockEndpoint(ThreadingHTTPServer):
    """It plays `script`, and then calls `answer`. Each gives a Status, or a reply's content.

    A request for vectors is answered by `embed`.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}/v1"
        self.script = []
        self.answer = lambda text: memories()
        self.embed = lambda texts: embeddings(vectors_of(texts))
        self.texts = []  # of the requests
        self.bodies = []  # of those requests
        self.embedded = []  # the texts of each request for vectors
        self.fetched = []  # the paths of any GET
        self.waits = []  # of the client
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.server.fetched.append(self.path)
        self.send_error(404)

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/v1/embeddings":
            self.server.embedded.append(request["input"])
            reply = self.server.embed(request["input"])
        else:
            text = request["messages"][-1]["content"]
            self.server.texts.append(text)
            self.server.bodies.append(request)
            reply = self.server.script.pop(0) if self.server.script else self.server.answer(text)
        status = reply if isinstance(reply, Status) else Status(200)
        body = status.body or {"choices": [{"message": {"content": reply}}]}
        with suppress(OSError):  # the client may have given up
            self.send_response(status.code)
            if status.retry_after:
                self.send_header("Retry-After", status.retry_after)
            if status.location:
                self.send_header("Location", status.location)
            self.end_headers()
            for _ in range(300 if status.drips else 0):
                self.wfile.write(b" ")
                time.sleep(0.1)
            self.wfile.write(json.dumps(body).encode())
