import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inspect import Signature


def signature_of(function: Callable[..., Any], *, follow_wrapped: bool = True) -> "Signature":
    """Without working out its annotations, which from Python 3.14 on may name things that do not exist."""
    import inspect  # slow to import

    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(function, follow_wrapped=follow_wrapped, annotation_format=Format.STRING)
    return inspect.signature(function, follow_wrapped=follow_wrapped)
