"""Starts workers for one submission, until one has run its top level."""

from contextlib import ExitStack
from copy import copy

from msgspec.structs import replace

from grader.errors import GradeError
from grader.records.helper import Helper
from grader.records.places import Skipped, Spot
from grader.records.submission import Submission
from grader.records.suite import Instructions
from grader.sandbox import messages
from grader.sandbox.channel import Channel
from grader.sandbox.control import Spawn
from grader.sandbox.evidence import Evidence, short_of
from grader.sandbox.host import Host, HostFault, unavailable
from grader.sandbox.libraries import Libraries, preloadable
from grader.sandbox.messages import Rejected
from grader.sandbox.pool import HostPool
from grader.sandbox.stops import Stopped
from grader.system.folders import temporary_folder

MAX_NOTES = 50
# Slow statements use up the total time first. This stops those that crash at once.
MAX_SKIPS = 100
# For starting Python, importing libraries and the course's given code, before any of the student's.
SET_UP_SECONDS = 30


class Workers:
    """One at a time, on `channel`. Any method may raise HostFault, after which the attempt is void."""

    def __init__(
        self, hosts: HostPool, request: Spawn, submission: Submission, instructions: Instructions, *, is_whole: bool
    ) -> None:
        """With `is_whole`, all of the top level is run, and not only what the function needs."""
        self.hosts, self.request, self.submission, self.instructions = hosts, request, submission, instructions
        self.is_whole, self.evidence = is_whole, Evidence(temporary_folder(), request.memory_mb)
        self.channel: Channel | None = None
        # The student's seconds in workers that have ended, less our own work in any worker.
        self.spent = 0.0
        # From the first worker to load, which had seen no input.
        self.parsed = messages.Parsed()
        self.notes: list[Skipped] = []
        self.definition: Spot | None = None
        # What the next worker is to change in the submission.
        self.edited: messages.Edited | None = None
        self.helpers: list[Helper] = []
        # The required constructs that no ended worker has run, and the first rule that a call has broken.
        self.unused = instructions.require
        self.broken_rule: Rejected | None = None
        self._has_loaded = False
        self._skipped: dict[int, Skipped] = {}
        self._loan = ExitStack()
        self._host = self._borrow(preloadable(instructions.libraries))

    def _borrow(self, libraries: Libraries) -> Host:
        self._loan.close()
        self.request = replace(self.request, libraries=libraries if self.hosts.kind.preloads else ())
        return self._loan.enter_context(self.hosts.lend(self.request.libraries))

    def close(self) -> None:
        with self._loan:
            self.end()

    def end(self) -> None:
        """Ends the worker, if there is one."""
        channel, self.channel = self.channel, None
        if channel:
            self.spent += channel.meter.seconds
            self.unused = [construct for construct in self.unused if construct in channel.unused]
            channel.close()
            self.evidence.note_end(channel)

    def apart(self) -> "Workers":
        """Others on the same host, of which nothing comes back to these. End each before the other's next starts."""
        others = copy(self)
        others.evidence, others.notes, others._skipped = copy(self.evidence), [], dict(self._skipped)
        return others

    @property
    def has_stopped_a_statement(self) -> bool:
        return bool(self._skipped)

    def time_left(self) -> float:
        running = self.channel.meter.seconds if self.channel else 0
        return self.instructions.limits.total_seconds - self.spent - running

    def load(self) -> Rejected | None:
        """Starts a fresh worker, trying again without each top-level statement that stops one."""
        while True:
            outcome, step, notes = self._try_loading()
            if not isinstance(outcome, Stopped):
                break
            self.evidence.note_failure(outcome)
            if len(self._skipped) >= MAX_SKIPS or step.index in self._skipped or self.time_left() <= 0:
                outcome = Rejected(f"the top-level code {outcome.reason}", step.spot)
                break
            self._skipped[step.index] = Skipped(outcome.reason, "statement", step.spot)
        self.evidence.skipped_a_statement |= bool(notes or self._skipped)
        if not self._has_loaded:
            self.notes = [note for index, note in self._skipped.items() if index >= 0] + notes
            self.definition, self._has_loaded = outcome.spot, True
        if isinstance(outcome, Rejected):
            self.end()
            return outcome
        return None

    def _try_loading(self) -> tuple[messages.Ready | Rejected | Stopped, messages.Starting, list[Skipped]]:
        """How loading ended, the last top-level statement that was begun, and those that failed."""
        step, notes, seconds = messages.Starting(-1, (self.submission.main, 0)), list[Skipped](), float(SET_UP_SECONDS)
        if isinstance(channel := self._start(), Rejected):
            return channel, step, notes
        # Each statement says at most two things, so a flood of forged messages ends here.
        for _ in range(100 + 2 * self.submission.code_size):
            reply = channel.receive(seconds)
            if step.index < 0:
                channel.meter.restart()
            match reply:
                case messages.Starting(index) if index > step.index:
                    step, seconds = reply, min(self.instructions.limits.seconds, self.time_left())
                case Skipped():
                    if len(notes) < MAX_NOTES:
                        notes.append(reply)
                case messages.Ready() | Rejected() | Stopped():
                    return reply, step, notes
                case _:
                    break
        return channel.broken(), step, notes

    def _start(self) -> Channel | Rejected:
        """No student code has run yet, so what the worker says is true and what stops it is not the student's."""
        self.end()
        channel = self.channel = Channel(self._host.spawn(self.request), self.instructions)
        libraries = self.request.libraries if self._host.preloads and not self.edited else None
        submission = replace(self.submission, origins=[])
        skip = list(self._skipped)
        channel.send(
            messages.Job(self.instructions, submission, skip, self.is_whole, libraries, self.edited, self.helpers)
        )
        match reply := channel.receive(SET_UP_SECONDS):
            case messages.ConfinementFailed(reason):
                raise unavailable(reason)
            case messages.SetUpFailed(reason):
                raise GradeError(f"the course's given code fails in the sandbox: {reason}")
            case messages.WantsLibraries(wanted):
                channel.meter.seconds = 0
                self.end()
                self._host = self._borrow(wanted)
                return self._start()
            case Rejected():
                self.parsed = messages.Parsed(uses=reply.uses)
                return reply
            case Stopped():
                causes = [str(short_of(resource)) for resource in self.evidence.shortages()[:1]]
                raise HostFault("; ".join([f"the worker {reply.reason} before any of the submission had run", *causes]))
        assert isinstance(reply, messages.Parsed)
        self.parsed, self.evidence.ran_student_code = reply, True
        return channel
