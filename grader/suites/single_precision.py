"""The band for an input with float32 tensors, on which right programs differ by far more than the last decimal."""

import math
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from grader.reference.reference import Reference
from grader.suites.rounding_error import Band, distance, moved_outwards
from grader.suites.stability import Floats, Noise, Nudge, by_value, independent
from grader.values import Raises, bands, leaves, unpack
from grader.values.arrays import unpack_arguments

EPSILON = 2.0**-23
# The inputs are nudged by so many units in their last place, and the band is so many times what that moves the answer.
NUDGE_ULPS, ROOM = 4, 4
# What no nudge shows, as in `x - logsumexp(x)`: so many last places of the value, and of the largest number about.
OWN_ULPS, LARGEST_ULPS = 64, 8
# An answer that moves by more than this share of its largest value, plus so many decimal units, says too little.
MOST_SHARE, MOST_UNITS = 2e-4, 100
# So many nudged runs show how far each step moves, and so many more have each step moved that far by itself.
NUDGED_RUNS, DISTURBED_RUNS = 2, 4


def band(reference: Reference, arguments: bytes, answer: Any) -> Band:
    """Raises Unstable if right programs could disagree on this input."""
    return widened(reference, reference.solution, arguments, answer, unnudged_band(reference, arguments, answer))


def widened(reference: Reference, solution: Callable[..., Any], arguments: bytes, answer: Any, band: Band) -> Band:
    """The band with room for the error in a solution's answer. Raises Unstable if that is too large."""
    measure = partial(_errors, reference, solution, arguments, answer)
    noise: Callable[[int], Noise] = independent
    problem, errors = reference.problem, measure(noise, 4, NUDGE_ULPS)
    largest = _sizes(leaves(answer)).max(initial=0)
    most = max(MOST_SHARE, problem.relative) * largest + MOST_UNITS * 10.0**-problem.decimals
    # An answer that moves no further for a far larger nudge has met a tie, and is not merely ill-conditioned.
    # Inputs that equal each other or a threshold do so in every program, so that tie is fair to test.
    if (moved := errors.max(initial=0)) > most and measure(independent, 4, 16 * NUDGE_ULPS).max() <= 2 * moved:
        noise = partial(by_value, reference.clues.thresholds)
        errors = measure(noise, 8, NUDGE_ULPS)
    if errors.max(initial=0) > most:
        raise bands.Unstable
    if len(errors) != len(leaves(band[0])):  # the answer of a solution that is simply wrong
        return band
    errors = np.fmax(errors, _errors_of_steps(reference, solution, arguments, answer, noise))
    return moved_outwards(band, ROOM * errors, reference.problem.decimals)


def unnudged_band(reference: Reference, arguments: bytes, answer: Any) -> Band:
    """With room for the rounding that any float32 program has."""
    problem, sizes = reference.problem, _sizes(leaves(answer))
    largest = max(1, sizes.max(initial=0), _sizes(leaves(unpack(arguments))).max(initial=0))
    is_real = np.array([type(leaf) is float for leaf in leaves(answer)], bool)
    room = np.where(is_real, EPSILON * (OWN_ULPS * sizes + LARGEST_ULPS * largest), 0)
    return moved_outwards(bands.bounds([answer], problem.decimals, problem.relative), room, problem.decimals)


def _sizes(values: list[Any]) -> Floats:
    return np.array([abs(value) if type(value) is float and math.isfinite(value) else 0.0 for value in values])


def _errors(
    reference: Reference,
    solution: Callable[..., Any],
    arguments: bytes,
    answer: Any,
    noise: Callable[[int], Noise],
    pairs: int,
    ulps: int,
) -> Floats:
    """For each value of the answer, the farthest that a nudge moves it; infinite for a change in anything discrete."""
    values = leaves(answer)
    errors = np.zeros(len(values))
    with reference.watched(arguments, patience=pairs):
        for salt, sign in product(range(pairs), (1, -1)):
            run = reference.run(solution, _nudged(reference, arguments, noise, salt, sign * ulps))
            if isinstance(run, Raises):  # a nudge may leave the valid inputs, and that says nothing
                continue
            if len(moved := leaves(reference.arranged_like(run, answer))) != len(values):
                return np.array([math.inf])
            errors = np.fmax(errors, list(map(distance, values, moved)))
    return errors


def _nudged(reference: Reference, arguments: bytes, noise: Callable[[int], Noise], salt: int, ulps: int) -> list[Any]:
    return reference.signature.nudge(unpack_arguments(arguments), Nudge(noise(salt * 1_000_003), ulps * EPSILON))


def _errors_of_steps(
    reference: Reference, solution: Callable[..., Any], arguments: bytes, answer: Any, noise: Callable[[int], Noise]
) -> Floats:
    """For each value of the answer, how far it moves if the errors of the steps that lead to it do not cancel."""
    from grader.suites.tensor_steps import DisturbedSteps, Steps

    values = leaves(answer)
    errors, steps, others = np.zeros(len(values)), Steps(), [Steps() for _ in range(NUDGED_RUNS)]
    if not any(type(value) is float for value in values):
        return errors
    with reference.watched(arguments, patience=30):
        if isinstance(reference.run(steps.watching(solution), unpack_arguments(arguments)), Raises):
            return errors
        for salt, other in enumerate(others):
            reference.run(other.watching(solution), _nudged(reference, arguments, noise, salt, NUDGE_ULPS))
        distances = steps.distances(others)
        for salt in range(DISTURBED_RUNS):
            run = reference.run(DisturbedSteps(distances, salt).watching(solution), unpack_arguments(arguments))
            if not isinstance(run, Raises) and len(moved := leaves(reference.arranged_like(run, answer))) == len(
                values
            ):
                # Whether anything discrete may change is for the nudges to say.
                errors = np.fmax(errors, np.nan_to_num(list(map(distance, values, moved)), posinf=0))
    return errors
