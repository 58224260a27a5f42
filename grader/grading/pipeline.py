"""The steps from a submission to its result: load, run, judge, score and explain."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from msgspec.structs import replace

from grader import __version__
from grader.feedback.explain import Explainer
from grader.feedback.failures import tally
from grader.grading.attempt import Attempt, Borrowing
from grader.grading.explaining import with_explanation
from grader.grading.rulings import broken_unseen, with_requirements
from grader.grading.searching import find_missed_failure
from grader.grading.suspecting import find_mending, with_suspect
from grader.judging import score
from grader.judging.judge import Outcome, judge
from grader.oracle.client import Oracle
from grader.records.exercise import Exercise
from grader.records.failure import Failure
from grader.records.result import CaseResult, Result, Status
from grader.records.suite import Case, Suite, Test
from grader.sandbox.loading import Workers
from grader.sandbox.messages import Raised, Rejected
from grader.sandbox.parts import BORROWING
from grader.sandbox.runner import Runner

_NO_TESTS = "it is defined; a kit does not hold its value, which only your instructor's run compares"
_OWN_MISTAKE = Failure.of("wrong_value", "fails even with the earlier parts right")


def new_result(exercise: Exercise, status: Status, *, confined: bool, **fields: Any) -> Result:
    """A result that as yet names no student."""
    suite = exercise.suite
    points = None if status in ("not_graded", "unmarked") else 0.0
    defaults = {"score": points, "submission": "", "behaviour": fields.get("message", "")}
    return Result(
        problem=suite.id,
        title=suite.title,
        question=suite.question,
        student="",
        status=status,
        max_score=suite.max_score,
        public_only=suite.practice,
        confined=confined,
        seed=suite.seed,
        version=__version__,
        suite_hash=exercise.suite_hash,
        **(defaults | fields),
    )


def run_and_judge(exercise: Exercise, runner: Runner, oracle: Oracle | None, borrowing: Borrowing) -> Attempt:
    suite, workers = exercise.suite, runner.workers
    confined, submission = workers.hosts.kind.confined, workers.submission
    result = partial(new_result, exercise, confined=confined, submission_hash=submission.hash())

    def run(tests: list[Test]) -> list[Outcome]:
        return judge(suite, oracle, tests, runner.run([test.arguments for test in tests]))

    def refusal(rejected: Rejected) -> Result:
        if borrowing.helpers:
            return result("failed")
        notes, location = explainer.notes(rejected, passed=False), explainer.locate(rejected.spot)
        return result("failed", message=rejected.reason, location=location, notes=notes)

    if oracle and suite.has_checker:
        oracle.start()
    if borrowing.helpers:
        workers.helpers = borrowing.helpers
        workers.request = replace(workers.request, parts=[*workers.request.parts, BORROWING])
    rejected, uses = workers.load(), workers.parsed.uses
    explainer = Explainer(suite, submission, workers.notes, workers.parsed)
    if rejected:
        return Attempt(refusal(rejected), _may_lack_set_up(workers, []), uses)
    if not suite.all_tests:
        return Attempt(result("unmarked", message=_NO_TESTS), False, uses)
    public, generated = run([case.test for case in suite.public]), run(suite.generated)
    is_searched = bool(exercise.search_space) and all(outcome.passed for outcome in public + generated)
    if is_searched and oracle and (missed := find_missed_failure(exercise, runner, oracle)):
        generated.append(missed)
    if workers.broken_rule:
        return Attempt(refusal(workers.broken_rule), False, uses)
    # Hidden inputs go last, and nothing that this worker says afterwards is ever shown.
    hidden = run([case.test for case in suite.hidden])
    workers.end()
    if is_searched and not all(outcome.passed for outcome in hidden):  # the search may have spoilt the code's state
        hidden = run([case.test for case in suite.hidden])
        workers.end()
    if workers.broken_rule:
        return Attempt(refusal(broken_unseen(suite.instructions)), False, uses)

    visible, unused = public + generated, workers.unused
    shares = score.shares(suite, public, hidden, generated)
    is_secret = bool(borrowing.helpers)
    cases = [
        *_named_cases(suite.public, public, "public", None if is_secret else explainer.failure, shares.public),
        *_named_cases(suite.hidden, hidden, "hidden", None if is_secret else explainer.hidden_failure, shares.hidden),
        *_generated_case(suite, generated, shares.generated, is_secret=is_secret),
    ]
    passed = all(case.ok for case in cases)
    forfeits = score.is_constant(visible) and any(case.passed for case in cases)
    verdicts = result(
        "passed" if passed else "failed",
        score=score.total_score([case.score for case in cases], suite.max_score, all_passed=passed),
        message="one answer for every input earns no points" if forfeits else "",
        cases=cases,
        behaviour="" if passed else _OWN_MISTAKE.reason,
    )
    if is_secret:
        graded = with_suspect(verdicts, find_mending(exercise, workers, oracle, visible), suite, submission)
    elif passed or borrowing.suspects.isdisjoint(uses):
        graded = with_explanation(verdicts, exercise, runner, oracle, explainer, visible)
    else:
        graded = verdicts
    graded = with_requirements(graded, unused, None if is_secret else explainer.locate(workers.definition))
    return Attempt(graded, not passed and _may_lack_set_up(workers, visible), uses)


def _may_lack_set_up(workers: Workers, visible: list[Outcome]) -> bool:
    """Hidden cases have no say, since a second attempt could then tell of them."""
    failed_to_load = any(note.extent == "statement" for note in workers.notes)
    missed_something = any(isinstance(each.reply, Raised) and each.reply.may_lack_set_up for each in visible)
    return workers.parsed.is_shortened and (not workers.parsed.is_certain or failed_to_load or missed_something)


def _named_cases(
    cases: list[Case],
    outcomes: list[Outcome],
    kind: Literal["public", "hidden"],
    explain: Callable[[Outcome], Failure] | None,
    shares: list[float],
) -> list[CaseResult]:
    def one(case: Case, outcome: Outcome, share: float) -> CaseResult:
        earned = score.earned(case.points, share)
        if outcome.passed:
            reason = "counts in full once more inputs pass" if earned < case.points else ""
            return CaseResult(case.name, kind, 1, 1, earned, case.points, reason, None, reason)
        failure = explain(outcome) if explain else _OWN_MISTAKE
        return CaseResult(case.name, kind, 0, 1, earned, case.points, failure.reason, failure.kind, failure.summary)

    return list(map(one, cases, outcomes, shares))


def _generated_case(suite: Suite, outcomes: list[Outcome], share: float, *, is_secret: bool) -> list[CaseResult]:
    """All the generated inputs together, if there are any."""
    if not outcomes:
        return []
    passed, total, points = sum(outcome.passed for outcome in outcomes), len(outcomes), suite.generated_points
    earned = score.earned(points, share)
    reason = "" if is_secret else tally(outcomes)
    return [CaseResult("generated inputs", "generated", passed, total, earned, points, reason, None, reason)]
