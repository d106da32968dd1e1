"""The handoff: where a project's last conversation stopped, read from the host's transcript."""
