"""Fills an array of numbers. Hypothesis draws its scale, digits, sign and pattern, and a seed for the entries."""

import math
from typing import Any

import numpy as np

from grader.inputs import patterns
from grader.inputs.drawing import Drawing
from grader.inputs.profiles import Profile
from grader.inputs.sizes import Length

# In each of these, a kind that is listed twice turns up twice as often. An infinite scale reaches the bounds.
_SCALES = (1e-4, 1e-2, 1, 1, 3, 3, 5, 10, 10, 10, 100, math.inf, math.inf)
_ALIGNED_SCALES = (math.inf, math.inf, math.inf, math.inf, 0.6, 0.06, 8e-7, 8e-7)
# `int` gives an array of integers, and `whole` one of floats that have no fraction.
_DIGITS = ("int", "int", "int", "int", "whole", "short", "short", "short", "short", "full", "full")
_SIGNS = ("mixed", "mixed", "mixed", "mixed", "mixed", "positive", "positive", "negative")
_NO_FRACTION = ("int", "whole")


def fill(drawing: Drawing, lengths: list[Length], low: float, high: float, *, integers: bool) -> Any:
    """An array with entries from low to high. Unless `integers`, some are of integers and some of floats."""
    shape = tuple(map(drawing.length, lengths))
    scale, digits = _scale_and_digits(drawing, low, high, integers)
    canvas = patterns.Canvas(drawing, drawing.randomness.filler(), low, high, drawing.arrays.get(tuple(lengths)))
    values = _entries(canvas, shape, scale, digits)
    if values.size:
        values = np.clip(patterns.apply_next(canvas, values), low, high) + 0.0  # adding 0 turns -0.0 into 0.0
    is_whole = integers or (digits == "int" and np.all(values == np.round(values)))
    array = drawing.arrays[tuple(lengths)] = np.round(values).astype(np.int64) if is_whole else values
    drawing.numbers.extend(array.flat[:20].tolist() + array.flat[-1:].tolist())
    return array


def _scale_and_digits(drawing: Drawing, low: float, high: float, integers: bool) -> tuple[float, str]:
    style = drawing.style
    scale = style.scale or drawing.in_turn(("scale", style.aligned), _ALIGNED_SCALES if style.aligned else _SCALES)
    scale = min(scale, max(-low, high))
    digits = "int" if integers else style.digits or drawing.in_turn("digits", _DIGITS)
    if digits in _NO_FRACTION:
        must_stay_small = scale < 1 and bool(style.scale or style.aligned)
        if not integers and (must_stay_small or math.floor(high) - math.ceil(low) < 1):
            return scale, "short"
        return max(scale, 2), digits
    return scale, "short" if drawing.profile is Profile.TINY else digits


def _entries(canvas: patterns.Canvas, shape: tuple[int, ...], scale: float, digits: str) -> patterns.Floats:
    low, high = _range_of_entries(canvas, scale, digits)
    if digits in _NO_FRACTION:
        return np.floor(canvas.random.uniform(math.ceil(low), math.floor(high) + 1, shape))
    values = canvas.random.uniform(low, high, shape)
    if digits == "full" or high == low:
        return values
    places = max(1, -math.floor(math.log10(high - low) - 0.7))
    return np.round(values, places if canvas.drawing.profile is Profile.TINY else places + canvas.random.randint(2))


def _range_of_entries(canvas: patterns.Canvas, scale: float, digits: str) -> tuple[float, float]:
    sign = canvas.drawing.in_turn("sign", _SIGNS)
    centre = min(max(0, canvas.low), canvas.high)
    low, high = max(canvas.low, centre - scale), min(canvas.high, centre + scale)
    if canvas.drawing.style.aligned:
        is_negative = low < 0 and (sign == "negative" or high <= 0 or canvas.random.randint(3) == 0)
        end = low if is_negative else high
        # Small whole numbers need the whole way to the centre, or they would all be the same.
        reach = 1 if abs(end) <= 9 and digits in _NO_FRACTION else 0.2
        other_end = end - (end - centre) * reach
        return min(end, other_end), max(end, other_end)
    if sign == "positive" and high > 0:
        return max(low, 0), high
    if sign == "negative" and low < 0:
        return low, min(high, 0)
    return low, high
