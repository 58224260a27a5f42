"""Unpacks arguments for a call, with real NumPy arrays."""

from numpy import array

from grader.values import unpacker

unpack_arguments = unpacker(lambda dtype, shape, items: array(items, dtype).reshape(shape))
