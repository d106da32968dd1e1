"""Copies of the working tree, as a user's host or package manager would fetch them."""

import shutil

from support import ROOT, git

from memcore.version import VERSION

FOLDERS = ("memcore", "adapters", "hooks", "seeds", "plugin", ".claude-plugin", ".codebuddy-plugin")


def copy_to(folder):
    ignore = shutil.ignore_patterns("__pycache__")
    for name in FOLDERS:  # Wine lacks the system call of the default copy function
        shutil.copytree(ROOT / name, folder / name, ignore=ignore, copy_function=shutil.copy)
    for name in ("pyproject.toml", "README.md", ".gitignore", ".gitattributes"):
        shutil.copy(ROOT / name, folder)
    return folder


def set_version(folder, version):
    for path in [folder / "memcore/version.py", *folder.glob(".*-plugin/plugin.json")]:
        path.write_text(path.read_text().replace(f'"{VERSION}"', f'"{version}"'))


def commit(folder):
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "all")
    return folder
