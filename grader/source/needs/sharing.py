"""Which names' objects an expression may give, or hold on to, without copying them."""

import ast
from collections.abc import Iterator

from grader.source.needs.vocabulary import gives_a_new_value
from grader.source.rewriting import called_name


def root_of(node: ast.AST) -> str:
    """The `a` of `a.b[0].c()`; empty if the expression does not begin with a name."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Starred | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def result_of(function: str) -> str:
    """Stands among the names for whatever the function returns."""
    return f"{function}()"


def arguments_of(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def shared_by(node: ast.AST | None) -> Iterator[str]:
    if isinstance(node, ast.Name):
        yield node.id
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        yield result_of(node.func.id)
    for part in _shared_parts(node):
        yield from shared_by(part)


def _shared_parts(node: ast.AST | None) -> list[ast.expr]:
    match node:
        case ast.Attribute() | ast.Subscript() | ast.Starred() | ast.NamedExpr():
            return [node.value]
        case ast.Tuple() | ast.List() | ast.Set():
            return node.elts
        case ast.Dict() | ast.BoolOp():
            return node.values
        case ast.IfExp():
            return [node.body, node.orelse]
        case ast.ListComp() | ast.GeneratorExp() | ast.DictComp():
            item = node.value if isinstance(node, ast.DictComp) else node.elt
            return [item, *(each.iter for each in node.generators)] if any(shared_by(item)) else []
        case ast.Call() if not gives_a_new_value(called_name(node.func)):
            return [*arguments_of(node), *([node.func.value] if isinstance(node.func, ast.Attribute) else [])]
    return []
