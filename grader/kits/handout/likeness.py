"""Finds a solution's formulas in other code, even under other names."""

import ast
import builtins
import re
from collections.abc import Iterable, Iterator

# In operations and operands. `1 / (1 + np.exp(-z))` has 9, and `rides.km.mean()` has 4.
_UNDER_ANY_NAMES, _AS_WRITTEN = 8, 4
_NAME = re.compile(r"Name\(id='(\w+)'")


class Formulas:
    def __init__(self, statements: Iterable[ast.stmt]) -> None:
        self._shapes: set[str] = set()
        for statement in statements:
            results = list(_results(statement))
            for value in results:
                if _size(value) >= _UNDER_ANY_NAMES:
                    self._shapes.add(_nameless(ast.dump(value)))
                elif _size(value) >= _AS_WRITTEN and len(results) == 1:
                    self._shapes.add(ast.dump(value))

    def are_in(self, nodes: Iterable[ast.AST]) -> bool:
        dumps = (ast.dump(node) for node in nodes if isinstance(node, ast.expr))
        return any(each in self._shapes or _nameless(each) in self._shapes for each in dumps)


def _results(statement: ast.stmt) -> Iterator[ast.expr]:
    """What it returns and assigns, other than lists of plain values."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Return | ast.Assign | ast.AugAssign | ast.AnnAssign) and node.value:
            values = node.value.elts if isinstance(node.value, ast.Tuple | ast.List) else [node.value]
            yield from values


def _size(value: ast.expr) -> int:
    """Items of lists do not count, or any two tables of numbers would be alike."""
    listed = {item for node in ast.walk(value) if isinstance(node, ast.List) for item in node.elts}
    return sum(isinstance(node, ast.expr) and node not in listed for node in ast.walk(value))


def _nameless(dump: str) -> str:
    return _NAME.sub(lambda found: found[0] if hasattr(builtins, found[1]) else "Name(", dump)
