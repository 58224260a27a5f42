"""One worker's replies, read with every limit enforced and nothing taken on trust."""

import os
import re
import signal
import time
from contextlib import suppress

from msgspec import MsgspecError, Struct, msgpack

from grader.framing import HEADER, frame, length
from grader.sandbox import messages
from grader.sandbox.host import Process
from grader.sandbox.meter import Meter
from grader.suite import Brief

TICK = 0.025
# Waking for each reply would cost more than most calls do, so while many are due we let some gather.
FEW, GATHER = 15, 0.0007
_decode = msgpack.Decoder(messages.Reply).decode


class Stopped(Struct, frozen=True):
    """A call that ended with no reply."""

    reason: str
    timed_out: bool = False
    # The main thread's stack, innermost first.
    frames: list[messages.Spot] = []


def decode(data: bytes | bytearray) -> messages.Reply | None:
    try:
        return _decode(data)
    except (ValueError, RecursionError, MsgspecError):
        return None


class Channel:
    def __init__(self, process: Process, brief: Brief) -> None:
        self.process = process
        self.meter = Meter(process.pid, process.scratch, brief.limits.memory_mb)
        self.largest = 12 * brief.room + 100_000
        self.open = True
        self._buffer = bytearray()
        self._next_tick = time.monotonic() + TICK
        self._quiet = self._has_replied = False

    def send(self, message: messages.Message) -> None:
        self._has_replied = False
        self.process.send(frame(msgpack.encode(message)))

    def receive(self, seconds: float, *, more_to_come: int = 0) -> messages.Reply | Stopped:
        """The next reply. After `Stopped`, the worker is gone."""
        buffer, started = self._buffer, None
        while True:
            if len(buffer) >= HEADER:
                end = HEADER + length(buffer[:HEADER])
                if end > self.largest:
                    return self.broken()
                if len(buffer) >= end:
                    reply = decode(buffer[HEADER:end])
                    del buffer[:end]
                    return self.broken() if reply is None else reply
            if (wait := self._next_tick - time.monotonic()) <= 0:
                self.meter.read(quiet=self._quiet, most=TICK)
                self._next_tick, self._quiet = time.monotonic() + TICK, True
                started = self.meter.seconds if started is None else started
                if self.meter.excess:
                    self.close()
                    return Stopped(self.meter.excess)
                if self.meter.seconds - started >= seconds:
                    return self._time_out(seconds)
            if more_to_come > FEW and not buffer and self._has_replied:
                time.sleep(GATHER)
            data = self.process.receive(max(wait, 0))
            if data == b"":
                return self._died()
            if data:
                buffer += data
                self._quiet, self._has_replied = False, True

    def _time_out(self, seconds: float) -> Stopped:
        with suppress(OSError):
            os.kill(self.process.pid, signal.SIGTERM)
        frames = self._stack()
        self.close()
        return Stopped(f"ran out of time ({seconds:.3g} s)", timed_out=True, frames=frames)

    def broken(self) -> Stopped:
        """What came is not a reply: it is a crash's stack, or the student's own bytes."""
        if b"Fatal Python error" in self._buffer[:200] or b"fatal exception" in self._buffer[:200]:
            return self._died()
        self.close()
        return Stopped("wrote to the grader's own channel")

    def _died(self) -> Stopped:
        frames = self._stack()
        status = self.close()
        if status >= 0:
            return Stopped(f"ended Python with exit status {status}", frames=frames)
        return Stopped(f"crashed Python ({signal.strsignal(-status)})", frames=frames)

    def _stack(self) -> list[messages.Spot]:
        deadline = time.monotonic() + 0.25
        while time.monotonic() < deadline and len(self._buffer) < self.largest:
            if (data := self.process.receive(TICK)) == b"":
                break
            self._buffer += data or b""
        text = self._buffer[-100_000:].decode("latin-1").rpartition("most recent call first")[2]
        home = self.process.scratch + os.sep
        return [
            (name.removeprefix(home), int(line))
            for name, line in re.findall(r'File "(.{1,500}?)", line (\d{1,8})', text)
        ]

    def close(self) -> int:
        was_open, self.open = self.open, False
        return self.process.stop() if was_open else 0
