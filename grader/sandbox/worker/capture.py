"""Keeps the start of what student code prints, and counts the rest."""

import io
import sys
from contextlib import suppress
from typing import Any

KEPT_BYTES = 1000


class Capture(io.RawIOBase):
    def __init__(self) -> None:
        self._kept, self._total = b"", 0
        self._text = io.TextIOWrapper(self, encoding="utf-8", errors="backslashreplace", newline="\n")
        sys.stdout = sys.stderr = self._text

    name = "<stdout>"

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stays open whatever student code wraps round it and then discards."""

    def write(self, data: Any) -> int:
        if self._total < KEPT_BYTES:
            self._kept += data[: KEPT_BYTES - self._total]
        self._total += len(data)
        return len(data)

    def take(self) -> str:
        with suppress(Exception):
            self._text.flush()
            sys.stdout.flush()
        if not self._total:
            return ""
        text, cut = self._kept.decode(errors="replace"), self._total - len(self._kept)
        self._kept, self._total = b"", 0
        return f"{text}\n[... {cut:,} more bytes cut]" if cut else text
