"""Runs one submission on inputs, replacing each worker that is lost on the way."""

from collections.abc import Callable, Iterator
from itertools import islice

from msgspec.structs import replace

from grader.records.places import Skipped, Spot
from grader.records.submission import Submission
from grader.records.suite import Instructions
from grader.sandbox import messages
from grader.sandbox.channel import Channel
from grader.sandbox.control import Spawn
from grader.sandbox.evidence import Evidence, short_of
from grader.sandbox.host import Host, HostFault, unavailable
from grader.sandbox.limits import LATER_SHARE, MAX_CRASHES, MAX_OVERRUNS
from grader.sandbox.messages import Oversized, Raised, Rejected, Returned
from grader.sandbox.stops import StopKind, Stopped
from grader.system.folders import temporary_folder

MAX_SKIPS = 8
MAX_NOTES = 50
# For starting Python and importing libraries, before any of the student's code.
SET_UP_SECONDS = 30
# Inputs are sent about so many bytes at a time, so that a worker never holds a whole large suite.
BATCH_BYTES = 2**19
# The search has a budget of calls. These stop only code that is far slower than its calls suggest, or that lies.
SEARCH_SECONDS, MAX_PROPOSALS = 3, 300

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

    def __init__(self, host: Host, request: Spawn, submission: Submission, instructions: Instructions) -> None:
        self.host, self.request, self.submission, self.instructions = host, request, submission, instructions
        self.evidence = Evidence(temporary_folder(), request.memory_mb)
        # From the first worker to load, which had seen no input.
        self.notes: list[Skipped] = []
        self.definition: Spot | None = None
        self._skipped: dict[int, Skipped] = {}
        self._channel: Channel | None = None
        self._loaded = self._slow_top_level = self._timed_out = False
        # The student's seconds in workers that have ended, less our own work in any worker.
        self._spent = 0.0

    def close(self) -> None:
        """Ends the worker. The next call is made in a fresh one."""
        channel, self._channel = self._channel, None
        if channel:
            self._spent += channel.meter.seconds
            channel.close()
            self.evidence.note_end(channel)

    def _time_left(self) -> float:
        running = self._channel.meter.seconds if self._channel else 0
        return self.instructions.limits.total_seconds - self._spent - running

    def load(self) -> Rejected | None:
        """Starts a fresh worker, trying again without each top-level statement that stops one."""
        while True:
            self.close()
            outcome, step, notes = self._try_loading()
            if not isinstance(outcome, Stopped):
                break
            self.evidence.note_failure(outcome)
            if len(self._skipped) >= MAX_SKIPS or step.index in self._skipped or self._time_left() <= 0:
                outcome = Rejected(f"the top-level code {outcome.reason}", step.spot)
                break
            self._skipped[step.index] = Skipped(outcome.reason, "statement", step.spot)
            self._slow_top_level |= outcome.timed_out and step.index >= 0
        self.evidence.skipped_a_statement |= bool(notes or self._skipped)
        if not self._loaded:
            self.notes = [note for index, note in self._skipped.items() if index >= 0] + notes
            self.definition, self._loaded = outcome.spot, True
        if isinstance(outcome, Rejected):
            self.close()
            return outcome
        return None

    def _try_loading(self) -> tuple[messages.Ready | Rejected | Stopped, messages.Step, list[Skipped]]:
        """How loading ended, the last top-level statement that was begun, and those that failed."""
        submission = self.submission
        channel = self._channel = Channel(self.host.spawn(self.request), self.instructions)
        channel.send(messages.Job(self.instructions, replace(submission, origins=[]), list(self._skipped)))
        step, notes, seconds = messages.Step(-1, (submission.main, 0)), list[Skipped](), float(SET_UP_SECONDS)
        if rejected := self._await_parsing(channel):
            return rejected, step, notes
        # Each statement says at most two things, so a flood of forged messages ends here.
        for _ in range(100 + 2 * submission.code_size):
            reply = channel.receive(seconds)
            if step.index < 0:
                channel.meter.seconds = 0  # importing libraries is not the student's time
            match reply:
                case messages.Step(index) if index > step.index:
                    step, seconds = reply, min(self._seconds(hurried=self._slow_top_level), self._time_left())
                case Skipped():
                    if len(notes) < MAX_NOTES:
                        notes.append(reply)
                case messages.Ready() | Rejected() | Stopped():
                    return reply, step, notes
                case _:
                    break
        return channel.broken(), step, notes

    def _await_parsing(self, channel: Channel) -> Rejected | None:
        """No student code has run yet, so what the worker says is true and what stops it is not the student's."""
        match reply := channel.receive(SET_UP_SECONDS):
            case messages.ConfinementFailed(reason):
                raise unavailable(reason)
            case Rejected():
                return reply
            case Stopped():
                causes = [str(short_of(resource)) for resource in self.evidence.shortages()[:1]]
                raise HostFault("; ".join([f"the worker {reply.reason} before any of the submission had run", *causes]))
        self.evidence.ran_student_code = True
        return None

    def _seconds(self, *, hurried: bool) -> float:
        return self.instructions.limits.seconds * (LATER_SHARE if hurried else 1)

    def run(self, inputs: list[bytes]) -> Iterator[CallEnding]:
        """A reply for each input. The worker is told of no input before this is called with it."""
        done = overruns = crashes = 0
        while done < len(inputs) and overruns < MAX_OVERRUNS and crashes < MAX_CRASHES and self._has_worker():
            for reply in self._run_batch(_batch(inputs, done)):
                done += 1
                yield reply
            if self._channel is None and self._time_left() > 0:  # the last reply cost us the worker
                if isinstance(reply, Stopped) and not reply.passed_a_limit:
                    crashes += 1
                else:
                    overruns += 1
        out_of_time = Stopped(StopKind.TOTAL_TIME, self.instructions.limits.total_seconds)
        for _ in range(done, len(inputs)):
            yield out_of_time if self._time_left() <= 0 else NOT_RUN

    def _has_worker(self) -> bool:
        """Whether there is time left and a loaded worker, which is started if need be."""
        return self._time_left() > 0 and (self._channel is not None or self.load() is None)

    def _run_batch(self, batch: list[bytes]) -> Iterator[CallEnding]:
        """Replies, until the batch is done or its worker is gone."""
        channel = self._channel
        assert channel
        channel.send(messages.Calls(batch))
        for index, arguments in enumerate(batch):
            if self._time_left() <= 0:
                self.close()
                return
            reply = self._call(channel, len(arguments), more_to_come=len(batch) - index)
            if isinstance(reply, (Stopped, Raised)):
                self._after_failure(reply)
            yield reply
            if self._channel is not channel:
                return

    def _after_failure(self, reply: Stopped | Raised) -> None:
        self.evidence.note_failure(reply)
        if isinstance(reply, Stopped):
            self._timed_out |= reply.timed_out
            self.close()
        elif "MemoryError" in reply.kinds:  # memory may still be full for the next call
            self.close()

    def _call(self, channel: Channel, size: int, *, more_to_come: int) -> CallEnding:
        """The reply to an input of `size` bytes. Unpacking it and packing the answer are not the student's time."""
        if size > messages.LARGE:
            reply = channel.receive(1 + _overhead_allowed(size))
            if not isinstance(reply, messages.Unpacked):
                return reply if isinstance(reply, Stopped) else channel.broken()
        reply = channel.receive(self._seconds(hurried=self._timed_out), more_to_come=more_to_come)
        if self.instructions.max_values > messages.LARGE and isinstance(reply, messages.PackingAnswer):
            reply = channel.receive(1 + _overhead_allowed(self.instructions.max_values))
        if isinstance(reply, Returned):
            self._spent -= min(reply.overhead, _overhead_allowed(size + len(reply.value)))
        elif isinstance(reply, Raised):
            self._spent -= min(reply.overhead, _overhead_allowed(size))
        elif not isinstance(reply, Oversized | Stopped):
            return channel.broken()
        return reply

    def explore(self, request: messages.Explore, vet: Callable[[messages.Proposal], bool | None]) -> None:
        """Runs the aimed search, until it ends or `vet` gives None. Nothing in it counts against the student."""
        if not self._has_worker():
            return
        channel = self._channel
        assert channel
        started, reply = channel.meter.seconds, None
        channel.send(request)
        for _ in range(MAX_PROPOSALS):
            reply = channel.receive(max(SEARCH_SECONDS - (channel.meter.seconds - started), 0))
            if not isinstance(reply, messages.Proposal) or (is_valid := vet(reply)) is None:
                break
            channel.send(messages.Verdict(is_valid))
        self._spent -= channel.meter.seconds - started
        if not isinstance(reply, messages.Explored):
            self.close()

    def run_fresh(self, inputs: list[bytes]) -> CallEnding:
        """The last reply of a new worker."""
        self.close()
        return list(self.run(inputs))[-1]
