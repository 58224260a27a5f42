"""An answer as its outputs, each of which earns its own share."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from grader.records.suite import Suite
from grader.values import Opaque, Raises, compare

# Stands for an output that an answer does not have. No band accepts it.
ABSENT = Opaque("absent")


class Outputs(Struct, frozen=True):
    """How a problem's answers divide. One that does not divide is a single output."""

    weights: tuple[float, ...] = (1,)
    # The outputs' keys, if the answer is a dict.
    keys: tuple[str, ...] = ()

    @classmethod
    def of(cls, suite: Suite) -> "Outputs":
        names = suite.output_keys or suite.outputs
        if suite.has_checker or len(names) < 2:  # a checker judges only whole answers
            return cls()
        return cls(tuple(suite.weights or [1 for _ in names]), tuple(suite.output_keys))

    @property
    def indices(self) -> range:
        return range(len(self.weights))

    @property
    def lightest(self) -> int:
        return self.weights.index(min(self.weights))

    def split(self, answer: Any) -> list[Any]:
        """An exception is the answer for every output."""
        if len(self.weights) == 1 or isinstance(answer, Raises):
            return [answer for _ in self.indices]
        if self.keys and isinstance(answer, dict):
            return [answer.get(key, ABSENT) for key in self.keys]
        if not self.keys and isinstance(answer, list) and len(answer) == len(self.weights):
            return answer
        return [ABSENT for _ in self.indices]

    def right_in(self, got: Any, band: Sequence[Any]) -> frozenset[int]:
        """The outputs that are right in a wrong answer. A fault in none, such as an extra key, costs the lightest."""
        low, high = map(self.split, band)
        right = frozenset(i for i, part in enumerate(self.split(got)) if compare.accepts(part, low[i], high[i]))
        return right - {self.lightest} if len(right) == len(self.weights) else right

    def share(self, credits: list[float]) -> float:
        """The weighted mean of a credit for each output."""
        return sum(weight * credit for weight, credit in zip(self.weights, credits)) / sum(self.weights)
