from collections.abc import Iterator
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, field

from grader.inputs.base import Input, Move
from grader.inputs.bounded import Bounded, significant, simpler_numbers
from grader.inputs.drawing import Drawing
from grader.inputs.filling import fill
from grader.inputs.node import Node
from grader.inputs.sizes import Length, Measure, Outside, Size
from grader.records.suite import Trait


class Array(Bounded, frozen=True, kw_only=True, tag="array"):
    """Numbers in up to four dimensions. With dtype any, some arrays are all integers and some are not."""

    shape: Annotated[list[Size | str], Meta(min_length=1, max_length=4)]
    dtype: Literal["any", "int", "float"] = "any"
    container: Literal["numpy", "list"] = field(default="numpy", name="as")
    exact: bool = False

    def lengths(self) -> list[Length]:
        return list(self.shape)

    def has_reals(self) -> bool:
        return self.dtype != "int"

    def _delivered(self, array: Any) -> Any:
        """The array as the function receives it."""
        if self.dtype == "float":
            array = array.astype(float)
        return array if self.container == "numpy" else array.tolist()

    def read(self, node: Node) -> Any:
        items = node.untyped()
        try:
            array = np.array(items)
        except ValueError:
            return items
        return self._delivered(array) if array.dtype.kind in "if" else items

    def check(self, value: Any, measure: Measure) -> None:
        try:
            array = np.asarray(value)
        except ValueError:
            raise Outside("is ragged; give every row the same length") from None
        if array.size and array.dtype.kind not in ("if" if self.has_reals() else "i"):
            raise Outside(f"should hold only {'numbers' if self.has_reals() else 'integers'}")
        if array.ndim != len(self.shape):
            raise Outside(f"has shape {array.shape}, not ({', '.join(map(str, self.shape))})")
        for length, size in zip(self.shape, array.shape):
            measure.check_length(length, size)
        if array.size:
            self.check_within(array.min(), array.max(), measure)

    def draw(self, drawing: Drawing) -> Any:
        low, high = self.limits(drawing.known)
        return self._delivered(fill(drawing, self.lengths(), low, high, integers=self.dtype == "int"))

    def relate(self, name: str, inputs: dict[str, Input], drawing: Drawing) -> Any:
        """In a linear input, the first vector that is as long as a matrix is that matrix times another vector."""
        known = drawing.known
        shapes = {key: each.shape for key, each in inputs.items() if isinstance(each, Array)}
        matrix = next((key for key, shape in shapes.items() if len(shape) == 2 and shape[:1] == self.shape), None)
        is_first = name == next(key for key, shape in shapes.items() if shape == self.shape)
        if not drawing.style.linear or not is_first or matrix is None or not np.size(known[matrix]):
            return known[name]
        factors = [known[key] for key, shape in shapes.items() if key != name and shape == shapes[matrix][1:]]
        factor = factors[0] if factors else drawing.randomness.filler().randint(-2, 4, np.shape(known[matrix])[1])
        product = np.round(np.dot(known[matrix], factor), 12)
        low, high = self.limits(known)
        fits = low <= product.min() and product.max() <= high and (self.has_reals() or product.dtype.kind == "i")
        return self._delivered(product) if fits else known[name]

    def vary(self, value: Any, drawing: Drawing) -> Any:
        """One row is drawn afresh."""
        array, fresh = np.asarray(value), np.asarray(self.draw(drawing))
        if not array.size:
            return value
        array, row = array.astype(np.result_type(array, fresh)), drawing.integer(0, len(array) - 1)
        array[row] = fresh[row]
        return self._delivered(array)

    def nudge(self, value: Any, move: Move) -> Any:
        """Whole numbers move too, since the same array could have held fractions."""
        if self.exact or not self.has_reals():
            return value
        try:
            return self._delivered(move(value))
        except (ValueError, TypeError):  # a case that is meant to raise may be of any shape
            return value

    def as_reals(self, value: Any) -> Any:
        return value.astype(float) if self.dtype == "int" and isinstance(value, np.ndarray) else value

    def cut(self, value: Any, dimension: str, kept: list[int]) -> Any:
        array = np.asarray(value)
        for axis, length in enumerate(self.shape):
            if length == dimension:
                array = array.take(kept, axis)
        return self._delivered(array)

    def simpler(self, value: Any, *, finely: bool) -> Iterator[Any]:
        return map(self._delivered, (_one_entry_simpler if finely else _all_entries_simpler)(np.asarray(value)))

    def traits(self, name: str, value: Any) -> Iterator[Trait]:
        yield from super().traits(name, value)
        if self.dtype == "any" and _holds_only_integers(value):
            yield Trait(f"`{name}` is all integers", "branch")


def _holds_only_integers(value: Any) -> bool:
    try:
        return np.asarray(value).dtype.kind == "i"
    except ValueError:  # a ragged case that is meant to raise
        return False


def _all_entries_simpler(array: Any) -> Iterator[Any]:
    yield from (np.ones_like(array), np.round(array))
    if array.size <= 1000:
        for digits in (1, 2, 4, 7):
            yield np.reshape([significant(item, digits) for item in array.flat], array.shape).astype(array.dtype)


def _one_entry_simpler(array: Any) -> Iterator[Any]:
    if array.size > 30:
        return
    for index, item in enumerate(array.ravel().tolist()):
        for number in list(simpler_numbers(item))[:5] if abs(item) not in (0, 1) else []:
            changed = array.copy()
            changed.flat[index] = number
            yield changed
