import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import source_copy
from support import delete, finished

# pip needs the machine's own settings to reach a package index; memcore is never run with them.
FOR_PIP = dict(os.environ)


def pip(python, *arguments):
    subprocess.run([python, "-m", "pip", "--quiet", *arguments], env=FOR_PIP, check=True)


@pytest.fixture
def clone(world):
    return source_copy.commit(source_copy.copy_to(world.folder("clone")))


def recalled(world, report):
    payload = json.dumps({"cwd": str(world.app), "prompt": "staging port"})
    answer = finished(report["command"], payload.encode(), shell=True)
    return answer.json["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_package_sets_up_a_hook_that_outlives_its_venv(world, clone, route):
    venv = world.root / "venv"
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
    assert "6543" in recalled(world, report)


@pytest.fixture(scope="module")
def build_tools(tmp_path_factory):
    """Fetched once, so that uv and pipx need no index, and none of the machine's settings."""
    folder = tmp_path_factory.mktemp("wheels")
    pip(sys.executable, "download", "--dest", folder, "hatchling", "pip")
    return str(folder)


@pytest.mark.parametrize(
    "lines",
    [
        ["uvx --from {url} memcore install claude"],
        ["pipx run --spec {url} memcore install claude"],
        ["pipx install {url}", "memcore install claude"],
    ],
    ids=["uvx", "pipx run", "pipx install"],
)
def test_the_hook_and_the_hints_outlive_a_tools_cache(world, clone, build_tools, lines):
    path = os.pathsep.join([f"{world.user}/.local/bin", os.environ["PATH"]])
    variables = {"PATH": path, "UV_PYTHON": sys.executable, "UV_PYTHON_DOWNLOADS": "never"}
    variables |= {"UV_OFFLINE": "1", "UV_FIND_LINKS": build_tools, "PIPX_DEFAULT_BACKEND": "pip"}
    variables |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": build_tools}
    for line in lines:
        program, *words = (word.format(url=f"git+{clone.as_uri()}") for word in line.split())
        if program != "memcore":
            program = Path(sys.executable).with_name(program)
        done = finished([program, *words], **variables)
        assert done.status == 0, done.err
    hint = done.out.splitlines()[-1]
    assert hint.split()[0] == ("memcore" if len(lines) == 2 else f"{world.home}/bin/memcore")
    assert finished(hint, shell=True, PATH=path).status == 0
    delete(clone)
    for name in set(os.listdir(world.user)) - {".claude", ".claude.json", ".memcore"}:
        shutil.rmtree(world.user / name)  # the tool's cache, and its venvs
    assert world.run("doctor").status == 0
    [report] = world.ok("install", "claude", "--dry-run")["hosts"]
    assert "6543" in recalled(world, report)
