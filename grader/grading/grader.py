"""Grades one submission on one problem: sandbox, judge, score and feedback, to a Result."""

import os
from contextlib import closing, suppress
from typing import Any

from grader import __version__
from grader.course.loading import Exercise
from grader.errors import in_words
from grader.feedback.counterexample import FailingInputFinder, describe
from grader.feedback.explain import Explainer
from grader.feedback.hints import hints
from grader.judging import score
from grader.judging.judge import Outcome, judge
from grader.oracle.client import Oracle
from grader.oracle.pool import Borrower
from grader.records.result import CaseResult, Result, Status
from grader.records.suite import Case, Suite, Test
from grader.sandbox.control import Spawn
from grader.sandbox.evidence import short_of
from grader.sandbox.host import SHORTAGE_ERRORS, Host, HostFault
from grader.sandbox.runner import Runner
from grader.sandbox.shortage import Resource
from grader.submissions.submission import Submission
from grader.system.cache import cache_folder
from grader.values import unpack
from grader.values.literals import literal

# How many times its packed size a value may take as Python objects, with the copies made on the way.
UNPACKED_GROWTH = 24


def bare_result(exercise: Exercise, status: Status, *, confined: bool, **fields: Any) -> Result:
    """A result that as yet names no student."""
    suite = exercise.suite
    defaults = {"score": None if status == "not_graded" else 0.0, "behaviour": fields.get("message", "")}
    return Result(
        problem=suite.id,
        title=suite.title,
        student="",
        submission="",
        status=status,
        max_score=suite.max_score,
        public_only=suite.practice,
        confined=confined,
        seed=suite.seed,
        version=__version__,
        suite_hash=exercise.suite_hash,
        **(defaults | fields),
    )


class Grader:
    """Grades one submission at a time, keeping its helper processes from one to the next."""

    def __init__(self, host: Host, course: list[Exercise]) -> None:
        self.host = host
        # Only what lies under a library folder needs naming; all else is out of reach anyway.
        folders = [os.path.realpath(cache_folder()), *(path for each in course for path in each.secrets)]
        self._folders = list(map(os.fsencode, folders))
        self._oracles = Borrower()

    def runner(self, exercise: Exercise, submission: Submission, *, traced: bool = False) -> Runner:
        suite, files = exercise.suite, list(map(os.fsencode, exercise.secrets + submission.origins))
        memory_mb = suite.instructions.limits.memory_mb + _our_memory_mb(suite, submission)
        return Runner(self.host, Spawn(files, self._folders, memory_mb, traced), submission, suite.instructions)

    def oracle(self, exercise: Exercise) -> Oracle | None:
        return self._oracles.oracle(exercise)

    def close(self) -> None:
        self._oracles.close()
        self.host.close()

    def grade(self, exercise: Exercise, submission: Submission) -> Result:
        """Raises HostFault, rather than charge the student, if the computer spoils a second try too."""
        with suppress(HostFault):
            return self._try(exercise, submission)
        try:
            return self._try(exercise, submission)
        except HostFault as fault:
            raise HostFault(f"{fault}. This is no fault of the submission; grade it again") from None

    def _try(self, exercise: Exercise, submission: Submission) -> Result:
        """Where the computer may be behind a failure, the submission is run again and traced to find out."""
        try:
            runner = self.runner(exercise, submission)
            result = self._result(exercise, submission, runner)
            if not runner.evidence.is_in_doubt(passed=result.status == "passed"):
                return result
            runner = self.runner(exercise, submission, traced=True)
            result = self._result(exercise, submission, runner)
        except MemoryError:
            raise short_of(Resource.MEMORY) from None
        except OSError as error:
            if error.errno not in SHORTAGE_ERRORS:
                raise
            raise HostFault(f"this computer could not run it: {in_words(error)}") from None
        if fault := runner.evidence.fault(passed=result.status == "passed"):
            raise fault
        return result

    def _result(self, exercise: Exercise, submission: Submission, runner: Runner) -> Result:
        suite, oracle = exercise.suite, self.oracle(exercise)

        def result(status: Status, **fields: Any) -> Result:
            return bare_result(
                exercise, status, confined=self.host.confined, submission_hash=submission.hash(), **fields
            )

        def run(tests: list[Test]) -> list[Outcome]:
            return judge(suite, oracle, tests, runner.run([test.arguments for test in tests]))

        if oracle and suite.has_checker:
            oracle.start()
        with closing(runner):
            rejected = runner.load()
            explainer = Explainer(suite, submission, runner.notes)
            if rejected:
                notes, location = explainer.notes(rejected.reason, told=rejected.spot), explainer.locate(rejected.spot)
                return result("failed", message=rejected.reason, location=location, notes=notes)
            public, generated = run([case.test for case in suite.public]), run(suite.generated)
            # Hidden inputs go last, and nothing that this worker says afterwards is ever shown.
            hidden = run([case.test for case in suite.hidden])
            runner.close()
            visible = public + generated
            found = FailingInputFinder(suite, runner, oracle).find(visible)

        earns = not score.is_constant(visible)
        cases = _cases(suite, explainer, public, hidden, generated, earns=earns)
        passed = all(case.ok for case in cases)
        forfeits = not earns and any(case.passed for case in cases)
        example = found and describe(found, suite, explainer)
        remarks = hints(suite, visible, found) if found else []
        return result(
            "passed" if passed else "failed",
            score=score.total_score([case.score for case in cases], suite.max_score, all_passed=passed),
            message="one answer for every input earns no points" if forfeits else "",
            location=example.traceback[-1] if example and example.traceback else explainer.locate(runner.definition),
            cases=cases,
            counterexample=example,
            hints=remarks,
            notes=explainer.notes(example.reason if example else ""),
            behaviour="" if passed else _behaviour(suite, remarks, visible),
        )


def _our_memory_mb(suite: Suite, submission: Submission) -> int:
    """What a worker needs, beyond the student's limit, to hold their files and one input and answer."""
    tests = suite.visible + [case.test for case in suite.hidden]
    largest = max((len(test.arguments) + len(test.expected) for test in tests), default=0)
    return (UNPACKED_GROWTH * largest + 2 * sum(map(len, submission.files.values()))) >> 20


def _cases(
    suite: Suite,
    explainer: Explainer,
    public: list[Outcome],
    hidden: list[Outcome],
    generated: list[Outcome],
    *,
    earns: bool,
) -> list[CaseResult]:
    def named(case: Case, outcome: Outcome, kind: Any, explain: Any) -> CaseResult:
        reason = "" if outcome.passed else explain(outcome)
        earned = case.points if outcome.passed and earns else 0.0
        return CaseResult(case.name, kind, int(outcome.passed), 1, earned, case.points, reason)

    cases = [named(case, outcome, "public", explainer.reason) for case, outcome in zip(suite.public, public)]
    cases += [named(case, outcome, "hidden", explainer.hidden_reason) for case, outcome in zip(suite.hidden, hidden)]
    if generated:
        passed, total, points = (sum(outcome.passed for outcome in generated), len(generated), suite.generated_points)
        earned = score.generated_score(points, passed, total) if earns else 0.0
        reason = f"{total - passed} of {total} fail" if passed < total else ""
        cases.append(CaseResult("generated inputs", "generated", passed, total, earned, points, reason))
    return cases


def _behaviour(suite: Suite, remarks: list[str], visible: list[Outcome]) -> str:
    failing = [outcome for outcome in visible if not outcome.passed]
    if remarks or not failing:
        return remarks[0] if remarks else "Fails only hidden cases."
    if all(outcome.timed_out for outcome in failing[:2]):
        return "Runs out of time."
    kinds = {getattr(outcome.reply, "kinds", ("",))[0] for outcome in failing}
    verb = f"Raises {kinds.pop()}" if len(kinds) == 1 and "" not in kinds else "Wrong"
    simplest = min((outcome.test for outcome in failing), key=lambda test: test.simplicity)
    arguments = ", ".join(literal(value, most=6) for value in unpack(simplest.arguments))
    return f"{verb} on {len(failing)} inputs, such as ({arguments})."
