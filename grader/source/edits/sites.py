"""The places in a program at which an edit can be made."""

import ast
from collections.abc import Iterator
from typing import Any, TypeVar

from grader.records.program_names import is_program_function
from grader.source.rewriting import called_name

T = TypeVar("T", bound=ast.AST)
# The global that says which of a site's variants is to run.
SWITCH = "__variant__"
_LOAD = ast.Load()
_FIXED_FIELDS = ("annotation", "returns", "decorator_list", "format_spec", "pattern", "bases", "type_params", "type")


class Scope:
    """The variables that an edit in one function may use, and the numbers and strings of the whole program."""

    def __init__(self, function: ast.FunctionDef | None, constants: list[Any], module_names: set[str]) -> None:
        self.function, self.constants, self.module_names = function, constants, module_names
        self.prints_its_answer = function is not None and is_program_function(function.name)
        nodes = list(ast.walk(function)) if function else []
        self.parameters = [each.arg for each in function.args.args] if function else []
        stored = (node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
        self.variables = list(dict.fromkeys([*(node.arg for node in nodes if isinstance(node, ast.arg)), *stored]))


class Site:
    """An expression, or a statement together with the one after it. `statement` is the innermost that holds it."""

    def __init__(
        self, step: int, parent: ast.AST, field: str, index: int | None, statement: ast.stmt, scope: Scope
    ) -> None:
        self.step, self.parent, self.field, self.index = step, parent, field, index
        self.statement, self.scope = statement, scope
        self._held = getattr(parent, field)
        self.node: Any = self._held if index is None else self._held[index]
        self.is_statement = isinstance(self.node, ast.stmt)
        self.following: list[ast.stmt] = (
            self._held[index + 1 : index + 2] if self.is_statement and index is not None else []
        )
        self._place = {
            name: getattr(self.node, name) for name in ("lineno", "col_offset", "end_lineno", "end_col_offset")
        }

    def new(self, kind: type[T], *fields: Any) -> T:
        """A node that stands at this place."""
        return kind(*fields, **self._place)

    def name(self, name: str) -> ast.Name:
        return self.new(ast.Name, name, _LOAD)

    def constant(self, value: Any) -> ast.Constant:
        return self.new(ast.Constant, value)

    def call(self, function: str, *arguments: ast.expr) -> ast.Call:
        return self.new(ast.Call, self.name(function), list(arguments), [])

    def member(self, owner: ast.expr, name: str) -> ast.Attribute:
        return self.new(ast.Attribute, owner, name, _LOAD)

    def method(self, owner: ast.expr, name: str, *arguments: ast.expr) -> ast.Call:
        return self.new(ast.Call, self.member(owner, name), list(arguments), [])

    def item(self, owner: ast.expr, key: ast.expr) -> ast.Subscript:
        return self.new(ast.Subscript, owner, key, _LOAD)

    def put(self, replacement: Any) -> None:
        """An expression, or the statements for this one and the next. None puts back what was there."""
        if replacement is None:
            held = self._held
        elif self.index is None:
            held = replacement
        else:
            middle = (replacement or [self.new(ast.Pass)]) if self.is_statement else [replacement]
            held = [*self._held[: self.index], *middle, *self._held[self.index + 1 + len(self.following) :]]
        setattr(self.parent, self.field, held)

    def switch(self, replacements: list[Any], first: int = 0) -> Any:
        """One replacement that runs whichever of them SWITCH names, so that all are compiled at once."""
        if len(replacements) == 1:
            return (replacements[0] or [self.new(ast.Pass)]) if self.is_statement else replacements[0]
        half = len(replacements) // 2
        test = self.new(ast.Compare, self.name(SWITCH), [ast.Lt()], [self.constant(first + half)])
        branches = self.switch(replacements[:half], first), self.switch(replacements[half:], first + half)
        return [self.new(ast.If, test, *branches)] if self.is_statement else self.new(ast.IfExp, test, *branches)


def changed(node: T, **fields: Any) -> T:
    """A shallow copy with other values in those fields."""
    copy = type(node).__new__(type(node))
    vars(copy).update(vars(node), **fields)
    return copy


def without(items: list[Any], index: int) -> list[Any]:
    return [*items[:index], *items[index + 1 :]]


def constants_in(statements: list[ast.stmt]) -> list[Any]:
    """Numbers and short strings, each once."""
    values = (node.value for each in statements for node in ast.walk(each) if isinstance(node, ast.Constant))
    is_program = any(is_program_function(getattr(each, "name", "")) for each in statements)
    longest = 200 if is_program else 30  # a program prints whole sentences
    return list(dict.fromkeys(v for v in values if type(v) in (int, float) or (type(v) is str and len(v) <= longest)))


def sites_in(statements: dict[int, ast.stmt], module_names: set[str]) -> list[Site]:
    """`statements` are top-level ones, by step. Those are edited inside, and never replaced."""
    scope = Scope(None, constants_in(list(statements.values())), module_names)
    return [site for step, statement in statements.items() for site in _inside(step, statement, statement, scope)]


def _inside(step: int, parent: ast.AST, statement: ast.stmt, scope: Scope) -> Iterator[Site]:
    if isinstance(parent, ast.FunctionDef) and scope.function is None:
        scope = Scope(parent, scope.constants, scope.module_names)
    for field, held in ast.iter_fields(parent):
        children = enumerate(held) if isinstance(held, list) else [(None, held)]
        is_fixed = field in _FIXED_FIELDS and not (field == "format_spec" and scope.prints_its_answer)
        for index, node in () if is_fixed else children:
            if not isinstance(node, ast.AST) or not node._fields or _is_remark(node):
                continue
            holder = node if isinstance(node, ast.stmt) else statement
            is_printed_text = scope.prints_its_answer and isinstance(node, ast.Constant)
            if is_printed_text or _can_be_replaced(node, parent, field):
                yield Site(step, parent, field, index, holder, scope)
            if not isinstance(node, ast.Raise | ast.Assert) and (scope.prints_its_answer or not _is_print(node)):
                yield from _inside(step, node, holder, scope)


def _can_be_replaced(node: ast.AST, parent: ast.AST, field: str) -> bool:
    if isinstance(node, ast.stmt):
        return not isinstance(parent, ast.ClassDef) and not isinstance(
            node, ast.Global | ast.Nonlocal | ast.Import | ast.ImportFrom
        )
    if not isinstance(node, ast.expr) or isinstance(getattr(node, "ctx", _LOAD), ast.Store | ast.Del):
        return False
    has_slices = isinstance(node, ast.Tuple) and any(isinstance(each, ast.Slice) for each in node.elts)
    is_only_syntax = has_slices or isinstance(node, ast.Slice | ast.Starred) or isinstance(parent, ast.JoinedStr)
    return not is_only_syntax and field not in ("func", "format_spec")


def _is_remark(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_print(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and called_name(node.value.func) == "print"
