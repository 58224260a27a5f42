"""A program's inputs as the lines that are typed for it."""

from collections.abc import Iterable
from typing import Any

from grader.values import LEFT_OUT, ArrayData


def typed_lines(arguments: Iterable[Any]) -> list[str]:
    """A line for each input, and for each item of a list. A tuple or an inner list is one line, with spaces."""
    values = [_plain(value) for value in arguments if value is not LEFT_OUT]
    return [_line(item) for value in values for item in (value if isinstance(value, list) else [value])]


def _plain(value: Any) -> Any:
    if isinstance(value, ArrayData):
        return value.items
    return value.tolist() if hasattr(value, "tolist") else value


def _line(value: Any) -> str:
    value = _plain(value)
    return " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
