"""Speed, as ratios to things measured side by side in the same run. POSIX only.

    python3 benchmarks/speed.py

A "start" is `python -I -S -c pass`, launched through `sh -c` as the hook is.
"""

import json
import os
import shlex
import subprocess
import sys
import time
from itertools import islice
from statistics import mean, median

import common

from memcore import Memory
from memcore.storage import deploy, injection_log

RUNS = 60
START = f"{shlex.quote(deploy.real_interpreter())} -I -S -c pass"
corpus = common.Corpus()


def timed(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def sh(command, given=b""):
    return subprocess.run(
        ["sh", "-c", command], input=given, env=common.ENVIRONMENT, capture_output=True, check=True
    ).stdout


def in_starts(runs):
    """The median of commands, each run in turn with a bare start."""
    pairs = [(timed(sh, START), timed(sh, *run)) for run in runs]
    start, spent = (median(column) for column in zip(*pairs))
    return f"{spent / start:.2f} starts ({spent * 1000:.1f} ms; a start is {start * 1000:.1f} ms)"


def peak_megabytes(command, given):
    # Asked of a small go-between, since a child's peak starts at the size of the process that forked it.
    program = "import os, sys; print(os.wait4(os.posix_spawnp('sh', sys.argv[1:], os.environ), 0)[2].ru_maxrss)"
    output = sh(
        shlex.join([deploy.real_interpreter(), "-I", "-S", "-c", program, "sh", "-c", command]),
        given,
    )
    return int(output.splitlines()[-1]) / (1 << (20 if sys.platform == "darwin" else 10))


def set_up():
    """A home after a year of use: 12 redlines, 500 projects, full logs, and every conversation slot taken."""
    subprocess.run(
        [sys.executable, common.ROOT / "memcore", "install", "claude"],
        env=common.ENVIRONMENT,
        check=True,
        stdout=subprocess.DEVNULL,
    )
    home = common.SCRATCH / ".memcore"
    for _ in range(500):
        memory = Memory(common.folder("other"), home)
        memory.capture_many(corpus.entries(1))
    memory.capture_many({"text": corpus.sentence(), "kind": "redline"} for _ in range(11))
    for number in range(20_000):
        injection_log.write(
            memory.caller.home,
            {
                "host": "claude",
                "project": "other",
                "ids": [f"p{number % 500}"] * 5,
                "bytes": 0,
                "ms": 0,
            },
        )
        if number < 6000:
            memory.replay("", f"earlier-{number}")
    settings = json.loads((common.SCRATCH / ".claude/settings.json").read_text())
    return home, settings["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"]


def time_hook(hook, memory, label, prompts):
    folder = memory.caller.cwd
    payloads = [
        json.dumps({"cwd": folder, "prompt": prompt, "session_id": folder + label}).encode()
        for prompt in prompts
    ]
    timing = in_starts([(hook, payload) for payload in payloads])
    runs = islice(injection_log.runs(memory.caller.home), len(prompts))
    recalled = mean(any(entry_id[0] == "p" for entry_id in run["ids"]) for run in runs)
    print(
        f"  {label}: {timing}, {peak_megabytes(hook, payloads[0]):.0f} MB; {recalled:.0%} recalled something"
    )


def time_rebuild(memory, command):
    """In a process of its own, as it happens in use; here, words seen before would be cached."""
    os.remove(memory.caller.project_scope().index)
    return timed(sh, command("search", "anything"))


def measure(home, hook, size):
    """Prints the figures for one size, and returns the seconds of the two bulk jobs."""
    folder, entries = common.folder("project"), corpus.entries(size)
    subprocess.run(["git", "init", "-q", folder], env=common.ENVIRONMENT, check=True)
    memory = Memory(folder, home)

    def command(*arguments):
        return shlex.join([str(home / "bin/memcore"), *arguments, "--cwd", str(folder)])

    seconds = {"capture_many": timed(memory.capture_many, entries)}
    seconds["index rebuild"] = median(time_rebuild(memory, command) for _ in range(3))
    prompts = [corpus.prompt_for(entry["text"]) for entry in corpus.random.sample(entries, RUNS)]
    print(f"{size:,} entries")
    time_hook(hook, memory, "hook", prompts)
    rambling = [". ".join([prompt, *(corpus.sentence() for _ in range(5))]) for prompt in prompts]
    time_hook(hook, memory, "hook, 100-word prompt", rambling)
    time_hook(
        hook, memory, "hook, 1 MB prompt", ["\n".join(corpus.sentence() for _ in range(9000))] * 9
    )
    print(f"  capture: {in_starts([(command('capture', corpus.sentence()),) for _ in range(20)])}")
    fts5 = common.fts5([entry["text"] for entry in entries])
    ours, theirs = (
        mean(timed(search, prompt) for prompt in prompts) for search in (memory.search, fts5)
    )
    print(
        f"  Memory.search: {ours / theirs:.2f} of FTS5 ({ours * 1000:.1f} ms against {theirs * 1000:.1f} ms)"
    )
    return seconds


def main():
    home, hook = set_up()
    _, small, large = (measure(home, hook, size) for size in (1000, 10_000, 100_000))
    for job, seconds in small.items():
        print(
            f"{job}: {large[job] / seconds:.1f} times as long at 100,000 ({large[job]:.1f} s against {seconds:.2f} s)"
        )


if __name__ == "__main__":
    main()
