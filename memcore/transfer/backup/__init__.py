"""A whole home in one zip file, and the way back from it."""
