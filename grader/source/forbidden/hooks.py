"""Puts calls of the worker's watch in a student's code for as long as it takes to compile it.

Each is skipped, at the cost of one look-up, when the watch has nothing more to learn from it.
"""

import ast
import copy
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from grader.source.forbidden.scopes import Comprehension

# The built-in by which the code reaches the watch.
WATCH = "__watch__"
_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef


class Hooks:
    def __init__(self) -> None:
        # For each expression and statement, what makes the code that stands in its place.
        self._changes: dict[ast.AST, list[Callable[[Any], Any]]] = defaultdict(list)

    def before(self, node: ast.expr | ast.stmt, hook: str, *, given_value: bool = False) -> None:
        """`hook` is a false expression, to run first. With `given_value`, its last call is given the node too."""
        self._changes[node].append(partial(_preceded, hook, node if given_value else None))

    def around(self, node: ast.expr, call: str, *, unless: str) -> None:
        """The call is given the node's value as one more argument, and its result takes that value's place.

        A variable is spared the call while it holds the very object that `unless` gives.
        """
        self._changes[node].append(partial(_passed_to, call, unless))

    def inside(self, node: ast.AST, hook: str) -> None:
        """The hook runs at each turn of a loop or comprehension, or each call of a function."""
        if isinstance(node, Comprehension):
            self._changes[node.generators[0]].append(partial(_with_condition, hook))
        elif isinstance(node, ast.Lambda):
            self.before(node.body, hook)
        elif isinstance(node, _DEFINITIONS | ast.For | ast.AsyncFor | ast.While):
            has_docstring = isinstance(node, _DEFINITIONS) and ast.get_docstring(node) is not None
            for statement in node.body[has_docstring:][:1]:
                self.before(statement, hook)

    @contextmanager
    def planted(self, tree: ast.AST) -> Iterator[None]:
        """The tree is as it was afterwards, for others to read and edit."""
        with ExitStack() as undoing:
            # Children first, since a change may copy its node. A pattern cannot hold a call.
            for parent in reversed(list(ast.walk(tree))) if self._changes else ():
                for field, old in ast.iter_fields(parent) if not isinstance(parent, ast.pattern) else ():
                    if (new := self._changed(old)) != old:
                        undoing.callback(setattr, parent, field, old)
                        setattr(parent, field, new)
            yield

    def _changed(self, value: Any) -> Any:
        if isinstance(value, list):
            changed = map(self._changed, value)
            return [each for item in changed for each in (item if isinstance(item, list) else [item])]
        for change in self._changes.get(value, []) if isinstance(value, ast.AST) else ():
            value = change(value)
        return value


def _parsed(source: str, place: ast.AST) -> Any:
    expression = ast.parse(source, mode="eval").body
    for node in ast.walk(expression):
        ast.copy_location(node, place)
    return expression


def _preceded(hook: str, argument: ast.AST | None, code: Any) -> Any:
    if isinstance(code, ast.expr):
        first = _parsed(hook, code)
        if argument:
            first.values[-1].args.append(argument)
        return ast.copy_location(ast.BoolOp(ast.Or(), [first, code]), code)
    statements = code if isinstance(code, list) else [code]
    return [ast.copy_location(ast.Expr(_parsed(hook, statements[0])), statements[0]), *statements]


def _passed_to(call: str, unless: str, value: ast.expr) -> Any:
    outer = _parsed(call, value)
    outer.args.append(value)
    if not isinstance(value, ast.Name):
        return outer
    is_known = ast.copy_location(ast.Compare(value, [ast.Is()], [_parsed(unless, value)]), value)
    return ast.copy_location(ast.IfExp(is_known, value, outer), value)


def _with_condition(hook: str, loop: ast.comprehension) -> ast.comprehension:
    changed = copy.copy(loop)
    changed.ifs = [_parsed(f"not ({hook})", loop.iter), *loop.ifs]
    return changed
