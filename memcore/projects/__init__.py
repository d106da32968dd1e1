"""Which project a folder belongs to, and who is acting."""
