"""Short, seeded runs of the campaigns in scripts/."""

import sys

from support import ROOT, finished


def test_contention():
    script = ROOT / "scripts/contention.py"
    done = finished([sys.executable, script, "--processes", 6, "--writes", 120])
    assert done.err == ""
    assert "120 writes by 6 processes, each there once" in done.out


def test_crashes():
    done = finished([sys.executable, ROOT / "scripts/crashes.py", "--every", 13, "--kills", 10])
    assert done.err == ""
    assert done.out.count("nothing lost") == 2
