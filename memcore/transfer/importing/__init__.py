"""Brings in notes and other tools' memory.

`batch.run` is the way in. `formats` hands each file to a reader, which cuts it into pieces;
`drafts` checks them; `reconcile` stores them; `history` keeps what an undo needs.
`standing` says whether an entry's text is still in its file, and `departures` acts on that.
"""
