"""SciPy's sparse arrays and matrices."""

import math
from typing import Any

from grader.values.data import Packing
from grader.values.libraries import standard


def simplify(value: Any, packing: Packing) -> Any:
    """The dense array."""
    if not hasattr(value, "toarray"):
        return standard.simplify(value, packing)
    packing.check_fits(math.prod(value.shape))
    return value.toarray()
