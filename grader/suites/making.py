"""Turns many generated inputs into tests at once, keeping count of those that are dropped."""

from collections import Counter
from collections.abc import Callable, Sequence

from grader.errors import GradeError
from grader.records.suite import Test
from grader.reference.reference import Reference
from grader.suites.answers import Dropped, generated_answer, make_found_test, make_test, valid_sizes
from grader.suites.forking import forked_map
from grader.values.arrays import unpack_arguments

MAX_BYTES = 400_000_000
REFERENCE_FAILS = "on which the reference fails"


class TestMaker:
    def __init__(self, reference: Reference, taken: set[bytes], advance: Callable[[float], None]) -> None:
        """No input in `taken` is used. `advance` is told of each test that is made, as a share of a suite."""
        self.reference, self.taken, self.advance = reference, set(taken), advance
        self.dropped: Counter[str] = Counter()
        self._bytes = 0

    def tests(self, inputs: Sequence[bytes | None], *, searched: bool = False) -> list[Test | None]:
        """None for each that is not new, valid and stable. Unless `searched`, a fault of the reference is raised."""
        new = [packed for packed in dict.fromkeys(inputs) if packed and packed not in self.taken]
        self.taken.update(new)
        # About ten milliseconds of work at a time.
        chunk = 1 if max(self.reference.seconds.values(), default=0) > 0.005 else 8
        outcomes = forked_map(self.reference, lambda packed: self._made(packed, searched), new, chunk=chunk)
        made: dict[bytes | None, Test] = {}
        for packed, (outcome, seconds) in zip(new, outcomes, strict=True):
            if isinstance(outcome, Test):
                made[packed], self.reference.seconds[hash(packed)] = outcome, seconds
                self._count(outcome)
            elif outcome:
                self.dropped[outcome] += 1
        return [made.pop(packed, None) for packed in inputs]

    def _made(self, packed: bytes, searched: bool) -> tuple[Test | str, float]:
        """The test or why there is none, and the reference's time."""
        reference, values = self.reference, unpack_arguments(packed)
        if reference.is_hidden(values):
            return "", 0
        try:
            sizes = valid_sizes(reference, values, packed)
            test = (make_found_test if searched else make_test)(
                reference, packed, sizes, generated_answer(reference, packed)
            )
        except Dropped as dropped:
            return str(dropped), 0
        except GradeError:
            if searched:
                return REFERENCE_FAILS, 0
            raise
        return test, reference.seconds[hash(packed)]

    def _count(self, test: Test) -> None:
        self.advance(1 / self.reference.problem.generated.count)
        self._bytes += len(test.arguments) + len(test.expected) + len(test.band)
        if self._bytes > MAX_BYTES:
            message = f"the generated inputs and answers pass {MAX_BYTES // 10**6} MB; lower the count or the sizes"
            raise self.reference.spec.error(message, "generated")
