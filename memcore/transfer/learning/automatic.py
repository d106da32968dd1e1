"""The run that the prompt hook starts. Nobody sees its streams, so it reports to the log."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from memcore.errors import BusyError, describe
from memcore.messages import speaking
from memcore.projects.caller import Caller
from memcore.storage import injection_log
from memcore.storage.home import Home
from memcore.transfer.learning.run import Learning
from memcore.util import clock

if TYPE_CHECKING:
    from memcore.storage.types import Run


def main(home: str, cwd: str, host: str, language: str) -> None:
    caller = Caller(Home(home), cwd)
    started = time.monotonic()
    run: Run = {"time": "", "host": host, "event": "learn", "ids": [], "bytes": 0, "ms": 0}
    try:
        with speaking("zh" if language == "zh" else "en"):
            result = Learning(caller, None, lambda _: None, is_automatic=True).run()
    except BusyError:
        return
    except Exception as error:
        run["error"] = describe(error)
    else:
        if not (result["sent"] or result["errors"]):
            return
        run["proposed"] = [entry.id for entry in result["proposals"]]
        # Only how many, since a reason may quote the conversation.
        run["skipped"] = len(result["skipped"])
        run["error"] = "; ".join(result["errors"]) or None
    project = caller.project()
    run["project"], run["tag"] = project.id, project.tag
    run["time"], run["ms"] = clock.stamp(), round((time.monotonic() - started) * 1000, 1)
    injection_log.write(caller.home, run)
