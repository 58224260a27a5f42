"""What makes an input or an answer a trivial one."""

import hashlib
from collections.abc import Hashable
from typing import Any

import numpy as np

from grader.inputs.signature import Signature
from grader.inputs.sizes import Range
from grader.values import Raises, pack_answer
from grader.values.data import TableArgument
from grader.values.printed import Printed
from grader.values.tables import tables_in

# An input is trivial if none of its sizes is above this, where some size may be at least twice that.
TRIVIAL_SIZE = 2
_SIZED = (str, list, tuple, dict, TableArgument)


def lengths_of(signature: Signature, values: list[Any], sizes: dict[str, int]) -> dict[str, int]:
    """Each dimension, and the length of each argument whose length is free."""
    lengths = dict(sizes)
    for name, declared, value in signature.given(values):
        is_free = any(isinstance(each, Range) for each in declared.lengths()) or bool(declared.hook_names())
        has_length = value.ndim if isinstance(value, np.ndarray) else isinstance(value, _SIZED)
        if is_free and has_length:
            lengths[f"len({name})"] = len(value)
    return lengths


def can_be_large(signature: Signature) -> bool:
    """Whether the declarations allow sizes well above the trivial ones."""
    own = [each for declared in signature.inputs.values() for each in declared.lengths() if isinstance(each, Range)]
    used = [allowed for name, allowed in signature.ranges.items() if name in signature.direct]
    return any(each.max >= 2 * TRIVIAL_SIZE for each in (*own, *used))


def answer_class(answer: Any) -> Hashable:
    """The same for answers that a stub could give alike."""
    # All of a problem's tables begin alike, with their columns, and all that a program prints may too.
    if tables_in(answer) or isinstance(answer, Printed):
        return hashlib.sha256(pack_answer(answer)).digest()
    return answer.kinds[0] if isinstance(answer, Raises) else pack_answer(answer)[:60]
