"""The standard library's numbers and containers, and any class that follows their abstract bases."""

import array
import math
import sys
from collections import UserString
from collections.abc import Mapping, MappingView, Sequence, Set
from decimal import Decimal
from itertools import islice
from numbers import Complex, Real
from typing import Any

from grader.values.data import Either, Opaque, Packing

# An imaginary part this small is rounding error, such as an inverse Fourier transform leaves.
IMAGINARY_ABSOLUTE = 1e-10
IMAGINARY_RELATIVE = 1e-14


def simplify(value: Any, packing: Packing) -> Any:
    """A built-in number, text or container with the same contents."""
    if isinstance(value, Complex | Decimal):
        return _number(value)
    if isinstance(value, str):
        return str.__str__(value)  # str() of an enum member is its name
    if isinstance(value, UserString):
        return value.data
    if isinstance(value, bytes):
        return bytes(value)
    if isinstance(value, bytearray | memoryview):
        return _buffer(value, packing)
    if isinstance(value, Sequence | array.array | Mapping | Set | MappingView):
        return _container(value, packing)
    return Opaque(type(value).__name__)


def _number(value: Any) -> Any:
    if isinstance(value, float):
        return float(value)
    if isinstance(value, Real | Decimal):
        number: Any = value
        is_whole = number == number and abs(number) != math.inf and number == int(number)
        return int(number) if is_whole else float(number)
    real, imaginary = float(value.real), float(value.imag)
    if imaginary == 0 or abs(imaginary) <= IMAGINARY_ABSOLUTE + IMAGINARY_RELATIVE * abs(real):
        return real
    return Opaque("complex")


def _buffer(value: bytearray | memoryview, packing: Packing) -> Any:
    view = memoryview(value)
    packing.check_fits(view.nbytes // view.itemsize // 2)
    if view.format == "B" and view.ndim == 1:
        return Either(view.tobytes(), view.tolist())
    return view.tolist()


def _container(value: Any, packing: Packing) -> Any:
    # len() refuses the longest ranges.
    packing.check_fits(len(value[: sys.maxsize] if isinstance(value, range) else value))
    if isinstance(value, Mapping):
        return dict(value.items())
    items = list(islice(value, len(value)))
    if not isinstance(value, Set):
        return items
    if not isinstance(value, MappingView | Sequence):
        return set(items)
    try:
        return Either(items, set(items))
    except TypeError:  # the items of a dict of lists make no set
        return items
