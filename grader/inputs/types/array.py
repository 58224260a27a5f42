from collections.abc import Iterator
from typing import Annotated, Any, Literal, TypeGuard

import numpy as np
from msgspec import Meta, field
from msgspec.structs import replace

from grader.inputs import array_changes, row_labels, table_columns
from grader.inputs.base import Input, Move, Relabel
from grader.inputs.bounded import Bounded, simpler_numbers
from grader.inputs.drawing import Drawing
from grader.inputs.expressions import BadDeclaration, Known, Outside, significant
from grader.inputs.filling import fill
from grader.inputs.node import Node
from grader.inputs.sizes import Dimensions, Length, Measure, Size, span
from grader.inputs.slots import Slot, with_number
from grader.inputs.structures import STRUCTURES, StructureName, is_far_from_singular, is_well_conditioned, symmetric
from grader.inputs.table_columns import gaps_in, with_gaps, without_gaps
from grader.inputs.table_patterns import missing_places
from grader.records.traits import Trait
from grader.values import leaves, plain
from grader.values.data import LibraryArgument, SeriesArgument, TensorArgument

# For a dtype that is not of real numbers: NumPy's kind for it, and words for its entries.
_ENTRIES = {"int": ("i", "integers"), "bool": ("b", "true and false")}


class Array(Bounded, frozen=True, kw_only=True, tag="array"):
    """Numbers in up to four dimensions. With dtype any, some arrays are all integers and some are not."""

    shape: Annotated[list[Size | str], Meta(min_length=1, max_length=4)]
    dtype: Literal["any", "int", "float", "float32", "float64", "bool"] = "any"
    container: Literal["numpy", "list", "series", "torch"] = field(default="numpy", name="as")
    exact: bool = False
    structure: StructureName | None = None
    options: list[int | float] = []

    def lengths(self) -> list[Length]:
        return list(self.shape)

    def has_reals(self) -> bool:
        return self.dtype not in ("int", "bool")

    def has_single_precision(self) -> bool:
        return self.container == "torch" and self._tensor_dtype() == "float32"

    def _tensor_dtype(self) -> str:
        """Most of PyTorch refuses integers, and its modules hold float32."""
        return {"int": "int64", "bool": "bool", "float64": "float64"}.get(self.dtype, "float32")

    def libraries(self) -> set[str]:
        return {"series": {"pandas"}, "torch": {"torch"}}.get(self.container, set())

    def limits(self, known: Known) -> tuple[Any, Any]:
        if self.dtype == "bool":
            return 0, 1
        return (min(self.options), max(self.options)) if self.options else super().limits(known)

    def check_declaration(self, dimensions: Dimensions, names: list[str]) -> None:
        if self.missing and self.container == "series":
            if self.structure:
                raise BadDeclaration("a Series cannot have both a `structure` and `missing` values")
            self._complete().check_declaration(dimensions, names)
            return
        super().check_declaration(dimensions, names)
        if self.dtype == "bool":
            self._check_mask_declaration()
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

    def _check_mask_declaration(self) -> None:
        if self.options or (self.min, self.max) != (-100, 100):
            raise BadDeclaration("an array of `dtype: bool` takes no `options`, `min` or `max`")
        if self.structure not in (None, "one_hot", "symmetric"):
            raise BadDeclaration("the `structure` of an array of `dtype: bool` can only be `one_hot` or `symmetric`")

    def _complete(self) -> "Array":
        """The same with no missing values. A Series that has some is filled in, handed to this, and blanked again."""
        return replace(self, missing=False)

    def _delivered(self, array: Any, labels: list[int] | None = None) -> Any:
        """The array as the function receives it. Only a Series has labels."""
        if self.dtype == "bool":
            array = array.astype(bool)
        if self.container == "torch":
            return TensorArgument(array.astype(float if self.has_reals() else array.dtype), self._tensor_dtype())
        if self.dtype == "float":
            array = array.astype(float)
        if self.container == "series":
            return SeriesArgument(array, labels)
        return array if self.container == "numpy" else array.tolist()

    def read(self, node: Node) -> Any:
        if self.missing and isinstance(node.value, list):
            return self._read_with_gaps(node)
        items = _read_flags(node) if self.dtype == "bool" else node.untyped()
        try:
            array = np.array(items)
        except ValueError:
            return items
        if self.libraries() and not self.has_reals() and not array.size:
            array = array.astype(np.int64)
        is_fit = not array.size or array.dtype.kind in ("b" if self.dtype == "bool" else "if")
        return self._delivered(array) if is_fit and (array.ndim or not self.libraries()) else items

    def _read_with_gaps(self, node: Node) -> Any:
        gaps = {place for place, each in enumerate(node.value) if each.is_gap()}
        stand_in = next((each for each in node.value if not each.is_gap()), Node(0, node.line, "0"))
        value = self._complete().read(replace(node, value=[stand_in if each.is_gap() else each for each in node.value]))
        return with_gaps(value, gaps) if isinstance(value, SeriesArgument) else value

    def check(self, value: Any, measure: Measure) -> None:
        if self.missing and isinstance(value, SeriesArgument) and value.contents.ndim == 1:
            self._check_with_gaps(value, measure)
            return
        if isinstance(value, LibraryArgument):
            is_tensor = isinstance(value, TensorArgument) and value.dtype == self._tensor_dtype()
            self.require(is_tensor if self.container == "torch" else isinstance(value, SeriesArgument), value)
            self.require(bool(self.libraries()) and isinstance(value.contents, np.ndarray), value)
        try:
            array = np.asarray(value)
        except ValueError:
            raise Outside("is ragged; give every row the same length") from None
        kinds, words = _ENTRIES.get(self.dtype, ("if", "numbers"))
        if array.size and array.dtype.kind not in kinds:
            raise Outside(f"should hold only {words}")
        if array.ndim != len(self.shape):
            raise Outside(f"has shape {array.shape}, not ({', '.join(map(str, self.shape))})")
        for length, size in zip(self.shape, array.shape):
            measure.check_length(length, size)
        row_labels.check(row_labels.of(value), len(array))
        if array.size and not measure.forms_only:
            self._check_entries(_numbers(array), measure)

    def _check_with_gaps(self, value: SeriesArgument, measure: Measure) -> None:
        if len(gaps_in(value)) < len(value.contents):
            self._complete().check(without_gaps(value), measure)
        else:
            measure.check_length(self.shape[0], len(value.contents))
            row_labels.check(value.labels, len(value.contents))

    def _check_entries(self, array: Any, measure: Measure) -> None:
        if self.options and not (allowed := np.isin(array, self.options)).all():
            raise Outside(f"holds {array[~allowed][0]}, which is not one of {self.options}")
        self.check_within(array.min(), array.max(), measure)
        if self.structure and not STRUCTURES[self.structure].holds(array):
            raise Outside(f"is not {STRUCTURES[self.structure].words}")

    def draw(self, drawing: Drawing) -> Any:
        if self.missing:
            series = self._complete().draw(drawing)
            cells = series.contents.tolist()
            return with_gaps(series, set(missing_places({"": cells}, "", {}, drawing) if cells else ()))
        if self.container == "series":
            array = replace(self, container="numpy").draw(drawing)
            return self._delivered(array, row_labels.drawn(len(array), drawing))
        if self.options:
            places = fill(drawing, self.lengths(), -len(self.options), 3 * len(self.options), integers=True)
            return self.fit(np.array(self.options)[places % len(self.options)], drawing)
        array = fill(drawing, self.lengths(), *self.limits(drawing.known), integers=not self.has_reals())
        return self.fit(array, drawing) if self.structure else self._delivered(array)

    def relate(self, name: str, inputs: dict[str, Input], drawing: Drawing) -> Any:
        """In a linear input, the first vector that is as long as a matrix is that matrix times another vector."""
        known = drawing.known
        if not drawing.style.linear or self.structure or self.options or not _can_be_multiplied(self):
            return known[name]
        shapes = {key: each.shape for key, each in inputs.items() if _can_be_multiplied(each) and key in known}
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
        array = _numbers(without_gaps(value) if self.missing else value)
        if not array.size:
            return None
        path = tuple(drawing.integer(0, size - 1) for size in array.shape)
        return Slot(path, array[path].item(), *self.limits(drawing.known), not self.has_reals())

    def vary(self, value: Any, drawing: Drawing) -> Any:
        if (slot := self.slot(value, drawing)) is None or drawing.one_in(12):
            return self.draw(drawing)
        if self.missing and drawing.one_in(4):
            return with_gaps(without_gaps(value), gaps_in(value) ^ set(slot.path))
        if self.missing:
            return with_gaps(self._complete().vary(without_gaps(value), drawing), gaps_in(value))
        array, labels = _numbers(value), row_labels.of(value)
        if drawing.one_in(2):
            return self._delivered(with_number(array, slot.path, slot.varied(drawing)), labels)
        changed = array_changes.varied(array.astype(float), slot, drawing)
        changed = np.round(changed, -round(np.log10(slot.least_step))).clip(slot.low, slot.high) + 0.0
        stays_whole = array.dtype.kind == "i" and not (changed % 1).any()
        return self._delivered(changed.astype(np.int64) if stays_whole else changed, labels)

    def fit(self, value: Any, drawing: Drawing) -> Any:
        if self.missing:
            return with_gaps(self._complete().fit(without_gaps(value), drawing), gaps_in(value))
        array, shape = _numbers(value), tuple(span(length, drawing.known)[0] for length in self.shape)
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
        if self.missing and isinstance(value, SeriesArgument):
            return with_gaps(self._complete().nudge(without_gaps(value), move), gaps_in(value))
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
        if self.missing and dimension in self.shape:
            gaps = gaps_in(value)
            shorter = self._complete().cut(without_gaps(value), dimension, kept)
            return with_gaps(shorter, {place for place, old in enumerate(kept) if old in gaps})
        if self.missing:
            return value
        array = np.asarray(value)
        for axis, length in enumerate(self.shape[: array.ndim]):
            if length == dimension:
                array = array.take(kept, axis)
        labels = row_labels.of(value)
        return self._delivered(array, row_labels.cut(labels, kept) if dimension in self.shape else labels)

    def simpler(self, value: Any, *, finely: bool) -> Iterator[Any]:
        if self.missing and (gaps := gaps_in(value)):
            yield without_gaps(value)
            yield from (with_gaps(each, gaps) for each in self.simpler(without_gaps(value), finely=finely))
            return
        array, labels = _numbers(value), row_labels.of(value)
        if labels and not finely:
            yield self._delivered(array)
        for simpler in (_one_entry_simpler if finely else _all_entries_simpler)(array):
            yield self._delivered(simpler, labels)

    def relabelled(self, value: Any, change: Relabel) -> Any:
        if self.missing and (gaps := gaps_in(value)):
            return with_gaps(self.relabelled(without_gaps(value), change), gaps)
        array = _numbers(value)
        changed = np.array(list(map(change, array.ravel().tolist())), array.dtype).reshape(array.shape)
        return self._delivered(changed, row_labels.of(value))

    def weigh(self, value: Any) -> tuple[int, int]:
        bulk, effort = super().weigh(value)
        # As in a table, a missing value weighs more than a short number.
        gaps = gaps_in(value) if isinstance(value, SeriesArgument) else ()
        return bulk, effort + len(row_labels.of(value) or ()) + 2 * len(gaps)

    def traits(self, name: str, value: Any) -> Iterator[Trait]:
        yield from super().traits(name, value)
        yield from row_labels.traits(name, value)
        if self.missing or self.dtype == "bool":
            yield from table_columns.variety_traits(f"`{name}`", leaves(plain(value)))
        if self.dtype == "any" and not self.options and _holds_only_integers(value):
            yield Trait(f"`{name}` is all integers", "branch")


def _numbers(value: Any) -> Any:
    """As an array to calculate with, in which False and True are 0 and 1."""
    array = np.asarray(value)
    return array.astype(np.int64) if array.dtype == bool else array


def _read_flags(node: Node) -> Any:
    """A mask may be written with 0 and 1 too."""
    if isinstance(node.value, list):
        return list(map(_read_flags, node.value))
    if node.text in ("0", "1"):
        return node.text == "1"
    return node.untyped() if node.as_flag() is None else node.as_flag()


def _can_be_multiplied(declared: Input) -> TypeGuard[Array]:
    return isinstance(declared, Array) and declared.dtype != "bool" and not declared.missing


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
        for number in list(simpler_numbers(item))[:9] if item else []:
            changed = array.copy()
            changed.flat[index] = number
            yield changed
