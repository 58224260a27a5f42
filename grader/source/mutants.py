"""Small wrong changes to a reference. One that passes every test points at a gap, or changes nothing."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from grader.source import definitions

MOST = 150
_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
_RIVALS = {
    "min": "max",
    "minimum": "maximum",
    "argmin": "argmax",
    "any": "all",
    "sum": "mean",
    "zeros": "ones",
    "floor": "ceil",
}
_RIVALS |= {second: first for first, second in _RIVALS.items()}
_DROPPABLE = ("abs", "sign", "sqrt", "sorted", "reversed", "set")


class Mutant(Struct, frozen=True):
    line: int
    before: str
    after: str
    # The whole module, and only the statements that the solution needs.
    source: str
    solution: str


def mutants(module: ast.Module, functions: list[str]) -> list[Mutant]:
    """Up to MOST, spread over the solution and what it uses."""
    tree = copy.deepcopy(module)
    needed = definitions.needed(tree.body, functions)
    # Unparsing is slow, and only one statement changes at a time.
    texts = {statement: ast.unparse(statement) for statement in tree.body}
    changes = [
        (statement, parent, node, changed)
        for statement in needed
        for parent, node in _code(statement)
        for changed in _changes(node)
    ]
    changes.sort(key=lambda change: (change[2].lineno, change[2].col_offset))
    found = []
    for statement, parent, node, changed in changes[:: len(changes) // (MOST + 1) + 1]:
        context = node if not isinstance(node, ast.Constant) or isinstance(parent, ast.stmt) else parent
        before = ast.unparse(context)
        _swap(parent, node, ast.copy_location(changed, node))
        after, now = ast.unparse(changed if context is node else parent), texts | {statement: ast.unparse(statement)}
        found.append(
            Mutant(node.lineno, before, after, "\n".join(now.values()), "\n".join(map(now.__getitem__, needed)))
        )
        _swap(parent, changed, node)
    return found


def _code(parent: ast.AST) -> Iterator[tuple[ast.AST, Any]]:
    """Each node with its parent, less signatures and error messages, which change no answer."""
    for node in ast.iter_child_nodes(parent):
        if node not in (getattr(parent, "annotation", None), getattr(parent, "returns", None)) and not isinstance(
            node, ast.arguments
        ):
            if isinstance(node, ast.expr | ast.stmt):
                yield parent, node
            if not isinstance(node, ast.Raise | ast.Assert):
                yield from _code(node)


def _swap(parent: ast.AST, old: ast.AST, new: ast.AST) -> None:
    for field, value in ast.iter_fields(parent):
        if value is old:
            setattr(parent, field, new)
        elif isinstance(value, list):
            value[:] = [new if item is old else item for item in value]


def _with(node: Any, **fields: Any) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _changes(node: Any) -> Iterator[Any]:
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (_with(node, op=other()) for other in _OPERATORS.get(type(op), []))
        case ast.Compare(ops=ops):
            for index, comparison in enumerate(ops):
                for other in _OPERATORS.get(type(comparison), []):
                    yield _with(node, ops=[*ops[:index], other(), *ops[index + 1 :]])
        case ast.UnaryOp(op=ast.USub() | ast.Not()) | ast.Attribute(attr="T"):
            yield copy.copy(node.operand if isinstance(node, ast.UnaryOp) else node.value)
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1 if value >= 1 else value / 2 or 2))
        case ast.Break() | ast.Continue():
            yield ast.Pass()
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name) as function, args=arguments):
            if name == "range" and arguments:
                end = len(arguments) > 1
                for step in (ast.Add(), ast.Sub()):
                    moved = ast.BinOp(arguments[end], step, ast.Constant(1))
                    yield _with(node, args=[*arguments[:end], moved, *arguments[end + 1 :]])
            if name.startswith(("is", "startswith", "endswith")):
                yield ast.UnaryOp(ast.Not(), copy.copy(node))
            if name in _DROPPABLE and len(arguments) == 1:
                yield copy.copy(arguments[0])
            if name in _RIVALS and (isinstance(function, ast.Attribute) or name != "sum"):
                yield _with(node, func=_with(function, id=_RIVALS[name], attr=_RIVALS[name]))
