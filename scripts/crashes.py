"""Kills a writer at every line of the write path, and at random moments.

    python3 scripts/crashes.py [--every 1] [--kills 1000] [--seed 0] [--small-disk]

--small-disk also fills a real disk and makes it read-only. It mounts a tmpfs, so it needs root on
Linux.
"""

import argparse
import itertools
import json
import os
import random
import subprocess
import sys
import time
from contextlib import suppress

import campaign

from memcore import MemcoreError, Memory

WRITE_PATH = {
    "changing",
    "editing",
    "locked",
    "save",
    "replace",
    "save_with_index",
    "_begin",
    "_sign",
    "rebuild",
    "update",
    "apply",
    "_add",
    "register",
    "tie",
}


def die_at_line(project, line, text):
    lines = itertools.count()

    def trace(frame, event, _):
        if event == "line" and next(lines) == int(line):
            os._exit(9)
        if frame.f_code.co_name in WRITE_PATH and "memcore" in frame.f_code.co_filename:
            return trace
        return None

    memory = Memory(project)
    sys.settrace(trace)
    memory.capture(text, key="the one")


def write_until_killed(project, label):
    memory = Memory(project)
    for number in itertools.count():
        memory.capture(f"note {label} {number}", key="the one")
        print(number, flush=True)


CHILDREN = {"die_at_line": die_at_line, "write_until_killed": write_until_killed}


def child(*arguments):
    command = [sys.executable, __file__, "child", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE)


def check(memory, acknowledged):
    """One version is in force, nothing acknowledged is lost, and the next write goes through."""
    assert len(memory.list()) <= 1
    assert set(acknowledged) <= {entry.text for entry in memory.list(all=True)}
    if memory.list():
        campaign.check_index(memory)
    else:
        assert not memory.list(all=True)
    after = memory.capture(f"note after {len(acknowledged)}", key="the one").entry
    acknowledged.append(after.text)
    assert [entry.text for entry in memory.list()] == [after.text]
    for name in os.listdir(memory.caller.project_scope().folder):
        assert "tmp" not in name, name
        assert "corrupt" not in name, name


def at_every_line(project, every, first_write):
    acknowledged = []
    for kills, line in enumerate(itertools.count(0, every)):
        if first_write:
            project, acknowledged = project.with_name(f"new{line}"), []
            project.mkdir()
        with child("die_at_line", project, line, f"note killed at {line}") as process:
            status = process.wait()
        assert status in (0, 9)
        check(Memory(project), acknowledged)
        if not status:
            return kills
    return None


def at_random(project, kills, chance):
    for kill in range(kills):
        if kill % 50 == 0:
            project, acknowledged = project.with_name(f"random{kill}"), []
            project.mkdir()
        with child("write_until_killed", project, kill) as process:
            printed = process.stdout.readline()
            time.sleep(chance.random() * 0.03)
            process.kill()
            printed += process.stdout.read()
        acknowledged += [f"note {kill} {int(number)}" for number in printed.split()]
        check(Memory(project), acknowledged)


def write_until_refused(memory):
    """Returns the texts that were acknowledged before the twentieth refusal."""
    acknowledged, refusals = [], 0
    while refusals < 20:
        try:
            receipt = memory.capture(f"note {len(acknowledged)} " + "filler " * 300)
        except MemcoreError:
            refusals += 1
        else:
            acknowledged.append(receipt.entry.text)
    return acknowledged


def check_unwritable(project, disk, acknowledged, session):
    """A write is refused in one line, the hook still recalls, and nothing is lost."""
    environment = os.environ | {"MEMCORE_HOME": str(disk)}
    capture = [sys.executable, campaign.ROOT / "memcore", "capture", "One more", "--cwd", project]
    refused = subprocess.run(capture, env=environment, capture_output=True)
    assert refused.returncode == 1, refused
    assert refused.stderr.count(b"\n") == 1, refused
    payload = json.dumps({"cwd": str(project), "prompt": "note 7 filler", "session_id": session})
    hook = [*campaign.HOOK, "", "claude"]
    sent = subprocess.run(
        hook, input=payload.encode(), env=environment, capture_output=True, check=True
    )
    assert b"A rule" in sent.stdout, sent
    assert b"note 7" in sent.stdout, sent
    assert [entry.text for entry in Memory(project, disk).list(kind="fact")] == acknowledged


def on_a_small_disk(project):
    disk = project.with_name("disk")
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=600k", "tmpfs", disk], check=True)
    try:
        memory = Memory(project, disk)
        memory.capture("A rule", kind="redline")
        (disk / "ballast").write_bytes(bytes(300_000))
        acknowledged = write_until_refused(memory)
        with suppress(OSError):
            (disk / "rest").write_bytes(bytes(600_000))
        check_unwritable(project, disk, acknowledged, "full")
        subprocess.run(["mount", "-o", "remount,ro", disk], check=True)
        check_unwritable(project, disk, acknowledged, "read-only")
        subprocess.run(["mount", "-o", "remount,rw,size=9m", disk], check=True)
        memory.capture("note with room again")
        campaign.check_index(memory)
    finally:
        subprocess.run(["umount", disk], check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("every", 1), ("kills", 1000), ("seed", 0)):
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--small-disk", action="store_true")
    options = parser.parse_args()
    with campaign.throw_away_user() as project:
        first = at_every_line(project, options.every, first_write=True)
        later = at_every_line(project, options.every, first_write=False)
        places = f"{first} lines of a project's first write and {later} of a later one"
        print(f"killed at {places}: nothing lost")
        at_random(project, options.kills, random.Random(options.seed))
        print(f"killed at {options.kills} random moments: nothing lost")
        if options.small_disk:
            on_a_small_disk(project)
            outcome = "writes refused, nothing lost, the hook still recalls"
            print(f"on a full and on a read-only disk: {outcome}")


if __name__ == "__main__":
    if sys.argv[1:2] == ["child"]:
        CHILDREN[sys.argv[2]](*sys.argv[3:])
    else:
        main()
