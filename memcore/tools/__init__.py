"""The tools that a model calls, for the MCP server and for `Memory.call_tool` alike."""
