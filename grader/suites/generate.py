"""Fills a suite with inputs that Hypothesis draws, profile by profile."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import cycle, islice
from typing import Any

from grader.inputs.drawing import Drawing
from grader.inputs.profiles import Profile
from grader.inputs.randomness import Randomness
from grader.inputs.sizes import Outside
from grader.records.suite import Test
from grader.reference.reference import Reference
from grader.suites.answers import OUTSIDE, Dropped, generated_answer, make_test, valid_sizes
from grader.values import compare, is_number, leaves, pack_arguments

# Tries at one input of a profile, before the next takes its place.
TRIES = 12
# Tries at making each output as large as it can be.
CLIMBS = 100
MAX_BYTES = 400_000_000
# How many of each profile a suite of 200 has. These take time, so they grow far more slowly than the suite.
_COSTLY = {Profile.LARGEST: 1, Profile.MOST_STEPS: 3, Profile.MANY_STEPS: 4, Profile.LONG: 13, Profile.REPEATED: 2}
# The rest are made in these proportions.
_USUAL = [Profile.TINY, Profile.SMALL, Profile.EXTREME, Profile.SMALL, Profile.TINY] * 4 + [Profile.MEDIUM]


class Generator:
    def __init__(self, reference: Reference, label: str, taken: set[bytes]) -> None:
        """The label seeds the randomness. No input in `taken` is used again."""
        self.reference, self.signature, self.taken = reference, reference.signature, set(taken)
        self.count = reference.problem.generated.count
        self.randomness = Randomness(label)
        self.tests: list[Test] = []
        self.dropped: Counter[str] = Counter()
        self._made: Counter[Profile] = Counter()
        self._bytes = 0

    def run(self) -> list[Test]:
        if self.count and self.signature.inputs:
            self._add_largest_outputs()
        for profile in self._plan():
            if len(self.tests) == self.count:
                break
            if any(self._add_one(profile, is_early=attempt < TRIES // 2) for attempt in range(TRIES)):
                self._made[profile] += 1
        if len(self.tests) < min(self.count / 4, sum(self.dropped.values()) / 20):
            reasons = ", ".join(f"{times} {why}" for why, times in self.dropped.most_common())
            advice = "narrow the declarations, or draw valid inputs with a `custom` strategy"
            raise self.reference.spec.error(f"only {len(self.tests)} inputs are usable ({reasons}); {advice}", "inputs")
        return sorted(self.tests, key=lambda test: test.simplicity)

    def _plan(self) -> Iterator[Profile]:
        growth = math.sqrt(self.count / 200)
        costly = [profile for profile, count in _COSTLY.items() for _ in range(math.ceil(count * growth))]
        yield from costly[: self.count // 3]
        # A small domain runs out of new inputs, and then further tries are wasted.
        last_gain = 0
        for step, profile in enumerate(islice(cycle(_USUAL), 4 * self.count)):
            before = len(self.tests)
            yield profile
            last_gain = step if len(self.tests) > before else last_gain
            if step - last_gain > len(_USUAL):
                return

    def _drawn(self, make: Callable[[], Any]) -> Any:
        with self.reference.guarded("drawing inputs", patience=20):
            return self.randomness.example(make)

    def _draw(self, profile: Profile) -> tuple[list[Any], Drawing]:
        def make() -> tuple[list[Any], Drawing]:
            drawing = self.reference.drawing(self.randomness, profile, self._made[profile])
            return self.signature.draw(drawing), drawing

        return self._drawn(make)  # type: ignore[no-any-return]

    def _add_one(self, profile: Profile, *, is_early: bool) -> bool:
        if profile is Profile.TINY and not is_early:  # tiny inputs soon run out in a small domain
            profile = Profile.SMALL
        try:
            values, drawing = self._draw(profile)
            if (profile is Profile.MOST_STEPS and is_early and self._has_settled(values)) or not self._offer(values):
                return False
            if profile is Profile.REPEATED:
                self._add_repeats(values, drawing)
        except Outside:
            self.dropped[OUTSIDE] += 1
            return False
        return True

    def _add_repeats(self, values: list[Any], drawing: Drawing) -> None:
        """The same call but for one argument, which a cache that overlooks the argument gets wrong."""
        for name in self.signature.inputs:
            for _ in range(4):
                if self._offer(self._redrawn(values, [name], drawing)):
                    break

    def _redrawn(self, values: list[Any], names: list[str], drawing: Drawing) -> Any:
        return self._drawn(lambda: self.signature.redraw(values, names, drawing))

    def _add_largest_outputs(self) -> None:
        """The extreme input that makes each output largest, since caps and overflows lie there."""
        largest: dict[int, tuple[float, list[Any], Drawing]] = {}
        tries = min(self.count // 2, CLIMBS)
        for attempt in range(tries):
            with suppress(Outside, Dropped):
                if attempt < tries // 3 or not largest:
                    values, drawing = self._draw(Profile.EXTREME)
                else:
                    _, best, drawing = list(largest.values())[attempt % len(largest)]
                    values = self._climbed(best, drawing)
                for index, size in enumerate(self._sizes_of_outputs(values)):
                    if size > largest.get(index, (0,))[0]:
                        largest[index] = size, values, drawing
        for _, values, _ in largest.values():
            self._offer(values)

    def _climbed(self, values: list[Any], drawing: Drawing) -> Any:
        """One argument is drawn again, and a part of one is varied."""

        def make() -> list[Any]:
            names = [drawing.one_of(list(self.signature.inputs)) for _ in range(2)]
            if drawing.in_turn("climb", (True, False, False, False)):
                return self.signature.vary(values, drawing)
            return self.signature.redraw(values, names, drawing)

        return self._drawn(make)

    def _answer(self, values: list[Any]) -> Any:
        valid_sizes(self.reference, values, arguments := pack_arguments(values))
        return generated_answer(self.reference, arguments)

    def _sizes_of_outputs(self, values: list[Any]) -> list[float]:
        answer = self._answer(values)
        outputs = answer if isinstance(answer, list) and self.reference.problem.has_several_outputs else [answer]
        return [max((abs(leaf) for leaf in leaves(output) if is_number(leaf)), default=0) for output in outputs]

    def _has_settled(self, values: list[Any]) -> bool:
        """A long run tests nothing more than a short one unless its last steps still change the answer."""
        fewer = self.signature.fewer_steps(values)
        try:
            return pack_arguments(fewer) != pack_arguments(values) and compare.agrees(
                self._answer(fewer), self._answer(values), self.reference.problem.decimals - 1
            )
        except Dropped:
            return False

    def _offer(self, values: list[Any]) -> bool:
        """Adds the input if it is new, valid and stable."""
        arguments = pack_arguments(values)
        if arguments in self.taken or len(self.tests) == self.count or self.reference.is_hidden(values):
            return False
        self.taken.add(arguments)
        try:
            sizes = valid_sizes(self.reference, values, arguments)
            test = make_test(self.reference, arguments, sizes, generated_answer(self.reference, arguments))
        except Dropped as dropped:
            self.dropped[str(dropped)] += 1
            return False
        self.tests.append(test)
        self._bytes += len(arguments) + len(test.expected) + len(test.band)
        if self._bytes > MAX_BYTES:
            message = f"the generated inputs and answers pass {MAX_BYTES // 10**6} MB; lower the count or the sizes"
            raise self.reference.spec.error(message, "generated")
        return True
