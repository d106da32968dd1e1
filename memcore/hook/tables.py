"""The protocols and handlers that an adapter can name. Each is imported when it is first needed."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memcore.hook.handlers import Handler
    from memcore.hook.protocols import Protocol
    from memcore.hosts.adapter import Adapter

PROTOCOLS = {
    "claude": "memcore.hook.protocols.claude:ClaudeProtocol",
    "copilot": "memcore.hook.protocols.copilot:CopilotProtocol",
}
HANDLERS = {
    "prompt": "memcore.hook.handlers.prompt:PromptHandler",
    "restart": "memcore.hook.handlers.restart:RestartHandler",
    "refire": "memcore.hook.handlers.refire:RefireHandler",
    "subagent": "memcore.hook.handlers.subagent:SubagentHandler",
    "subagent_prompt": "memcore.hook.handlers.subagent:SubagentPromptHandler",
    "delegation": "memcore.hook.handlers.delegation:DelegationHandler",
    "before_tool": "memcore.hook.handlers.tool:BeforeToolHandler",
    "after_tool": "memcore.hook.handlers.tool:AfterToolHandler",
    "unknown": "memcore.hook.handlers:SilentHandler",
}


def protocol_of(adapter: Adapter) -> Protocol:
    protocol: type[Protocol] = _load(PROTOCOLS[adapter.protocol])
    return protocol(adapter)


def handler_named(name: str) -> type[Handler]:
    return _load(HANDLERS[name])


def _load(location: str) -> type:
    module, _, name = location.partition(":")
    __import__(module)  # importlib would be one more import before every prompt
    found: type = getattr(sys.modules[module], name)
    return found
