"""What the types with a `min` and a `max` have in common. A bound may be an expression of earlier inputs."""

import ast
import builtins
import math
from collections.abc import Iterator
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

from grader.errors import GradeError, suggestion
from grader.inputs.base import Input
from grader.inputs.sizes import BadDeclaration, Dimension, Measure, Outside

Bound = int | float | str
FUNCTIONS: dict[str, Any] = {
    **{function.__name__: function for function in (len, min, max, sum, abs, int, round)},
    "sqrt": math.sqrt,
    "log": math.log,
    "norm": np.linalg.norm,
    "np": np,
}


class Bounded(Input, frozen=True, kw_only=True):
    min: Bound = -100
    max: Bound = 100

    def check_declaration(self, dimensions: dict[str, Dimension], names: list[str]) -> None:
        super().check_declaration(dimensions, names)
        expressions = [bound for bound in (self.min, self.max) if isinstance(bound, str)]
        for expression in expressions:
            check_expression(expression, [*FUNCTIONS, *names])
        if not expressions and float(self.min) > float(self.max):
            raise BadDeclaration(f"min ({self.min}) is above max ({self.max}); give both")

    def limits(self, known: dict[str, Any]) -> tuple[Any, Any]:
        """The lowest and highest value, given the dimensions and earlier inputs in `known`."""
        low, high = evaluate(self.min, known), evaluate(self.max, known)
        low, high = (float(low), float(high)) if self.has_reals() else (math.ceil(low), math.floor(high))
        if low > high:
            raise Outside(f"has no possible value, since its min is {low} and its max is {high}")
        return low, high

    def check_within(self, smallest: float, largest: float, measure: Measure) -> None:
        low, high = self.limits(measure.known)
        if not low <= smallest <= largest <= high:
            stray = largest if smallest >= low else smallest
            raise Outside(f"holds {stray}, outside the declared {low} to {high}")


@cache
def _compiled(expression: str) -> CodeType:
    return compile(expression.strip(), "<bound>", "eval")


def check_expression(expression: str, known: list[str]) -> None:
    """Raises BadDeclaration unless it is Python that uses only the known names."""
    try:
        _compiled(expression)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        advice = "inside { }, put quotes round one that holds a comma"
        raise BadDeclaration(f"`{expression}` is neither a number nor a Python expression; {advice}") from None
    names = [node for node in ast.walk(ast.parse(expression.strip())) if isinstance(node, ast.Name)]
    own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    for name in names:
        if name.id not in known and name.id not in own:
            advice = "" if hasattr(builtins, name.id) else "a bound may use earlier inputs and their dimensions; "
            raise BadDeclaration(f"`{name.id}` is unknown in `{expression}`; {advice}{suggestion(name.id, known)}")


def evaluate(bound: Bound, known: dict[str, Any]) -> float:
    """Raises Outside where an expression has no value, as with the largest of an empty list."""
    if not isinstance(bound, str):
        return bound
    try:
        with np.errstate(all="ignore"):
            value = eval(_compiled(bound), {"__builtins__": {"__import__": __import__}, **FUNCTIONS, **known})
        # Nine digits, so that the last bits of a machine's linear algebra do not change the inputs.
        value = int(value) if isinstance(value, (int, np.integer)) else significant(value, 9)
        math.floor(value)  # refuses NaN and infinity
    except (ArithmeticError, ValueError, IndexError) as error:
        raise Outside(f"has no bound, since `{bound}` fails: {error}") from None
    except Exception as error:
        raise GradeError(f"the bound `{bound}` fails with {type(error).__name__}: {error}") from None
    return value


def significant(value: float, digits: int) -> float:
    """The value rounded to that many significant digits."""
    return float(f"{value:.{digits}g}")


def simpler_numbers(value: Any) -> Iterator[Any]:
    """Shorter or smaller numbers of the same type, simplest first."""
    shorter = [0, 1, -1, round(value), *(significant(value, digits) for digits in (1, 2, 4, 7) if abs(value) < 1e300)]
    if type(value) is int:
        shorter += [value - value // part for part in (2, 4, 8, 32)] + [value - 1 if value > 0 else value + 1]
    return (number for number in dict.fromkeys(map(type(value), shorter)) if number != value)
