"""Python values as plain data that can leave a process: MessagePack, never a pickle.

Arguments keep their types. Answers lose them: arrays and tuples become lists and every kind of number
becomes an int or a float, so that they are judged by value. A Series or DataFrame is a Table.
"""

from grader.values.data import LEFT_OUT, ArrayData, Opaque, Raises, Table, TooBig, clean, is_number, leaves, shape
from grader.values.packing import MAX_DEPTH, MAX_INT_BITS, pack_answer, pack_arguments, plain
from grader.values.wire import unpack, unpack_like, unpacker

__all__ = [
    "LEFT_OUT",
    "MAX_DEPTH",
    "MAX_INT_BITS",
    "ArrayData",
    "Opaque",
    "Raises",
    "Table",
    "TooBig",
    "clean",
    "is_number",
    "leaves",
    "pack_answer",
    "pack_arguments",
    "plain",
    "shape",
    "unpack",
    "unpack_like",
    "unpacker",
]
