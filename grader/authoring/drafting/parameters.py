"""What is known of one parameter, and the plain forms of the values that it is given."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from msgspec import Struct

from grader.values import is_number

# An input's declaration, as the spec has it.
Declared = dict[str, Any]
_CONTAINERS = {"ndarray": "numpy", "Series": "series", "Tensor": "torch", "Parameter": "torch", "list": "list"}


class Parameter(Struct):
    name: str
    annotation: str = ""
    default: Any = inspect.Parameter.empty
    # Whether its value was made up, and so says nothing of the instructor's wishes.
    is_invented: bool = False
    # What the instructor should look at.
    doubts: list[str] = []

    @property
    def is_optional(self) -> bool:
        return self.default is not inspect.Parameter.empty


def parameters_of(function: Callable[..., Any]) -> list[Parameter]:
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:  # a constructor that is inherited from a built-in class
        return []
    return [
        Parameter(each.name, _annotation(each.annotation), each.default)
        for each in found
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


def _annotation(annotation: Any) -> str:
    if annotation is inspect.Parameter.empty:
        return ""
    return annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)


def is_table(value: Any) -> bool:
    return type(value).__name__ == "DataFrame"


def container_of(value: Any) -> str:
    """The `as` of an array that is delivered like this value, or nothing."""
    return _CONTAINERS.get(type(value).__name__, "")


def written(value: Any) -> Any:
    """As a case has it."""
    if is_table(value):
        return {name: written(column) for name, column in value.items()}
    if container_of(value) == "series":
        return [None if is_gap else cell for cell, is_gap in zip(value.tolist(), value.isna())]
    if isinstance(value, dict):
        return {key: written(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(written, value))
    return value.tolist() if hasattr(value, "tolist") else value


def cells_of(value: Any) -> Iterator[Any]:
    """Every number, string and so on that it holds."""
    value = written(value)
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from cells_of(item)
    else:
        yield value


def as_array(value: Any) -> Any:
    """The value as a NumPy array, if it is one of any library or is even rows of numbers. Otherwise None."""
    if not container_of(value) or (isinstance(value, list) and any(isinstance(row, tuple | dict) for row in value)):
        return None
    if not all(is_number(cell) or isinstance(cell, bool) for cell in cells_of(value) if cell is not None):
        return None
    try:
        array = np.array(written(value))
        return array.astype(float) if array.dtype == object else array
    except (ValueError, TypeError):
        return None
