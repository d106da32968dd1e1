"""Files, locks, time and text. Nothing here knows what a memory is."""
