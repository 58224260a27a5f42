"""Tells a submission's main failures from its side ones, and those from the inputs that were never run."""

from grader.judging.judge import Outcome
from grader.sandbox.stops import StopKind, Stopped
from grader.suites.simplicity import WEIGHED_IN_FULL, empty_arguments, manner


def was_run(outcome: Outcome) -> bool:
    reply = outcome.reply
    return not (isinstance(reply, Stopped) and reply.kind in (StopKind.TOTAL_TIME, StopKind.TOO_MANY_STOPS))


def tally(outcomes: list[Outcome]) -> str:
    """Such as "3 of 200 fail"; empty if all pass."""
    passed, not_run = sum(each.passed for each in outcomes), sum(not was_run(each) for each in outcomes)
    failed = len(outcomes) - passed - not_run
    if not_run:
        return f"{failed} fail, {passed} pass and {not_run} {'was' if not_run == 1 else 'were'} not run"
    return f"{failed} of {len(outcomes)} fail" if failed else ""


def has_an_empty_argument(outcome: Outcome) -> bool:
    return outcome.test.bulk <= WEIGHED_IN_FULL and empty_arguments(outcome.test.arguments) > 0


def main_failures(failures: list[Outcome]) -> list[Outcome]:
    """Those of the commonest manner. Empty inputs and time-outs count only if there is nothing else."""
    failures = [each for each in failures if not has_an_empty_argument(each)] or failures
    failures = [each for each in failures if not each.timed_out] or failures
    manners: dict[tuple[str, ...], list[Outcome]] = {}
    for each in failures:
        manners.setdefault(manner(each.got) if each.answered else (), []).append(each)
    return max(manners.values(), key=len)
