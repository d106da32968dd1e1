"""A Model Context Protocol server on stdio. It is how a sandboxed agent reads and writes."""
