"""Programs that stand in for the hosts, on a PATH that holds nothing else."""

import json
import os
import shlex
import sys

PROGRAM = """
import json, os, sys
folder, name = os.path.dirname(os.path.abspath(__file__)), sys.argv[1]
if sys.argv[2:4] == ["mcp", "list"]:
    sys.exit(print('[{"name": "tickets"}]'))
call = {
    "name": name,
    "arguments": sys.argv[2:],
    "stdin": sys.stdin.buffer.read().decode(),
    "variables": dict(os.environ),
    "cwd": os.getcwd(),
    "files": os.listdir(),
}
with open(os.path.join(folder, "calls.jsonl"), "a") as file:
    print(json.dumps(call), file=file)
with open(os.path.join(folder, name + "-does.txt"), encoding="utf-8") as file:
    exec(file.read())
"""


class MockHosts:
    def __init__(self, world):
        self.world = world
        self.folder = world.folder("hosts")
        self.program = world.file("hosts/program.py", PROGRAM)
        libraries = os.path.join(sys.base_prefix, "Library", "bin")  # of a Python from conda
        folders = [str(self.folder), libraries] if os.name == "nt" else [str(self.folder)]
        world.monkeypatch.setenv("PATH", os.pathsep.join(folders))

    def install(self, name, reply='{"memories": []}', does=None):
        """`does` is Python code, in place of printing the reply."""
        self.world.file(f"hosts/{name}-does.txt", does or f"print({reply!r})")
        if os.name == "nt":
            self.world.file(f"hosts/{name}.cmd", f'@"{sys.executable}" "{self.program}" {name} %*')
        else:
            command = shlex.join([sys.executable, str(self.program), name])
            self.world.file(f"hosts/{name}", f'#!/bin/sh\nexec {command} "$@"\n').chmod(0o700)

    @property
    def calls(self):
        path = self.folder / "calls.jsonl"
        return list(map(json.loads, path.read_text().splitlines())) if path.exists() else []
