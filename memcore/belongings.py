"""What a scope has beside its store: sources, cases, settings and set-aside files."""

from __future__ import annotations

import os

from memcore import files, ledger, purge, settings
from memcore.ledger import Ledger
from memcore.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.home import Scope


def take_along(origin: Store, target: Scope, from_backup: bool = False) -> None:
    """Copy what the target lacks, once the origin's entries have been merged into it. Nothing purged comes back."""
    source, merged = origin.scope, Store(target)
    sources, cases = Ledger(source.sources), Ledger(source.cases)
    if cases.lines:
        ids = {entry.uid: entry.id for entry in merged.entries()}
        by_text = {entry.text: entry.id for entry in merged.entries()}  # a plain repeat was not copied
        renamed = {entry.id: ids.get(entry.uid) or by_text.get(entry.text) for entry in origin.entries()}
        sides = ("expect", "not")
        cases.rewrite(
            [
                case | {side: [renamed[old] for old in case.get(side, ()) if renamed.get(old)] for side in sides}
                for case in cases.records()
            ]
        )
    for found, path in ((sources, target.sources), (cases, target.cases)):
        if not (from_backup and Ledger(path).header.get("was_purged")):
            ledger.add_missing(path, found, is_rival=lambda held: purge.MARK not in str(held))
    # Where the user has made any setting, one that is absent is a choice too. Injection never goes off by the way.
    for name, value in settings.read(source).items() if not os.path.exists(target.settings) else ():
        if name != "paused":
            settings.write(target, name, value)
    for name in os.listdir(source.folder):
        if ".corrupt-" in name and (damaged := files.read(os.path.join(source.folder, name))):
            files.replace(os.path.join(target.folder, name), damaged[0])
    purged = set(merged.purged)
    purge.scrub(target, [entry for entry in origin.entries() if entry.uid in purged] if purged else [])
