"""The home and its files: how stores are written, read back after an edit or damage, and merged."""
