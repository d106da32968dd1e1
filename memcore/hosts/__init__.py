"""The hosts that memcore registers with. Each is declared by a file in adapters/."""
