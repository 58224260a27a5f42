"""Runs one submission on inputs, replacing each worker that is lost on the way."""

from collections.abc import Iterator
from itertools import islice

from grader.sandbox import limits, messages
from grader.sandbox.channel import Channel
from grader.sandbox.loading import Workers
from grader.sandbox.messages import Oversized, Raised, Returned
from grader.sandbox.stops import StopKind, Stopped

# Inputs are sent about so many bytes at a time, so that a worker never holds a whole large suite.
BATCH_BYTES = 2**19

# How a call can end.
CallEnding = Returned | Raised | Oversized | Stopped
NOT_RUN = Stopped(StopKind.TOO_MANY_STOPS)


def _overhead_allowed(size: int) -> float:
    """The most seconds that unpacking or packing so many bytes or values can honestly take."""
    return 0.001 + 3e-6 * size


def _batch(inputs: list[bytes], start: int) -> list[bytes]:
    batch, size = [], 0
    for arguments in islice(inputs, start, None):
        batch.append(arguments)
        if (size := size + len(arguments)) >= BATCH_BYTES:
            break
    return batch


class Runner:
    """Any method may raise HostFault, after which the attempt is void."""

    def __init__(self, workers: Workers) -> None:
        self.workers, self.instructions = workers, workers.instructions
        self._time_outs = 0
        # In seconds; None until a call has returned.
        self._slowest: float | None = None
        self._limit = self.instructions.limits.seconds

    def limit_calls(self, share: float) -> None:
        """From now on, each call has this share of the problem's limit."""
        self._limit, self._time_outs = self.instructions.limits.seconds * share, 0

    def _seconds(self) -> float:
        """What the next call may take."""
        limit = self._limit
        if not self._time_outs:
            return limit
        least = limit * limits.LEAST_LATER_SHARE
        if self._slowest is None:
            return 2 * least
        return min(max(limits.LATER_FACTOR * self._slowest, least), limit * limits.LATER_SHARE)

    def run(self, inputs: list[bytes]) -> Iterator[CallEnding]:
        """A reply for each input. The worker is told of no input before this is called with it."""
        done = overruns = crashes = 0
        workers = self.workers
        while done < len(inputs) and self._has_a_chance(overruns, crashes) and self.has_worker():
            for reply in self._run_batch(_batch(inputs, done)):
                done += 1
                yield reply
            if workers.channel is None and workers.time_left() > 0:  # the last reply cost us the worker
                if isinstance(reply, Stopped) and not reply.passed_a_limit:
                    crashes += 1
                else:
                    overruns += 1
        out_of_time = Stopped(StopKind.TOTAL_TIME, self.instructions.limits.total_seconds)
        for _ in range(done, len(inputs)):
            yield out_of_time if workers.time_left() <= 0 else NOT_RUN

    def _has_a_chance(self, overruns: int, crashes: int) -> bool:
        """Code that has only ever run out of time gets one try at each further group of inputs."""
        is_endless = self._slowest is None and self._time_outs >= limits.ENDLESS_AFTER
        return overruns < (1 if is_endless else limits.MAX_OVERRUNS) and crashes < limits.MAX_CRASHES

    def has_worker(self) -> bool:
        """Whether there is time left and a loaded worker, which is started if need be."""
        return self.workers.time_left() > 0 and (self.workers.channel is not None or self.workers.load() is None)

    def _run_batch(self, batch: list[bytes]) -> Iterator[CallEnding]:
        """Replies, until the batch is done or its worker is gone."""
        channel = self.workers.channel
        assert channel
        channel.send(messages.Calls(batch))
        for index, arguments in enumerate(batch):
            if self.workers.time_left() <= 0:
                self.workers.end()
                return
            reply = self._call(channel, len(arguments), more_to_come=len(batch) - index)
            if isinstance(reply, (Stopped, Raised)):
                self._after_failure(reply)
            yield reply
            if self.workers.channel is not channel:
                return

    def _after_failure(self, reply: Stopped | Raised) -> None:
        self.workers.evidence.note_failure(reply)
        if isinstance(reply, Stopped):
            self._time_outs += reply.timed_out
            self.workers.end()
        elif "MemoryError" in reply.kinds:  # memory may still be full for the next call
            self.workers.end()

    def _call(self, channel: Channel, size: int, *, more_to_come: int) -> CallEnding:
        """The reply to an input of `size` bytes. Unpacking it and packing the answer are not the student's time."""
        if size > messages.LARGE:
            reply = channel.receive(1 + _overhead_allowed(size))
            if not isinstance(reply, messages.Unpacked):
                return reply if isinstance(reply, Stopped) else channel.broken()
        reply = channel.receive(self._seconds(), more_to_come=more_to_come)
        if self.instructions.max_values > messages.LARGE and isinstance(reply, messages.PackingAnswer):
            reply = channel.receive(1 + _overhead_allowed(self.instructions.max_values))
        if isinstance(reply, Returned):
            self._slowest = max(self._slowest or 0, reply.seconds)
            self.workers.spent -= min(reply.overhead, _overhead_allowed(size + len(reply.value)))
        elif isinstance(reply, Raised):
            self.workers.spent -= min(reply.overhead, _overhead_allowed(size))
        elif isinstance(reply, messages.Rejected) and self.instructions.forbid:
            self.workers.broken_rule = self.workers.broken_rule or reply
            return Stopped(StopKind.FORBIDDEN)
        elif not isinstance(reply, Oversized | Stopped):
            return channel.broken()
        return reply

    def run_fresh(self, inputs: list[bytes]) -> CallEnding:
        """The last reply of a new worker."""
        self.workers.end()
        return list(self.run(inputs))[-1]
