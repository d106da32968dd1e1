"""Sets memcore up with its hosts, takes it out again, and finds out what is wrong."""
