"""Whether code tests a value against something, as `x == 7`, `x.startswith("fa")`, `x - 3.2` and `REPLIES[x]` do."""

import ast
import re
from collections.abc import Iterable

from grader.source.rewriting import called_name

_TESTS = re.compile(
    r"assert|check|verify|validate|expect|test|compare|(is|all)close$|array_equal|approx|(starts|ends)with$"
    r"|(full)?match$|search$|r?find|r?index$|count$|contains$|isin$|is(sub|super)set$|isdisjoint$|equals?$|eq$|get$"
)
# What these tell of a value is only its kind.
_KINDS = {"shape", "ndim", "dtype", "isinstance", "type"}


def probes(nodes: Iterable[ast.AST], names: set[str]) -> bool:
    """Whether any of the nodes tests something that is made from one of the names."""
    return any(uses_value(tested, names) for node in nodes for tested in _tested_by(node))


def uses_value(node: ast.AST, names: set[str]) -> bool:
    """Whether it reads more of one of the names than its shape or type."""
    waiting = [node]
    while waiting:
        match each := waiting.pop():
            case ast.Name(id=name) if name in names:
                return True
            case ast.Attribute(attr=name) | ast.Call(func=ast.Name(id=name)) if name in _KINDS:
                continue
        waiting += ast.iter_child_nodes(each)
    return False


def _tested_by(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Assert() | ast.If() | ast.IfExp() | ast.While():
            return [node.test]
        case ast.Match():
            return [node.subject]
        case ast.comprehension():
            return node.ifs
        case ast.Compare(ops=[ast.Is() | ast.IsNot()], comparators=[ast.Constant(value=None)]):
            return []
        case ast.Compare() | ast.BoolOp():
            return [node]
        case ast.Call() if _TESTS.match(called_name(node.func)):
            return [node]
        case ast.BinOp(op=ast.Sub()) if _is_telling_number(node.left) or _is_telling_number(node.right):
            return [node]
        case ast.Subscript(value=ast.Dict()):
            return [node.slice]
    return []


def _is_telling_number(node: ast.expr) -> bool:
    """As in `error - 3.2`, but not `1 - accuracy`."""
    return isinstance(node, ast.Constant) and node.value != 1
