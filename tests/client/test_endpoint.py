import threading
import time
from email.utils import formatdate

import pytest
from mock_endpoint import Status

from memcore import MemcoreError
from memcore.client import UnavailableError
from memcore.client.chat import ChatModel


def ask(memory, seconds=300):
    return ChatModel(memory.extractor(), seconds).ask("Be brief.", "Hello")


@pytest.mark.parametrize("code", [429, 503])
@pytest.mark.parametrize(
    ("header", "wait"), [("7", 7), ("2.5", 2.5), ("0.01", 1), (None, 2), ("soon", 2), ("-5", 2)]
)
def test_a_busy_endpoint_is_given_the_time_that_it_asks_for(memory, endpoint, code, header, wait):
    endpoint.script = [Status(code, header), "Hi"]
    assert ask(memory) == "Hi"
    assert endpoint.waits == [wait]


@pytest.mark.parametrize(("ahead", "wait"), [(60, 60), (-60, 1)])
def test_retry_after_may_be_a_date(memory, endpoint, ahead, wait):
    endpoint.script = [Status(429, formatdate(time.time() + ahead, usegmt=True))]
    ask(memory)
    assert endpoint.waits == [pytest.approx(wait, rel=0.2)]


@pytest.mark.parametrize(("header", "budget"), [("3600", 9000), ("30", 20)])
def test_a_wait_that_is_too_long_is_reported_instead(memory, endpoint, header, budget):
    endpoint.script = [Status(429, header)]
    with pytest.raises(UnavailableError, match=f"{header} seconds"):
        ask(memory, budget)
    assert endpoint.waits == []


def test_an_endpoint_that_stays_busy_is_given_up(memory, endpoint):
    endpoint.answer = lambda _: Status(503)
    with pytest.raises(UnavailableError):
        ask(memory)
    assert endpoint.waits == [2, 4, 8, 16, 32]


def test_the_budget_holds_when_no_answer_comes(memory, endpoint):
    released = threading.Event()
    endpoint.answer = lambda _: released.wait(60)
    with pytest.raises(MemcoreError) as failure:
        ask(memory, 0.05)
    released.set()
    assert failure.value.code == "client.timed_out"


def test_content_may_be_a_list_of_parts(memory, endpoint):
    thought = {"type": "thinking", "text": "Hm"}
    endpoint.script = [[thought, {"type": "text", "text": "Hel"}, "lo"]]
    assert ask(memory) == "Hello"


def test_no_content_is_a_bad_answer(memory, endpoint):
    endpoint.script = [None]
    with pytest.raises(MemcoreError, match="not the JSON"):
        ask(memory)
