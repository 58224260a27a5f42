"""Puts a worker's replies in the student's own terms: their files, cells and lines."""

import errno

from grader.judging.judge import Outcome
from grader.judging.mismatch import mismatch
from grader.records.result import Location
from grader.records.suite import Suite
from grader.sandbox import limits
from grader.sandbox.messages import Oversized, Raised, Returned, Skipped, Spot
from grader.sandbox.stops import StopKind, Stopped
from grader.submissions.submission import Submission
from grader.values import Raises, unpack

MAX_NOTES = 4
_FILE_LIMITS = {
    errno.EFBIG: f"{limits.MAX_FILE_BYTES >> 20} MB a file",
    errno.EMFILE: f"{limits.MAX_OPEN_FILES} open files",
}
_LONE = "A lone file is graded without its neighbours. If it needs yours, grade their folder with --one-student."
_NEEDS_NEIGHBOUR = ("ModuleNotFoundError", "FileNotFoundError")
# So often imported that they are surely not a student's own modules.
_FAMILIAR = ("matplotlib", "seaborn", "pandas", "sklearn", "scipy", "google", "torch", "tensorflow", "IPython", "tqdm")


class Explainer:
    def __init__(self, suite: Suite, submission: Submission, skipped: list[Skipped]) -> None:
        self.suite, self.submission, self.skipped = suite, submission, skipped

    def locate(self, spot: Spot | None) -> Location | None:
        found = self.submission.line(*spot) if spot and spot[1] else None
        if not spot or not found:
            return None
        name, source = found
        if name in (self.submission.cells or ()):
            return Location(self.submission.main, spot[1], int(name.split()[1]), source)
        return Location(name, spot[1], None, source)

    def traceback(self, outcome: Outcome) -> list[Location]:
        reply = outcome.reply
        spots = reply.frames if isinstance(reply, Raised) else reply.frames[::-1] if isinstance(reply, Stopped) else []
        return [place for spot in list(dict.fromkeys(spots))[-4:] if (place := self.locate(spot))]

    def reason(self, outcome: Outcome) -> str:
        """Why a visible test failed."""
        match reply := outcome.reply:
            case Stopped(StopKind.TOTAL_TIME):
                return self._out_of_total_time(reply)
            case Stopped():
                return reply.reason + "".join(f" at {place}" for place in self.traceback(outcome)[-1:])
            case Oversized():
                return reply.reason
            case Raised():
                return self._raised(outcome, reply)
            case Returned() if outcome.got is None and reply.printed:
                return "prints and does not return: the result is None. Use `return`, not `print`"
        return mismatch(self.suite, outcome.test, outcome.got)

    def _raised(self, outcome: Outcome, reply: Raised) -> str:
        kind, expected = reply.kinds[0], unpack(outcome.test.expected)
        text = f"raises {kind}: {reply.message}".removesuffix(": ")
        if "MemoryError" in reply.kinds:
            text = self._out_of_memory()
        elif reply.errno in _FILE_LIMITS:
            text += f" (the limit is {_FILE_LIMITS[reply.errno]})"
        elif kind == "SystemExit":
            text = "calls exit() instead of returning"
        if isinstance(expected, Raises):
            text += f", where it should raise {expected.kinds[0]}"
        if cause := self.locate(reply.cause):
            why = next((f" ({note.reason})" for note in self.skipped if note.spot == reply.cause), "")
            text += f", because {cause} failed{why}"
        return text

    def notes(self, failure: str, *, told: Spot | None = None) -> list[str]:
        """`failure` is the reason given for what went wrong, if anything did, and `told` is its line."""
        notes = [
            f"{self.locate(n.spot) or 'top-level code'}: {n.reason.rstrip('.')}; the {n.extent} was skipped"
            for n in self.skipped
            if n.spot != told
        ]
        if len(notes) > MAX_NOTES:
            notes[MAX_NOTES:] = [f"and {len(notes) - MAX_NOTES} more top-level failures"]
        lacks = any(kind in failure for kind in _NEEDS_NEIGHBOUR)
        if lacks and not self.submission.is_folder and not any(f"named '{name}" in failure for name in _FAMILIAR):
            notes.append(_LONE)
        return notes

    def hidden_reason(self, outcome: Outcome) -> str:
        """Fixed words only: anything that student code wrote could carry the hidden values."""
        match reply := outcome.reply:
            case Stopped(StopKind.TOTAL_TIME):
                return self._out_of_total_time(reply)
            case Stopped(StopKind.TIME):
                return "ran out of time"
            case Stopped(StopKind.MEMORY):
                return self._out_of_memory()
            case Stopped():
                return "did not finish"
            case Raised():
                return self._out_of_memory() if "MemoryError" in reply.kinds else "raises an exception"
        return "wrong answer"

    def _out_of_memory(self) -> str:
        return f"ran out of memory (the limit is {self.suite.instructions.limits.memory_mb} MB)"

    def _out_of_total_time(self, stopped: Stopped) -> str:
        return f"{stopped.reason} (there are {call_count(self.suite):,} calls)"


def call_count(suite: Suite) -> int:
    return len(suite.public) + len(suite.generated) + len(suite.hidden)
