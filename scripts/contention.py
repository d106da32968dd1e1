"""Many processes capture, supersede, import and replay on the same stores, beside the hook.

python3 scripts/contention.py [--processes 32] [--writes 5000] [--seed 0]
"""

import argparse
import json
import multiprocessing
import random
import subprocess
import time
from collections import Counter

import campaign

from memcore import Memory
from memcore.transfer.importing import batch

RULE = "Never push to main"
FACT = "Staging listens on port 6543"


def writer(project, number, writes, seed):
    """Returns the seconds that each acknowledged text took, and the texts that were superseded."""
    chance, memory = random.Random(seed * 1000 + number), Memory(project)
    acknowledged, own, superseded = {}, [], []
    for step in range(writes):
        text = f"note {number} step {step} about the queue"
        roll = chance.random()
        start = time.monotonic()
        if roll < 0.25 and own:
            old = own.pop()
            own.append(memory.supersede(old.id, text).entry)
            superseded.append(old.text)
        elif roll < 0.4:
            path = project / f"{number}-{step}.jsonl"
            path.write_text(json.dumps({"text": text}))
            assert batch.run(memory.caller, [str(path)])["created"] == 1
        elif roll < 0.45:
            receipt = Memory(project, actor="agent").capture(text, kind="redline")
            assert receipt.decision == "proposed"
        else:
            own.append(memory.capture(text).entry)
        acknowledged[text] = time.monotonic() - start
        if roll > 0.8:
            assert RULE in memory.replay(text).text
    return acknowledged, superseded


def hook_run(project, home):
    """Returns the seconds that it took, and whether it recalled the fact."""
    payload = json.dumps({"cwd": str(project), "prompt": "which port does staging use?"}).encode()
    start = time.monotonic()
    done = subprocess.run(
        [*campaign.HOOK, home, "claude"], input=payload, capture_output=True, check=True
    )
    text = json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]
    assert RULE in text, text
    return time.monotonic() - start, FACT in text


def check(memory, acknowledged, superseded):
    """Each acknowledged text is there once, and just the superseded ones are retired."""
    entries = memory.list(all=True)
    assert Counter(entry.text for entry in entries) == Counter([RULE, FACT, *acknowledged])
    assert len({entry.id for entry in entries}) == len(entries)
    assert {entry.text for entry in entries if entry.status == "retired"} == superseded
    campaign.check_index(memory)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("processes", 32), ("writes", 5000), ("seed", 0)):
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with (
        campaign.throw_away_user() as project,
        multiprocessing.get_context("spawn").Pool(options.processes) as pool,
    ):
        memory = Memory(project)
        memory.capture(RULE, kind="redline")
        memory.capture(FACT)
        shares = Counter(write % options.processes for write in range(options.writes))
        jobs = [(project, number, share, options.seed) for number, share in shares.items()]
        pending = pool.starmap_async(writer, jobs, chunksize=1)
        runs = [hook_run(project, memory.caller.home.path)]
        while not pending.ready():
            runs.append(hook_run(project, memory.caller.home.path))
        waits, superseded = {}, set()
        for acknowledged, gone in pending.get():
            waits.update(acknowledged)
            superseded.update(gone)
        check(memory, list(waits), superseded)
    print(
        f"{len(waits)} writes by {options.processes} processes, each there once; "
        f"the slowest took {max(waits.values()):.1f} s"
    )
    with_recall = sum(recalled for _, recalled in runs)
    slowest = max(seconds for seconds, _ in runs)
    print(
        f"{len(runs)} hook runs, all valid and with the redlines; {with_recall} with recall; "
        f"the slowest took {slowest:.2f} s"
    )


if __name__ == "__main__":
    main()
