"""Sets up the home for the plugin, on its first use and after an update. No settings change."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from memcore.setup import seeds
from memcore.storage import deploy
from memcore.util import files, shell
from memcore.util.lock import locked
from memcore.version import VERSION

if TYPE_CHECKING:
    from memcore.storage.home import Home


def set_up(home: Home) -> None:
    """Leaves the record that plugin/common looks for. It is in lib/, which each deploy clears."""
    with locked(home.join("bin", "plugin")):  # a host starts its hooks and its server at once
        os.chmod(home.path, 0o700)
        seeds.plant(home)  # first, so that a launcher never exists without them
        python = deploy.provide(home)["python"]
        if not os.path.exists(python):  # a later version's, whose launcher finds another itself
            python = deploy.real_interpreter()
        record = f"{shell.portable(python)}\n{shell.portable(home.join('lib'))}\n"
        files.replace(home.join("lib", f"plugin-{VERSION}", "ready"), os.fsencode(record))
