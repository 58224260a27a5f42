"""What an array's `structure` can be: how to tell that an array has it, and how to give it one."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from msgspec import Struct

StructureName = Literal[
    "probabilities", "one_hot", "symmetric", "positive_definite", "invertible", "sorted", "distinct"
]
# Beyond this condition number, two ways of solving with a matrix may disagree in the decimals that are compared.
MAX_CONDITION = 1e4
LEAST_DETERMINANT = 1e-6


class Structure(Struct, frozen=True):
    # What follows "is not" in a message.
    words: str
    holds: Callable[[Any], Any]
    # Given an array of floats within the bounds, the bounds, and whether it must be whole: one like it that has the
    # structure. It may fail where the bounds leave no room.
    impose: Callable[[Any, float, float, bool], Any]
    needs_square: bool = False


def _probabilities(array: Any, low: float, high: float, whole: bool) -> Any:
    weights = abs(array)
    weights = np.where(weights.sum(axis=-1, keepdims=True) > 0, weights, 1.0)
    shares = weights / weights.sum(axis=-1, keepdims=True)
    floor = max(low, 0) * (1 + 1e-9)
    shares = np.floor((floor + shares * (1 - floor * array.shape[-1])) * 1e4 + 0.5) / 1e4
    shares = np.maximum(shares, low)
    # The largest takes up what rounding has lost.
    return np.round(shares + _one_hot(shares, low, high, whole) * (1 - shares.sum(axis=-1, keepdims=True)), 12)


def _one_hot(array: Any, low: float, high: float, whole: bool) -> Any:
    return (np.arange(array.shape[-1]) == array.argmax(axis=-1)[..., None]).astype(float)


def symmetric(array: Any, *limits: Any) -> Any:
    """The upper triangle, mirrored."""
    return np.triu(array) + np.swapaxes(np.triu(array, 1), -1, -2)


def _is_symmetric(array: Any) -> bool:
    return bool(np.array_equal(array, np.swapaxes(array, -1, -2)))


def _is_positive_definite(array: Any) -> bool:
    return _is_symmetric(array) and bool(np.linalg.eigvalsh(array).min() > 0)


def is_well_conditioned(array: Any) -> bool:
    values = np.linalg.svd(array, compute_uv=False)
    return bool((values[..., -1] * MAX_CONDITION > values[..., 0]).all())


def is_far_from_singular(array: Any) -> bool:
    """Also by the usual guard, which tests the determinant."""
    return is_well_conditioned(array) and bool((np.linalg.slogdet(array)[1] > np.log(LEAST_DETERMINANT)).all())


def positive_definite(array: Any, low: float, high: float, whole: bool) -> Any:
    """Its diagonal is raised until it is, and the rest is shrunk if that would pass the bounds."""
    array, eye = symmetric(array), np.eye(array.shape[-1])
    for _ in range(12):
        lowest = np.linalg.eigvalsh(array)[..., :1, None]
        margin = max(abs(array).max() / 8, 1 if whole else min(high, 1) / 10)
        lift = np.ceil(np.maximum(margin - lowest, 0) / margin) * margin
        raised = np.round(array + eye * (np.ceil(lift) if whole else lift), 7)
        if raised.max() <= high:
            return raised
        array = np.clip(np.trunc(array / 2) if whole else np.round(array / 2, 7), low, high)
    return array


def _invertible(array: Any, low: float, high: float, whole: bool) -> Any:
    """The diagonal is moved, a few entries at a time, until it is far from singular."""
    size = array.shape[-1]
    step = 1 if whole else max(abs(array).max() / 2, (high - low) / 100)
    for turn in range(1, 4 * size + 1):
        if is_far_from_singular(array):
            break
        moves = np.diag((np.arange(size) + turn) % 3 * step)
        array = np.round(np.where(array + moves <= high, array + moves, array - moves), 7).clip(low, high)
    return array


def _distinct(array: Any, low: float, high: float, whole: bool) -> Any:
    """Each repeat moves on to the next value that is free."""
    step = 1 if whole or high - low >= 4 * array.size else (high - low) / (4 * array.size)
    rows = array.reshape(-1, array.shape[-1]).tolist()
    for row in rows:
        # For each value that is taken, the next to try.
        taken: dict[float, float] = {}
        for index, value in enumerate(row):
            first = value
            for _ in range(len(row)):
                if value not in taken:
                    break
                value = taken[value]
            row[index] = value
            taken[first] = taken[value] = round(value + step, 9) if value + step <= high else low
    return np.reshape(rows, array.shape)


STRUCTURES: dict[StructureName, Structure] = {
    "probabilities": Structure(
        "made of probabilities that sum to 1 along its last axis",
        lambda array: (array >= 0).all() and (abs(array.sum(axis=-1) - 1) < 1e-6).all(),
        _probabilities,
    ),
    "one_hot": Structure(
        "one-hot along its last axis", lambda array: np.array_equal(array, _one_hot(array, 0, 1, True)), _one_hot
    ),
    "symmetric": Structure("symmetric", _is_symmetric, symmetric, needs_square=True),
    "positive_definite": Structure("positive definite", _is_positive_definite, positive_definite, needs_square=True),
    "invertible": Structure(
        "invertible", lambda array: (np.linalg.matrix_rank(array) == array.shape[-1]).all(), _invertible, True
    ),
    "sorted": Structure(
        "sorted along its last axis", lambda array: (np.diff(array) >= 0).all(), lambda array, *limits: np.sort(array)
    ),
    "distinct": Structure(
        "free of repeats along its last axis", lambda array: (np.diff(np.sort(array)) != 0).all(), _distinct
    ),
}
