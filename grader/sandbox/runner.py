"""Runs one submission on inputs, replacing each worker that is lost on the way."""

from collections.abc import Iterator

from grader.errors import GradeError
from grader.sandbox import messages
from grader.sandbox.channel import Channel, Stopped
from grader.sandbox.host import Host, unavailable
from grader.sandbox.messages import Oversized, Raised, Rejected, Returned, Skipped, Spot
from grader.submissions.submission import Submission
from grader.suite import Brief

# After a first time-out the verdict is settled, so later calls get less time, and only so many chances.
LATER_SHARE = 1 / 8
MAX_OVERRUNS = 6
MAX_CRASHES = 30
MAX_SKIPS = 8
MAX_NOTES = 50
# For starting Python and importing libraries, before any of the student's code.
SET_UP_SECONDS = 30

Reply = Returned | Raised | Oversized | Stopped
NOT_RUN = Stopped("was not run, after too many calls had crashed or passed a limit")


class Runner:
    def __init__(
        self, host: Host, submission: Submission, brief: Brief, secrets: list[str], folders: list[str]
    ) -> None:
        self.host, self.submission, self.brief = host, submission, brief
        self.protected = secrets + submission.origins, folders
        # From the first worker to load, which had seen no input.
        self.notes: list[Skipped] = []
        self.definition: Spot | None = None
        self.timed_out = False
        self._skipped: dict[int, Skipped] = {}
        self._channel: Channel | None = None
        self._loaded = self._slow_top_level = False
        self._spent = 0.0

    def close(self) -> None:
        """Ends the worker. The next call is made in a fresh one."""
        channel, self._channel = self._channel, None
        if channel:
            self._spent += channel.meter.seconds
            channel.close()

    def _time_left(self) -> float:
        running = self._channel.meter.seconds if self._channel else 0
        return self.brief.limits.total_seconds - self._spent - running

    def load(self) -> Rejected | None:
        """Starts a fresh worker, trying again without each top-level statement that stops one."""
        while True:
            self.close()
            outcome, step, notes = self._try_loading()
            if not isinstance(outcome, Stopped):
                break
            if len(self._skipped) >= MAX_SKIPS or step.index in self._skipped or self._time_left() <= 0:
                outcome = Rejected(f"the top-level code {outcome.reason}", step.spot)
                break
            self._skipped[step.index] = Skipped(outcome.reason, "statement", step.spot)
            self._slow_top_level |= outcome.timed_out and step.index >= 0
        if not self._loaded:
            self.notes = [note for index, note in self._skipped.items() if index >= 0] + notes
            self.definition, self._loaded = outcome.spot, True
        if isinstance(outcome, Rejected):
            self.close()
            return outcome
        return None

    def _try_loading(self) -> tuple[messages.Ready | Rejected | Stopped, messages.Step, list[Skipped]]:
        submission, limits = self.submission, self.brief.limits
        channel = self._channel = Channel(self.host.spawn(*self.protected, limits.memory_mb), self.brief)
        channel.send(messages.Job(self.brief, submission.main, submission.cells, submission.files, list(self._skipped)))
        step, notes, seconds = messages.Step(-1, (submission.main, 0)), list[Skipped](), float(SET_UP_SECONDS)
        match reply := channel.receive(seconds):
            case messages.Unconfined(reason):
                raise unavailable(reason)
            case Rejected():
                return reply, step, notes
            case Stopped(reason):
                raise GradeError(f"the worker {reason} before any of the submission had run")
        # Each statement says at most two things, so a flood of forged messages ends here.
        for _ in range(100 + 2 * submission.code_size):
            match reply := channel.receive(min(seconds, self._time_left())):
                case messages.Step(index) if index > step.index:
                    step, seconds = reply, limits.seconds * (LATER_SHARE if self._slow_top_level else 1)
                case Skipped():
                    notes += [reply] * (len(notes) < MAX_NOTES)
                case messages.Ready() | Rejected() | Stopped():
                    return reply, step, notes
                case _:
                    break
        return channel.broken(), step, notes

    def run(self, inputs: list[bytes]) -> Iterator[Reply]:
        """A reply for each input. The worker is told of no input before this is called with it."""
        done = overruns = crashes = 0
        while done < len(inputs):
            spent = overruns >= MAX_OVERRUNS or crashes >= MAX_CRASHES or self._time_left() <= 0
            if spent or (not self._channel and self.load()):
                total = Stopped(
                    f"was not run, as the {self.brief.limits.total_seconds:g} s for all calls had gone", True
                )
                yield from [total if self._time_left() <= 0 else NOT_RUN] * (len(inputs) - done)
                return
            channel = self._channel
            assert channel
            channel.send(messages.Calls(inputs[done:]))
            seconds = self.brief.limits.seconds * (LATER_SHARE if self.timed_out else 1)
            while done < len(inputs) and channel.open:
                if self._time_left() <= 0:
                    self.close()
                    break
                reply = channel.receive(seconds, more_to_come=len(inputs) - done)
                if not isinstance(reply, Reply):
                    reply = channel.broken()
                done += 1
                # A call that filled memory may leave it full for the next.
                if isinstance(reply, Stopped) or (isinstance(reply, Raised) and "MemoryError" in reply.kinds):
                    self.close()
                    self.timed_out |= isinstance(reply, Stopped) and reply.timed_out
                    cheap = isinstance(reply, Stopped) and not reply.timed_out and not channel.meter.excess
                    overruns, crashes = overruns + (not cheap), crashes + cheap
                yield reply

    def run_fresh(self, inputs: list[bytes]) -> Reply:
        """The last reply of a new worker."""
        self.close()
        return list(self.run(inputs))[-1]
