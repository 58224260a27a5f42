"""Every new input is made of choices that Hypothesis draws here.

Left to itself, Hypothesis makes most examples by copying parts of an earlier one, and favours zeros. That catches far
fewer mistakes, so each run gives us one fresh example, and kinds are drawn in turn so that every one turns up.
"""

from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import Any, TypeVar

from hypothesis import HealthCheck, Phase, find, given, reject, seed, settings
from hypothesis import strategies as st
from hypothesis.errors import HypothesisException, StopTest, UnsatisfiedAssumption
from hypothesis.internal.conjecture import providers
from numpy.random import RandomState

from grader.inputs.expressions import Outside
from grader.inputs.randomness import Randomness

T = TypeVar("T")

# Hypothesis mixes in literals from every module outside site-packages, so that the same seed would give other inputs
# in an editable install. It has no setting for this. tests/test_inputs.py fails if this line stops working.
providers.is_local_module_file = lambda path: False  # type: ignore[attr-defined,assignment]

_SETTINGS = settings(database=None, deadline=None, derandomize=False, suppress_health_check=list(HealthCheck))
# One example has room for a few thousand choices. A long list is drawn over several.
CHOICES_PER_EXAMPLE = 400
# A longer string is filled from a drawn seed.
LETTERS_DRAWN = 60
# Over a wider range, Hypothesis's integers lean towards zero.
_EVEN_RANGE = 100
_SEVEN_BYTES = st.binary(min_size=7, max_size=7)


class _Drawn(BaseException):
    """Carries the result out of Hypothesis, which would otherwise go on to further examples."""


class HypothesisRandomness(Randomness):
    def __init__(self, label: str) -> None:
        """The same label gives the same choices."""
        super().__init__()
        self._label, self._examples = label, 0
        # The `draw` of each example that is under way, innermost last, and how much the innermost has drawn.
        self._draws: list[st.DrawFn] = []
        self._used = 0
        self._make: Callable[[], Any] = lambda: None
        # A test cannot run inside itself, so each depth of nested examples has its own.
        self._tests: dict[int, Callable[[], None]] = {}

    def _new_test(self) -> Callable[[], None]:
        @st.composite
        def examples(draw: st.DrawFn) -> None:
            if draw(st.booleans()):  # the first example is always the simplest, and we want the second
                raise _Drawn(self._within(draw, self._make))

        @settings(_SETTINGS, max_examples=2, phases=[Phase.generate])
        @given(examples())
        def test(example: None) -> None:
            """The strategy has done all the work."""

        return test

    def example(self, make: Callable[[], T]) -> T:
        """What `make` makes of one example's choices. Raises Outside if a strategy finds no value."""
        self._examples += 1
        self._make = make
        if (depth := len(self._draws)) not in self._tests:
            self._tests[depth] = self._new_test()
        try:
            seed(f"{self._label} {self._examples}")(self._tests[depth])()
        except _Drawn as drawn:
            (result,) = drawn.args
        if isinstance(result, Exception):
            raise result
        return result  # type: ignore[no-any-return]

    def smallest(self, make: Callable[[], T], condition: Callable[[T], bool], tries: int) -> None:
        """Has Hypothesis look for a value that meets the condition and shrink it. The condition sees each one."""

        @st.composite
        def values(draw: st.DrawFn) -> Any:
            self._due.clear()  # an example must depend on its own choices alone
            value = self._within(draw, make)
            return reject() if isinstance(value, Exception) else value

        with suppress(HypothesisException):
            find(values(), condition, settings=settings(_SETTINGS, max_examples=tries), random=Random(self._label))

    def _within(self, draw: st.DrawFn, make: Callable[[], Any]) -> Any:
        """The result or the exception, which Hypothesis must not take for a failing test."""
        self._draws.append(draw)
        outer, self._used = self._used, 0
        try:
            return make()
        except (StopTest, UnsatisfiedAssumption):
            return Outside("is refused by its strategy")
        except Exception as error:
            return error
        finally:
            self._draws.pop()
            self._used = outer

    def from_strategy(self, strategy: st.SearchStrategy[T]) -> T:
        self._used += 1
        return self._draws[-1](strategy)

    def integer(self, low: int, high: int) -> int:
        if high - low < _EVEN_RANGE:
            return self.from_strategy(st.integers(low, high))
        size = (high - low).bit_length() // 8 + 7
        return low + int.from_bytes(self.from_strategy(st.binary(min_size=size, max_size=size)), "big") % (
            high - low + 1
        )

    def real(self, low: float, high: float) -> float:
        """Hypothesis's own floats are mostly too small to matter."""
        share = int.from_bytes(self.from_strategy(_SEVEN_BYTES), "big") / 2**56
        return low * (1 - share) + high * share

    def letters(self, alphabet: str, count: int) -> str:
        if count > LETTERS_DRAWN:
            return "".join(self.resampled(alphabet, count))
        self._used += count
        drawn = self.from_strategy(st.binary(min_size=2 * count, max_size=2 * count))
        return "".join(alphabet[(high * 256 + low) % len(alphabet)] for high, low in zip(drawn[::2], drawn[1::2]))

    def filler(self) -> RandomState:
        """From a drawn seed."""
        return RandomState(int.from_bytes(self.from_strategy(_SEVEN_BYTES)[:4], "big"))

    def many(self, count: int, make: Callable[[], T]) -> list[T]:
        """That many values, over as many examples as they need."""
        items: list[T] = []

        def fill_example() -> None:
            while len(items) < count and self._used < CHOICES_PER_EXAMPLE:
                items.append(make())

        fill_example()
        while len(items) < count:
            self.example(fill_example)
        return items
