"""The keyboard and screen of one run of a program. They are in memory, and record the order of reading and printing."""

import io
import os
import sys
from contextlib import suppress
from typing import Any

from grader.records.session import MAX_PRINTED, MAX_PROMPT, MAX_READS, Read, Session
from grader.values import clean

# A program that goes on asking this often after the last line will never stop.
MAX_EMPTY_READS = 100
RUN_OUT = "the program asks for more lines than are typed"
_open, _read, _write = open, os.read, os.write


class PrintsTooMuch(BaseException):
    """Not an Exception, so that the program is unlikely to catch it."""


class KeepsAsking(BaseException):
    """The same, for a program that catches EOFError and asks again."""


class Console:
    def __init__(self, lines: list[str], max_bytes: float) -> None:
        self.lines, self.max_bytes = lines, max_bytes
        self.shown = bytearray()
        self.reads: list[Read] = []
        self.read_count = 0
        self._prompt, self._unread = "", b""
        self._counted = self._lines_shown = 0
        self.stdin = io.TextIOWrapper(io.BufferedReader(_Keyboard(self)), "utf-8", "replace", newline="\n")
        screen = io.BufferedWriter(_Screen(self))
        self.stdout = io.TextIOWrapper(screen, "utf-8", "backslashreplace", newline="\n", write_through=True)

    def flush(self) -> None:
        """The program may have closed the stream, or wrapped it in another."""
        for stream in (sys.stdout, self.stdout):
            with suppress(Exception):
                stream.flush()

    def show(self, data: Any) -> int:
        if len(self.shown) <= self.max_bytes:
            self.shown += data
        if len(self.shown) > self.max_bytes:
            raise PrintsTooMuch
        return len(data)

    def take(self, size: int) -> bytes:
        """At most the rest of one line, as from a terminal."""
        if not self._unread:
            self._note_read()
            if self.read_count <= len(self.lines):
                self._unread = f"{self.lines[self.read_count - 1]}\n".encode(errors="replace")
            elif self.read_count > len(self.lines) + MAX_EMPTY_READS:
                raise KeepsAsking
        data, self._unread = self._unread[:size], self._unread[size:]
        return data

    def _note_read(self) -> None:
        self.read_count += 1
        if self.read_count <= MAX_READS:
            self.flush()
            self._lines_shown += self.shown.count(b"\n", self._counted)
            self._counted = len(self.shown)
            column = len(self.shown[self.shown.rfind(b"\n") + 1 :].decode(errors="replace"))
            self.reads.append(Read(clean(self._prompt)[-MAX_PROMPT:], self._lines_shown, column))

    def input(self, prompt: object = "", /) -> str:
        self._prompt = str(prompt)
        line, self._prompt = sys.stdin.readline(), ""
        if not line:
            raise EOFError(RUN_OUT)
        return line.removesuffix("\n")

    def open(self, file: Any, mode: str = "r", *more: Any, **options: Any) -> Any:
        """Stands in for the built-in, so that `open(0)` works."""
        name = file if isinstance(file, int | str) else None
        if name in (0, "/dev/stdin"):
            return self.stdin.buffer if "b" in mode else io.TextIOWrapper(io.BufferedReader(_Keyboard(self)), "utf-8")
        if name in (1, "/dev/stdout"):
            self.flush()
            screen = _Screen(self)
            return screen if "b" in mode else io.TextIOWrapper(screen, "utf-8", newline="\n", write_through=True)
        return _open(file, mode, *more, **options)

    def read(self, descriptor: int, size: int) -> bytes:
        """Stands in for `os.read`."""
        return self.stdin.buffer.read(size) if descriptor == 0 else _read(descriptor, size)

    def write(self, descriptor: int, data: bytes) -> int:
        """Stands in for `os.write`."""
        return self.stdout.buffer.write(data) if descriptor == 1 else _write(descriptor, data)

    @property
    def text(self) -> str:
        return self.shown.decode(errors="replace")

    def session(self, error: BaseException | None) -> Session:
        """`error` is what ended the run, if it gave no answer."""
        if error is None:
            return Session(self.reads, self.read_count, False, "")
        extra = self.read_count - len(self.lines)
        # One that catches the error and prints a complaint may reach the limit on printing first.
        has_run_out = extra > 0 if isinstance(error, EOFError | KeepsAsking) else extra > 2
        return Session(self.reads, self.read_count, has_run_out, self.text[:MAX_PRINTED])


class _Keyboard(io.RawIOBase):
    name = "<stdin>"

    def __init__(self, console: Console) -> None:
        self._console = console

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        data = self._console.take(len(buffer))
        buffer[: len(data)] = data
        return len(data)


class _Screen(io.RawIOBase):
    name = "<stdout>"

    def __init__(self, console: Console) -> None:
        self._console = console

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stays open whatever the program wraps round it and then discards."""

    def write(self, data: Any) -> int:
        return self._console.show(data)
