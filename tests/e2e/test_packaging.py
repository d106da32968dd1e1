import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from support import ROOT, delete, finished, git

# pip needs the machine's own settings to reach a package index; memcore is never run with them.
FOR_PIP = dict(os.environ)


def pip(python, *arguments):
    subprocess.run([python, "-m", "pip", "--quiet", *arguments], env=FOR_PIP, check=True)


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_package_sets_up_a_hook_that_outlives_its_venv(world, route):
    clone, venv = world.folder("clone"), world.root / "venv"
    for name in ("memcore", "adapters", "hooks", "seeds"):
        shutil.copytree(ROOT / name, clone / name)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, clone)
    world.repository("clone")
    git(clone, "add", ".")
    git(clone, "commit", "-qm", "all")
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    if route == "wheel":
        pip(venv / "bin/python", "wheel", "--wheel-dir", world.root, clone)
        [target] = world.root.glob("*.whl")
        for name in zipfile.ZipFile(target).namelist():
            assert name.startswith(("memcore/", "memcore-"))
    else:
        target = f"git+{clone.as_uri()}"
    pip(venv / "bin/python", "install", target)
    delete(clone)
    [report] = finished([venv / "bin/memcore", "install", "claude", "--json"]).json["hosts"]
    assert finished([venv / "bin/memcore", "capture", "Staging listens on port 6543"]).status == 0
    shutil.rmtree(venv)
    payload = json.dumps({"cwd": str(world.app), "prompt": "staging port"})
    answer = finished(report["command"], payload.encode(), shell=True)
    assert "6543" in answer.json["hookSpecificOutput"]["additionalContext"]
