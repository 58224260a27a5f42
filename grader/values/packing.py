"""Packs a value for the wire. Whatever is not plain data is first simplified by its library's file."""

import math
from typing import Any

from msgspec.msgpack import Encoder, Ext
from msgspec.structs import astuple

from grader.errors import GradeError
from grader.values import wire
from grader.values.data import (
    ArrayData,
    Either,
    LeftOut,
    LibraryArgument,
    Numbers,
    Opaque,
    Packing,
    Raises,
    SeriesArgument,
    Table,
    TableArgument,
    TensorArgument,
    TextForm,
    TooBig,
    clean,
)
from grader.values.libraries import simplifier
from grader.values.printed import Printed, Verbatim

MAX_DEPTH = 50
MAX_INT_BITS = 400_000
_INT64 = 2**63
_encode = Encoder(enc_hook=lambda key: key.ext).encode


def pack_answer(value: Any, *, max_values: float = math.inf) -> bytes:
    """Raises TooBig past `max_values` items. A part that cannot be read becomes Opaque, and never an exception."""
    return _encode(_Packer(keep_types=False, max_values=max_values).pack(value, 0))


def pack_arguments(arguments: list[Any]) -> bytes:
    """Tuples and arrays stay what they are. Raises GradeError for anything that is not plain data."""
    return _encode(_Packer(keep_types=True, max_values=math.inf).pack(arguments, 0))


def plain(value: Any) -> Any:
    """The value as it is judged."""
    return wire.unpack(pack_answer(value))


class _Key:
    """An extension as a dict's key, since Ext itself cannot be hashed."""

    def __init__(self, ext: Ext) -> None:
        self.ext = ext

    def __repr__(self) -> str:
        return repr(self.ext.data)


class _UnfitKey(Exception):
    """A key or a member of a set is not plain data, so it could not be told from another."""


class _Packer(Packing):
    def pack(self, value: Any, depth: int) -> Any:
        kind: type = type(value)
        if kind is float or kind is bool or value is None:
            return value
        if depth > MAX_DEPTH:
            raise TooBig(f"a value nested more than {MAX_DEPTH} deep")
        try:
            if method := _METHODS.get(kind):
                return method(self, value, depth + 1)
            simpler = simplifier(kind)(value, self)
            return self.pack(simpler, depth if type(simpler) in _METHODS else depth + 1)
        except (GradeError, MemoryError):
            raise
        except _UnfitKey:
            return self.opaque(Opaque(f"{kind.__name__} whose keys are not plain data"), depth)
        except Exception:  # it would be taken for one that the function raised
            return self.opaque(Opaque(f"{kind.__name__} whose value cannot be read"), depth)

    def integer(self, value: int, depth: int) -> Any:
        if -_INT64 < value < _INT64:
            return value
        if value.bit_length() > MAX_INT_BITS:
            raise TooBig("an integer of far too many digits")
        self.spend(value.bit_length() // 64)
        return Ext(wire.BIG_INT, value.to_bytes(value.bit_length() // 8 + 1, "big", signed=True))

    def text(self, value: str | bytes, depth: int) -> Any:
        self.spend(len(value) // 2)
        return clean(value) if isinstance(value, str) else value

    def printed(self, value: Printed, depth: int) -> Any:
        return Ext(_CODES[type(value)], self.text(value, depth).encode())

    def sequence(self, items: list[Any] | tuple[Any, ...], depth: int) -> Any:
        self.spend(len(items))
        kinds = set(map(type, items))
        if kinds <= {float} or (kinds <= {int, float} and min(items) > -_INT64 and max(items) < _INT64):
            packed = list(items)
        else:
            packed = [self.pack(item, depth) for item in items]
        return Ext(wire.TUPLE, _encode(packed)) if self.keep_types and type(items) is tuple else packed

    def mapping(self, value: dict[Any, Any], depth: int) -> Any:
        self.spend(2 * len(value))
        packed = {self.key(key, depth): self.pack(item, depth) for key, item in value.items()}
        if len(packed) < len(value):
            raise _UnfitKey
        return packed

    def members(self, value: set[Any] | frozenset[Any], depth: int) -> Any:
        self.spend(len(value))
        return Ext(wire.SET, _encode(sorted((self.key(item, depth) for item in value), key=repr)))

    def key(self, value: Any, depth: int) -> Any:
        if isinstance(value, tuple):
            self.spend(len(value))
            return tuple(self.key(item, depth + 1) for item in value)
        return _as_key(self.pack(value, depth))

    def array(self, value: ArrayData, depth: int) -> Any:
        return Ext(wire.ARRAY, _encode([value.dtype, value.shape, self.pack(value.items, depth)]))

    def table(self, value: Table, depth: int) -> Any:
        columns = value.columns and [self.key(name, depth) for name in value.columns]
        levels, rows = self.pack(value.levels, depth), self.pack(value.rows, depth)
        return Ext(wire.TABLE, _encode([columns, levels, rows, value.is_matrix]))

    def text_form(self, value: TextForm, depth: int) -> Any:
        return Ext(wire.TEXT_FORM, _encode(self.pack([value.kind, value.text], depth)))

    def library_argument(self, value: LibraryArgument, depth: int) -> Any:
        if not self.keep_types:
            return self.pack(value.contents, depth)
        return Ext(_CODES[type(value)], _encode([self.pack(field, depth) for field in astuple(value)]))

    def numbers(self, value: Numbers, depth: int) -> Any:
        return value.items

    def either(self, value: Either, depth: int) -> Any:
        max_values = self.max_values
        usual = self.pack(value.usual, depth)
        if self.keep_types:
            return usual
        self.max_values = max_values  # only one of the two is judged
        return Ext(wire.EITHER, _encode([usual, self.pack(value.other, depth)]))

    def left_out(self, value: LeftOut, depth: int) -> Any:
        return Ext(wire.NOT_PASSED, b"") if self.keep_types else Ext(wire.OPAQUE, b"LeftOut")

    def raises(self, value: Raises, depth: int) -> Any:
        return Ext(wire.RAISES, _encode(value.kinds))

    def opaque(self, value: Opaque, depth: int) -> Any:
        if self.keep_types:
            raise GradeError(f"an argument is a {value.kind}, not plain data; build it in a `driver`")
        return Ext(wire.OPAQUE, clean(value.kind)[:100].encode())


def _as_key(packed: Any) -> Any:
    """A packed value in a form that can be hashed, both here and when it is read back."""
    if type(packed) is Ext:
        if packed.code in (wire.OPAQUE, wire.EITHER):
            raise _UnfitKey
        return _Key(Ext(wire.FROZENSET, packed.data) if packed.code == wire.SET else packed)
    if type(packed) is dict:
        raise _UnfitKey
    return tuple(map(_as_key, packed)) if type(packed) is list else packed


_CODES = {kind: code for code, kind in (wire.RECORDS | wire.TEXTS).items()}
_METHODS: dict[type, Any] = {
    int: _Packer.integer,
    str: _Packer.text,
    bytes: _Packer.text,
    Printed: _Packer.printed,
    Verbatim: _Packer.printed,
    list: _Packer.sequence,
    tuple: _Packer.sequence,
    dict: _Packer.mapping,
    set: _Packer.members,
    frozenset: _Packer.members,
    ArrayData: _Packer.array,
    Table: _Packer.table,
    TextForm: _Packer.text_form,
    TableArgument: _Packer.library_argument,
    SeriesArgument: _Packer.library_argument,
    TensorArgument: _Packer.library_argument,
    Numbers: _Packer.numbers,
    Either: _Packer.either,
    LeftOut: _Packer.left_out,
    Raises: _Packer.raises,
    Opaque: _Packer.opaque,
}
