"""Puts a worker's replies in the student's own terms: their files, cells and lines."""

import errno

from grader.feedback.wording import listed, size_words, worded
from grader.judging.judge import Outcome
from grader.judging.mismatch import Mismatch, find_mismatch
from grader.records.failure import Failure, Location
from grader.records.places import Skipped, Spot
from grader.records.submission import Submission
from grader.records.suite import Suite
from grader.sandbox import limits
from grader.sandbox.messages import Oversized, Parsed, Raised, Rejected, Returned
from grader.sandbox.stops import StopKind, Stopped
from grader.values import Raises, unpack

MAX_NOTES, MAX_LEFT_OUT = 4, 6
_FILE_LIMITS = {
    errno.EFBIG: f"{limits.MAX_FILE_BYTES >> 20} MB a file",
    errno.EMFILE: f"{limits.MAX_OPEN_FILES} open files",
}
_LONE = "A lone file is graded without its neighbours. If it needs yours, grade their folder with --one-student."
# So often imported that they are surely not a student's own modules.
_FAMILIAR = ("matplotlib", "seaborn", "pandas", "sklearn", "scipy", "google", "torch", "tensorflow", "IPython", "tqdm")


class Explainer:
    def __init__(self, suite: Suite, submission: Submission, skipped: list[Skipped], parsed: Parsed) -> None:
        self.suite, self.submission, self.skipped, self.parsed = suite, submission, skipped, parsed

    def locate(self, spot: Spot | None) -> Location | None:
        """None unless the spot is truly in the student's code."""
        found = self.submission.line(*spot) if spot and spot[1] else None
        if not spot or not found:
            return None
        name, source = found
        if name in (self.submission.cells or ()) or name in self.submission.text_cells:
            return Location(self.submission.main, spot[1], int(name.split()[1]), source)
        return Location(name, spot[1], None, source)

    def traceback(self, outcome: Outcome) -> list[Location]:
        """The student's last few lines, outermost first."""
        reply = outcome.reply
        if not isinstance(reply, Raised | Stopped):
            return []
        spots = reply.frames if isinstance(reply, Raised) else reply.frames[::-1]
        return [place for spot in list(dict.fromkeys(spots))[-4:] if (place := self.locate(spot))]

    def failure(self, outcome: Outcome) -> Failure:
        """Why a visible test failed."""
        if self.suite.instructions.program:
            from grader.feedback.programs import program_failure

            if failure := program_failure(outcome, self.suite, self.submission):
                return failure
        if self.suite.instructions.interface:
            from grader.feedback.wrong_call import call_failure

            return call_failure(self.suite, outcome, None if outcome.returned else self._failure(outcome))
        return self._failure(outcome)

    def _failure(self, outcome: Outcome) -> Failure:
        match reply := outcome.reply:
            case Stopped(StopKind.TOTAL_TIME):
                return self._out_of_total_time(reply)
            case Stopped():
                where = "".join(f" at {at}" for at in self.traceback(outcome)[-1:])
                size = self._size(outcome) if reply.kind in (StopKind.TIME, StopKind.MEMORY) else ""
                return Failure.of("stopped", reply.reason, where + size)
            case Oversized():
                return Failure.of("too_large", reply.reason)
            case Raised():
                return self._raised(outcome, reply)
            case Mismatch():
                return worded(reply, self.suite, outcome.test)
            case Returned() if outcome.got is None and reply.printed:
                return Failure.of(
                    "prints", "prints and does not return", ": the result is None. Use `return`, not `print`"
                )
        return worded(find_mismatch(self.suite, outcome.test, outcome.got), self.suite, outcome.test)

    def _size(self, outcome: Outcome) -> str:
        arguments = zip(self.suite.instructions.parameters, unpack(outcome.test.arguments))
        sizes = [f"`{name}` has {words}" for name, value in arguments if (words := size_words(value))]
        return f", when {listed(sizes)}" if sizes else ""

    def _raised(self, outcome: Outcome, reply: Raised) -> Failure:
        summary, detail = f"raises {reply.kinds[0]}", f": {reply.message}" if reply.message else ""
        if "MemoryError" in reply.kinds:
            summary, detail = self._out_of_memory(), ""
        elif reply.errno in _FILE_LIMITS:
            detail += f" (the limit is {_FILE_LIMITS[reply.errno]})"
        elif reply.kinds[0] == "SystemExit":
            summary, detail = "calls exit() instead of returning", ""
        if isinstance(expected := unpack(outcome.test.expected), Raises):
            detail += f", where it should raise {expected.kinds[0]}"
        if cause := self.locate(reply.cause):
            detail += f", because {cause} failed" + "".join(
                f" ({note.reason})" for note in self._skipped_at(reply.cause)
            )
        return Failure.of("raises", summary, detail)

    def _skipped_at(self, spot: Spot | None) -> list[Skipped]:
        return [note for note in self.skipped if note.spot == spot][:1]

    def notes(self, trouble: object, *, passed: bool) -> list[str]:
        """`trouble` is the rejection or the reply that the student is being shown, if there is one."""
        told = trouble.spot if isinstance(trouble, Rejected) else None
        notes = [
            f"{self.locate(note.spot) or 'top-level code'}: {note.reason.rstrip('.')}; the {note.extent} was skipped"
            for note in self.skipped
            if note.spot != told
        ]
        if len(notes) > MAX_NOTES:
            notes[MAX_NOTES:] = [f"and {len(notes) - MAX_NOTES} more top-level failures"]
        lacking = [note.lacks for note in self._skipped_at(told)]
        if isinstance(trouble, Raised):
            lacking = [trouble.lacks, *(note.lacks for note in self._skipped_at(trouble.cause))]
        if not self.submission.is_folder and any(name and name not in _FAMILIAR for name in lacking):
            notes.append(_LONE)
        # Most of an assignment's code is for its other parts.
        left_out = [] if self.suite.part else self._left_out()
        return [*([] if passed else self._misplaced(told)), *notes, *left_out]

    def _misplaced(self, told: Spot | None) -> list[str]:
        own = self.suite.instructions
        # To give a variable one value after another is how it is worked out.
        is_usual = {"reassigned", "changed", "hides_builtin"} if own.subject == "variable" else set()
        found = [each for each in self.parsed.misplaced if each.spot != told and each.kind not in is_usual]
        places = [(self.locate(each.spot), each) for each in found]
        return [f"{place}: {each.reason}\n    {place.source}" for place, each in places if place][:MAX_NOTES]

    def _left_out(self) -> list[str]:
        """One note for them all. In a notebook it names the first such line of each cell."""
        spots, file = self.parsed.left_out, f"{self.submission.main}, " if self.submission.cells is None else ""
        if self.submission.cells is None:
            places = [f"line {line}" for _, line in spots]
        else:
            places = [f"{cell}, line {line}" for cell, line in reversed(dict(reversed(spots)).items())]
        if len(places) > MAX_LEFT_OUT:
            places[MAX_LEFT_OUT:] = ["and more"]
        function = self.suite.instructions.functions[0]
        return (
            [f"top-level code that `{function}` does not need was skipped: {file}{'; '.join(places)}"] if places else []
        )

    def hidden_failure(self, outcome: Outcome) -> Failure:
        """Fixed words only: anything that student code wrote could carry the hidden values."""
        match reply := outcome.reply:
            case Stopped(StopKind.TOTAL_TIME):
                return self._out_of_total_time(reply)
            case Stopped(StopKind.TIME):
                return Failure.of("stopped", "ran out of time")
            case Stopped():
                return Failure.of(
                    "stopped", self._out_of_memory() if reply.kind is StopKind.MEMORY else "did not finish"
                )
            case Raised():
                return Failure.of(
                    "raises", self._out_of_memory() if "MemoryError" in reply.kinds else "raises an exception"
                )
        return Failure.of("wrong_value", "wrong answer")

    def of_hidden_value(self, place: Location | None) -> str:
        """For a wrong variable, whose right value would be the solution itself."""
        if self.suite.instructions.subject != "variable":
            return ""
        where = f" It is last set in {place}." if place else ""
        return f"`{self.suite.instructions.functions[0]}` has the wrong value, and the right one is not shown.{where}"

    def _out_of_memory(self) -> str:
        return f"ran out of memory (the limit is {self.suite.instructions.limits.memory_mb} MB)"

    def _out_of_total_time(self, stopped: Stopped) -> Failure:
        return Failure.of("stopped", f"{stopped.reason} (there are {len(self.suite.all_tests):,} calls)")
