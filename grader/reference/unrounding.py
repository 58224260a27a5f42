"""Sees behind a reference's rounding of its own answer, which would hide ties and jumps."""

import ast
from collections.abc import Callable
from typing import Any

from grader.reference.modules import is_real, owner_of
from grader.source.rewriting import Rewriter, called_name

ROUNDING_NAMES = ("round", "around", "round_")


class Unrounding(Rewriter):
    def __init__(self, decimals: int) -> None:
        self.decimals = decimals
        # Each value is multiplied by this before it is rounded; with None it is not rounded at all.
        self.factor: float | None = 1.0
        self.has_rounded = False

    def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        is_rounding = called_name(node) in ROUNDING_NAMES and isinstance(node.ctx, ast.Load)
        return self.call("replacing", node, node) if is_rounding else node

    visit_Attribute = visit_Name

    def visit_While(self, node: ast.While) -> ast.AST:
        """Loops are left alone, so that a function with no rounding stays as it was written."""
        return self.generic_visit(node)

    def replacing(self, function: Any) -> Any:
        if not callable(function):  # a variable that happens to be called `round`
            return function
        if (owner := owner_of(function)) is None:
            return self._replacement(function)
        method = self._replacement(lambda value, *more, **named: getattr(value, function.__name__)(*more, **named))
        return lambda *more, **named: method(owner, *more, **named)

    def _replacement(self, original: Callable[..., Any]) -> Callable[..., Any]:
        def rounding(value: Any, *more: Any, **named: Any) -> Any:
            if not is_real(value) or [*more, *named.values()] != [self.decimals]:
                return original(value, *more, **named)
            self.has_rounded = True
            return value if self.factor is None else original(value * self.factor, *more, **named)

        return rounding
