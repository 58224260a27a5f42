"""Values written as Python, to be read or pasted. A number is never cut short."""

import math
from decimal import Decimal
from typing import Any

from grader.values import ArrayData, Opaque, Raises, Table
from grader.values.data import LibraryArgument, SeriesArgument, TableArgument, TensorArgument, TextForm, with_nan
from grader.values.tables import as_containers, labels_of, values_of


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
        case LibraryArgument():
            return _library_argument(value, most)
        case Table():
            return _table(value, decimals, most)
        case TextForm():
            return _text_form(value)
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


def _text_form(value: TextForm) -> str:
    if value.kind != "interval":
        name = {"date": "Timestamp", "duration": "Timedelta"}.get(value.kind, "Period")
        return f"pd.{name}({value.text!r})"
    ends = ", ".join(map(_interval_end, value.text[1:-1].split(", ")))
    closed = {"[]": "both", "[)": "left", "()": "neither"}.get(value.text[:1] + value.text[-1:])
    return f"pd.Interval({ends}, closed={closed!r})" if closed else f"pd.Interval({ends})"


def _interval_end(text: str) -> str:
    try:
        return literal(float(text)).removesuffix(".0")
    except ValueError:
        return _text_form(TextForm("duration" if "days" in text else "date", text))


def _index(labels: list[Any] | None, most: int | None) -> str:
    return "" if labels is None else f", index={literal(labels, most=most)}"


def _library_argument(value: LibraryArgument, most: int | None) -> str:
    """Python for just what `delivery` makes."""
    if isinstance(value, TableArgument):
        index, columns = _index(value.labels, most), []
        for name, cells in value.with_nan().items():
            text = literal(cells, most=most)
            if name in value.dtypes:
                text = f"pd.Series({text}{index}, dtype={value.dtypes[name]!r})"
            columns.append(f"{name!r}: {text}")
        return f"pd.DataFrame({{{', '.join(columns)}}}{index})"
    array = value.contents
    if isinstance(value, SeriesArgument):
        dtype = "" if array.items else f", dtype={array.dtype!r}"
        return f"pd.Series({literal(with_nan(array.items), most=most)}{_index(value.labels, most)}{dtype})"
    assert isinstance(value, TensorArgument)
    if 0 in array.shape:
        return f"torch.zeros({array.shape}, dtype=torch.{value.dtype})"
    dtype = ", dtype=torch.float64" if value.dtype == "float64" else ""
    return f"torch.tensor({literal(array.items, most=most)}{dtype})"


def _table(table: Table, decimals: int | None, most: int | None) -> str:
    index = _index(labels_of(table) if table.levels else None, most)
    columns = [literal(values, decimals=decimals, most=most) for values in values_of(table)]
    if table.columns is None:
        return f"pd.Series({columns[0]}{index})"
    parts = [f"{literal(name, most=most)}: {text}" for name, text in zip(table.columns[:most], columns)]
    return f"pd.DataFrame({{{', '.join(parts if len(parts) == len(columns) else [*parts, '...'])}}}{index})"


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
        case None:
            return None
        case str():
            return str(value)
        case int() if value.bit_length() < 10_000:
            return value
        case ArrayData():
            return as_json(value.items)
        case LibraryArgument():
            return as_json(value.contents)
        case Table():
            return as_json(_json_table(value), decimals=decimals)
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


def _json_table(table: Table) -> Any:
    """Lists and dicts; or, if it has repeated labels, its rows."""
    is_repeated = any(len(set(names)) < len(names) for names in (labels_of(table), table.columns or []))
    return table.rows if is_repeated else as_containers(table, missing=None)
