"""A local page for browsing, correcting and auditing memory."""
