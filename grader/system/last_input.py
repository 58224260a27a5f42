import os
from functools import cached_property
from typing import IO

from grader.system.framing import frame, read_frame


class LastInput:
    """What a process is working on. It is kept in a file, since a process that hangs or crashes cannot say."""

    def __init__(self, folder: str) -> None:
        self._path = os.path.join(folder, "last-input")
        self._written = b""

    @cached_property
    def _file(self) -> IO[bytes]:
        return open(self._path, "wb", buffering=0)

    def write(self, data: bytes) -> None:
        if data != self._written:
            self._written = data
            self._file.seek(0)
            self._file.write(frame(data))

    def forget(self) -> None:
        """For when another process has written to the file."""
        self._written = b"\0"

    def read(self) -> bytes:
        try:
            with open(self._path, "rb") as file:
                return read_frame(file)
        except OSError:
            return b""
