"""Speed, as ratios to things measured side by side in the same run. POSIX only.

    python3 benchmarks/speed.py [FOLDER_OF_SETS]

With a folder that has a set of real prompts, it also times those, against that set's entries and
cues.

A "start" is `python -I -S -c pass`, launched through `sh -c` as the hook is.
"""

import json
import os
import shlex
import subprocess
import sys
import time
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from statistics import mean, median

import common
import labelled

from memcore import Memory
from memcore.storage import deploy, injection_log
from memcore.util import clock

SIZES = (1000, 10_000, 100_000)
RUNS = 60
START = f"{shlex.quote(deploy.real_interpreter())} -I -S -c pass"
corpus = common.Corpus()


def timed(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def sh(command, given=b""):
    done = subprocess.run(
        ["sh", "-c", command], input=given, env=common.ENVIRONMENT, capture_output=True, check=True
    )
    return done.stdout


def in_starts(runs):
    """The median of commands, each run in turn with a bare start."""
    starts, commands = [], []
    for run in runs:
        starts.append(timed(sh, START))
        commands.append(timed(sh, *run))
    start, spent = median(starts), median(commands)
    return f"{spent / start:.2f} starts ({spent * 1000:.1f} ms; a start is {start * 1000:.1f} ms)"


def peak_megabytes(command, given):
    # A small go-between asks, since a child's peak starts at the size of the process that forks it.
    program = (
        "import os, sys; child = os.posix_spawnp('sh', sys.argv[1:], os.environ); "
        "print(os.wait4(child, 0)[2].ru_maxrss)"
    )
    go_between = [deploy.real_interpreter(), "-I", "-S", "-c", program]
    output = sh(shlex.join([*go_between, "sh", "-c", command]), given)
    peak = int(output.splitlines()[-1])
    if sys.platform == "darwin":  # counts in bytes, where Linux counts in kilobytes
        peak /= 1024
    return peak / 1024


def set_up():
    """A home after a year of use: 12 redlines, 500 projects, full logs and conversation slots."""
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
        ids = [f"p{number % 500}"] * 5
        run = {"host": "claude", "project": "other", "ids": ids, "bytes": 0, "ms": 0}
        run["time"] = clock.stamp()
        injection_log.write(memory.caller.home, run)
        if number < 6000:
            memory.replay("", f"earlier-{number}")
    settings = json.loads((common.SCRATCH / ".claude/settings.json").read_text())
    return home, settings["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"]


def has_recalled(run):
    return bool(injection_log.recalled(run) or run.get("leads"))


def time_hook(hook, memory, label, prompts):
    folder = memory.caller.cwd
    payloads = [
        json.dumps(
            {"cwd": folder, "prompt": prompt, "session_id": f"{label} {turn // 10}"}
        ).encode()
        for turn, prompt in enumerate(prompts)
    ]
    timing = in_starts([(hook, payload) for payload in payloads])
    runs = islice(injection_log.runs(memory.caller.home), len(prompts))
    recalled = mean(has_recalled(run) for run in runs)
    megabytes = peak_megabytes(hook, payloads[0])
    print(f"  {label}: {timing}, {megabytes:.0f} MB; {recalled:.0%} recalled something")


def time_tool_calls(memory):
    """With calls that are neither refused nor given anything, as most are."""
    hooks = json.loads((common.SCRATCH / ".claude/settings.json").read_text())["hooks"]
    calls = [
        {"tool_name": "Bash", "tool_input": {"command": "cd web && npm run lint 2>&1 | tail -5"}},
        {"tool_name": "Edit", "tool_input": {"file_path": f"{memory.cwd}/web/src/cart_view.ts"}},
    ]

    def timing(event):
        command = hooks[event][-1]["hooks"][0]["command"]
        common_fields = {"hook_event_name": event, "cwd": memory.cwd, "session_id": "tools"}
        payloads = [json.dumps(common_fields | call).encode() for call in calls]
        return in_starts([(command, payload) for payload in payloads] * (RUNS // len(calls)))

    print(f"  before a tool, no redline blocks: {timing('PreToolUse')}")
    rule = {"kind": "redline", "on": ["run:git push * main", "path:db/**"], "block": True}
    redline = memory.capture("Leave main and the database alone", **rule).entry
    print(f"  before a tool, a redline blocks: {timing('PreToolUse')}")
    memory.supersede(redline.id)
    print(f"  after a tool: {timing('PostToolUse')}")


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
    rambling = []
    for prompt in prompts:
        asides = [corpus.sentence() for _ in range(5)]
        rambling.append(". ".join([prompt, *asides]))
    time_hook(hook, memory, "hook, 100-word prompt", rambling)
    pasted = "\n".join(corpus.sentence() for _ in range(9000))
    time_hook(hook, memory, "hook, 1 MB prompt", [pasted] * 9)
    time_tool_calls(memory)
    captures = [(command("capture", corpus.sentence()), b"") for _ in range(20)]
    print(f"  capture: {in_starts(captures)}")
    fts5 = common.fts5([entry["text"] for entry in entries])
    ours = mean(timed(memory.search, prompt) for prompt in prompts)
    theirs = mean(timed(fts5, prompt) for prompt in prompts)
    times = f"{ours * 1000:.1f} ms against {theirs * 1000:.1f} ms"
    print(f"  Memory.search: {ours / theirs:.2f} of FTS5 ({times})")
    return seconds


def measure_real_prompts(home, hook, projects):
    """The set's own entries, with made-up ones added to reach each size."""
    real = [item for data in projects for item in data["memories"]]
    prompts = [query["prompt"] for data in projects for query in data["queries"]]
    for size in (SIZES[0], SIZES[-1]):
        folder = common.folder("project")
        subprocess.run(["git", "init", "-q", folder], env=common.ENVIRONMENT, check=True)
        memory = Memory(folder, home)
        memory.capture_many(corpus.entries(size - len(real)))
        memory.capture_many({"text": item["text"], "when": item.get("when")} for item in real)
        print(f"{size:,} entries, {len(real)} of them real")
        time_hook(hook, memory, "hook, real prompts", prompts[::3])


def measure_windows(home):
    """A new WorkBuddy window, whose prompts are compared with the memory of 500 earlier ones."""
    first = datetime(2026, 1, 1, 9)
    days = [first + timedelta(days=number) for number in range(501)]
    windows = [common.SCRATCH / "WorkBuddy" / f"{day:%Y-%m-%d-%H-%M-%S}" for day in days]
    texts = []
    for window in windows:
        window.mkdir(parents=True)
    for window in windows[:-1]:
        receipts = Memory(window, home).capture_many(corpus.entries(5))
        texts += [receipt.entry.text for receipt in receipts]
    hook = shlex.join(["sh", str(home / "bin/memcore-hook"), "workbuddy"]) + " || true"
    prompts = map(corpus.prompt_for, corpus.random.sample(texts, RUNS))
    payloads = [
        {"cwd": str(windows[-1]), "prompt": prompt, "session_id": f"window {turn // 10}"}
        for turn, prompt in enumerate(prompts)
    ]
    timing = in_starts([(hook, json.dumps(payload).encode()) for payload in payloads])
    print(f"a new window after 500 others: {timing}")


def write_turns(transcript, count):
    """In the format of Claude Code."""
    with transcript.open("a") as file:
        for _ in range(count):
            answer = [{"type": "text", "text": corpus.sentence(200, 400)}]
            for role, content in (("user", corpus.sentence()), ("assistant", answer)):
                row = {"type": role, "message": {"role": role, "content": content}}
                print(json.dumps(row), file=file)


def measure_handoff(home, hook):
    """Each prompt begins a conversation, which then grows to about 330 KB."""
    folder, transcripts = common.folder("project"), common.folder("transcripts")
    subprocess.run(["git", "init", "-q", folder], env=common.ENVIRONMENT, check=True)
    Memory(folder, home).capture_many(corpus.entries(SIZES[0]))

    def conversations(prompt, mark):
        for _ in range(RUNS):
            transcript = transcripts / f"{os.urandom(8).hex()}.jsonl"
            payload = {"cwd": str(folder), "prompt": prompt, "session_id": transcript.stem}
            payload["transcript_path"] = str(transcript)
            yield hook, json.dumps(payload).encode()
            write_turns(transcript, 140)
        later = payload | {"session_id": mark, "transcript_path": str(transcripts / "new.jsonl")}
        assert mark.encode() in sh(hook, json.dumps(later).encode())

    first = in_starts(conversations(corpus.sentence(), "The last conversation here"))
    print(f"a first prompt, with the line on the last conversation: {first}")
    whole = in_starts(conversations("continue where we left off", "conversation stopped"))
    print(f"a request to continue: {whole}")


def main():
    home, hook = set_up()
    for projects in labelled.read_sets(Path(sys.argv[1]) if sys.argv[1:] else None).values():
        if labelled.is_real(projects):
            measure_real_prompts(home, hook, projects)
    _, medium, large = [measure(home, hook, size) for size in SIZES]
    for job, seconds in medium.items():
        times = f"{large[job]:.1f} s against {seconds:.2f} s"
        print(f"{job}: {large[job] / seconds:.1f} times as long at 100,000 ({times})")
    measure_windows(home)
    measure_handoff(home, hook)


if __name__ == "__main__":
    main()
