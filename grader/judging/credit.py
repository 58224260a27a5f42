"""Partial credit, for a submission that fails something. docs/scoring.md explains the rules."""

from grader.judging.judge import Outcome
from grader.judging.outputs import Outputs
from grader.judging.score import is_constant
from grader.judging.stubs import as_answers, stubs_of
from grader.records.suite import Suite
from grader.values import unpack

# Fewer generated inputs than this cannot tell work from luck.
ENOUGH_INPUTS = 20
# The progress that a guess does not reach by luck.
BEYOND_LUCK = 1 / 3


def progress(right: int, total: int, by_stub: int) -> float:
    """How far an output has come, from 0 for what the best stub gets right to 1 for everything."""
    by_stub = by_stub if by_stub < total else 0  # then the stub is a solution
    return 1.0 if right == total else max(0, (right - by_stub) / (total - by_stub))


class Credit:
    """The share of its points that each row earns. Hidden cases have no say in any row but their own."""

    def __init__(self, suite: Suite, public: list[Outcome], generated: list[Outcome]) -> None:
        self.suite, self.outputs, self.stubs = suite, Outputs.of(suite), stubs_of(suite)
        indices, common = self.outputs.indices, generated[: len(suite.generated)]
        self.failed_in_search = len(generated) > len(common)
        visible = [(outcome, self._right(outcome)) for outcome in public + generated]
        # For each output, the generated inputs on which it is right.
        self.passes = [
            [outcome.test.arguments for outcome, right in visible[len(public) :][: len(common)] if index in right]
            for index in indices
        ]
        self.progress = [progress(len(self.passes[index]), len(common), self.stubs[index].best) for index in indices]
        # For each output, whether it earns nothing.
        has_one_answer = is_constant(public + generated)
        self.is_void = [has_one_answer or self._is_stub(index, visible) for index in indices]
        # An output that a stub always gets right, such as an argument that must not change, is no work in itself.
        real = [index for index in indices if self.stubs[index].best < len(common)]
        if real and all(self.is_void[index] or self.progress[index] < BEYOND_LUCK for index in real):
            self.is_void = [self.is_void[index] or index not in real for index in indices]

    def of_generated(self) -> float:
        """Half of an output's share is for being right on every input, and half grows with its progress."""
        credits = [
            0 if is_void else 1 if reached == 1 else reached / 2
            for reached, is_void in zip(self.progress, self.is_void)
        ]
        if self.failed_in_search:  # no more than any other failure costs, since only the best programs are searched
            credits[self.outputs.lightest] /= 2
        return self.outputs.share(credits)

    def of_case(self, outcome: Outcome, *, is_public: bool) -> float:
        right = self._right(outcome)
        return self.outputs.share(
            [index in right and self._counts(index, outcome, is_public=is_public) for index in self.outputs.indices]
        )

    def _counts(self, index: int, outcome: Outcome, *, is_public: bool) -> bool:
        """Whether an output that is right on a named case is so by more than a guess or a copy of the answer."""
        if self.is_void[index]:
            return False
        if len(self.suite.generated) < ENOUGH_INPUTS or self.progress[index] >= BEYOND_LUCK:
            return True
        guessable = self.stubs[index].guessable
        if outcome.test.arguments in guessable:
            return False
        # No generated input need be like a case that should raise.
        is_copyable = is_public and outcome.returned
        in_kits = {self.suite.generated[place].arguments for place in self.suite.shareable}
        return not is_copyable or not (guessable | in_kits).issuperset(self.passes[index])

    def _right(self, outcome: Outcome) -> frozenset[int]:
        if outcome.passed:
            return frozenset(self.outputs.indices)
        if outcome.returned and len(self.outputs.indices) > 1:
            return self.outputs.right_in(outcome.got, unpack(outcome.test.band))
        return outcome.right_outputs

    def _is_stub(self, index: int, visible: list[tuple[Outcome, frozenset[int]]]) -> bool:
        """Whether an output is always one value or always one argument, where that is not the solution."""
        if all(index in right for _, right in visible) or not all(outcome.answered for outcome, _ in visible):
            return False
        if len({outcome.test.expected for outcome, _ in visible}) < 2:
            return False
        answers = [self.outputs.split(outcome.got)[index] for outcome, _ in visible]
        if all(answer == answers[0] for answer in answers):
            return True
        echoed = set(range(len(self.suite.instructions.parameters)))
        for answer, (outcome, _) in zip(answers, visible):
            echoed &= {place for place, given in enumerate(as_answers(outcome.test.arguments)) if given == answer}
            if not echoed:
                return False
        return True
