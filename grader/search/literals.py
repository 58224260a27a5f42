"""Tells what an expression is from how it is written."""

import ast
from collections.abc import Iterator

from grader.source.rewriting import called_name

# Tests of what an argument is, which no valid input can change.
_OF_TYPE = ("isinstance", "hasattr", "callable", "type", "ndim", "dtype", "isscalar", "isfinite", "isnan", "isinf")
# A number that a variable starts from is taken for a stand-in for infinity if it is at least this large.
LEAST_SENTINEL = 90


def is_written_number(node: ast.expr) -> bool:
    inner = node.operand if isinstance(node, ast.UnaryOp) else node
    if isinstance(inner, ast.BinOp):  # such as 1 - 1e-15
        return is_written_number(inner.left) and is_written_number(inner.right)
    return isinstance(inner, ast.Constant) and type(inner.value) in (int, float)


def is_written_table(node: ast.expr) -> bool:
    items = node.keys if isinstance(node, ast.Dict) else getattr(node, "elts", [])
    return len(items) >= 3 and len({ast.dump(item) for item in items if item}) > 1 and _is_written_out(items[0])


def _is_written_out(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Constant | ast.UnaryOp) or any(map(_is_written_out, getattr(node, "elts", [])[:1]))


def sentinels_in(value: ast.expr) -> Iterator[float]:
    """From `best = 9999` or `costs = [9999] * n`."""
    match value:
        case ast.Constant(value=int(number) | float(number)) if number >= LEAST_SENTINEL:
            yield number
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            yield from (-number for number in sentinels_in(operand))
        case ast.BinOp(left=ast.List(elts=[item])):
            yield from sentinels_in(item)


def is_about_type(test: ast.expr) -> bool:
    if isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Is | ast.IsNot):
        return True
    return any(isinstance(part, ast.expr) and called_name(part) in _OF_TYPE for part in ast.walk(test))
