"""Values written as Python, to be read or pasted. A number is never cut short."""

import math
from decimal import Decimal
from typing import Any

from grader.values import Array, Opaque, Raises


def literal(value: Any, *, decimals: int | None = None, most: int | None = None) -> str:
    """With `most`, a container shows only about that many values, and `...` for the rest."""

    def joined(items: list[Any], show: Any = None) -> str:
        count = len(items) if most is None else max(2, most // _width(items[0])) if items else 0
        share = None if most is None else max(3, most // max(1, min(count, len(items))))
        show = show or (lambda item, share: literal(item, decimals=decimals, most=share))
        return ", ".join([show(item, share) for item in items[:count]] + ["..."] * (len(items) > count))

    def entry(pair: tuple[Any, Any], share: int | None) -> str:
        return f"{literal(pair[0], most=share)}: {literal(pair[1], decimals=decimals, most=share)}"

    match value:
        case float() if not math.isfinite(value):
            return f"float('{value}')"
        case float():
            return repr(value if decimals is None else round(value, decimals) + 0.0)
        case int() if not isinstance(value, bool):
            return str(Decimal(value))  # str(int) refuses long ones
        case str() | bytes() if most is not None and len(value) > 8 * most:
            return f"{value[: 8 * most]!r}..."
        case list():
            return f"[{joined(value)}]"
        case tuple():
            return f"({joined(list(value))}{',' * (len(value) == 1)})"
        case set() | frozenset() if value:
            return f"{{{joined(sorted(value, key=repr))}}}"
        case dict():
            return f"{{{joined(list(value.items()), entry)}}}"
        case Array() if 0 in value.shape:
            return f"np.zeros({value.shape}, dtype='{value.dtype}')"
        case Array():
            return f"np.array({literal(value.items, most=most)})"
        case Opaque():
            return f"<{value.kind} object>"
        case Raises():
            return f"raises {''.join(value.kinds[:1])}"
    return repr(value)


def _width(item: Any) -> int:
    return max(1, len(item)) if isinstance(item, list | tuple | dict) else 1


def abridged(value: Any, *, decimals: int | None = None) -> str:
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
        case Array():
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
