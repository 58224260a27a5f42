"""One number within an input, and the changes that a search makes to it."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from grader.inputs.drawing import Drawing
from grader.values.data import LibraryArgument

# A search keeps to this many decimals. With finer numbers it would set off the guards that right programs put round 0.
DECIMALS = 6
Path = tuple[Any, ...]


class Slot(Struct, frozen=True):
    # The indices and keys that lead to it.
    path: Path
    value: Any
    low: Any
    high: Any
    is_whole: bool

    def within(self, key: Any) -> "Slot":
        """The same number, as its container sees it."""
        return Slot((key, *self.path), self.value, self.low, self.high, self.is_whole)

    @property
    def least_step(self) -> float:
        if self.is_whole:
            return 1
        # A narrow range gets as many steps as a range of 1 would.
        return 10.0 ** (min(0, math.floor(math.log10(self.high - self.low or 1))) - DECIMALS)

    def nearest(self, number: float) -> Any:
        """The nearest that this slot can hold."""
        if not self.low < number < self.high:
            return self.high if number >= self.high else self.low
        rounded = round(number) if self.is_whole else round(float(number), -round(math.log10(self.least_step)))
        return min(max(rounded, self.low), self.high)

    def varied(self, drawing: Drawing) -> Any:
        try:
            return self.nearest(drawing.one_of(_CHANGES)(self, drawing))
        except OverflowError:  # an integer too large to be a float
            return self.value

    def step(self, drawing: Drawing) -> Any:
        """Of either sign, and of any order of size that the range has room for."""
        sign = drawing.one_of((1, -1))
        if self.is_whole:
            return sign * drawing.integer(1, 2 ** drawing.integer(0, max(0, (self.high - self.low).bit_length() - 2)))
        steps = max(1, (self.high - self.low) / self.least_step)
        return sign * drawing.integer(1, 5) * self.least_step * 10 ** drawing.integer(0, int(math.log10(steps)))

    def beside(self, number: float, drawing: Drawing) -> Any:
        """Mostly the number itself, and otherwise just to one side."""
        side = drawing.one_of((0, 0, 0, 1, -1))
        return number + side * self.least_step * (1 if self.is_whole else 10 ** drawing.integer(1, 5))


def _constant(slot: Slot, drawing: Drawing) -> Any:
    """One from the code."""
    fitting = drawing.clues.thresholds_within(slot.low, slot.high)
    return slot.beside(drawing.one_of(fitting), drawing) if fitting else slot.value + slot.step(drawing)


def _multiple(slot: Slot, drawing: Drawing) -> Any:
    """The nearest multiple of a constant from the code, for a test such as `year % 400`."""
    unit = drawing.one_of(drawing.clues.thresholds or (10,))
    return slot.beside(round(slot.value / unit) * unit, drawing)


def _echo(slot: Slot, drawing: Drawing) -> Any:
    return slot.beside(drawing.one_of(drawing.numbers or [0]), drawing)


# A change that is listed twice is made twice as often.
_CHANGES: list[Callable[[Slot, Drawing], Any]] = [
    *[lambda slot, drawing: slot.value + slot.step(drawing)] * 3,
    *[lambda slot, drawing: slot.value + drawing.one_of((1, -1)) * (1 if slot.is_whole else slot.least_step * 1e5)] * 2,
    *[lambda slot, drawing: drawing.one_of((slot.low, slot.high, slot.high))] * 2,
    lambda slot, drawing: drawing.one_of((0, 0, 1, -1, -slot.value)),
    lambda slot, drawing: slot.value * drawing.one_of((2, 0.5, 10, 0.1, 0.001)),
    lambda slot, drawing: slot.value + drawing.one_of((1, -1)) * drawing.one_of(drawing.clues.thresholds or (2,)),
    *[_constant, _echo] * 2,
    _multiple,
]


def with_number(value: Any, path: Path, number: Any) -> Any:
    """A copy of a nested value with the number at that path. Raises LookupError if there is no such place."""
    if not path:
        return number
    if isinstance(value, LibraryArgument):
        return replace(value, contents=with_number(value.contents, path, number))
    if isinstance(value, np.ndarray):
        changed = value.astype(value.dtype if number == int(number) else float)
        changed[path] = number
        return changed
    return replaced(value, {path[0]: with_number(value[path[0]], path[1:], number)})


def replaced(value: Any, changes: dict[Any, Any]) -> Any:
    """A list, tuple or dict with some of its items changed."""
    if not changes or isinstance(value, dict):
        return value | changes if changes else value
    items = list(value)
    for index, item in changes.items():
        items[index] = item
    return type(value)(items)
