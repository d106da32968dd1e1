"""The files that a patch in the format of `apply_patch` changes."""

from __future__ import annotations

_HEADERS = ("*** Add File", "*** Update File", "*** Delete File", "*** Move to")


def files_in(patch: str) -> list[str]:
    # The lines of a file's text start with a sign or a space, so none is taken for a header.
    headers = (line.partition(":") for line in patch.split("\n") if line.startswith(_HEADERS))
    return [path.strip() for _, _, path in headers]
