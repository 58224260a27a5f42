"""NumPy's arrays and scalars, and other objects that can turn themselves into an array."""

import math
from typing import Any

from grader.values.data import ArrayData, Numbers, Opaque, Packing
from grader.values.libraries import standard

_MASKED = Opaque("numpy.ma.masked")
# An array-like object with one of these means more than its bare values do.
_MEANINGS = ("columns", "coords", "labels", "index", "mask", "unit", "units")


def simplify(value: Any, packing: Packing) -> Any:
    """Nested lists; a record is a dict of its fields, and a masked entry is never right."""
    if isinstance(value, float):
        return float(value)
    import numpy

    kind = type(value)
    if kind is numpy.ndarray:
        return _array(value, packing)
    if isinstance(value, numpy.generic):
        return value.item() if value.dtype.kind in "iub" else _array(numpy.asarray(value), packing)
    if isinstance(value, numpy.ndarray) and hasattr(kind, "mask"):
        return _masked(value, packing)
    return simplify_array_like(value, packing) if hasattr(kind, "__array__") else standard.simplify(value, packing)


def simplify_array_like(value: Any, packing: Packing) -> Any:
    """The array that an object stands for, unless it has labels, a mask or units that the array would lack."""
    import numpy

    if isinstance(value, numpy.recarray):  # whose fields are attributes, and may have any name
        return numpy.asarray(value)
    for name in _MEANINGS:
        if (found := getattr(value, name, None)) is not None and not callable(found):
            return Opaque(type(value).__name__)
    return numpy.asarray(value) if isinstance(value, numpy.ndarray) else value.__array__()


def _array(values: Any, packing: Packing) -> Any:
    dtype = values.dtype
    # An array of shape (10**9, 0) has no items, but makes that many lists.
    count = values.size or math.prod(values.shape[: values.shape.index(0)])
    items: Any
    if dtype.kind in "fiub":
        packing.spend(count)
        items = Numbers((values.astype(float) if dtype.kind == "f" else values).tolist())
    else:
        packing.check_fits(count)
        if dtype.names:
            return list(values) if values.ndim else {name: values[name] for name in dtype.names}
        if dtype.kind in "mM" and not (packing.keep_types and values.ndim):
            return Opaque(dtype.name)  # its numbers mean nothing without their unit
        items = (values.astype(complex) if dtype.kind == "c" else values).tolist()
    return ArrayData(dtype.str, values.shape, items) if packing.keep_types and values.ndim else items


def _masked(values: Any, packing: Packing) -> Any:
    import numpy

    packing.check_fits(values.size)
    data, mask = numpy.asarray(values), numpy.ma.getmaskarray(values)
    if not any(mask.tobytes()):
        return data
    if data.dtype.kind in "mMV":
        return _MASKED
    items = data.astype(object)
    items[mask] = _MASKED
    return items.tolist()
