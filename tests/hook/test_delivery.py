"""A host that stops reading when the hook exits still gets the answer, however busy it is."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from support import HOOK, UNHURRIED_HOOK

pytestmark = pytest.mark.skipif(
    sys.platform not in ("linux", "win32"), reason="the system cannot tell what has been read"
)
RULE = "Never push to main"


@contextmanager
def unread_hook(world, program, host):
    """The process, and its output on the kind of channel that Node gives a child."""
    world.memory().capture(RULE, "redline")
    ours, theirs = os.pipe() if os.name == "nt" else (end.detach() for end in socket.socketpair())
    arguments = world.hook_arguments(host)
    arguments[4] = program
    payload = {"hook_event_name": "UserPromptSubmit", "cwd": str(world.app), "prompt": "hello"}
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=theirs) as hook:
        os.close(theirs)
        hook.stdin.write(json.dumps(payload).encode())
        hook.stdin.close()
        with open(ours, "rb") as output:
            yield hook, output


@pytest.mark.parametrize("host", ["codebuddy", "workbuddy"])
def test_the_hook_outlives_its_unread_answer(world, memory, host):
    with unread_hook(world, UNHURRIED_HOOK, host) as (hook, output):
        while not memory.log() and hook.poll() is None:  # a run is logged once it has answered
            time.sleep(0.05)
        with pytest.raises(subprocess.TimeoutExpired):
            hook.wait(0.5)
        assert RULE.encode() in output.read()
    assert hook.returncode == 0


def test_the_deadline_ends_the_wait(world):
    with unread_hook(world, HOOK, "codebuddy") as (hook, _):
        assert hook.wait(60) == 0
