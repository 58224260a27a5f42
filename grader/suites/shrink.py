"""Shrinks a failing input within a fixed budget, keeping it valid and stable."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from grader.errors import GradeError
from grader.inputs.expressions import Outside
from grader.inputs.profiles import Profile
from grader.inputs.randomness import SearchRandomness
from grader.records.suite import Test
from grader.reference.reference import Reference
from grader.suites.answers import Dropped, generated_answer, make_test, valid_sizes
from grader.suites.reals import as_real
from grader.suites.simplicity import empty_arguments, is_faint_error, manner, rank
from grader.values import pack_arguments, unpack
from grader.values.arrays import unpack_arguments

# In calls on a small input; a larger one counts for more. The clock only stops very slow code.
BUDGET = 200
SECONDS = 5


class BudgetSpent(BaseException):
    """The budget has run out. Not an Exception, so that Hypothesis lets it through."""


class Shrinker:
    def __init__(self, reference: Reference, test: Test, ask: Callable[[bytes], bytes]) -> None:
        """`ask` gives the student's packed answer to packed arguments, or nothing once it cannot."""
        self.reference, self.best, self.ask = reference, test, ask
        self.budget: float = BUDGET
        self.deadline = time.monotonic() + SECONDS
        self.tried: set[bytes] = set()
        # How the first input fails. A simpler one must fail in that way too, or it may show another mistake.
        self.manner: tuple[str, ...] = ()
        self.is_faint = False

    def run(self) -> Test:
        with suppress(BudgetSpent):
            got = self._got(self.best.arguments)
            self.manner, self.is_faint = manner(got), self._is_faint(got, unpack(self.best.expected))
            self._cut_down()
            if self.reference.signature.hooks and not self.best.by_hand:
                self._search()
        return self.best

    def _got(self, arguments: bytes) -> Any:
        if self.budget < 0 or time.monotonic() > self.deadline or not (reply := self.ask(arguments)):
            raise BudgetSpent
        return unpack(reply)

    def _is_faint(self, got: Any, answer: Any) -> bool:
        return is_faint_error(got, answer, self.reference.problem.decimals)

    def _cut_down(self) -> None:
        while True:
            candidates = self.reference.signature.simpler(unpack_arguments(self.best.arguments), self.best.sizes)
            if not any(self._fails(values, only_if_simpler=True) for values in self._fitted(candidates)):
                return

    def _fitted(self, candidates: Iterator[tuple[list[Any], dict[str, int]]]) -> Iterator[list[Any]]:
        """Cutting one part may put another out of bounds, or spoil its structure."""
        drawing = self.reference.drawing(SearchRandomness("shrinking"), Profile.TINY)
        for values, sizes in candidates:
            with suppress(Outside):
                yield self.reference.signature.fit(values, sizes, drawing)

    def _search(self) -> None:
        """Only Hypothesis can shrink what an instructor's strategy drew and keep it valid."""
        from grader.inputs.hypothesis_randomness import HypothesisRandomness

        reference, randomness = self.reference, HypothesisRandomness("shrinking")
        self.budget += 2 * BUDGET
        randomness.smallest(
            lambda: reference.signature.draw(reference.drawing(randomness, Profile.TINY)),
            lambda values: self._fails(values, only_if_simpler=False),
            tries=BUDGET,
        )
        self._cut_down()

    def _fails(self, values: list[Any], *, only_if_simpler: bool) -> bool:
        reference, best = self.reference, self.best
        arguments = pack_arguments(values)
        if arguments in self.tried or reference.is_hidden(values):
            return False
        if empty_arguments(arguments) > empty_arguments(best.arguments):
            return False
        bulk, effort = reference.signature.weigh(values)
        if only_if_simpler:
            self.tried.add(arguments)
            if rank(Test(arguments, b"", b"", {}, bulk, effort)) >= rank(best):
                return False
        try:
            sizes = valid_sizes(reference, values, arguments)
            self.budget -= 1 + min(effort / 200, 5)
            answer, got = generated_answer(reference, arguments), self._got(arguments)
            if manner(got) != self.manner or reference.agrees(got, as_real(answer), reference.problem.decimals):
                return False
            if not self.is_faint and self._is_faint(got, answer):
                return False
            test = make_test(reference, arguments, sizes, answer)
        except (Dropped, GradeError):
            return False
        if reference.is_right(test, got):
            return False
        self.best = min(best, test, key=rank)
        return True
