"""The hosts that memcore registers with. What is particular to each one is in adapters/."""
