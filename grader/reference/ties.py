"""Finds the kinks and ties at which a reference makes a choice that is graded, and that a statement must settle."""

import ast
import operator
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.reference.modules import is_real, owner_of
from grader.reference.row_ties import last_row_first
from grader.source.rewriting import Rewriter, called_name

_OTHER_SIDE = {ast.Lt: ("lt", "le"), ast.LtE: ("le", "lt"), ast.Gt: ("gt", "ge"), ast.GtE: ("ge", "gt")}


def _last_index_wins(function: Callable[..., Any], values: Any, *more: Any, **named: Any) -> Any:
    array = np.asarray(values)
    ranks = np.unique(array, return_inverse=True)[1].reshape(array.shape)
    places = np.arange(array.size).reshape(array.shape)
    favour = places if function.__name__ == "argmax" else -places
    return getattr(np, function.__name__)(ranks * array.size + favour, *more, **named)


def _last_item_wins(function: Callable[..., Any], *items: Any, **named: Any) -> Any:
    return function(list(items[0] if len(items) == 1 else items)[::-1], **named)


def _last_item_first(function: Callable[..., Any], items: list[Any], **named: Any) -> None:
    items.reverse()
    items.sort(**named)


def _last_count_wins(function: Callable[..., Any], counts: Counter[Any], *more: Any) -> Any:
    return Counter(dict(reversed(counts.items()))).most_common(*more)


def _half_goes_up(function: Callable[..., Any], value: Any, *more: Any, **named: Any) -> Any:
    is_exact = is_real(value) and np.all(np.asarray(value) * 2**20 % 1 == 0)
    return function(value * (1 + 1e-12) if is_exact else value, *more, **named)


def _last_place(function: Callable[..., Any], items: Any, *more: Any) -> Any:
    """Only for the place of the largest or smallest item; elsewhere the first is what `index` plainly means."""
    is_extreme = isinstance(items, list) and len(more) == 1 and more[0] in (max(items), min(items))
    return len(items) - 1 - items[::-1].index(*more) if is_extreme else function(*more)


def _last_label_wins(function: Callable[..., Any], series: Any, *more: Any, **named: Any) -> Any:
    return getattr(series.iloc[::-1], function.__name__)(*more, **named)


# For each function that settles a tie: what it does there, and a version that does otherwise.
_FIRST = "takes the first of equal values"
_STABLE = "keeps equal values in their order"
_CALLS: dict[str, tuple[str, Callable[..., Any]]] = {
    "argmax": (_FIRST, _last_index_wins),
    "argmin": (_FIRST, _last_index_wins),
    "idxmax": (_FIRST, _last_label_wins),
    "idxmin": (_FIRST, _last_label_wins),
    "index": (_FIRST, _last_place),
    "argsort": ("puts equal values in some order", _last_index_wins),
    "max": (_FIRST, _last_item_wins),
    "min": (_FIRST, _last_item_wins),
    "sorted": (_STABLE, _last_item_wins),
    "sort": (_STABLE, _last_item_first),
    "most_common": (_STABLE, _last_count_wins),
    "sort_values": ("puts rows with equal values in some order", last_row_first),
    "value_counts": ("puts equal counts in some order", last_row_first),
    "nlargest": (_FIRST, last_row_first),
    "nsmallest": (_FIRST, last_row_first),
    "sign": ("is 0 at exactly 0", lambda function, value: function(value) + (np.asarray(value) == 0)),
    "round": ("takes an exact half to the even number", _half_goes_up),
}
_ONLY_WITH_A_KEY = ("max", "min", "sorted", "sort")


class Ties(Rewriter):
    """While `reversed_choice` is the index of one of `choices`, that choice goes the other way."""

    def __init__(self) -> None:
        # The line of each, and what it does in words.
        self.choices: list[tuple[int, str]] = []
        self.reversed_choice: int | None = None
        self._keeping_the_best: set[ast.AST] = set()

    def _add(self, node: ast.expr, words: str) -> int:
        self.choices.append((node.lineno, words))
        return len(self.choices) - 1

    def visit_If(self, node: ast.If) -> ast.AST:
        """In `if count > best: best = count` a tie is settled even between integers."""
        assigned = {
            target.id
            for statement in node.body
            if isinstance(statement, ast.Assign)
            for target in ast.walk(statement)
            if isinstance(target, ast.Name) and isinstance(target.ctx, ast.Store)
        }
        for test in ast.walk(node.test):
            if isinstance(test, ast.Compare) and assigned & set(map(called_name, [test.left, *test.comparators])):
                self._keeping_the_best.add(test)
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        text = ast.unparse(node)
        self.generic_visit(node)
        if len(node.ops) > 1 or type(node.ops[0]) not in _OTHER_SIDE:
            return node
        truth = "true" if isinstance(node.ops[0], ast.LtE | ast.GtE) else "false"
        choice = self._add(node, f"`{text}` is {truth} where its two sides are exactly equal")
        names, any_number = _OTHER_SIDE[type(node.ops[0])], node in self._keeping_the_best
        return self.call("compare", node, choice, *names, any_number, node.left, node.comparators[0])

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name, text = called_name(node.func), ast.unparse(node)
        self.generic_visit(node)
        if name in _CALLS and (name not in _ONLY_WITH_A_KEY or any(each.arg == "key" for each in node.keywords)):
            choice = self._add(node, f"`{text}` {_CALLS[name][0]}")
            node.func = self.call("choosing", node, choice, name, node.func)
        return node

    def compare(self, choice: int, written: str, other: str, any_number: bool, left: Any, right: Any) -> Any:
        # Between integers, as in `i < n`, the side that is taken is no matter of convention.
        is_reversed = choice == self.reversed_choice and (any_number or is_real(left) or is_real(right))
        return getattr(operator, other if is_reversed else written)(left, right)

    def choosing(self, choice: int, name: str, function: Any) -> Any:
        if choice != self.reversed_choice or (_CALLS[name][1] is last_row_first and owner_of(function) is None):
            return function
        first = [] if (owner := owner_of(function)) is None else [owner]
        return lambda *arguments, **named: _CALLS[name][1](function, *first, *arguments, **named)
