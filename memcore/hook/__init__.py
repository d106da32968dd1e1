"""The hook that a host runs.

A protocol reads the host's payload as an event, a handler answers the event, and the protocol
writes that answer out. The host's file in adapters/ says which protocol and which handlers.
"""

from memcore.hook.run import main

__all__ = ["main"]
