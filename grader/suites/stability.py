"""Finds an input's band of right answers, by running the reference on all but equal inputs."""

import math
import operator
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.reference.reference import Reference
from grader.reference.rounding_ties import PUSH
from grader.values import Raises, bands, compare, is_number, leaves, pack_arguments, unpack
from grader.values.arrays import unpack_arguments

NUDGE = 1e-13
FARTHER = (30, -30, 7, -7, 13, -13, 19, -19)
# A smaller step than this, relative to the value, is taken for rounding error.
JUMP = 3e-14
# A nudge that moves an answer by both this much of its last decimal, and this many times as much as it was moved.
TOUCHY_UNITS, TOUCHY_FACTOR = 1e-3, 40
Floats = NDArray[np.float64]
Noise = Callable[[Floats], Floats]


def band(reference: Reference, arguments: bytes, answer: Any) -> tuple[Any, Any]:
    """Raises Unstable if right programs could disagree on this input."""
    with suppress(bands.Unstable):
        return _Trial(reference, arguments, answer, independent).band(pairs=2)
    # Inputs that equal each other, or a threshold, do so in every program, and such a tie is fair to
    # test. Rounding noise in the reference is harder to stir up this way, hence the extra runs.
    thresholds = reference.clues.thresholds
    if _has_ties(arguments, thresholds):
        with suppress(bands.Unstable):
            return _Trial(reference, arguments, answer, partial(by_value, thresholds)).band(pairs=8)
    # A precondition such as `n == int(n)` makes whole numbers exact.
    nudged = reference.signature.nudge(unpack_arguments(arguments), Nudge(by_value(thresholds, 0), NUDGE))
    if reference.admits(pack_arguments(nudged)):
        raise bands.Unstable
    wholes = tuple(leaf for leaf in leaves(unpack(arguments)) if is_number(leaf) and leaf % 1 == 0)
    return _Trial(reference, arguments, answer, partial(by_value, thresholds + wholes)).band(pairs=8)


def is_touchy(reference: Reference, arguments: bytes, answer: Any) -> bool:
    """Whether the answer magnifies small changes enough for a less careful method than the reference's to show it.

    A search that makes values large or gaps small is drawn to such inputs, as to an all but singular matrix.
    """
    if not reference.signature.has_reals() or not any(type(leaf) is float for leaf in leaves(answer)):
        return False
    trial = _Trial(reference, arguments, answer, partial(by_value, reference.clues.thresholds))
    with reference.watched(arguments):
        above, below = (leaves(trial.run(0, size, rounded=False)) for size in (NUDGE, -NUDGE))
    harmless = TOUCHY_UNITS * 10.0**-reference.problem.decimals
    pairs = [(a, b) for a, b in zip(above, below) if type(a) is type(b) is float]
    return any(abs(a - b) > max(harmless, TOUCHY_FACTOR * NUDGE * abs(a)) for a, b in pairs)


def _has_ties(arguments: bytes, thresholds: tuple[float, ...]) -> bool:
    numbers = [leaf for leaf in leaves(unpack(arguments)) if is_number(leaf) and leaf]
    return len({*numbers, *thresholds}) < len(numbers) + len(thresholds)


def independent(salt: int) -> Noise:
    used = 0

    def noise(values: Floats) -> Floats:
        nonlocal used
        used += values.size
        return _scrambled(np.arange(used - values.size, used, dtype=np.uint64), salt).reshape(values.shape)

    return noise


def by_value(thresholds: tuple[float, ...], salt: int) -> Noise:
    def noise(values: Floats) -> Floats:
        scrambled = _scrambled(values.ravel().view(np.uint64), salt).reshape(values.shape)
        return np.where(np.isin(values, thresholds), 0.0, scrambled)

    return noise


def _scrambled(keys: NDArray[np.uint64], salt: int) -> Floats:
    """A fixed number between 0.5 and 1.5 in size, of either sign, for each key."""
    mixed = (keys + np.uint64(salt)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    centred = mixed.view(np.int64) / 2.0**63
    return centred + np.copysign(0.5, centred)  # type: ignore[no-any-return]


class _Trial:
    def __init__(self, reference: Reference, arguments: bytes, answer: Any, noise: Callable[[int], Noise]) -> None:
        self.reference, self.arguments, self.answer, self.noise = reference, arguments, answer, noise
        self.has_reals = self.rounds = False

    def band(self, pairs: int) -> tuple[Any, Any]:
        with self.reference.watched(self.arguments, patience=pairs):
            runs = [self.run(0, NUDGE), self.run(0, -NUDGE)]
            if self.has_reals:
                runs += [self.run(pair, size) for pair in range(1, pairs) for size in (NUDGE, -NUDGE)]
            found = bands.bounds([self.answer, *runs], self.reference.problem.decimals, self.reference.problem.relative)
            if self.has_reals:
                near = [self.run(0, size, rounded=False) for size in (NUDGE, -NUDGE)] if self.rounds else runs[:2]
                self._refuse_jump(leaves(near[0]), leaves(near[1]))
        return found

    def _refuse_jump(self, above: list[Any], below: list[Any]) -> None:
        """A smooth answer moves in proportion to the nudge. One that jumps and stays has met a tie on the way.

        The jump may all but cancel by the end, and yet not in a program whose rounding errors fall otherwise.
        """
        unit = 10.0**-self.reference.problem.decimals
        steps = {i: abs(a - b) for i, (a, b) in enumerate(zip(above, below)) if type(a) is type(b) is float}
        # A step of a whole unit is a tie in rounding that we could not see behind, and the band covers it.
        suspects = [i for i, step in steps.items() if step > JUMP * abs(above[i]) and abs(step - unit) > unit / 100]
        # One run clears a smooth answer. The rest tell a jump from rounding noise, which does not stay put.
        for size in FARTHER:
            if not suspects:
                return
            near, far = above if size > 0 else below, leaves(self.run(0, size * NUDGE, rounded=False))
            same_form = len(far) == len(near)
            suspects = [
                i for i in suspects if same_form and type(far[i]) is float and abs(far[i] - near[i]) < steps[i] / 2
            ]
        if suspects:
            raise bands.Unstable

    def run(self, direction: int, size: float, *, rounded: bool = True) -> Any:
        reference, answer = self.reference, self.answer
        nudge = Nudge(self.noise(zlib.crc32(self.arguments[:4096], direction)), size)
        nudged = reference.signature.nudge(unpack_arguments(self.arguments), nudge)
        self.has_reals = nudge.changed
        if not self.has_reals and not any(type(leaf) is float for leaf in leaves(answer)):
            return answer

        unrounding = reference.unrounding
        unrounding.factor, unrounding.has_rounded = 1 + size if rounded else None, False
        run = reference.arranged_like(reference.run(reference.unrounded, nudged), answer)
        self.rounds |= unrounding.has_rounded
        # A nudge may leave the valid inputs, as with a probability of 1, and that says nothing.
        return (
            answer
            if isinstance(run, Raises) and (not isinstance(answer, Raises) or answer.kinds[0] in run.kinds)
            else run
        )


class Nudge:
    """Moves real numbers by about `size` of themselves, and notes whether there were any."""

    def __init__(self, noise: Noise, size: float) -> None:
        self.noise, self.size, self.changed = noise, size, False

    def __call__(self, values: Any) -> Floats:
        self.changed = True
        floats = np.array(values, dtype=float)
        floats *= 1 + self.size * self.noise(floats)
        return floats


def overflows(reference: Reference, arguments: bytes) -> bool:
    """Integer arrays wrap round in silence. The same sums in floats show when they would have."""
    values = unpack_arguments(arguments)
    floats = reference.signature.as_reals(values)
    if all(map(operator.is_, values, floats)):
        return False
    with reference.watched(arguments):
        exact, rough = (leaves(reference.run(reference.solution, each)) for each in (values, floats))
    return any(is_number(a) and type(b) is float and abs(a) < 2**63 <= abs(b) for a, b in zip(exact, rough))


def rests_on_tied_rows(reference: Reference, arguments: bytes, band: tuple[Any, Any]) -> bool:
    """Whether the answer depends on the order in which pandas leaves tied rows, where it promises none."""
    if not reference.resorted:
        return False
    sorts, solution = reference.resorted
    with reference.watched(arguments, patience=1 + sorts.count):
        for reversed_sort in (*range(sorts.count), None):
            sorts.reversed_sort = reversed_sort
            got = reference.run(solution, unpack_arguments(arguments))
            if not compare.accepts(reference.arrangement.arranged(got, band), *band):
                return True
    return False


def rests_on_a_rounding_tie(reference: Reference, arguments: bytes, band: tuple[Any, Any]) -> bool:
    """Whether the answer depends on which way a half is rounded or formatted, by more than the band allows."""
    if not reference.tie_pushed:
        return False
    pushing, solution = reference.tie_pushed
    with reference.watched(arguments, patience=10):
        for pushing.factor in (1 + PUSH, 1 - PUSH):
            got = reference.run(solution, unpack_arguments(arguments))
            if not compare.accepts(reference.arrangement.arranged(got, band), *band):
                return True
    return False


def is_finite(reference: Reference, answer: Any, arguments: bytes) -> bool:
    """Infinity is a fair answer to discrete inputs, as a distance in a graph; elsewhere it is overflow.

    NaN in a list or dict is fair where the input has a missing value. In a table it is a missing value already.
    """
    odd = [leaf for leaf in leaves(answer) if type(leaf) is float and not math.isfinite(leaf)]
    if odd and reference.arrangement.has_missing_values and None in leaves(unpack(arguments)):
        outputs = answer if reference.problem.has_several_outputs and isinstance(answer, list) else [answer]
        odd = [leaf for leaf in odd if leaf == leaf] + [output for output in outputs if output != output]
    return not odd or not (any(map(math.isnan, odd)) or reference.signature.has_reals())
