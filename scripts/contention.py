"""Many processes capture, supersede, import and replay on the same stores, while the hook runs beside them.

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

RULE, FACT = "Never push to main", "Staging listens on port 6543"


def writer(project, number, writes, seed):
    """Returns each acknowledged text with the seconds that it took, and the texts that were superseded."""
    chance, memory = random.Random(seed * 1000 + number), Memory(project)
    acknowledged, own, superseded = {}, [], []
    for step in range(writes):
        text, roll, start = (
            f"note {number} step {step} about the queue",
            chance.random(),
            time.monotonic(),
        )
        if roll < 0.25 and own:
            old = own.pop()
            own.append(memory.supersede(old.id, text).entry)
            superseded.append(old.text)
        elif roll < 0.4:
            path = project / f"{number}-{step}.jsonl"
            path.write_text(json.dumps({"text": text}))
            assert batch.run(memory.caller, [str(path)])["created"] == 1
        elif roll < 0.45:
            assert (
                Memory(project, actor="agent").capture(text, kind="redline").decision == "proposed"
            )
        else:
            own.append(memory.capture(text).entry)
        acknowledged[text] = time.monotonic() - start
        if roll > 0.8:
            assert RULE in memory.replay(text).text
    return acknowledged, superseded


def hook_run(project, home):
    payload = json.dumps({"cwd": str(project), "prompt": "which port does staging use?"}).encode()
    start = time.monotonic()
    done = subprocess.run(
        [*campaign.HOOK, home, "claude"], input=payload, capture_output=True, check=True
    )
    text = json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]
    assert RULE in text, text
    return time.monotonic() - start, FACT in text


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
        pending = pool.starmap_async(
            writer, [(project, number, share, options.seed) for number, share in shares.items()], 1
        )
        runs = [hook_run(project, memory.caller.home.path)]
        while not pending.ready():
            runs.append(hook_run(project, memory.caller.home.path))
        waits = {
            text: seconds
            for acknowledged, _ in pending.get()
            for text, seconds in acknowledged.items()
        }
        entries = memory.list(all=True)
        assert Counter(entry.text for entry in entries) == Counter([RULE, FACT, *waits])
        assert len({entry.id for entry in entries}) == len(entries)
        assert {entry.text for entry in entries if entry.status == "retired"} == {
            text for _, gone in pending.get() for text in gone
        }
        campaign.check_index(memory)
    print(
        f"{len(waits)} writes by {options.processes} processes, each there once; "
        f"the slowest took {max(waits.values()):.1f} s"
    )
    print(
        f"{len(runs)} hook runs, all valid and with the redlines; {sum(recalled for _, recalled in runs)} "
        f"with recall; the slowest took {max(runs)[0]:.2f} s"
    )


if __name__ == "__main__":
    main()
