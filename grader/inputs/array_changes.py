"""The changes that a search makes to many entries of an array at once. Each may leave the bounds."""

from collections.abc import Callable
from typing import Any

import numpy as np

from grader.inputs import structures
from grader.inputs.drawing import Drawing
from grader.inputs.sequences import stretch
from grader.inputs.slots import Slot


def varied(array: Any, slot: Slot, drawing: Drawing) -> Any:
    """`array` is a copy, of floats, and `slot` is one of its entries."""
    changes = _OF_ANY_ARRAY + _OF_A_MATRIX if array.ndim > 1 else _OF_ANY_ARRAY
    return drawing.one_of(changes)(array, slot, drawing)


def _part(array: Any, slot: Slot, drawing: Drawing) -> Any:
    """An index for the slot's row, its column, a stretch of rows, every entry equal to it, or everything."""
    rows = slice(*stretch(len(array), drawing))
    parts = [rows, rows, array == slot.value, Ellipsis, Ellipsis]
    return drawing.one_of([*parts, slot.path[:-1], (Ellipsis, slot.path[-1])] if array.ndim > 1 else parts)


def _filled(array: Any, slot: Slot, drawing: Drawing) -> Any:
    array[_part(array, slot, drawing)] = slot.varied(drawing) if drawing.one_in(2) else slot.value
    return array


def _shifted(array: Any, slot: Slot, drawing: Drawing) -> Any:
    array[_part(array, slot, drawing)] += slot.varied(drawing) - slot.value
    return array


def _scaled(array: Any, slot: Slot, drawing: Drawing) -> Any:
    array[_part(array, slot, drawing)] *= drawing.one_of((-1, 2, 0.5, 10, 0.1, 0.001, 1000))
    return array


def _ramp(array: Any, slot: Slot, drawing: Drawing) -> Any:
    """Evenly spaced, down the first axis."""
    start, end = stretch(len(array), drawing)
    steps = np.arange(end - start).reshape(-1, *[1] * (array.ndim - 1))
    array[start:end] = array[start] + steps * drawing.one_of((1, -1, slot.step(drawing)))
    return array


def _row_copied(array: Any, slot: Slot, drawing: Drawing) -> Any:
    """Exactly, or all but."""
    array[drawing.integer(0, len(array) - 1)] = array[slot.path[0]]
    if drawing.one_in(2):
        array[slot.path] += slot.step(drawing)
    return array


def _rows_swapped(array: Any, slot: Slot, drawing: Drawing) -> Any:
    rows = [slot.path[0], drawing.integer(0, len(array) - 1)]
    array[rows] = array[rows[::-1]]
    return array


def _ordered(array: Any, slot: Slot, drawing: Drawing) -> Any:
    return np.sort(array, axis=0)[:: drawing.one_of((1, -1))]


def _normalised(array: Any, slot: Slot, drawing: Drawing) -> Any:
    return structures.STRUCTURES["probabilities"].impose(array, 0, 1, False)


def _dependent_row(array: Any, slot: Slot, drawing: Drawing) -> Any:
    """One row, or one column, becomes a sum of multiples of two others."""
    view = np.swapaxes(array, -1, -2) if drawing.one_in(2) else array
    target = drawing.integer(0, len(view) - 1)
    first, second = (target - 1) % len(view), (target - 2) % len(view)
    factors = drawing.one_of((1, -1, 2)), drawing.one_of((0, 1, 1, -1, 2))
    if abs(factors[0] * view[first] + factors[1] * view[second]).max() > slot.high:  # so that it need not be clipped
        view[[first, second]] = np.trunc(view[[first, second]] / sum(map(abs, factors)))
    view[target] = factors[0] * view[first] + factors[1] * view[second]
    return array


def _made_symmetric(array: Any, slot: Slot, drawing: Drawing) -> Any:
    if array.shape[-1] != array.shape[-2]:
        return array
    if drawing.one_in(2):
        return structures.positive_definite(array, slot.low, slot.high, slot.is_whole)
    return structures.symmetric(array)


def _mirrored_entry(array: Any, slot: Slot, drawing: Drawing) -> Any:
    """An entry and the one across the diagonal change together."""
    array[slot.path] = slot.varied(drawing)
    if array.shape[-1] == array.shape[-2]:
        array[(*slot.path[:-2], slot.path[-1], slot.path[-2])] = array[slot.path]
    return array


def _diagonal(array: Any, slot: Slot, drawing: Drawing) -> Any:
    return np.where(np.eye(*array.shape[-2:]) == 1, drawing.one_of((0, 1, slot.high, slot.varied(drawing))), array)


def _framed(array: Any, slot: Slot, drawing: Drawing) -> Any:
    """A rectangle, often the whole, gets a border of one bound; its inside may be filled with the other."""
    is_whole = drawing.one_in(2)
    rows, columns = (slice(None) if is_whole else slice(*stretch(size, drawing)) for size in array.shape[-2:])
    box, (border, other) = array[..., rows, columns], drawing.one_of(((slot.low, slot.high), (slot.high, slot.low)))
    inside = other if drawing.one_in(2) else box[..., 1:-1, 1:-1].copy()
    box[...] = border
    box[..., 1:-1, 1:-1] = inside
    return array


def _nearly_constant(array: Any, slot: Slot, drawing: Drawing) -> Any:
    array[...] = slot.value
    array[slot.path] = slot.varied(drawing)
    return array


Change = Callable[[Any, Slot, Drawing], Any]
_OF_ANY_ARRAY: list[Change] = [_filled, _filled, _shifted, _scaled, _scaled, _ramp, _row_copied, _rows_swapped]
_OF_ANY_ARRAY += [_ordered, _normalised, _nearly_constant]
_OF_A_MATRIX: list[Change] = [_dependent_row, _dependent_row, _made_symmetric, _mirrored_entry, _diagonal, _framed]
