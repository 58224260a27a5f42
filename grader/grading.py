"""Grades one submission on one problem: sandbox, judge, score and feedback, to a Result."""

import os
from contextlib import closing
from pathlib import Path
from typing import Any

from grader import __version__, score
from grader.cache import cache_folder
from grader.exercise import Exercise
from grader.feedback.counterexample import Finder, describe
from grader.feedback.explain import Explainer, hidden_reason
from grader.feedback.hints import hints
from grader.judge import Outcome, judge
from grader.literals import literal
from grader.oracle.client import Oracle
from grader.result import CaseResult, Result, Status
from grader.sandbox.host import Host
from grader.sandbox.runner import Runner
from grader.submissions.submission import Submission
from grader.suite import Case, Suite, Test
from grader.values import unpack

# Each holds a reference and NumPy in memory.
MAX_ORACLES = 4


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
        self._folders = [os.path.realpath(cache_folder()), *(path for each in course for path in each.secrets)]
        self._oracles: dict[Path, Oracle] = {}

    def runner(self, exercise: Exercise, submission: Submission) -> Runner:
        return Runner(self.host, submission, exercise.suite.brief, exercise.secrets, self._folders)

    def oracle(self, exercise: Exercise) -> Oracle | None:
        if exercise.spec is None:
            return None
        oracle = self._oracles[exercise.spec] = self._oracles.pop(exercise.spec, Oracle(exercise.spec))
        if len(self._oracles) > MAX_ORACLES:
            self._oracles.pop(next(iter(self._oracles))).close()
        return oracle

    def close(self) -> None:
        for oracle in self._oracles.values():
            oracle.close()
        self.host.close()

    def grade(self, exercise: Exercise, submission: Submission) -> Result:
        suite, oracle = exercise.suite, self.oracle(exercise)

        def result(status: Status, **fields: Any) -> Result:
            return bare_result(
                exercise, status, confined=self.host.confined, submission_hash=submission.hash(), **fields
            )

        def run(tests: list[Test]) -> list[Outcome]:
            return judge(suite, oracle, tests, runner.run([test.arguments for test in tests]))

        if oracle and suite.has_checker:
            oracle.start()
        with closing(self.runner(exercise, submission)) as runner:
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
            found = Finder(suite, runner, oracle).find(visible)

        earns = not score.is_constant(visible)
        cases = _cases(suite, explainer, public, hidden, generated, earns=earns)
        passed = all(case.ok for case in cases)
        example = found and describe(found, suite, explainer)
        remarks = hints(suite, visible, found) if found else []
        return result(
            "passed" if passed else "failed",
            score=score.total_score([case.score for case in cases], suite.max_score, all_passed=passed),
            message=""
            if earns or not any(case.passed for case in cases)
            else "one answer for every input earns no points",
            location=example.traceback[-1] if example and example.traceback else explainer.locate(runner.definition),
            cases=cases,
            counterexample=example,
            hints=remarks,
            notes=explainer.notes(example.reason if example else ""),
            behaviour="" if passed else _behaviour(suite, remarks, visible),
        )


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
        return CaseResult(
            case.name, kind, int(outcome.passed), 1, case.points * (outcome.passed and earns), case.points, reason
        )

    cases = [named(case, outcome, "public", explainer.reason) for case, outcome in zip(suite.public, public)]
    cases += [named(case, outcome, "hidden", hidden_reason) for case, outcome in zip(suite.hidden, hidden)]
    if generated:
        passed, total, points = (sum(outcome.passed for outcome in generated), len(generated), suite.generated_points)
        earned = score.generated_score(points, passed, total) * earns
        reason = f"{total - passed} of {total} fail" * (passed < total)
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
