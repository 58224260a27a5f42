"""The grader's side of the search aimed at a submission. The worker proposes inputs, and is not believed."""

from grader.judging.judge import Outcome, judge
from grader.oracle.client import Oracle
from grader.oracle.messages import Vet, Vetted
from grader.records.exercise import Exercise
from grader.records.suite import Test
from grader.sandbox.exploration import explore
from grader.sandbox.messages import Explore, Proposal
from grader.sandbox.runner import Runner
from grader.search.cost import MAX_BYTES

# The search starts from at most so many of the suite's inputs.
MAX_STARTS = 300


def find_missed_failure(exercise: Exercise, runner: Runner, oracle: Oracle) -> Outcome | None:
    """For a submission that has passed every visible test: an input that it still gets wrong, if one can be found."""
    suite = exercise.suite
    small = [test for test in suite.visible if len(test.arguments) <= MAX_BYTES]
    starts = [test.arguments for test in _spread(small)[:MAX_STARTS]]
    suspects: list[Test] = []

    def vet(proposal: Proposal) -> bool | None:
        """Whether it is valid; None to end the search."""
        if proposal.origin not in starts:
            return None
        vetted = oracle.ask(Vet(proposal.arguments, proposal.origin, proposal.answer), Vetted)
        suspects.extend(filter(None, [vetted.failed_test]))
        return None if suspects else vetted.is_valid

    if starts:
        explore(runner, Explore(exercise.search_space, starts, f"{suite.seed}", suite.decimals), vet)
    for test in suspects:
        (outcome,) = judge(suite, oracle, [test], [runner.run_fresh([test.arguments])])
        runner.workers.end()
        return None if outcome.passed else outcome
    return None


def _spread(tests: list[Test]) -> list[Test]:
    """In an order whose every beginning has tests of all sizes, so that most decisions are soon seen to be tested."""
    return [test for start in (0, 4, 2, 6, 1, 5, 3, 7) for test in tests[start::8]]
