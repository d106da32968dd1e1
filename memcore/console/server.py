"""Serves the console on loopback, to the one browser that was given a link."""

from __future__ import annotations

import html
import json
import os
import secrets
import time
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import TYPE_CHECKING, Any

from memcore import messages
from memcore.console import api
from memcore.errors import MemcoreError, describe

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from memcore.memory import Memory
    from memcore.model.types import JsonObject

LINK_SECONDS = 60
MAX_BODY = 2 << 20
_STATIC = os.path.join(os.path.dirname(os.path.abspath(__file__)), "static")
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}

# A link's request has no cookie, so only the browser that spent it can know where it leads. That
# browser may keep the redirect, and then follows it without asking again.
_KEEP_REDIRECT = "private, max-age=2592000"
_SIGNED_OUT_PAGE = """<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · memcore</title>
<link rel="stylesheet" href="/signed-out.css">
<main><h1>{title}</h1><p>{reason}</p><p>{advice}</p></main>
</html>
"""
_SIGNED_OUT_STYLE = b"""
:root { color-scheme: light dark; font: 16px/1.6 system-ui, sans-serif; }
main { max-width: 36rem; margin: 18vh auto 0; padding: 0 20px; overflow-wrap: anywhere; }
h1 { font-size: 1.4rem; }
code { display: block; margin-top: .5em; padding: .7em 1em; background: #8882; user-select: all; }
"""


class Console(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # on Windows it would let another program take the port

    def __init__(self, memory: Memory, port: int = 0) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise MemcoreError("server.cannot_listen", port=port, cause=error.strerror) from None
        self.api = api.Api(memory)
        self.host = f"127.0.0.1:{self.server_address[1]}"
        self.command = memory.command("console")
        self.enter_gives_link = False
        self.links: dict[str, float] = {}
        self.cookie = f"memcore={secrets.token_urlsafe(32)}"
        # A cookie goes to every port of its host, so this one is tied to a path of its own.
        self.root = f"/{secrets.token_hex(8)}/"

    def server_bind(self) -> None:
        # HTTPServer's own asks DNS for this machine's name, which can take seconds.
        TCPServer.server_bind(self)

    def new_link(self) -> str:
        path = f"/open/{secrets.token_urlsafe(24)}"
        self.links[path] = time.monotonic() + LINK_SECONDS
        return f"http://{self.host}{path}"

    def advice(self) -> str:
        """How to get a new link."""
        if self.enter_gives_link:
            return messages.say("server.new_link")
        return messages.say("server.run_again", command=self.command)

    def signed_out_page(self) -> str:
        command = html.escape(self.command)
        return _SIGNED_OUT_PAGE.format(
            language="zh-CN" if messages.language() == "zh" else "en",
            title=messages.say("server.signed_out"),
            reason=messages.say("server.link_works_once", seconds=LINK_SECONDS),
            advice=html.escape(self.advice()).replace(command, f"<code>{command}</code>"),
        )

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A browser that drops a connection is no news."""


class _Handler(BaseHTTPRequestHandler):
    server: Console
    timeout = 30

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not logged: their paths hold the session."""

    def _send(
        self, status: HTTPStatus, body: bytes = b"", kind: str = "text/plain", **headers: str
    ) -> None:
        self.send_response(status)
        own = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        given = {name.replace("_", "-"): value for name, value in headers.items()}
        for name, value in (_HEADERS | own | given).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def _speaking(self) -> AbstractContextManager[None]:
        is_chinese = self.headers.get("Accept-Language", "").startswith("zh")
        return messages.speaking("zh" if is_chinese else "en")

    def _is_from_here(self) -> bool:
        origin = f"http://{self.server.host}"
        return (
            self.headers["Host"] == self.server.host
            and self.headers.get("Origin", origin if self.command == "GET" else None) == origin
            and self.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        )

    def _route(self) -> str | None:
        """The path within the session, or None after a refusal."""
        cookies = [cookie.strip().encode() for cookie in self.headers.get("Cookie", "").split(";")]
        has_session = any(
            secrets.compare_digest(cookie, self.server.cookie.encode()) for cookie in cookies
        )
        if self._is_from_here() and has_session and self.path.startswith(self.server.root):
            return self.path[len(self.server.root) :]
        with self._speaking():
            self._refuse()
        return None

    def _refuse(self) -> None:
        if self.headers["Host"] != self.server.host:
            self._send(HTTPStatus.FORBIDDEN)  # another site could read the path in the advice
        elif self.command == "GET":
            self._send(HTTPStatus.FORBIDDEN, self.server.signed_out_page().encode(), "text/html")
        else:
            self._send(HTTPStatus.FORBIDDEN, self.server.advice().encode())

    def do_GET(self) -> None:
        if self._is_from_here() and self.server.links.pop(self.path, 0) > time.monotonic():
            cookie = f"{self.server.cookie}; Path={self.server.root}; HttpOnly; SameSite=Strict"
            return self._send(
                HTTPStatus.SEE_OTHER,
                Location=self.server.root,
                Set_Cookie=cookie,
                Cache_Control=_KEEP_REDIRECT,
            )
        if self.path == "/signed-out.css":
            return self._send(HTTPStatus.OK, _SIGNED_OUT_STYLE, "text/css")
        name = self._route()
        if name is None:
            return None
        if name == "words.json":
            return self._send(HTTPStatus.OK, json.dumps(api.words()).encode(), "application/json")
        name = name or "index.html"
        if name not in os.listdir(_STATIC):
            return self._send(HTTPStatus.NOT_FOUND)
        with open(os.path.join(_STATIC, name), "rb") as file:
            return self._send(HTTPStatus.OK, file.read(), _TYPES[os.path.splitext(name)[1]])

    def do_POST(self) -> None:
        name = self._route()
        if name is None:
            return
        with self._speaking():
            status, answer = self._answer(name.removeprefix("api/"))
        self._send(status, json.dumps(answer).encode(), "application/json")

    def _answer(self, call: str) -> tuple[HTTPStatus, object]:
        try:
            return HTTPStatus.OK, self.server.api.call(call, self._request())
        except (MemcoreError, OSError) as error:
            return HTTPStatus.BAD_REQUEST, {"error": str(error)}
        except Exception as error:
            return HTTPStatus.INTERNAL_SERVER_ERROR, {"error": describe(error)}

    def _request(self) -> JsonObject:
        try:
            size = int(self.headers.get("Content-Length", ""))
            request = json.loads(self.rfile.read(size)) if 0 < size <= MAX_BODY else None
        except (ValueError, RecursionError):
            request = None
        if not isinstance(request, dict):
            raise MemcoreError("server.bad_request", megabytes=MAX_BODY >> 20)
        return request
