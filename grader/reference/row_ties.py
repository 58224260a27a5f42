"""The ties between rows that pandas settles when it sorts, and other ways of settling them."""

import ast
from collections.abc import Callable
from typing import Any

from grader.reference.modules import owner_of
from grader.source.rewriting import Rewriter, called_name

_SORTS = ("sort_values", "value_counts")
_STABLE_KINDS = ("stable", "mergesort")


def _is_pandas(value: Any) -> bool:
    return hasattr(type(value), "iloc")


def stably(function: Callable[..., Any], rows: Any, *more: Any, is_reversed: bool, **named: Any) -> Any:
    """Calls one of pandas' sorting methods so that tied rows keep their order, or take the opposite one."""
    name = function.__name__
    if not _is_pandas(rows) or named.get("axis") in (1, "columns") or named.get("sort") is False:
        return function(*more, **named)
    if name == "value_counts":
        counts = function(*more, **named | {"sort": False})
        counts = counts.iloc[::-1] if is_reversed else counts
        return counts.sort_values(ascending=named.get("ascending", False), kind="stable")
    if is_reversed and named.get("inplace"):
        rows.sort_index(key=lambda index: list(range(len(index), 0, -1)), inplace=True)
    elif is_reversed:
        rows = rows.iloc[::-1]
    return getattr(rows, name)(*more, **named | {"kind": "stable"} if name == "sort_values" else named)


def last_row_first(function: Callable[..., Any], rows: Any, *more: Any, **named: Any) -> Any:
    return stably(function, rows, *more, is_reversed=True, **named)


def _is_unsettled(node: ast.AST) -> bool:
    """Whether it is a sort that may leave tied rows in any order. With several keys, pandas keeps theirs."""
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Attribute) or node.func.attr not in _SORTS:
        return False
    return not any(each.arg == "kind" and getattr(each.value, "value", "") in _STABLE_KINDS for each in node.keywords)


def has_unsettled_sorts(statements: list[ast.stmt]) -> bool:
    return any(_is_unsettled(node) for statement in statements for node in ast.walk(statement))


class UnsettledSorts(Rewriter):
    """Makes each such sort keep tied rows in their order, but for the one that is `reversed_sort`."""

    def __init__(self) -> None:
        self.count = 0
        self.reversed_sort: int | None = None

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if _is_unsettled(node):
            node.func = self.call("sorting", node, self.count, called_name(node.func), node.func)
            self.count += 1
        return node

    def sorting(self, index: int, name: str, function: Any) -> Any:
        def sort(*more: Any, **named: Any) -> Any:
            keys = more[0] if more else named.get("by")
            if name == "sort_values" and isinstance(keys, list) and len(keys) > 1:
                return function(*more, **named)
            return stably(function, owner_of(function), *more, is_reversed=index == self.reversed_sort, **named)

        return sort
