"""Lengths and shared dimensions, and the record of them that is kept while an input is checked."""

from collections.abc import Collection, Iterator
from typing import Annotated, Any

from msgspec import Meta, Struct

from grader.inputs.expressions import Known, Outside, evaluate, names_in

Name = Annotated[str, Meta(pattern=r"^[^\W\d]\w*$", description="a Python name, such as total_loss")]
Size = Annotated[int, Meta(ge=0, le=1_000_000)]


class Section(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A mapping in a spec."""


class Range(Section, frozen=True, kw_only=True):
    """A range of sizes, both ends included."""

    min: Size = 0
    max: Size


class Dimension(Range, frozen=True, kw_only=True):
    """A size that inputs share."""

    min: Size = 1


# A fixed size; a dimension, or an expression of dimensions and earlier inputs; or a range.
Length = Size | str | Range
# Each is free within a range, or is an expression of earlier ones.
Dimensions = dict[str, Dimension | str]


def free_dimensions(dimensions: Dimensions) -> dict[str, Dimension]:
    return {name: each for name, each in dimensions.items() if isinstance(each, Dimension)}


def with_derived(dimensions: Dimensions, sizes: dict[str, int]) -> Known:
    """The sizes, with every derived dimension that follows from them."""
    known = Known(sizes)
    for name, expression in dimensions.items():
        if isinstance(expression, str) and names_in(expression) <= known.keys():
            known[name] = _size(expression, known)
    return known


def _size(expression: str, known: Known) -> int:
    size = known[expression] if expression in known else evaluate(expression, known)
    if size != int(size) or not 0 <= size <= 1_000_000:
        raise Outside(f"has no length, since `{expression}` is {size}")
    return int(size)


def span(length: Length, known: Known) -> tuple[int, int]:
    """The least and the most that a length may be, given the dimensions in `known`."""
    if isinstance(length, Range):
        return length.min, length.max
    size = _size(length, known) if isinstance(length, str) else length
    return size, size


class Measure:
    """What checking an input has shown so far."""

    def __init__(self, dimensions: Dimensions, direct: Collection[str] = (), *, forms_only: bool = False) -> None:
        """`direct` are the dimensions that are some input's length. With `forms_only`, any size or number will do."""
        self.dimensions, self.direct, self.forms_only = dimensions, direct, forms_only
        self.sizes: dict[str, int] = {}
        # The dimensions and the arguments that have been checked, for bounds to use.
        self.known = with_derived(dimensions, {})
        # Lengths whose expressions have a dimension that is not yet known, with the sizes that they had.
        self._waiting: list[tuple[str, int]] = []

    def check_length(self, length: Length, size: int) -> None:
        if self.forms_only:
            return
        if not isinstance(length, str):
            low, high = span(length, self.known)
            if not low <= size <= high:
                raise Outside(f"has length {size}, not {low if low == high else f'from {low} to {high}'}")
        elif isinstance(allowed := self.dimensions.get(length), Dimension):
            if not allowed.min <= size <= allowed.max:
                raise Outside(f"makes {length} {size}, outside the declared {allowed.min} to {allowed.max}")
            if self.sizes.get(length, size) != size:
                raise Outside(f"has length {size} where {length} is already {self.sizes[length]}")
            self._learn(length, size)
        else:
            self._waiting.append((length, size))
        self._check_waiting()

    def _learn(self, name: str, size: int) -> None:
        if name not in self.sizes:
            self.sizes[name] = size
            self.known.update(with_derived(self.dimensions, self.sizes))

    def _check_waiting(self) -> None:
        for length, size in list(self._waiting):
            unknown = free_names(length, self.dimensions) - self.sizes.keys()
            if len(unknown) == 1 and unknown.isdisjoint(self.direct):
                self._solve(unknown.pop(), length, size)
            if not unknown:
                self._waiting.remove((length, size))
                if (wanted := _size(length, self.known)) != size:
                    raise Outside(f"has length {size} where {length} is {wanted}")

    def _solve(self, name: str, length: str, size: int) -> None:
        """For a dimension that only ever stands in an expression, as K does in `2 * K + 1`."""
        allowed = free_dimensions(self.dimensions)[name]
        for guess in range(allowed.min, allowed.max + 1):
            trial = Known(self.known | with_derived(self.dimensions, self.sizes | {name: guess}))
            if evaluate(length, trial) == size:
                return self._learn(name, guess)
        raise Outside(f"has length {size}, which `{length}` never is")


def free_names(expression: str, dimensions: Dimensions) -> set[str]:
    """The free dimensions that a length rests on."""
    found: set[str] = set()
    for name in names_in(expression) & dimensions.keys():
        definition: Any = dimensions[name]
        found |= free_names(definition, dimensions) if isinstance(definition, str) else {name}
    return found


def shorter_selections(size: int) -> Iterator[list[int]]:
    """Which places to keep when shrinking: the first one or two, then all but ever smaller stretches or both ends."""
    yield from (list(range(few)) for few in (1, 2) if few < size - 1)
    stretch = (size + 1) // 2
    while stretch:
        for start in list(range(0, size, stretch))[::-1][: 4 if size > 12 else size]:
            yield [place for place in range(size) if not start <= place < start + stretch]
        if 2 * stretch < size:
            yield list(range(stretch, size - stretch))
        stretch //= 2
