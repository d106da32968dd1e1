"""What an entry is, how it changes, and what may be remembered."""
