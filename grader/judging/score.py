"""Verdicts to points. docs/scoring.md explains the rules."""

from msgspec import Struct
from msgspec.structs import replace

from grader.judging.judge import Outcome
from grader.records.result import CaseResult, Result, rounded_down
from grader.records.suite import Suite


class Shares(Struct, frozen=True):
    """How much of its points each row of a result earns, from 0 to 1."""

    public: list[float]
    hidden: list[float]
    generated: float


def shares(suite: Suite, public: list[Outcome], hidden: list[Outcome], generated: list[Outcome]) -> Shares:
    if all(outcome.passed for outcome in public + hidden + generated):
        return Shares([1 for _ in public], [1 for _ in hidden], 1)
    from grader.judging.class_credit import ClassCredit  # a right submission need not wait for these
    from grader.judging.credit import Credit

    credit = (ClassCredit if suite.instructions.interface else Credit)(suite, public, generated)
    return Shares(
        [credit.of_case(outcome, is_public=True) for outcome in public],
        [credit.of_case(outcome, is_public=False) for outcome in hidden],
        credit.of_generated(),
    )


def earned(points: float, share: float) -> float:
    return points if share == 1 else rounded_down(points * share)


def total_score(scores: list[float], max_score: float, *, all_passed: bool) -> float:
    """A failed case costs something even if it was given no points."""
    return max_score if all_passed else max(0, min(rounded_down(sum(scores)), rounded_down(max_score - 0.01)))


def with_near_miss(result: Result, suite: Suite) -> Result:
    """Raises a failed run to the suite's `near_miss` share, in a row that adds to the score and not to the maximum."""
    least = total_score([suite.near_miss * result.max_score], result.max_score, all_passed=False)
    gain = round(least - (result.score or 0), 2)
    if result.status != "failed" or not result.cases or gain <= 0:
        return result
    reason = "one small edit from right"
    row = CaseResult("near miss", "near_miss", 1, 1, gain, 0.0, reason, None, reason)
    return replace(result, score=least, cases=[*result.cases, row])


def is_constant(outcomes: list[Outcome]) -> bool:
    """Whether the function gave one answer to every input, where there were several to give."""
    first = outcomes[0] if outcomes else None
    if first is None or all(outcome.passed for outcome in outcomes):
        return False
    same = all(outcome.returned and outcome.got == first.got for outcome in outcomes)
    return same and len({outcome.test.expected for outcome in outcomes}) > 1
