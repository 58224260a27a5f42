"""Unpacks arguments for a call, with real NumPy arrays."""

from typing import Any

from numpy import array

from grader.values import unpacker


def make_array(dtype: str, shape: tuple[int, ...], items: Any) -> Any:
    return array(items, dtype).reshape(shape)


unpack_arguments = unpacker(make_array)
