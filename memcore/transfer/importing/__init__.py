"""Bringing in notes and other tools' memory. Readers cut a file into pieces; `batch` stores them."""
