"""Why an import retired an entry.

These are stored in the entry and compared on other machines, so they are never translated.
"""

EDITED = "edited in its file"
UNDONE = "its import was undone"
GONE = "no longer in its file"
ARRIVED_RETIRED = "retired in its file"
SUPERSEDED = "its file says that it is superseded"
RETRIGGERED = "its file gave it other triggers"


def record_says(status: str) -> str:
    return f"its record says: {status[:200]}"
