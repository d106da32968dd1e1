"""Memory on its way in and out: import, export, backup, sync and sources."""
