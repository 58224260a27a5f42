"""A built-in type may be named only to test a value's type, and may be used without being named."""

import ast
import builtins

from grader.source.forbidden.meanings import Meanings, NotOwn
from grader.source.forbidden.scopes import Module

_DISPLAYS = {ast.JoinedStr: "str", ast.List: "list", ast.Tuple: "tuple", ast.Set: "set", ast.Dict: "dict"}


def implied_type(meanings: Meanings, module: Module, node: ast.AST) -> str | None:
    """The `slice` of `s[::-1]`, and the `str` of `type("")` or `"".__class__`."""
    match node:
        case ast.Slice():
            return "slice"
        case ast.Attribute(value=value, attr="__class__"):
            return _type_of(value)
        case ast.Call(args=[value]) if _calls(meanings, module, node, "type"):
            return _type_of(value)
    return None


def _type_of(literal: ast.expr) -> str | None:
    return type(literal.value).__name__ if isinstance(literal, ast.Constant) else _DISPLAYS.get(type(literal))


def only_tests_a_type(meanings: Meanings, module: Module, node: ast.AST, name: str) -> bool:
    """As does the `str` of `isinstance(n, (str, bytes))`, `type(n) is str` and `case str():`."""
    if not isinstance(getattr(builtins, name, None), type):
        return False
    while isinstance(parent := module.parent.get(node), ast.Tuple | ast.List | ast.Set | ast.BinOp):
        node = parent
    if isinstance(parent, ast.Compare):
        return any(_calls(meanings, module, each, "type") for each in (parent.left, *parent.comparators))
    if isinstance(parent, ast.Call):
        return node in parent.args[1:] and _calls(meanings, module, parent, "isinstance", "issubclass")
    return isinstance(parent, ast.MatchClass)


def _calls(meanings: Meanings, module: Module, node: ast.AST, *built_ins: str) -> bool:
    return isinstance(node, ast.Call) and meanings.of(module, node.func) in [[NotOwn(name)] for name in built_ins]
