"""The Python expressions that a bound or a length may be, and the two ways in which an input can be at fault."""

import ast
import builtins
import math
from collections.abc import Collection
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

from grader.errors import GradeError, suggestion
from grader.values.data import LibraryArgument
from grader.values.delivery import delivered

FUNCTIONS: dict[str, Any] = {
    **{function.__name__: function for function in (len, min, max, sum, abs, int, round)},
    "sqrt": math.sqrt,
    "log": math.log,
    "norm": np.linalg.norm,
    "np": np,
}


class BadDeclaration(Exception):
    """A declaration makes no sense. The message says why."""


class Outside(Exception):
    """A value is not among the declared inputs. The message follows the input's name."""


class Known(dict[str, Any]):
    """The dimensions and earlier arguments of one input, with the expressions that have been worked out from them."""

    def __init__(self, *values: Any) -> None:
        super().__init__(*values)
        self.results: dict[str, float] = {}
        # The row labels of the tables and Series so far, by their length.
        self.labels: dict[int, list[int] | None] = {}

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        self.results.clear()


@cache
def _compiled(expression: str) -> CodeType:
    return compile(expression.strip(), "<bound>", "eval")


@cache
def _all_names(expression: str) -> frozenset[str]:
    return frozenset(node.id for node in ast.walk(ast.parse(expression.strip())) if isinstance(node, ast.Name))


@cache
def names_in(expression: str) -> frozenset[str]:
    """The dimensions and inputs that an expression uses."""
    names = [node for node in ast.walk(ast.parse(expression.strip())) if isinstance(node, ast.Name)]
    own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return frozenset(name.id for name in names) - own - FUNCTIONS.keys()


def check_expression(expression: str, known: Collection[str], rule: str) -> None:
    """Raises BadDeclaration unless it is Python that uses only the known names. `rule` says which those are."""
    try:
        _compiled(expression)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        advice = "inside { }, put quotes round one that holds a comma"
        raise BadDeclaration(f"`{expression}` is neither a number nor a Python expression; {advice}") from None
    for name in sorted(names_in(expression).difference(known)):
        advice = suggestion(name, [*known, *FUNCTIONS])
        raise BadDeclaration(
            f"`{name}` is unknown in `{expression}`; {'' if hasattr(builtins, name) else rule}{advice}"
        )


def evaluate(expression: str, known: Known) -> float:
    """Raises Outside where it has no value, as with the largest of an empty list."""
    if expression in known.results:
        return known.results[expression]
    if not names_in(expression) <= known.keys():
        raise Outside(f"cannot be checked, since `{expression}` uses an input that is left out")
    try:
        with np.errstate(all="ignore"):
            used = {name: _as_received(known[name]) for name in known.keys() & _all_names(expression)}
            value = eval(_compiled(expression), {"__builtins__": {"__import__": __import__}, **FUNCTIONS, **used})
        if value is None:
            raise TypeError("it is None")
        # Nine digits, so that the last bits of a machine's linear algebra do not change the inputs.
        number = int(value) if isinstance(value, (int, np.integer)) else significant(value, 9)
        math.floor(number)  # refuses NaN and infinity
    except (ArithmeticError, ValueError, IndexError) as error:
        raise Outside(f"has no bound or size, since `{expression}` fails: {error}") from None
    except Exception as error:
        raise GradeError(f"the bound `{expression}` fails with {type(error).__name__}: {error}") from None
    known.results[expression] = number
    return number


def _as_received(value: Any) -> Any:
    """A bound sees a table or tensor as the function does."""
    return delivered(value) if _has_library_argument(value) else value


def _has_library_argument(value: Any) -> bool:
    """A list's items are all alike, and a search asks this thousands of times, so the first stands for all."""
    if isinstance(value, list | tuple | dict):
        items = value.values() if isinstance(value, dict) else value[:1] if isinstance(value, list) else value
        return any(map(_has_library_argument, items))
    return isinstance(value, LibraryArgument)


def significant(value: float, digits: int) -> float:
    """The value rounded to that many significant digits."""
    return float(f"{value:.{digits}g}")
