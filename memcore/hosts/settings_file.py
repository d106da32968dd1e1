"""One of a host's settings files. Changes stay in memory until `save`."""

from __future__ import annotations

import codecs
import os
import stat
from contextlib import contextmanager
from typing import TYPE_CHECKING

from memcore.errors import MemcoreError
from memcore.hosts import opencode, toml_hooks
from memcore.hosts.jsonc import Document
from memcore.util import clock, files

if TYPE_CHECKING:
    from collections.abc import Iterator

    from memcore.hosts.types import Format

MAX_SIZE = 64 << 20
# By the file's ending. Any other file is JSON.
FORMATS: dict[str, Format] = {".toml": toml_hooks, ".js": opencode}


class SettingsFile:
    def __init__(self, path: str) -> None:
        self.path = path
        self._format = FORMATS.get(os.path.splitext(path)[1])
        self._original: bytes | None = None
        self._mode = 0o600
        if found := files.read(path, MAX_SIZE):
            self._original, status = found
            self._mode = stat.S_IMODE(status.st_mode)
        data = self._original or b""
        self.has_bom = data.startswith(codecs.BOM_UTF8)
        try:
            self.text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise MemcoreError("host.settings_not_utf8", path=path) from None
        self._as_read = (self.text, self.has_bom)

    @property
    def changed(self) -> bool:
        return (self.text, self.has_bom) != self._as_read

    @contextmanager
    def named_in_refusals(self) -> Iterator[None]:
        try:
            yield
        except MemcoreError as error:
            raise MemcoreError("host.settings_left_alone", path=self.path, error=error) from None

    def document(self) -> Document:
        """Its JSON, to read."""
        with self.named_in_refusals():
            return Document(self._format.as_json(self.text) if self._format else self.text)

    @contextmanager
    def editing(self) -> Iterator[Document]:
        document = self.document()
        before = document.text  # an empty file reads as {}, and that alone is no change
        with self.named_in_refusals():
            yield document
            if document.text != before:
                self.text = self._text_of(document)

    def _text_of(self, document: Document) -> str:
        return self._format.with_json(self.text, document) if self._format else document.text

    def save(self) -> str | None:
        """Write it, after a backup that only its owner can read. Returns the backup's path."""
        backup = None
        is_memcores_own = self._format is opencode
        if is_memcores_own and not self.text:
            files.remove(self.path)
            return None
        if self._original is not None and not is_memcores_own:
            backup = f"{self.path}.memcore-backup-{clock.now():%Y%m%dT%H%M%S%f}"
            files.replace(backup, self._original)
        encoding = "utf-8-sig" if self.has_bom else "utf-8"
        files.replace(self.path, self.text.encode(encoding), self._mode)
        return backup
