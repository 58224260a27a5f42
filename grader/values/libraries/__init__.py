"""A file for each library whose values can be answers.

Each has `simplify(value, packing)`, which gives the value one step nearer to plain data, or Opaque if it cannot
without losing part of its meaning. Packing goes on from there. No file imports its library before it is called.
"""

from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from typing import Any

from grader.values.data import Packing
from grader.values.libraries import numpy, standard

Simplifier = Callable[[Any, Packing], Any]

# Each is a file here, and the top-level package of a value's class or of one of its bases.
LIBRARIES = ("numpy", "pandas", "scipy", "torch")
# Imported now, since a confined worker may be unable to read our own files.
_BY_PACKAGE: dict[str, Simplifier] = {name: import_module(f"{__name__}.{name}").simplify for name in LIBRARIES}


@lru_cache(maxsize=256)
def simplifier(kind: type) -> Simplifier:
    """The function that simplifies values of this class."""
    for base in kind.__mro__:
        if found := _BY_PACKAGE.get(str(base.__module__).partition(".")[0]):
            return found
    return numpy.simplify_array_like if hasattr(kind, "__array__") else standard.simplify
