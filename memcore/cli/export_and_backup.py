"""Commands that keep a copy of memory: exports and backups."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

from memcore.cli.command_declaration import argument, command
from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.util import clock, files

if TYPE_CHECKING:
    from memcore.cli.invocation import Invocation


@command(
    argument("--format", choices=("json", "markdown"), default="json"),
    argument("--output", "FILE"),
)
def run_export(call: Invocation) -> None:
    data = call.memory.export(call.options.format)
    if not call.options.output:
        sys.stdout.buffer.write(data)
        return
    path = os.path.abspath(call.options.output)
    if os.path.lexists(path):
        raise MemcoreError("transfer.file_exists", path=call.options.output)
    files.replace(path, data)
    call.show({"path": path}, [say("cli.exported", path=path)])


@command(argument("file", "FILE", nargs="?"))
def run_backup_create(call: Invocation) -> None:
    name = f"memcore-backup-{clock.local(clock.stamp(), '%Y%m%d-%H%M%S')}.zip"
    path = call.options.file or os.path.join(os.path.expanduser("~"), name)
    backup = call.memory.create_backup(path)
    call.show(backup, [say("cli.backed_up", **backup)])


@command(argument("file", "FILE"))
def run_backup_verify(call: Invocation) -> None:
    backup = call.memory.verify_backup(call.options.file)
    call.show(backup, [say("cli.backup_is_whole", **backup)])


@command(argument("file", "FILE"))
def run_backup_restore(call: Invocation) -> None:
    result = call.memory.restore_backup(call.options.file)
    lines = [say("cli.restored", **result)]
    if result["stay_purged"]:
        lines.append(say("cli.stay_purged", count=result["stay_purged"]))
    call.show(result, lines)
