"""Lengths and shared dimensions, and the record of them that is kept while an input is checked."""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec import Meta, Struct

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


# A fixed size, the name of a dimension, or a range.
Length = Size | str | Range


class BadDeclaration(Exception):
    """A declaration makes no sense. The message says why."""


class Outside(Exception):
    """A value is not among the declared inputs. The message follows the input's name."""


def span(length: Length, known: dict[str, Any]) -> tuple[int, int]:
    """The least and the most that a length may be, given the dimensions in `known`."""
    if isinstance(length, Range):
        return length.min, length.max
    size = known[length] if isinstance(length, str) else length
    return size, size


class Measure:
    """What checking an input has shown so far."""

    def __init__(self, dimensions: dict[str, Dimension]) -> None:
        self.dimensions = dimensions
        self.sizes: dict[str, int] = {}
        # The dimensions and the arguments that have been checked, for bounds to use.
        self.known: dict[str, Any] = {}

    def check_length(self, length: Length, size: int) -> None:
        if isinstance(length, str):
            allowed = self.dimensions[length]
            if not allowed.min <= size <= allowed.max:
                raise Outside(f"makes {length} {size}, outside the declared {allowed.min} to {allowed.max}")
            if self.sizes.setdefault(length, size) != size:
                raise Outside(f"has length {size} where {length} is already {self.sizes[length]}")
            self.known[length] = size
            return
        low, high = span(length, self.known)
        if not low <= size <= high:
            raise Outside(f"has length {size}, not {low if low == high else f'from {low} to {high}'}")


def shorter_selections(size: int) -> Iterator[list[int]]:
    """Which places to keep when shrinking: the first one or two, then all but ever smaller stretches."""
    yield from (list(range(few)) for few in (1, 2) if few < size - 1)
    stretch = (size + 1) // 2
    while stretch:
        for start in list(range(0, size, stretch))[:-5:-1]:
            yield [place for place in range(size) if not start <= place < start + stretch]
        stretch //= 2
