"""How far two values are from being equal."""

import operator
from typing import Any

import numpy as np

NUMBERS = {int, float, np.int64, np.int32, np.float64, np.float32}


def gap_between(left: Any, right: Any) -> float | None:
    """Signed for numbers and single letters; None if there is no telling."""
    kind = type(left)
    if kind in NUMBERS and type(right) in NUMBERS:
        try:
            gap = float(left - right)
        except OverflowError:
            return None
        return gap if -1e300 < gap < 1e300 else None
    if kind is type(right) and kind in (str, list, tuple):
        if kind is str and len(left) == len(right) == 1:
            return 2.0 * (ord(left) - ord(right))  # doubled, since a neighbouring letter is no boundary
        try:
            return 2.0 * (sum(map(operator.ne, left[:50], right[:50])) + abs(len(left) - len(right)))
        except ValueError:  # their items are arrays
            return None
    return _other_numbers(left, right)


def common_start(left: Any, right: Any) -> int:
    """How many items at the start of two sequences are the same."""
    try:
        return next((place for place, (a, b) in enumerate(zip(left, right)) if a != b), min(len(left), len(right)))
    except ValueError:  # their items are arrays
        return 0


def _other_numbers(left: Any, right: Any) -> float | None:
    """Such as Decimal and Fraction."""
    if not all(hasattr(type(each), "as_integer_ratio") and type(each) is not bool for each in (left, right)):
        return None
    try:
        return gap_between(float(left), float(right))
    except (OverflowError, ValueError):
        return None


def array_gap(left: Any, right: Any) -> Any:
    """The same for each entry, with no NaN or infinity; None if they are not numbers."""
    try:
        gaps = np.subtract(left, right, dtype=float)
    except (TypeError, ValueError, OverflowError):
        return None
    gaps = np.asarray(gaps)
    return gaps if np.isfinite(gaps).all() else np.nan_to_num(gaps, nan=1e300, posinf=1e300, neginf=-1e300)


def as_array(value: Any) -> Any:
    """The array in a Series, a DataFrame or a tensor; anything else as it is."""
    library = type(value).__module__.partition(".")[0]
    try:
        if library == "torch":
            return value.detach().numpy()
        return value.to_numpy() if library == "pandas" else value
    except (AttributeError, TypeError, RuntimeError):  # not one of those, or of a kind that NumPy lacks
        return value
