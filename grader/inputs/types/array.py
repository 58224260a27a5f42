from collections.abc import Iterator
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, field
from msgspec.structs import replace

from grader.inputs import array_changes, row_labels
from grader.inputs.base import Input, Move
from grader.inputs.bounded import Bounded, simpler_numbers
from grader.inputs.drawing import Drawing
from grader.inputs.expressions import BadDeclaration, Known, Outside, significant
from grader.inputs.filling import fill
from grader.inputs.node import Node
from grader.inputs.sizes import Dimensions, Length, Measure, Size, span
from grader.inputs.slots import Slot, with_number
from grader.inputs.structures import STRUCTURES, StructureName, is_far_from_singular, is_well_conditioned, symmetric
from grader.records.suite import Trait
from grader.values.data import LibraryArgument, SeriesArgument, TensorArgument


class Array(Bounded, frozen=True, kw_only=True, tag="array"):
    """Numbers in up to four dimensions. With dtype any, some arrays are all integers and some are not."""

    shape: Annotated[list[Size | str], Meta(min_length=1, max_length=4)]
    dtype: Literal["any", "int", "float", "float32", "float64"] = "any"
    container: Literal["numpy", "list", "series", "torch"] = field(default="numpy", name="as")
    exact: bool = False
    structure: StructureName | None = None
    options: list[int | float] = []

    def lengths(self) -> list[Length]:
        return list(self.shape)

    def has_reals(self) -> bool:
        return self.dtype != "int"

    def has_single_precision(self) -> bool:
        return self.container == "torch" and self._tensor_dtype() == "float32"

    def _tensor_dtype(self) -> str:
        """Most of PyTorch refuses integers, and its modules hold float32."""
        return {"int": "int64", "float64": "float64"}.get(self.dtype, "float32")

    def libraries(self) -> set[str]:
        return {"series": {"pandas"}, "torch": {"torch"}}.get(self.container, set())

    def limits(self, known: Known) -> tuple[Any, Any]:
        return (min(self.options), max(self.options)) if self.options else super().limits(known)

    def check_declaration(self, dimensions: Dimensions, names: list[str]) -> None:
        super().check_declaration(dimensions, names)
        if self.structure and STRUCTURES[self.structure].needs_square and self.shape[-2:-1] != self.shape[-1:]:
            raise BadDeclaration(f"a `{self.structure}` array needs its last two sizes the same, as in [N, N]")
        if self.dtype == "int" and (self.structure == "probabilities" or any(each % 1 for each in self.options)):
            raise BadDeclaration("its `structure` or `options` need fractions, which `dtype: int` rules out")
        if self.options and (self.min, self.max) != (-100, 100):
            raise BadDeclaration("give an array either `options`, or `min` and `max`")
        if self.dtype in ("float32", "float64") and self.container != "torch":
            raise BadDeclaration(f"`dtype: {self.dtype}` is only for `as: torch`; write `dtype: float`")
        if self.container == "series" and len(self.shape) > 1:
            raise BadDeclaration("a Series has one size in its `shape`; for a DataFrame, use `type: table`")

    def _delivered(self, array: Any, labels: list[int] | None = None) -> Any:
        """The array as the function receives it. Only a Series has labels."""
        if self.container == "torch":
            return TensorArgument(array.astype(float if self.has_reals() else array.dtype), self._tensor_dtype())
        if self.dtype == "float":
            array = array.astype(float)
        if self.container == "series":
            return SeriesArgument(array, labels)
        return array if self.container == "numpy" else array.tolist()

    def read(self, node: Node) -> Any:
        items = node.untyped()
        try:
            array = np.array(items)
        except ValueError:
            return items
        if self.libraries() and not self.has_reals() and not array.size:
            array = array.astype(np.int64)
        return self._delivered(array) if array.dtype.kind in "if" and (array.ndim or not self.libraries()) else items

    def check(self, value: Any, measure: Measure) -> None:
        if isinstance(value, LibraryArgument):
            is_tensor = isinstance(value, TensorArgument) and value.dtype == self._tensor_dtype()
            self.require(is_tensor if self.container == "torch" else isinstance(value, SeriesArgument), value)
            self.require(bool(self.libraries()) and isinstance(value.contents, np.ndarray), value)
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
        row_labels.check(row_labels.of(value), len(array))
        if array.size and not measure.forms_only:
            self._check_entries(array, measure)

    def _check_entries(self, array: Any, measure: Measure) -> None:
        if self.options and not (allowed := np.isin(array, self.options)).all():
            raise Outside(f"holds {array[~allowed][0]}, which is not one of {self.options}")
        self.check_within(array.min(), array.max(), measure)
        if self.structure and not STRUCTURES[self.structure].holds(array):
            raise Outside(f"is not {STRUCTURES[self.structure].words}")

    def draw(self, drawing: Drawing) -> Any:
        if self.container == "series":
            array = replace(self, container="numpy").draw(drawing)
            return self._delivered(array, row_labels.drawn(len(array), drawing))
        if self.options:
            places = fill(drawing, self.lengths(), -len(self.options), 3 * len(self.options), integers=True)
            return self.fit(np.array(self.options)[places % len(self.options)], drawing)
        array = fill(drawing, self.lengths(), *self.limits(drawing.known), integers=self.dtype == "int")
        return self.fit(array, drawing) if self.structure else self._delivered(array)

    def relate(self, name: str, inputs: dict[str, Input], drawing: Drawing) -> Any:
        """In a linear input, the first vector that is as long as a matrix is that matrix times another vector."""
        known = drawing.known
        if not drawing.style.linear or self.structure or self.options:
            return known[name]
        shapes = {key: each.shape for key, each in inputs.items() if isinstance(each, Array) and key in known}
        matrix = next((key for key, shape in shapes.items() if len(shape) == 2 and shape[:1] == self.shape), None)
        is_first = name == next(key for key, shape in shapes.items() if shape == self.shape)
        if not is_first or matrix is None or not np.size(known[matrix]):
            return known[name]
        factors = [known[key] for key, shape in shapes.items() if key != name and shape == shapes[matrix][1:]]
        factor = factors[0] if factors else drawing.randomness.filler().randint(-2, 4, np.shape(known[matrix])[1])
        product = np.round(np.dot(known[matrix], factor), 12)
        low, high = self.limits(known)
        fits = low <= product.min() and product.max() <= high and (self.has_reals() or product.dtype.kind == "i")
        return self._delivered(product, row_labels.of(known[name])) if fits else known[name]

    def slot(self, value: Any, drawing: Drawing) -> Slot | None:
        array = np.asarray(value)
        if not array.size:
            return None
        path = tuple(drawing.integer(0, size - 1) for size in array.shape)
        return Slot(path, array[path].item(), *self.limits(drawing.known), not self.has_reals())

    def vary(self, value: Any, drawing: Drawing) -> Any:
        if (slot := self.slot(value, drawing)) is None or drawing.one_in(12):
            return self.draw(drawing)
        array, labels = np.asarray(value), row_labels.of(value)
        if drawing.one_in(2):
            return self._delivered(with_number(array, slot.path, slot.varied(drawing)), labels)
        changed = array_changes.varied(array.astype(float), slot, drawing)
        changed = np.round(changed, -round(np.log10(slot.least_step))).clip(slot.low, slot.high) + 0.0
        stays_whole = array.dtype.kind == "i" and not (changed % 1).any()
        return self._delivered(changed.astype(np.int64) if stays_whole else changed, labels)

    def fit(self, value: Any, drawing: Drawing) -> Any:
        array, shape = np.asarray(value), tuple(span(length, drawing.known)[0] for length in self.shape)
        low, high = self.limits(drawing.known)
        if array.shape != shape:
            array = np.resize(array, shape) if not array.size else _resized(array, shape)
        if array.size and (array.min() < low or array.max() > high):
            array = _retyped(array.clip(low, high), array)
        if array.size and self.options:
            options = np.array(self.options)
            array = options[abs(array[..., None] - options).argmin(axis=-1)]
        if array.size and self.structure:
            array = self._structured(array, low, high)
        labels = row_labels.fitted(row_labels.of(value), len(array), drawing) if self.container == "series" else None
        return self._delivered(array if self.has_reals() else array.astype(np.int64), labels)

    def _structured(self, array: Any, low: float, high: float) -> Any:
        assert self.structure
        structure, whole = STRUCTURES[self.structure], array.dtype.kind == "i"
        needs_condition = self.structure in ("invertible", "positive_definite")
        if structure.holds(array) and (not needs_condition or is_far_from_singular(array)):
            return array
        array = _retyped(structure.impose(array.astype(float), low, high, whole) + 0.0, array)
        is_within = low <= array.min() and array.max() <= high
        if not is_within or not structure.holds(array) or (needs_condition and not is_well_conditioned(array)):
            raise Outside(f"is not {structure.words}")
        return array

    def nudge(self, value: Any, move: Move) -> Any:
        """Whole numbers move too, since the same array could have held fractions."""
        if self.exact or not self.has_reals() or self.options or self.structure == "one_hot":
            return value
        try:
            # As a float32, 0.1 no longer ties with the 0.1 of the code or of another input.
            moved = move(np.asarray(value, np.float32) if self.has_single_precision() else value)
        except (ValueError, TypeError):  # a case that is meant to raise may be of any shape
            return value
        is_square = moved.ndim > 1 and moved.shape[-1] == moved.shape[-2]
        if self.structure in ("symmetric", "positive_definite") and is_square:
            moved = symmetric(moved)
        return self._delivered(moved, row_labels.of(value))

    def as_reals(self, value: Any) -> Any:
        if self.dtype == "int" and isinstance(value, SeriesArgument):
            return replace(value, contents=value.contents.astype(float))
        return value.astype(float) if self.dtype == "int" and isinstance(value, np.ndarray) else value

    def cut(self, value: Any, dimension: str, kept: list[int]) -> Any:
        array = np.asarray(value)
        for axis, length in enumerate(self.shape[: array.ndim]):
            if length == dimension:
                array = array.take(kept, axis)
        labels = row_labels.of(value)
        return self._delivered(array, row_labels.cut(labels, kept) if dimension in self.shape else labels)

    def simpler(self, value: Any, *, finely: bool) -> Iterator[Any]:
        array, labels = np.asarray(value), row_labels.of(value)
        if labels and not finely:
            yield self._delivered(array)
        for simpler in (_one_entry_simpler if finely else _all_entries_simpler)(array):
            yield self._delivered(simpler, labels)

    def weigh(self, value: Any) -> tuple[int, int]:
        bulk, effort = super().weigh(value)
        return bulk, effort + len(row_labels.of(value) or ())

    def traits(self, name: str, value: Any) -> Iterator[Trait]:
        yield from super().traits(name, value)
        yield from row_labels.traits(name, value)
        if self.dtype == "any" and not self.options and _holds_only_integers(value):
            yield Trait(f"`{name}` is all integers", "branch")


def _resized(array: Any, shape: tuple[int, ...]) -> Any:
    """Cut short or repeated along each axis."""
    for axis, size in enumerate(shape):
        array = array.take(range(size), axis, mode="wrap")
    return array


def _retyped(changed: Any, original: Any) -> Any:
    """An array of integers stays one, if it can."""
    return changed.astype(np.int64) if original.dtype.kind == "i" and not (changed % 1).any() else changed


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
