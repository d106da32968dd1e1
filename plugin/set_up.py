"""Puts this plugin's memcore into the home."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).absolute().parent.parent))

from memcore.setup import plugin
from memcore.storage.home import Home

plugin.set_up(Home())
