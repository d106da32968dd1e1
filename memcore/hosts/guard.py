"""Whether a host asks memcore before it runs a tool. Without that, no redline blocks anything."""

from __future__ import annotations

from contextlib import suppress

from memcore.errors import MemcoreError
from memcore.messages import say
from memcore.model import blocking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hosts.host_folder import HostFolder
    from memcore.model.entry import Receipt
    from memcore.storage.home import Home


def warn_if_missing(home: Home, receipt: Receipt) -> Receipt:
    """The engine cannot give this warning: a harness of one's own blocks without any host."""
    if blocking.is_meant_to_refuse(receipt.entry):
        from memcore.hosts.host_folder import find_hosts

        if not any(map(_has_guard, find_hosts(home, []))):
            receipt.warnings.append(say("blocking.no_hook", command=home.command("install")))
    return receipt


def _has_guard(host: HostFolder) -> bool:
    from memcore.hosts import marketplace
    from memcore.hosts.registration import Plan

    with suppress(MemcoreError, OSError):  # the entry is saved, whatever is wrong with a host
        plan = Plan(host)
        if not plan.is_registered() and marketplace.enabled_plugin(host, "."):
            return not plan.obstacles()
        return plan.has_guard()
    return False
