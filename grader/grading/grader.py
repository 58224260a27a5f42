"""Grades submissions on this machine, keeping its helper processes from one to the next."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import partial

from msgspec.structs import replace

from grader.errors import GradeError, in_words
from grader.grading.attempt import Attempt, Borrowing
from grader.grading.pipeline import run_and_judge
from grader.oracle.client import Oracle
from grader.oracle.kit import KitOracle
from grader.records.exercise import Exercise
from grader.records.helper import Helper
from grader.records.result import Result
from grader.records.submission import Submission
from grader.records.suite import Suite
from grader.sandbox.control import Spawn
from grader.sandbox.evidence import short_of
from grader.sandbox.host import SHORTAGE_ERRORS, Host, HostFault, Unavailable
from grader.sandbox.loading import Workers
from grader.sandbox.parts import parts_for
from grader.sandbox.pool import HostPool
from grader.sandbox.runner import Runner
from grader.sandbox.shortage import Resource
from grader.system.cache import cache_folder
from grader.system.parallel import Lender
from grader.system.requirements import check_installed, check_integers

# Each holds a reference and NumPy, about 50 MB. Every job may hold one more.
MAX_IDLE_ORACLES = 32
# How many times its packed size a value may take as Python objects, with the copies made on the way.
UNPACKED_GROWTH = 24


class Grader:
    """Any number of threads may use it at once."""

    def __init__(self, host: Host, course: list[Exercise]) -> None:
        """`host` serves the first thread, and the others get more of its kind."""
        self.confined = host.confined
        self._hosts, self._oracles = HostPool(host), Lender[Oracle](MAX_IDLE_ORACLES)
        # Only what lies under a library folder needs naming; all else is out of reach anyway.
        folders = [os.path.realpath(cache_folder()), *(path for each in course for path in each.secrets)]
        self._folders = list(map(os.fsencode, folders))

    def close(self) -> None:
        self._oracles.close()
        self._hosts.close()

    def grade(self, exercise: Exercise, submission: Submission, wrong: Sequence[Helper] = ()) -> Result:
        """`wrong` are the student's wrong earlier parts. Raises HostFault if the computer spoils a second try too."""
        suite = exercise.suite
        try:  # here too, since this may be another machine
            check_installed(suite.id, suite.instructions.requirements)
            check_integers(submission.files.values())
        except GradeError as error:
            raise Unavailable(str(error)) from None
        with suppress(HostFault):
            return self._fairly(exercise, submission, wrong)
        try:
            return self._fairly(exercise, submission, wrong)
        except HostFault as fault:
            raise HostFault(f"{fault}. This is no fault of the submission; grade it again") from None

    def _fairly(self, exercise: Exercise, submission: Submission, wrong: Sequence[Helper]) -> Result:
        attempt = partial(self._best, exercise, submission)
        if not wrong:
            return attempt(Borrowing()).result
        from grader.grading.borrowing import grade_with_helpers

        return grade_with_helpers(attempt, list(wrong))

    def _best(self, exercise: Exercise, submission: Submission, borrowing: Borrowing) -> Attempt:
        """No one fails for want of a top-level statement that was left out."""
        short = self._try(exercise, submission, borrowing, is_whole=False)
        if not short.may_lack_set_up:
            return short
        whole = self._try(exercise, submission, borrowing, is_whole=True)
        if (
            replace(whole.result, notes=short.result.notes) == short.result
        ):  # so its notes are of lines that do not matter
            return short
        return whole if (whole.result.score or 0) >= (short.result.score or 0) else short

    def _try(self, exercise: Exercise, submission: Submission, borrowing: Borrowing, *, is_whole: bool) -> Attempt:
        """Where the computer may be behind a failure, the submission is run again and traced to find out."""
        try:
            for traced in (False, True):
                with self.running(exercise, submission, traced=traced, is_whole=is_whole) as (runner, oracle):
                    attempt = run_and_judge(exercise, runner, oracle, borrowing)
                evidence, passed = runner.workers.evidence, attempt.result.status == "passed"
                if not traced and not evidence.is_in_doubt(passed=passed):
                    return attempt
        except MemoryError:
            raise short_of(Resource.MEMORY) from None
        except OSError as error:
            if error.errno not in SHORTAGE_ERRORS:
                raise
            raise HostFault(f"this computer could not run it: {in_words(error)}") from None
        if fault := evidence.fault(passed=passed):
            raise fault
        return attempt

    @contextmanager
    def running(
        self, exercise: Exercise, submission: Submission, *, traced: bool = False, is_whole: bool = True
    ) -> Iterator[tuple[Runner, Oracle | None]]:
        """A runner for the submission, and the problem's oracle if it has one."""
        suite, spec = exercise.suite, exercise.spec
        files = list(map(os.fsencode, exercise.secrets + submission.origins))
        memory_mb = suite.instructions.limits.memory_mb + _our_memory_mb(suite, submission)
        request = Spawn(files, self._folders, memory_mb, traced, parts_for(exercise, submission))
        new = partial(Oracle, spec, suite.id) if spec else partial(KitOracle, suite)
        lent = self._oracles.lend(new, (spec, exercise.version)) if spec or suite.checker else nullcontext()
        with (
            lent as oracle,
            closing(Workers(self._hosts, request, submission, suite.instructions, is_whole=is_whole)) as workers,
        ):
            yield Runner(workers), oracle


def _our_memory_mb(suite: Suite, submission: Submission) -> int:
    """What a worker needs, beyond the student's limit, to hold their files and one input and answer."""
    largest = max((len(test.arguments) + len(test.expected) for test in suite.all_tests), default=0)
    return (
        UNPACKED_GROWTH * largest + 2 * sum(map(len, [*submission.files.values(), *suite.instructions.files.values()]))
    ) >> 20
