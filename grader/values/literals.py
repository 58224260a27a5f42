"""Values written as Python, to be read or pasted. A number is never cut short."""

import math
from decimal import Decimal
from typing import Any

from grader.values import ArrayData, Opaque, Raises


def literal(value: Any, *, decimals: int | None = None, most: int | None = None) -> str:
    """With `most`, a container shows only about that many values, and `...` for the rest."""
    match value:
        case float() if not math.isfinite(value):
            return f"float('{value}')"
        case float():
            return repr(value if decimals is None else round(value, decimals) + 0.0)
        case int() if not isinstance(value, bool):
            return str(Decimal(value))  # str(int) refuses long ones
        case str() | bytes() if most is not None and len(value) > 8 * most:
            return f"{value[: 8 * most]!r}..."
        case list() | tuple() | set() | frozenset() | dict() if value:
            return _container(value, decimals, most)
        case ArrayData() if 0 in value.shape:
            return f"np.zeros({value.shape}, dtype='{value.dtype}')"
        case ArrayData():
            return f"np.array({literal(value.items, most=most)})"
        case Opaque():
            return f"<{value.kind} object>"
        case Raises():
            return f"raises {''.join(value.kinds[:1])}"
    return repr(value)


def _container(value: Any, decimals: int | None, most: int | None) -> str:
    """A container that is not empty."""
    items = list(value.items() if isinstance(value, dict) else value)
    if isinstance(value, set | frozenset):
        items.sort(key=repr)
    shown = items if most is None else items[: max(2, most // _width(items[0]))]
    share = None if most is None else max(3, most // len(shown))
    if isinstance(value, dict):
        parts = [f"{literal(key, most=share)}: {literal(item, decimals=decimals, most=share)}" for key, item in shown]
    else:
        parts = [literal(item, decimals=decimals, most=share) for item in shown]
    if len(shown) < len(items):
        parts.append("...")
    inside = ", ".join(parts)
    if isinstance(value, list):
        return f"[{inside}]"
    if isinstance(value, tuple):
        return f"({inside},)" if len(value) == 1 else f"({inside})"
    return f"frozenset({{{inside}}})" if isinstance(value, frozenset) else f"{{{inside}}}"


def _width(item: Any) -> int:
    return max(1, len(item)) if isinstance(item, list | tuple | dict) else 1


def abridged(value: Any, *, decimals: int | None = None) -> str:
    """A literal of about one line."""
    return literal(value, decimals=decimals, most=24)


def as_json(value: Any, *, decimals: int | None = None) -> Any:
    """What JSON has no word for (NaN, a key that is not text, an object) becomes its literal."""
    match value:
        case float() if math.isfinite(value):
            return value if decimals is None else round(value, decimals) + 0.0
        case float():
            return str(value)
        case None | str():
            return value
        case int() if value.bit_length() < 10_000:
            return value
        case ArrayData():
            return as_json(value.items)
        case list() | tuple():
            return [as_json(item, decimals=decimals) for item in value]
        case set() | frozenset():
            return as_json(sorted(value, key=repr))
        case dict():
            return {
                key if isinstance(key, str) else literal(key): as_json(item, decimals=decimals)
                for key, item in value.items()
            }
    return literal(value)
