"""The patterns in an array that mistakes depend on, such as a zero column or two equal rows.

Each takes an array of random entries, which it may change in place, and gives the array to use.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from msgspec import Struct

from grader.inputs.drawing import Drawing
from grader.inputs.structures import symmetric

Floats: TypeAlias = "np.typing.NDArray[np.float64]"


class Canvas(Struct):
    """What a pattern has to work with."""

    drawing: Drawing
    random: "np.random.RandomState"
    low: float
    high: float
    # An earlier argument of the same declared shape, if there is one.
    twin: Any

    def some(self, values: Floats, replacement: Any) -> Floats:
        """With about a third of the entries replaced, and at least one."""
        mask = self.random.random_sample(values.shape) < 0.3
        mask.flat[self.random.randint(values.size)] = True
        return np.where(mask, replacement, values)

    def index(self, values: Floats, axis: int) -> int:
        return int(self.random.randint(values.shape[axis]))


Pattern = Callable[[Canvas, Floats], Floats]


def _with(values: Floats, place: Any, replacement: Any) -> Floats:
    values[place] = replacement
    return values


def _outlier(canvas: Canvas, values: Floats) -> Floats:
    values.flat[canvas.random.randint(values.size)] = canvas.random.choice([canvas.low, canvas.high])
    return values


def _labels(canvas: Canvas, values: Floats) -> Floats:
    """Zeros and ones; or probabilities to go with them, where every array of the input has this pattern."""
    if canvas.drawing.style.pattern and (canvas.twin is not None or values.ndim > 1):
        return np.round(canvas.random.uniform(0.01, 0.99, values.shape), 2)
    return canvas.random.randint(2, size=values.shape).astype(float)


def _thresholds(canvas: Canvas, values: Floats) -> Floats:
    thresholds = canvas.drawing.clues.thresholds
    return canvas.some(values, canvas.random.choice(thresholds, values.shape)) if thresholds else values


def _zero_sum(canvas: Canvas, values: Floats) -> Floats:
    return _with(values, -1, -np.round(values[:-1].sum(axis=0), 12)) if len(values) > 1 else values


def _duplicate_rows(canvas: Canvas, values: Floats) -> Floats:
    rows = canvas.random.permutation(len(values))
    return _with(values, rows[: max(2, len(rows) // 2)], values[rows[0]])


def _duplicate_columns(canvas: Canvas, values: Floats) -> Floats:
    columns = canvas.random.permutation(values.shape[-1])
    return _with(values, (..., columns[0]), values[..., columns[-1]])


def _mixed_scales(canvas: Canvas, values: Floats) -> Floats:
    column = (..., canvas.index(values, -1))
    return _with(values, column, np.round(values[column] / 1000, 12))


def _symmetric(canvas: Canvas, values: Floats) -> Floats:
    return symmetric(values) if values.shape[-1] == values.shape[-2] else values


def _nearly_equal(canvas: Canvas, values: Floats) -> Floats:
    relative, absolute = canvas.drawing.in_turn("gap", ((8e-6, 0), (1e-3, 0), (8e-6, 0), (0, 9e-7)))
    gaps = (canvas.twin * relative + absolute) * canvas.random.uniform(0.4, 1, values.shape)
    return np.round(canvas.twin + gaps, 9)  # type: ignore[no-any-return]


_TINY = (5e-4, -3e-4, 2e-5, -7e-5, 4e-6)
_OF_ANY_ARRAY: dict[str, Pattern] = {
    "zeros": lambda canvas, values: np.zeros_like(values),
    "some zeros": lambda canvas, values: canvas.some(values, 0),
    "constant": lambda canvas, values: np.full_like(values, values.flat[0]),
    "labels": _labels,
    "outlier": _outlier,
    "some tiny": lambda canvas, values: canvas.some(values, canvas.random.choice(_TINY, values.shape)),
    "at bounds": lambda canvas, values: canvas.random.choice([canvas.low, canvas.high], values.shape).astype(float),
    "ascending": lambda canvas, values: np.sort(values, axis=0),
    "descending": lambda canvas, values: np.sort(values, axis=0)[::-1],
    "repeats": lambda canvas, values: canvas.random.choice(values.flat[: max(2, values.size // 3)], values.shape),
    "offset": lambda canvas, values: np.round(canvas.high - np.abs(values) % 3, 12),
    "thresholds": _thresholds,
    "zero sum": _zero_sum,
}
_OF_A_MATRIX: dict[str, Pattern] = {
    "zero row": lambda canvas, values: _with(values, canvas.index(values, 0), 0),
    "duplicate rows": _duplicate_rows,
    "zero column": lambda canvas, values: _with(values, (..., canvas.index(values, -1)), 0),
    "constant column": lambda canvas, values: _with(values, (..., canvas.index(values, -1)), values.flat[0]),
    "ones first": lambda canvas, values: _with(values, (..., 0), 1),
    "ones last": lambda canvas, values: _with(values, (..., -1), 1),
    "duplicate columns": _duplicate_columns,
    "symmetric": _symmetric,
    "diagonal": lambda canvas, values: values * np.eye(values.shape[-2], values.shape[-1]),
    "mixed scales": _mixed_scales,
}
_OF_A_TWIN: dict[str, Pattern] = {
    "equal": lambda canvas, values: canvas.twin.astype(float),
    "nearly equal": _nearly_equal,
    "partly equal": lambda canvas, values: canvas.some(values, canvas.twin),
    "shifted": lambda canvas, values: np.round(canvas.twin + canvas.random.choice((-1.0, 1.0)), 12),
    "shuffled": lambda canvas, values: canvas.random.permutation(canvas.twin).astype(float),
}
_TWICE_AS_OFTEN = ("some zeros", "duplicate rows", "zero column", "ones first", "nearly equal", "partly equal")


def apply_next(canvas: Canvas, values: Floats) -> Floats:
    """The array with the pattern that is due. Half of all arrays have none."""
    fitting, style = dict(_OF_ANY_ARRAY), canvas.drawing.style
    if values.ndim > 1:
        fitting |= _OF_A_MATRIX
    if canvas.twin is not None and canvas.twin.shape == values.shape:
        fitting |= _OF_A_TWIN
    if style.pattern or style.aligned:
        name = style.pattern or "plain"
    else:
        names = [*fitting, *(name for name in _TWICE_AS_OFTEN if name in fitting)]
        name = canvas.drawing.in_turn(("pattern", len(names)), names + ["plain"] * len(names))
    return values if name == "plain" else fitting[name](canvas, values)
