"""Python values as plain data that can leave a process: MessagePack, never a pickle.

Arguments keep their types. Answers lose them: arrays and tuples become lists and every kind of number
becomes an int or a float, so that they are judged by value.
"""

import array
import math
from collections import deque
from collections.abc import Callable, Mapping, Set
from decimal import Decimal
from numbers import Real
from typing import Any

from msgspec import Struct
from msgspec.msgpack import Decoder, Encoder, Ext

from grader.errors import GradeError

MAX_DEPTH = 50
MAX_INT_BITS = 400_000
_BIG_INT, _SET, _TUPLE, _ARRAY, _OPAQUE, _RAISES = range(6)
_INT64 = 2**63
_encode = Encoder(enc_hook=lambda key: key.ext).encode


class Opaque(Struct, frozen=True):
    """Stands for an object that is not plain data. It is never a right answer."""

    kind: str


class Raises(Struct, frozen=True):
    """An exception as an answer: the names of its class and of that class's bases."""

    kinds: tuple[str, ...]


class Array(Struct, frozen=True):
    """A NumPy argument, in a process that has no need to import NumPy."""

    dtype: str
    shape: tuple[int, ...]
    items: Any


class TooBig(GradeError):
    pass


class _Packer:
    def __init__(self, *, keep_types: bool, room: float) -> None:
        self.keep_types = keep_types
        self.room = room

    def spend(self, count: int) -> None:
        self.room -= count
        if self.room < 0:
            raise TooBig("far too many values")

    def wire(self, value: Any, depth: int = 0) -> Any:
        kind = type(value)
        if kind is float or kind is bool or value is None:
            return value
        if depth > MAX_DEPTH:
            raise TooBig(f"a value nested more than {MAX_DEPTH} deep")
        if isinstance(value, float):
            return float(value)
        if isinstance(value, (list, tuple, range, deque, array.array)):
            items = self.sequence(value, depth + 1)
            return Ext(_TUPLE, _encode(items)) if self.keep_types and kind is tuple else items
        if isinstance(value, int):
            return self.integer(int(value))
        if isinstance(value, (str, bytes)):
            self.spend(len(value) // 2)
            return clean(str.__str__(value)) if isinstance(value, str) else bytes(value)
        if hasattr(kind, "__array__"):
            return self.ndarray(value.__array__(), depth + 1)
        if isinstance(value, Mapping):
            self.spend(2 * len(value))
            return {self.key(key, depth + 1): self.wire(item, depth + 1) for key, item in value.items()}
        if isinstance(value, Set):
            self.spend(len(value))
            return Ext(_SET, _encode(sorted((self.key(item, depth + 1) for item in value), key=repr)))
        if isinstance(value, (Real, Decimal)):
            number: Any = value
            return self.integer(int(number)) if _is_whole(number) else float(number)
        if kind is Raises:
            return Ext(_RAISES, _encode(value.kinds))
        if self.keep_types:
            raise GradeError(f"an argument is a {kind.__name__}, not plain data; build it in a `driver`")
        return Ext(_OPAQUE, clean(value.kind if kind is Opaque else kind.__name__)[:100].encode())

    def sequence(self, items: Any, depth: int) -> Any:
        self.spend(len(items))
        kinds = set(map(type, items))
        if kinds <= {float} or (kinds <= {int, float} and min(items) > -_INT64 and max(items) < _INT64):
            return list(items)
        return [self.wire(item, depth) for item in items]

    def integer(self, value: int) -> Any:
        if -_INT64 < value < _INT64:
            return value
        if value.bit_length() > MAX_INT_BITS:
            raise TooBig("an integer of far too many digits")
        self.spend(value.bit_length() // 64)
        return Ext(_BIG_INT, value.to_bytes(value.bit_length() // 8 + 1, "big", signed=True))

    def ndarray(self, values: Any, depth: int) -> Any:
        self.spend(values.size)
        if values.dtype.kind == "f":
            items = values.astype(float).tolist()
        elif values.dtype.kind in "iub":
            items = values.tolist()
        else:
            self.room += values.size  # counted again, item by item
            items = self.wire(values.tolist(), depth)
        if self.keep_types and values.ndim:
            return Ext(_ARRAY, _encode([values.dtype.str, values.shape, items]))
        return items

    def key(self, value: Any, depth: int) -> Any:
        # msgspec reads a list that is a key back as a tuple, and Ext cannot be hashed.
        if isinstance(value, tuple):
            return tuple(self.key(item, depth + 1) for item in value)
        wired = self.wire(value, depth)
        return _Key(wired) if isinstance(wired, Ext) else wired


class _Key:
    def __init__(self, ext: Ext) -> None:
        self.ext = ext

    def __repr__(self) -> str:
        return repr(self.ext.data)


def _is_whole(value: Any) -> bool:
    return value == value and abs(value) != math.inf and value == int(value)  # type: ignore[no-any-return]


def clean(text: str) -> str:
    """Text that can be encoded: lone surrogates are spelt out."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def pack_answer(value: Any, *, room: float = math.inf) -> bytes:
    return _encode(_Packer(keep_types=False, room=room).wire(value))


def pack_arguments(arguments: list[Any]) -> bytes:
    return _encode(_Packer(keep_types=True, room=math.inf).wire(arguments))


def unpacker(make_array: Callable[[str, tuple[int, ...], Any], Any]) -> Callable[[bytes], Any]:
    def extension(code: int, data: memoryview) -> Any:
        if code == _BIG_INT:
            return int.from_bytes(data, "big", signed=True)
        if code == _SET:
            return set(map(_hashable, decode(data)))
        if code == _TUPLE:
            return tuple(decode(data))
        if code == _ARRAY:
            dtype, shape, items = decode(data)
            return make_array(dtype, tuple(shape), items)
        if code == _RAISES:
            return Raises(tuple(map(str, decode(data))))
        return Opaque(str(data, "utf-8"))

    decode = Decoder(ext_hook=extension).decode
    return decode


def _hashable(item: Any) -> Any:
    if isinstance(item, set):
        return frozenset(item)
    return tuple(map(_hashable, item)) if isinstance(item, list) else item


unpack = unpacker(Array)


def plain(value: Any) -> Any:
    """The value as it is judged."""
    return unpack(pack_answer(value))


def shape(value: Any) -> tuple[int, ...] | None:
    """The shape that NumPy would give nested lists, or None if they are ragged."""
    if not isinstance(value, list):
        return ()
    if list not in set(map(type, value)):
        return (len(value),)
    inner = set(map(shape, value))
    rest = inner.pop()
    return None if inner or rest is None else (len(value), *rest)


def leaves(value: Any) -> list[Any]:
    """Everything in nested containers, in order."""
    if isinstance(value, Array):
        value = value.items
    if isinstance(value, dict):
        value = list(value.values())
    if not isinstance(value, (list, tuple, set, frozenset)):
        return [value]
    if set(map(type, value)) <= {int, float}:
        return list(value)
    return [leaf for item in value for leaf in leaves(item)]


def is_number(value: Any) -> bool:
    return type(value) is float or type(value) is int
