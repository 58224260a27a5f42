"""Plain data: Python's own numbers, text and containers, and the few records here."""

import math
from enum import Enum
from typing import Any

from msgspec import Struct

from grader.errors import GradeError
from grader.values.printed import Printed


class Opaque(Struct, frozen=True):
    """Stands for an object that is not plain data. It is never a right answer."""

    kind: str


class Raises(Struct, frozen=True):
    """An exception as an answer: the names of its class and of that class's bases."""

    kinds: tuple[str, ...]


class ArrayData(Struct, frozen=True):
    """A NumPy argument, in a process that has no need to import NumPy."""

    dtype: str
    shape: tuple[int, ...]
    items: Any


class LibraryArgument(Struct, frozen=True):
    """An argument that `delivery` makes into an object of pandas or PyTorch, at the moment of a call."""

    contents: Any


class TableArgument(LibraryArgument, frozen=True):
    """Its contents are a list for each column, with None for a missing value."""

    # None for the default index.
    labels: list[int] | None
    # For the columns that have no value from which pandas could tell their dtype.
    dtypes: dict[str, str]

    def __len__(self) -> int:
        return max(map(len, self.contents.values()), default=0)

    def with_nan(self) -> dict[str, Any]:
        """The columns with NaN for a missing value, as `read_csv` gives them."""
        return {name: with_nan(cells) for name, cells in self.contents.items()}


def with_nan(cells: list[Any]) -> list[Any]:
    return [math.nan if cell is None else cell for cell in cells]


class ArrayArgument(LibraryArgument, frozen=True):
    """Its contents are an array, and NumPy's functions take it for that array."""

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self.contents.astype(dtype or self.contents.dtype)


class SeriesArgument(ArrayArgument, frozen=True):
    """If it has a missing value, its array is one of objects, with None for that."""

    labels: list[int] | None


class TensorArgument(ArrayArgument, frozen=True):
    dtype: str


class Table(Struct, frozen=True):
    """A Series or DataFrame as an answer. Each row is its labels and then its values, with None for a missing one."""

    # None for a Series.
    columns: list[Any] | None
    # The name of each level of the row labels. The default index has no levels.
    levels: list[str | None]
    rows: list[list[Any]]
    # Whether its columns are just pandas' own numbering, as for a table that is made from an array.
    is_matrix: bool = False

    @property
    def heading(self) -> tuple[list[Any] | None, int]:
        """Two tables can be compared cell by cell only if they have this in common."""
        return self.columns, len(self.levels)

    @property
    def width(self) -> int:
        return len(self.levels) + (1 if self.columns is None else len(self.columns))

    def __getitem__(self, row: int) -> list[Any]:
        return self.rows[row]


class TextForm(Struct, frozen=True):
    """A date, duration, period or interval in a table. It equals only one of its kind that is written the same."""

    kind: str
    text: str


class LeftOut(Enum):
    """Stands in a list of arguments for an optional one that is not passed."""

    LEFT_OUT = "left out"


LEFT_OUT = LeftOut.LEFT_OUT


class Either(Struct, frozen=True):
    """A value that is two kinds of container at once, as a dict's keys are a list and a set.

    It is read as `usual`, unless the right answer is of the kind of `other`.
    """

    usual: Any
    other: Any


class Numbers(Struct, frozen=True):
    """Nested lists known to hold only 64-bit numbers and booleans, so that packing need not look through them."""

    items: Any


class TooBig(GradeError):
    """A value has more items, levels or digits than an answer may."""


class Packing:
    """What a value is being packed for, and how many more items it may have."""

    def __init__(self, *, keep_types: bool, max_values: float) -> None:
        self.keep_types = keep_types
        self.max_values = max_values

    def spend(self, count: int) -> None:
        """Counts items as packed."""
        self.max_values -= count
        if self.max_values < 0:
            raise TooBig("far too many values")

    def check_fits(self, count: int) -> None:
        """Refuses a large value before it is built. Its items are counted later, as they are packed."""
        self.spend(count)
        self.max_values += count


def clean(text: str) -> str:
    """Text that can be encoded: lone surrogates are spelt out."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def hashable(item: Any) -> Any:
    """A value that has been read back, as a key or a member of a set."""
    if isinstance(item, set):
        return frozenset(item)
    return tuple(map(hashable, item)) if isinstance(item, list) else item


def shape(value: Any) -> tuple[int, ...] | None:
    """The shape that NumPy would give nested lists, or None if they are ragged."""
    if not isinstance(value, list):
        return ()
    if list not in set(map(type, value)):
        return (len(value),)
    inner = set(map(shape, value))
    rest = inner.pop()
    return None if inner or rest is None else (len(value), *rest)


def leaves(value: Any) -> list[Any]:
    """Everything in nested containers, in order."""
    if isinstance(value, Struct):
        if isinstance(value, LibraryArgument):
            return leaves(value.contents)
        value = value.items if isinstance(value, ArrayData) else value.rows if isinstance(value, Table) else value
    if isinstance(value, dict):
        value = list(value.values())
    elif isinstance(value, Printed):
        value = value.pieces()
    if not isinstance(value, (list, tuple, set, frozenset)):
        return [value]
    if set(map(type, value)) <= {int, float}:
        return list(value)
    return [leaf for item in value for leaf in leaves(item)]


def is_number(value: Any) -> bool:
    """True and False do not count."""
    return type(value) is float or type(value) is int
