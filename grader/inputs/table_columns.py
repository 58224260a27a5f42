"""One column of a table, or a Series: its declaration, and a list of its values with None for a missing one."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.inputs.base import Input
from grader.inputs.expressions import BadDeclaration, Outside
from grader.inputs.node import Node
from grader.inputs.sizes import Measure
from grader.inputs.traits import value_traits
from grader.inputs.types.choice import Choice
from grader.records.traits import Trait
from grader.values.data import SeriesArgument

# The types that a column may have, each with its dtype where pandas has no value to tell that from.
_DTYPES = {"int": "int64", "count": "int64", "float": "float64", "bool": "bool", "str": "str", "choice": "object"}
TYPES = tuple(_DTYPES)
_DTYPES_OF_OPTIONS: dict[type, str] = {int: "int64", float: "float64", bool: "bool", str: "str"}
_WITH_NAN = {"int64": "float64", "bool": "object"}


def check_declaration(name: str, declared: Input) -> None:
    """Its type is one of TYPES, or the spec would not have been read."""
    if isinstance(declared, Choice) and any(isinstance(each, list | dict) for each in declared.options):
        raise BadDeclaration(f"the options of the column `{name}` must be single values")
    if declared.optional:
        raise BadDeclaration(f"the column `{name}` cannot be `optional`; for gaps in it, write `missing: true`")


def dtype(declared: Input, cells: list[None]) -> str:
    """For a column that is empty, or has only missing values."""
    name = _DTYPES[str(declared.__struct_config__.tag)]
    if isinstance(declared, Choice) and len(kinds := {type(each) for each in declared.options} - {type(None)}) == 1:
        name = _DTYPES_OF_OPTIONS[kinds.pop()]
    return _WITH_NAN.get(name, name) if cells else name


def read_cell(declared: Input, node: Node) -> Any:
    """In a column that may have gaps, null and NaN are gaps unless they are quoted or are among its options."""
    if isinstance(declared, Choice) and node.text in declared.options:
        return declared.read(node)
    return None if node.is_gap() and (declared.missing or node.value is None) else declared.read(node)


def check(name: str, declared: Input, cells: list[Any], measure: Measure) -> None:
    may_be_missing = declared.missing or (isinstance(declared, Choice) and None in declared.options)
    if None in cells and not may_be_missing:
        raise Outside(f"has a missing value in `{name}`; declare that column with `missing: true`")
    try:
        for cell in cells:
            if cell is not None:
                declared.check(cell, measure)
    except Outside as error:
        raise Outside(f"has a value in `{name}` that {error}") from None


def traits(subject: str, cells: list[Any]) -> Iterator[Trait]:
    yield from variety_traits(subject, cells)
    yield from value_traits(subject, [cell for cell in cells if cell is not None])


def variety_traits(subject: str, cells: list[Any]) -> Iterator[Trait]:
    present = [cell for cell in cells if cell is not None]
    if len(present) < len(cells):
        yield Trait(f"{subject} has a missing value")
    if cells and not present:
        yield Trait(f"{subject} has only missing values")
    if present:
        yield Trait(f"{subject} has {'only one value' if len(set(map(repr, present))) == 1 else 'different values'}")


def gaps_in(series: SeriesArgument) -> set[int]:
    """The places of its missing values."""
    return {place for place, cell in enumerate(series.contents.tolist()) if cell is None or cell != cell}


def without_gaps(series: SeriesArgument) -> SeriesArgument:
    """With one of its other values, or else 0, for each missing one."""
    cells, gaps = series.contents.tolist(), gaps_in(series)
    stand_in = next((cell for place, cell in enumerate(cells) if place not in gaps), 0)
    filled = [stand_in if place in gaps else cell for place, cell in enumerate(cells)]
    return SeriesArgument(np.array(filled), series.labels) if cells else series


def with_gaps(series: SeriesArgument, gaps: set[int]) -> SeriesArgument:
    cells = [None if place in gaps else cell for place, cell in enumerate(series.contents.tolist())]
    return SeriesArgument(np.array(cells, object), series.labels) if None in cells else series
