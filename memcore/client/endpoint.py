"""Posts JSON to an OpenAI-compatible API, within a time budget."""

from __future__ import annotations

import ipaddress
import json
import os
import queue
import re
import threading
import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from functools import partial
from http.client import HTTPException
from typing import TYPE_CHECKING
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from memcore.client import UnavailableError, complaints
from memcore.errors import MemcoreError
from memcore.messages import say

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from memcore.storage.types import Endpoint

_LONGEST_ANSWER = 32 << 20
_LONGEST_REFUSAL = 1 << 14
_BUSY = (429, 503)
_NOT_LET_IN = (401, 402, 407)  # a 403 can be a firewall's verdict on the text
_MOST_TRIES = 6
_SHORTEST_WAIT, _LONGEST_WAIT = 1.0, 120.0


class _RefusalError(Exception):
    """An HTTP error with its body, which is read within the time budget. It may quote the key."""

    def __init__(self, error: HTTPError) -> None:
        super().__init__(error.code)
        self.status = error.code
        self.retry_after = error.headers["Retry-After"]
        self.body = b""
        with suppress(OSError, HTTPException, ValueError), error:
            self.body = error.read(_LONGEST_REFUSAL)


class _NoRedirects(HTTPRedirectHandler):
    """Only the address that the user chose is ever asked."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def check(endpoint: Endpoint) -> None:
    try:
        url = urlsplit(endpoint["url"])
    except ValueError:
        raise MemcoreError("source.bad_url") from None
    if url.scheme not in ("http", "https") or not url.hostname or url.username or url.query:
        raise MemcoreError("source.bad_url")
    if not endpoint["model"]:
        raise MemcoreError("source.no_model")
    if variable := endpoint["key_env"]:
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]{0,63}", variable):
            raise MemcoreError("source.key_is_no_variable")
        if url.scheme == "http" and not _is_loopback(url.hostname):
            raise MemcoreError("source.key_in_the_clear")


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def post(
    endpoint: Endpoint,
    path: str,
    body: object,
    seconds: float,
    on_wait: Callable[[float], object] | None = None,
    longest: int = _LONGEST_ANSWER,
    quotes: bool = True,
) -> Any:
    """The JSON that `path` answers. A busy endpoint is tried again, if `seconds` leave the time.

    At most `longest` bytes are read. With `quotes`, an error has the server's own complaint.
    """
    deadline = time.monotonic() + seconds
    request = _request(endpoint, path, body)
    tries = 0
    while True:
        tries += 1
        try:
            return _exchange(request, max(0.001, deadline - time.monotonic()), longest)
        except _RefusalError as refusal:
            status, said = refusal.status, _said(refusal, request) if quotes else ""
            # An account that has run out gets a 429 too, and no wait mends that.
            is_spent = b"insufficient_quota" in refusal.body
            if status not in _BUSY or is_spent:
                sort = UnavailableError if status in _NOT_LET_IN or is_spent else MemcoreError
                raise sort("source.http_error", status=status, said=said) from None
            wait = max(_SHORTEST_WAIT, _wait_asked(refusal.retry_after) or 2**tries)
            if tries == _MOST_TRIES or wait > min(_LONGEST_WAIT, deadline - time.monotonic()):
                values = {"status": status, "said": said, "seconds": round(wait)}
                raise UnavailableError("client.busy", **values) from None
        if on_wait:
            on_wait(wait)
        time.sleep(wait)


def _said(refusal: _RefusalError, request: Request) -> str:
    key = request.get_header("Authorization", "").removeprefix("Bearer ")
    complaint = complaints.in_body(refusal.body, key)
    return say("client.said", text=complaint) if complaint else ""


def _request(endpoint: Endpoint, path: str, body: object) -> Request:
    base = endpoint["url"].rstrip("/").removesuffix("/chat/completions").removesuffix("/embeddings")
    request = Request(base + path, json.dumps(body).encode(), {"Content-Type": "application/json"})
    if variable := endpoint.get("key_env"):
        key = os.environ.get(variable, "").strip()
        if not key:
            raise UnavailableError("source.variable_not_set", name=variable)
        request.add_unredirected_header("Authorization", f"Bearer {key}")
    return request


def _wait_asked(header: str | None) -> float | None:
    """`Retry-After` is a number of seconds, or a date."""
    header = (header or "").strip()
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", header):
        return float(header)
    try:
        date = parsedate_tz(header)
        return mktime_tz(date) - time.time() if date else None
    except (ValueError, OverflowError, IndexError):
        return None


def _exchange(request: Request, seconds: float, longest: int) -> Any:
    """In a thread, since a socket's timeout bounds neither a name's look-up nor a slow trickle."""
    outcomes: queue.SimpleQueue[bytes | Exception] = queue.SimpleQueue()
    fetch = partial(_fetch, request, seconds, longest)
    threading.Thread(target=lambda: outcomes.put(fetch()), daemon=True).start()
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        try:
            outcome = outcomes.get(timeout=min(left, 0.5))  # Windows hears Ctrl-C between waits
        except queue.Empty:
            continue
        if isinstance(outcome, Exception):
            raise outcome
        try:
            return json.loads(outcome)
        except (ValueError, RecursionError):
            raise MemcoreError("source.bad_answer") from None
    raise MemcoreError("client.timed_out", seconds=f"{round(seconds, 1):g}")


def _fetch(request: Request, seconds: float, longest: int) -> bytes | Exception:
    try:
        # A proxy that is set for other machines must not be handed a local model's key and text.
        is_local = _is_loopback(urlsplit(request.full_url).hostname or "")
        opener = build_opener(ProxyHandler({} if is_local else None), _NoRedirects)
        with opener.open(request, timeout=seconds + 1) as response:
            data: bytes = response.read(longest)
            return data
    except HTTPError as error:
        return _RefusalError(error)
    except URLError as error:
        return MemcoreError("client.no_connection", cause=error.reason)
    except (OSError, HTTPException, ValueError) as error:  # a ValueError may quote the key
        return MemcoreError("client.no_connection", cause=type(error).__name__)
