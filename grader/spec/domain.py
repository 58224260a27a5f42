"""The declared inputs: their bounds, and whether a value lies within them."""

import math
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

from grader.errors import GradeError
from grader.spec import model
from grader.spec.model import Input, Problem, Range
from grader.values import is_number

FUNCTIONS: dict[str, Any] = {
    **{function.__name__: function for function in (len, min, max, sum, abs, int, round)},
    "sqrt": math.sqrt,
    "log": math.log,
    "norm": np.linalg.norm,
    "np": np,
}

Numeric = model.Integer | model.Count | model.Real | model.Array


class Outside(Exception):
    """A value is not among the declared inputs."""


@cache
def compiled(expression: str) -> CodeType:
    return compile(expression.strip(), "<bound>", "eval")


def is_whole(declared: Numeric) -> bool:
    return declared.dtype == "int" if isinstance(declared, model.Array) else not isinstance(declared, model.Real)


def limits(declared: Numeric, known: dict[str, Any]) -> tuple[Any, Any]:
    """The lowest and highest value, given the dimensions and earlier inputs in `known`."""
    low, high = _evaluate(declared.min, known), _evaluate(declared.max, known)
    low, high = (math.ceil(low), math.floor(high)) if is_whole(declared) else (float(low), float(high))
    if low > high:
        raise Outside(f"has no possible value, since its min is {low} and its max is {high}")
    return low, high


def _evaluate(bound: model.Bound, known: dict[str, Any]) -> float:
    if not isinstance(bound, str):
        return bound
    try:
        with np.errstate(all="ignore"):
            value = eval(compiled(bound), {"__builtins__": {"__import__": __import__}, **FUNCTIONS, **known})
        # Nine digits, so that the last bits of a machine's linear algebra do not change the inputs.
        value = int(value) if isinstance(value, (int, np.integer)) else float(f"{value:.9g}")
        math.floor(value)
    except (ArithmeticError, ValueError, IndexError) as error:
        raise Outside(f"has no bound, since `{bound}` fails: {error}") from None
    except Exception as error:
        raise GradeError(f"the bound `{bound}` fails with {type(error).__name__}: {error}") from None
    return value


def span(length: model.Length, known: dict[str, Any]) -> tuple[int, int]:
    if isinstance(length, Range):
        return length.min, length.max
    size = known[length] if isinstance(length, str) else length
    return size, size


class Measure:
    """Checks arguments one at a time, learning the shared dimensions from them."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.known: dict[str, Any] = {}
        self.sizes: dict[str, int] = {}

    def add(self, name: str, value: Any) -> None:
        self._check(self.problem.inputs[name], value)
        self.known[name] = value

    def _length(self, length: model.Length, size: int) -> None:
        if isinstance(length, str):
            allowed = self.problem.dimensions[length]
            if not allowed.min <= size <= allowed.max:
                raise Outside(f"makes {length} {size}, outside the declared {allowed.min} to {allowed.max}")
            if self.sizes.setdefault(length, size) != size:
                raise Outside(f"has length {size} where {length} is already {self.sizes[length]}")
            self.known[length] = size
            return
        low, high = span(length, self.known)
        if not low <= size <= high:
            raise Outside(f"has length {size}, not {low if low == high else f'from {low} to {high}'}")

    def _within(self, declared: Numeric, smallest: float, largest: float) -> None:
        low, high = limits(declared, self.known)
        if not low <= smallest <= largest <= high:
            stray = largest if smallest >= low else smallest
            raise Outside(f"holds {stray}, outside the declared {low} to {high}")

    def _check(self, declared: Input, value: Any) -> None:
        match declared:
            case model.Integer() | model.Count() | model.Real():
                _want(type(value) is int if is_whole(declared) else is_number(value), declared, value)
                self._within(declared, value, value)
            case model.Boolean():
                _want(type(value) is bool, declared, value)
            case model.Text():
                _want(type(value) is str, declared, value)
                self._length(declared.length, len(value))
            case model.Choice() if value not in declared.options:
                raise Outside(f"is {value!r}, not one of {declared.options}")
            case model.Array():
                self._array(declared, value)
            case model.List():
                _want(type(value) is list, declared, value)
                self._length(declared.length, len(value))
                for item in value:
                    self._check(declared.of, item)
                if declared.sorted and value != sorted(value):
                    raise Outside("is not sorted")
                if declared.distinct and len(set(map(repr, value))) < len(value):
                    raise Outside("has a repeated item")
            case model.Tuple():
                _want(type(value) is tuple and len(value) == len(declared.items), declared, value)
                for part, item in zip(declared.items, value):
                    self._check(part, item)
            case model.Record():
                if type(value) is not dict or value.keys() != declared.fields.keys():
                    raise Outside(f"should have the keys {', '.join(declared.fields)}")
                for key, part in declared.fields.items():
                    self._check(part, value[key])
            case model.Dict():
                _want(type(value) is dict, declared, value)
                self._length(declared.length, len(value))
                for key, item in value.items():
                    self._check(declared.keys, key)
                    self._check(declared.values, item)

    def _array(self, declared: model.Array, value: Any) -> None:
        try:
            array = np.asarray(value)
        except ValueError:
            raise Outside("is ragged; give every row the same length") from None
        if array.size and array.dtype.kind not in ("i" if is_whole(declared) else "if"):
            raise Outside(f"should hold only {'integers' if is_whole(declared) else 'numbers'}")
        if array.ndim != len(declared.shape):
            raise Outside(f"has shape {array.shape}, not ({', '.join(map(str, declared.shape))})")
        for length, size in zip(declared.shape, array.shape):
            self._length(length, size)
        if array.size:
            self._within(declared, array.min(), array.max())


def _want(met: bool, declared: Input, value: Any) -> None:
    if not met:
        raise Outside(f"holds {value!r:.60}, which is not the declared {declared.__struct_config__.tag}")


def measure(problem: Problem, arguments: list[Any]) -> dict[str, int]:
    """The dimensions of valid arguments."""
    check = Measure(problem)
    for name, value in zip(problem.inputs, arguments):
        check.add(name, value)
    return check.sizes


def delivered(declared: model.Array, array: Any) -> Any:
    """The array as the function receives it."""
    if declared.dtype == "float":
        array = array.astype(float)
    return array if declared.container == "numpy" else array.tolist()
