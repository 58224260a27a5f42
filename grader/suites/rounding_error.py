"""How much rounding error a solution has on an input, so that none of it is demanded of a student."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from msgspec.structs import replace

from grader.reference.jitter import DOUBLE, is_short_in_binary
from grader.reference.reference import Reference
from grader.source.rewriting import Endless
from grader.suites.stability import Floats, Nudge, by_value
from grader.values import Raises, Table, bands, is_number, leaves
from grader.values.arrays import unpack_arguments

# A few runs with large moves clear nearly every input. The rest are measured with many small ones.
COARSE_ULPS, FINE_ULPS, FINE_RUNS = 500, 4, 12
# An error beyond so many units in the last decimal, plus so many in the last place, leaves no answer to speak of.
MOST_UNITS, MOST_ULPS = 10, 500
Band = tuple[Any, Any]


def widened(reference: Reference, solution: Callable[..., Any], arguments: bytes, answer: Any, band: Band) -> Band:
    """The band with room for the error in a solution's answer. Raises Unstable if that is too large.

    `solution` is one that the reference's `jitter` has rewritten.
    """
    runs, unit = _Runs(reference, solution, arguments, answer), 10.0**-reference.problem.decimals
    values = leaves(answer)
    sizes = np.array([abs(value) if type(value) is float and math.isfinite(value) else 0.0 for value in values])
    with reference.watched(arguments, patience=30):
        coarse = runs.coarse_errors(values)
        negligible = bands.NOISE_UNITS * unit + bands.SLACK_RELATIVE * COARSE_ULPS / FINE_ULPS * sizes
        if runs.epsilon == DOUBLE and (coarse <= negligible).all():
            return band
        errors = runs.fine_errors(values)
    if (
        errors
        > MOST_UNITS * unit + max(MOST_ULPS * runs.epsilon, bands.NOISE_RELATIVE, reference.problem.relative) * sizes
    ).any():
        raise bands.Unstable
    if runs.epsilon > DOUBLE:  # for steps inside a library, which we cannot move
        errors = np.fmax(errors, FINE_ULPS * runs.epsilon * sizes)
    if len(errors) != len(leaves(band[0])):  # the answer of a solution that is simply wrong
        return band
    return moved_outwards(band, errors, reference.problem.decimals)


def moved_outwards(band: Band, errors: Floats, decimals: int) -> Band:
    """`errors` has a distance for each of the band's leaves."""
    low, high = (_moved(end, iter((errors * side).tolist()), 10.0**-decimals) for end, side in zip(band, (-1, 1)))
    return low, high


class _Runs:
    def __init__(self, reference: Reference, solution: Callable[..., Any], arguments: bytes, answer: Any) -> None:
        self.reference, self.solution, self.arguments, self.answer = reference, solution, arguments, answer
        self.epsilon, self.has_real_inputs = DOUBLE, False

    def coarse_errors(self, values: list[Any]) -> Floats:
        """For each value of the answer, the farthest that it moved; NaN if a run failed."""
        errors = np.zeros(len(values))
        for run in range(6):
            errors = np.maximum(errors, self._distances(values, run, COARSE_ULPS))
            # A jump may take several runs to find, but on real inputs the nudges have already looked for one.
            if not self.reference.jitter.has_reals or (run and self.has_real_inputs):
                break
        return errors

    def fine_errors(self, values: list[Any]) -> Floats:
        """A run that fails, as on the root of a zero that was moved below 0, leaves the others to tell."""
        errors = np.zeros(len(values))
        for run in range(FINE_RUNS):
            errors = np.fmax(errors, self._distances(values, run, FINE_ULPS))
        return errors

    def _distances(self, values: list[Any], run: int, ulps: float) -> list[float] | float:
        """Runs come in pairs, which move the same numbers in opposite directions."""
        reference, salt, ulps = self.reference, run // 2, -ulps if run % 2 else ulps
        noise = by_value(reference.clues.thresholds, salt)
        # A decimal such as 0.1 was rounded on its way in.
        nudge = Nudge(
            lambda each: np.where(is_short_in_binary(each, self.epsilon), 0, noise(each)), ulps * self.epsilon
        )
        nudged = reference.signature.nudge(unpack_arguments(self.arguments), nudge)
        reference.jitter.start(salt, ulps)
        reference.jitter.allow(1 + 30 * reference.seconds.get(hash(self.arguments), 0))
        try:
            answer = reference.run(self.solution, nudged)
        except Endless:
            return math.inf
        self.epsilon, self.has_real_inputs = max(self.epsilon, reference.jitter.epsilon), nudge.changed
        if isinstance(answer, Raises):
            return math.nan
        moved = leaves(reference.arranged_like(answer, self.answer))
        return list(map(distance, values, moved)) if len(moved) == len(values) else math.inf


def distance(value: Any, moved: Any) -> float:
    """Infinite for a change in anything discrete."""
    if value == moved or (value != value and moved != moved):
        return 0.0
    if moved != moved:
        return math.nan
    if is_number(value) and is_number(moved) and float in (type(value), type(moved)) and value == value:
        return float(abs(value - moved))
    return math.inf


def _moved(end: Any, distances: Iterator[float], unit: float) -> Any:
    """One end of a band, with each number moved outwards."""
    if isinstance(end, Table):
        return replace(end, rows=_moved(end.rows, distances, unit))
    if isinstance(end, dict):
        return {key: _moved(item, distances, unit) for key, item in end.items()}
    if isinstance(end, list):
        return [_moved(item, distances, unit) for item in end]
    own = [next(distances) for _ in leaves(end)]
    if not is_number(end) or not own[0]:
        return end
    return end + own[0] if type(end) is float else end + own[0] + math.copysign(bands.SLACK_UNITS * unit, own[0])
