"""One worker's replies, read with every limit enforced and nothing taken on trust."""

import time

from msgspec import MsgspecError, msgpack

from grader.records.suite import Instructions
from grader.sandbox import messages
from grader.sandbox.control import Ended
from grader.sandbox.host import Worker
from grader.sandbox.last_words import LastWords, why_it_ended
from grader.sandbox.stops import StopKind, Stopped
from grader.system.framing import HEADER, frame, length

TICK = 0.025
# Waking for each reply would cost more than most calls do, so while many are due we let some gather.
FEW, GATHER = 15, 0.0007
_decode = msgpack.Decoder(messages.WorkerMessage).decode


def decode(data: bytes | bytearray) -> messages.WorkerMessage | None:
    try:
        return _decode(data)
    except (ValueError, RecursionError, MsgspecError):
        return None


class Channel:
    def __init__(self, worker: Worker, instructions: Instructions) -> None:
        self.worker, self.meter, self.instructions = worker, worker.meter, instructions
        self.largest = 12 * instructions.max_values + 100_000
        self.ended: Ended | None = None
        self.unused = set(instructions.require)
        self._buffer = bytearray()
        self._next_tick = time.monotonic() + TICK
        self._quiet = self._has_replied = self._hung_up = self._closed = False

    def send(self, message: messages.Message) -> None:
        self._has_replied = False
        self.worker.send(frame(msgpack.encode(message)))

    def receive(self, seconds: float, *, more_to_come: int = 0) -> messages.WorkerMessage | Stopped:
        """The next reply. After `Stopped`, the worker is gone. Raises HostFault if it was ended from outside."""
        started, tick = None, TICK
        if seconds < 8 * TICK:  # a short limit needs a finer clock
            tick = max(seconds / 8, GATHER)
            self._next_tick = min(self._next_tick, time.monotonic() + tick)
        while (reply := self._take_reply()) is None:
            if (wait := self._next_tick - time.monotonic()) <= 0:
                self.meter.read(quiet=self._quiet, most=tick)
                self._next_tick, self._quiet = time.monotonic() + tick, True
                started = self.meter.seconds if started is None else started
                if stopped := self._check(seconds, used=self.meter.seconds - started):
                    return stopped
            elif self._hung_up:
                if self.worker.has_ended():
                    return self._died()
                time.sleep(GATHER)
            else:
                if more_to_come > FEW and not self._buffer and self._has_replied:
                    time.sleep(GATHER)
                self._read(wait)
        return reply

    def _take_reply(self) -> messages.WorkerMessage | Stopped | None:
        buffer = self._buffer
        if len(buffer) < HEADER:
            return None
        end = HEADER + length(buffer[:HEADER])
        if end > self.largest:
            return self.broken()
        if len(buffer) < end:
            return None
        reply = decode(buffer[HEADER:end])
        del buffer[:end]
        if isinstance(reply, messages.Used) and reply.construct in self.unused:
            self.unused.remove(reply.construct)
            return self._take_reply()
        return reply or self.broken()

    def _read(self, seconds: float) -> bool:
        """Whether anything came."""
        data = self.worker.receive(seconds)
        self._hung_up = data == b""
        if data:
            self._buffer += data
            self._quiet, self._has_replied = False, True
        return bool(data)

    def _check(self, seconds: float, *, used: float) -> Stopped | None:
        """Stops a worker that has passed a limit."""
        if excess := self.meter.excess:
            self.close()
            return Stopped(excess, self.instructions.limits.memory_mb if excess is StopKind.MEMORY else 0)
        # If we were held up ourselves, the reply may be waiting and the time may belong to later calls.
        if used < seconds or self._has_reply_waiting():
            return None
        if self.worker.has_ended():  # a child of its own has kept the stream open
            return self._died()
        self.worker.ask_for_stack()
        frames = self._ending().stack()
        self.close()
        return Stopped(StopKind.TIME, seconds, frames)

    def _has_reply_waiting(self) -> bool:
        while len(self._buffer) < self.largest and self._read(0):
            pass
        return len(self._buffer) >= min(self.largest, HEADER + length(self._buffer[:HEADER]))

    def broken(self) -> Stopped:
        """What came is not a reply: it is a crash's stack, or the student's own bytes."""
        if self._ending().is_a_crash():
            return self._died()
        self.close()
        return Stopped(StopKind.GARBLED)

    def _died(self) -> Stopped:
        """For a worker that ended without our doing."""
        frames = self._ending().stack()
        self.close()
        assert self.ended
        return why_it_ended(self.ended.status, frames)

    def _ending(self) -> LastWords:
        return LastWords(self.worker, self._buffer, self.largest)

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self.ended = self.worker.stop()
