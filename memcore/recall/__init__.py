"""Finding the entries that bear on a prompt."""
