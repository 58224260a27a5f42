"""Pushes each real number a little as it is rounded or formatted, to show an answer that rests on a tie such as 13.625.

The reference may reach the tie exactly, where another right formula falls just to one side of it.
"""

import ast
import re
from collections.abc import Callable
from typing import Any

from grader.reference.modules import is_real
from grader.reference.unrounding import ROUNDING_NAMES, Unrounding
from grader.source.rewriting import called_name

PUSH = 64 * 2.0**-52
_REAL_FIELD = re.compile(r"%(\(\w+\))?[-+ #\d.*]*[feg]")
_SPEC_THAT_ROUNDS = re.compile(r"\.\d|[feg%]$", re.IGNORECASE)


def rounds_or_formats(statements: list[ast.stmt]) -> bool:
    return any(_may_round(node) for statement in statements for node in ast.walk(statement))


def _may_round(node: ast.AST) -> bool:
    match node:
        case ast.Name() | ast.Attribute():
            return called_name(node) in (*ROUNDING_NAMES, "format")
        case ast.Constant(value=str(text)):
            return bool(_REAL_FIELD.search(text))
    return isinstance(node, ast.FormattedValue) and node.format_spec is not None


class _Pushed(float):
    """Where it is written out in full, as by `%s` or `{}`, it is the number that it was."""

    original: float

    def __repr__(self) -> str:
        return repr(self.original)

    def __str__(self) -> str:
        return str(self.original)

    def __format__(self, spec: str) -> str:
        return format(float(self) if _SPEC_THAT_ROUNDS.search(spec) else self.original, spec)


class TiePushing(Unrounding):
    """Each number is multiplied by `factor`, whatever it is rounded to."""

    def _replacement(self, original: Callable[..., Any]) -> Callable[..., Any]:
        def rounding(value: Any, *more: Any, **named: Any) -> Any:
            return original(self._scaled(value), *more, **named)

        return rounding

    def _scaled(self, value: Any) -> Any:
        if not hasattr(type(value), "isetitem"):
            return value * self.factor if is_real(value) else value
        table = value.copy()  # a DataFrame, whose columns may be of several dtypes
        for place in range(table.shape[1]):
            table.isetitem(place, self._scaled(table.iloc[:, place]))
        return table

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.AST:
        self.generic_visit(node)
        if node.format_spec:
            node.value = self.call("pushed", node.value, node.value)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        return self.call("modulo", node, node.left, node.right) if isinstance(node.op, ast.Mod) else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if called_name(node.func) == "format":
            node.func = self.call("formatting", node, node.func)
        return node

    def modulo(self, left: Any, right: Any) -> Any:
        return left % (self.pushed(right) if isinstance(left, str) else right)

    def formatting(self, function: Callable[..., Any]) -> Callable[..., Any]:
        if function is not format and not isinstance(getattr(function, "__self__", None), str):
            return function
        return lambda *values, **named: function(*self.pushed(values), **self.pushed(named))

    def pushed(self, value: Any) -> Any:
        """What is about to be formatted. A whole number stays, since `%d` would cut it down."""
        if type(value) is tuple:
            return tuple(map(self.pushed, value))
        if type(value) is dict:
            return {key: self.pushed(item) for key, item in value.items()}
        if not isinstance(value, float) or value.is_integer():
            return value
        moved = _Pushed(value * (self.factor or 1))
        moved.original = value
        return moved
