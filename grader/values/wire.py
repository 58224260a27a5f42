"""The MessagePack extensions that plain data needs, and reading them back. Stored kits hold this format."""

from collections.abc import Callable
from itertools import chain, repeat
from typing import Any

from msgspec import convert
from msgspec.msgpack import Decoder
from msgspec.structs import replace

from grader.values.data import (
    LEFT_OUT,
    ArrayData,
    Either,
    Opaque,
    Raises,
    SeriesArgument,
    Table,
    TableArgument,
    TensorArgument,
    TextForm,
    hashable,
)
from grader.values.printed import Printed, Verbatim

# These numbers are in stored kits: add new ones at the end.
BIG_INT, SET, TUPLE, ARRAY, OPAQUE, RAISES, FROZENSET, EITHER, NOT_PASSED = range(9)
TABLE, TEXT_FORM, TABLE_ARGUMENT, SERIES_ARGUMENT, TENSOR_ARGUMENT = range(9, 14)
TEXTS: dict[int, type[Printed]] = {14: Printed, 15: Verbatim}
# Each of these is packed as the list of its fields.
RECORDS: dict[int, Any] = {
    TABLE: Table,
    TEXT_FORM: TextForm,
    TABLE_ARGUMENT: TableArgument,
    SERIES_ARGUMENT: SeriesArgument,
    TENSOR_ARGUMENT: TensorArgument,
}


def unpacker(
    make_array: Callable[[str, tuple[int, ...], Any], Any],
    make_either: Callable[[Any, Any], Any] = lambda usual, other: usual,
) -> Callable[[bytes], Any]:
    """A function that reads packed values, building each array from its dtype, shape and items."""

    def extension(code: int, data: memoryview) -> Any:
        if code == BIG_INT:
            return int.from_bytes(data, "big", signed=True)
        if code == SET:
            return set(map(hashable, decode(data)))
        if code == FROZENSET:
            return frozenset(map(hashable, decode(data)))
        if code == TUPLE:
            return tuple(decode(data))
        if code == ARRAY:
            dtype, shape, items = decode(data)
            return make_array(dtype, tuple(shape), items)
        if code == RAISES:
            return Raises(tuple(map(str, decode(data))))
        if code == EITHER:
            return make_either(*decode(data))
        if code in RECORDS:
            return _record(RECORDS[code], decode(data))
        if code in TEXTS:
            return TEXTS[code](data, "utf-8")
        return LEFT_OUT if code == NOT_PASSED else Opaque(str(data, "utf-8"))

    decode = Decoder(ext_hook=extension).decode
    return decode


def _record(kind: Any, fields: list[Any]) -> Any:
    """A worker may have sent anything, so the fields' types and a table's shape are checked."""
    record = convert(dict(zip(kind.__struct_fields__, fields)), kind)
    if not isinstance(record, Table):
        return record
    if not set(map(len, record.rows)) <= {record.width}:
        raise ValueError("a table's rows do not fit its columns")
    columns = record.columns and list(map(hashable, record.columns))
    hash((*(columns or ()), *(hashable(row[: len(record.levels)]) for row in record.rows)))  # TypeError for a dict
    return replace(record, columns=columns)


class _HasTwoReadings(Exception):
    """Leaves the quick way of reading an answer, which does for nearly all of them."""


def _refuse_either(usual: Any, other: Any) -> None:
    raise _HasTwoReadings


unpack = unpacker(ArrayData)
_unpack_one_reading = unpacker(ArrayData, _refuse_either)
_unpack_both_readings = unpacker(ArrayData, Either)


def unpack_like(data: bytes, expected: Any) -> Any:
    """Reads an answer, taking each `Either` in it as the kind of container that `expected` has in that place."""
    try:
        return _unpack_one_reading(data)
    except _HasTwoReadings:
        return _settled(_unpack_both_readings(data), expected)


def _settled(value: Any, expected: Any) -> Any:
    if isinstance(value, Either):
        return _settled(value.other if type(value.other) is type(expected) else value.usual, expected)
    if isinstance(value, Table):
        return replace(value, rows=_settled(value.rows, expected.rows if isinstance(expected, Table) else None))
    if isinstance(value, list):
        partners = chain(expected if isinstance(expected, list) else [], repeat(None))
        return list(map(_settled, value, partners))
    if isinstance(value, dict):
        by_key = expected if isinstance(expected, dict) else {}
        return {key: _settled(item, by_key.get(key)) for key, item in value.items()}
    return value
