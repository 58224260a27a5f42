"""The inputs that Hypothesis draws for a suite, profile by profile."""

import math
from collections.abc import Callable
from contextlib import suppress
from itertools import cycle, islice
from typing import Any

from msgspec import Struct

from grader.inputs.drawing import Drawing
from grader.inputs.expressions import Outside
from grader.inputs.hypothesis_randomness import HypothesisRandomness
from grader.inputs.profiles import Profile
from grader.records.suite import Test
from grader.suites.answers import OUTSIDE, Dropped, generated_answer, valid_sizes
from grader.suites.classes import with_admitted_calls
from grader.suites.making import TestMaker
from grader.values import LEFT_OUT, bands, pack_arguments
from grader.values.arrays import unpack_arguments

# Tries at one input of a profile. For the usual profiles there are fewer, since the search makes up for them.
TRIES, USUAL_TRIES = 12, 3
# How many of each profile a suite of 200 has. These take time, so they grow far more slowly than the suite.
_COSTLY = {Profile.LARGEST: 1, Profile.MOST_STEPS: 3, Profile.MANY_STEPS: 4, Profile.LONG: 13, Profile.REPEATED: 2}
# The rest are made in these proportions.
_USUAL = [Profile.TINY, Profile.SMALL, Profile.EXTREME, Profile.ORDINARY, Profile.SMALL] * 4 + [Profile.MEDIUM]


class _Order(Struct, frozen=True):
    """One input that is wanted."""

    profile: Profile
    # How many of the same profile come before it.
    turn: int = 0
    # For a repeated call: the input to repeat, and the argument to change.
    repeats: tuple[bytes, str] | None = None


class Drawer:
    def __init__(self, maker: TestMaker, label: str) -> None:
        self.maker, self.reference, self.signature = maker, maker.reference, maker.reference.signature
        self.count = self.reference.problem.generated.count
        self.randomness = HypothesisRandomness(label)

    def costly(self) -> list[Test]:
        """Large inputs, long runs, and calls that are repeated with one argument changed."""
        growth = math.sqrt(self.count / 200)
        orders = [
            _Order(profile, turn) for profile, count in _COSTLY.items() for turn in range(math.ceil(count * growth))
        ]
        made = self._fill(orders[: self.count // 3], TRIES)
        # A cache that overlooks an argument gets these wrong.
        repeats = [
            _Order(order.profile, 0, (test.arguments, name))
            for order, test in made
            if order.profile is Profile.REPEATED
            for name in self.signature.inputs
        ]
        return [test for _, test in made + self._fill(repeats[: self.count // 3], USUAL_TRIES)]

    def usual(self, count: int, *, tries: int = USUAL_TRIES) -> list[Test]:
        return [test for _, test in self._fill([_Order(each) for each in islice(cycle(_USUAL), count)], tries)]

    def _fill(self, orders: list[_Order], tries: int) -> list[tuple[_Order, Test]]:
        made = []
        for attempt in range(tries):
            drawn = self._draw_all(orders, is_early=attempt < tries // 2)
            tests = self.maker.tests(drawn)
            made += [(order, test) for order, test in zip(orders, tests) if test]
            orders = [order for order, test in zip(orders, tests) if not test]
        return made

    def _draw_all(self, orders: list[_Order], *, is_early: bool) -> list[bytes | None]:
        waiting = iter(orders)

        def draw_next() -> bytes | None:
            try:
                return pack_arguments(self._draw(next(waiting), is_early=is_early))
            except Outside:
                self.maker.dropped[OUTSIDE] += 1
                return None

        # An instructor's strategy may end an example, so each then has its own.
        counts = [1] * len(orders) if self.signature.hooks else [len(orders)]
        drawn = [each for count in counts for each in self._example(count, draw_next)]
        is_wasted = [is_early and order.profile is Profile.MOST_STEPS for order in orders]
        return [None if each and check and self._has_settled(each) else each for each, check in zip(drawn, is_wasted)]

    def _example(self, count: int, draw: Callable[[], bytes | None]) -> list[bytes | None]:
        with suppress(Outside), self.reference.guarded("drawing inputs", patience=20 + count // 20):
            return self.randomness.example(lambda: self.randomness.many(count, draw)) if count else []
        return [None] * count

    def _draw(self, order: _Order, *, is_early: bool) -> list[Any]:
        # Tiny inputs soon run out in a small domain.
        profile = Profile.SMALL if order.profile is Profile.TINY and not is_early else order.profile
        drawing = self.reference.drawing(self.randomness, profile, order.turn)
        values = self._redrawn(*order.repeats, drawing) if order.repeats else self.signature.draw(drawing)
        return with_admitted_calls(self.reference, values) if self.reference.graded_class else values

    def _redrawn(self, packed: bytes, changed: str, drawing: Drawing) -> list[Any]:
        values = unpack_arguments(packed)
        known = drawing.known = self.signature.known_from(values, self.signature.check(values))
        for name, declared in self.signature.inputs.items():
            if name == changed or changed in declared.unchecked_needs(self.signature.hooks):
                known[name] = declared.draw(drawing.at(name))
        return [known.get(name, LEFT_OUT) for name in self.signature.inputs]

    def _has_settled(self, packed: bytes) -> bool:
        """A long run tests nothing more than a short one unless its last steps still change the answer."""
        values = unpack_arguments(packed)
        fewer = self.signature.fewer_steps(values)
        try:
            return pack_arguments(fewer) != packed and bands.agrees(
                self._answer(fewer), self._answer(values), self.reference.problem.decimals - 1
            )
        except Dropped:
            return False

    def _answer(self, values: list[Any]) -> Any:
        valid_sizes(self.reference, values, arguments := pack_arguments(values))
        return generated_answer(self.reference, arguments)
