"""Finds an input's band of right answers, by running the reference on all but equal inputs."""

import math
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader import compare
from grader.arrays import unpack_arguments
from grader.oracle.reference import Reference
from grader.spec import model
from grader.spec.model import Input
from grader.values import Raises, is_number, leaves, unpack

NUDGE = 1e-13
Floats = NDArray[np.float64]
Noise = Callable[[Floats], Floats]


def band(reference: Reference, arguments: bytes, answer: Any, *, exact: bool = False) -> tuple[Any, Any]:
    """Raises Unstable if right programs could disagree on this input."""
    decimals = reference.problem.decimals
    if exact:
        return compare.bounds([answer], decimals)
    try:
        return compare.bounds(_runs(reference, arguments, answer, _independent, pairs=2), decimals)
    except compare.Unstable:
        # Equal inputs are equal in every program, so a tie between them is fair to test. Rounding noise
        # in the reference is harder to stir up this way, hence the extra runs.
        if not _has_ties(arguments):
            raise
        return compare.bounds(_runs(reference, arguments, answer, _by_value, pairs=8), decimals)


def _has_ties(arguments: bytes) -> bool:
    numbers = [leaf for leaf in leaves(unpack(arguments)) if is_number(leaf) and leaf]
    return len(set(numbers)) < len(numbers)


def _independent(salt: int) -> Noise:
    used = 0

    def noise(values: Floats) -> Floats:
        nonlocal used
        used += values.size
        return _scrambled(np.arange(used - values.size, used, dtype=np.uint64), salt).reshape(values.shape)

    return noise


def _by_value(salt: int) -> Noise:
    return lambda values: _scrambled(values.ravel().view(np.uint64), salt).reshape(values.shape)


def _scrambled(keys: NDArray[np.uint64], salt: int) -> Floats:
    """A fixed number between 0.5 and 1.5 in size, of either sign, for each key."""
    mixed = (keys + np.uint64(salt)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    centred = mixed.view(np.int64) / 2.0**63
    return centred + np.copysign(0.5, centred)  # type: ignore[no-any-return]


def _runs(reference: Reference, arguments: bytes, answer: Any, noise: Callable[[int], Noise], pairs: int) -> list[Any]:
    runs = [answer]
    declarations = list(reference.problem.inputs.values())
    inexact = any(type(leaf) is float for leaf in leaves(answer))
    for pair in range(pairs):
        for sign in (1, -1):
            nudge = _Nudge(noise(zlib.crc32(arguments[:4096], pair)), sign * NUDGE)
            nudged = list(map(nudge, declarations, unpack_arguments(arguments)))
            if not nudge.changed and (pair or not inexact):
                return runs
            with reference.rounding_nudged(1 + sign * NUDGE), reference.watched():
                run = reference.run(reference.solution, nudged)
            if isinstance(run, Raises) and isinstance(answer, Raises):
                run = answer if answer.kinds[0] in run.kinds else run
            elif isinstance(run, Raises):
                continue  # nudged out of the valid inputs, such as a probability above 1
            runs.append(run)
    return runs


class _Nudge:
    """Moves every real number a little, whole ones too. Integers, counts and text stay as they are."""

    def __init__(self, noise: Noise, size: float) -> None:
        self.noise, self.size, self.changed = noise, size, False

    def moved(self, values: Any) -> Floats:
        self.changed = True
        floats = np.array(values, dtype=float)
        floats *= 1 + self.size * self.noise(floats)
        return floats

    def __call__(self, declared: Input | None, value: Any) -> Any:
        if getattr(declared, "exact", False) or isinstance(declared, model.Choice):
            return value
        if isinstance(declared, model.Array) and declared.dtype != "int":
            try:
                moved = self.moved(value)
            except (ValueError, TypeError):  # a case that is meant to raise
                return value
            return moved if isinstance(value, np.ndarray) else moved.tolist()
        if isinstance(value, np.ndarray):
            return self.moved(value) if value.dtype.kind == "f" else value
        if type(value) is float:
            return float(self.moved([value])[0])
        match declared, value:
            case model.List(), list():
                return [self(declared.of, item) for item in value]
            case model.Tuple(), tuple():
                return tuple(map(self, declared.items, value))
            case model.Record(), dict():
                return {key: self(declared.fields.get(key), item) for key, item in value.items()}
            case _, dict():
                return {key: self(getattr(declared, "values", None), item) for key, item in value.items()}
            case _, list() | tuple():
                return type(value)(self(None, item) for item in value)
        return value


def is_finite(problem: model.Problem, answer: Any) -> bool:
    """Infinity is a fair answer to discrete inputs, as a distance in a graph; elsewhere it is overflow."""
    odd = [leaf for leaf in leaves(answer) if type(leaf) is float and not math.isfinite(leaf)]
    return not odd or not (any(map(math.isnan, odd)) or any(map(_is_real, problem.inputs.values())))


def _is_real(declared: Input) -> bool:
    if isinstance(declared, model.Array):
        return declared.dtype != "int"
    return isinstance(declared, model.Real) or any(map(_is_real, model.parts(declared)))
