"""What the long campaigns share: a throw-away user, and a check of an index against its store."""

import os
import sqlite3
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from memcore.storage.store import Store  # noqa: E402

HOOK_PROGRAM = (
    "import sys; sys.path.append(sys.argv[1]); from memcore.hook import main; main(*sys.argv[2:])"
)
HOOK = [sys.executable, "-I", "-S", "-c", HOOK_PROGRAM, str(ROOT)]


@contextmanager
def throw_away_user():
    """Gives a project's folder. Child processes inherit the clean environment."""
    with tempfile.TemporaryDirectory() as folder:
        kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
        os.environ.clear()
        home = os.path.join(folder, "home")
        os.environ.update(kept, HOME=folder, USERPROFILE=folder, MEMCORE_HOME=home)
        project = Path(folder, "project")
        project.mkdir()
        yield project


def check_index(memory):
    """The index, as recall would use it now, holds just what the store does."""
    scope = memory.caller.project_scope()
    memory.search("anything")
    store = Store(scope)
    assert not store.damage, store.damage
    with closing(sqlite3.connect(scope.index)) as connection:
        rows = connection.execute("SELECT line FROM entries ORDER BY position")
        indexed = [line for (line,) in rows]
        [(holders,)] = connection.execute("SELECT count FROM postings WHERE term = 'note'")
    assert indexed == [store.packed(position) for position in range(store.size)]
    active = [entry for entry in store.entries() if entry.status == "active"]
    assert holders == sum("note" in entry.text for entry in active)
