"""Puts the reference's version of earlier parts in the place of a student's own."""

import ast
import builtins
from collections.abc import Callable
from typing import Any

from grader.records.helper import Helper
from grader.source.needs.steps import DEFINITIONS, copied, steps_of
from grader.source.program import Program

_FETCH = "__reference__"


class _Namespace(dict[str, Any]):
    """A helper's own globals, so that none clashes with the student's. Other parts are looked up in their module."""

    def __init__(self, other_parts: dict[str, Callable[[], Any]]) -> None:
        super().__init__(__name__="reference")
        self.other_parts = other_parts

    def __missing__(self, name: str) -> Any:
        return self.other_parts[name]()


def borrow(program: Program, helpers: list[Helper]) -> None:
    """Changes the program's statements. Those of the student's keep their places."""
    sources = {name: helper.source for helper in helpers for name in helper.names}
    namespaces: dict[str, _Namespace] = {}

    def fetch(name: str, /, **other_parts: Callable[[], Any]) -> Any:
        if (source := sources[name]) not in namespaces:
            namespace = _Namespace(other_parts)
            exec(compile(source, "<reference>", "exec", dont_inherit=True), namespace)
            namespaces[source] = namespace
        return namespaces[source][name]

    setattr(builtins, _FETCH, fetch)
    for helper in helpers:
        lookups = "".join(f", {other}=lambda: {other}" for other in helper.reads)
        for name in helper.names:
            program.statements = _with_binding(program.statements, name, f"{name} = {_FETCH}({name!r}{lookups})")


def _with_binding(statements: list[tuple[str, ast.stmt]], name: str, binding: str) -> list[tuple[str, ast.stmt]]:
    """The binding replaces each definition of the name. It also follows the last statement that makes its value."""

    def placed(code: str, file: str, statement: ast.stmt) -> tuple[str, ast.stmt]:
        (new,) = ast.parse(code).body
        return file, ast.increment_lineno(new, statement.lineno - 1)

    changed, after_last = [], 0
    for place in statements:
        statement = place[1]
        is_definition = isinstance(statement, DEFINITIONS) and statement.name == name
        changed.append(placed(binding, *place) if is_definition else place)
        if any(name in step.usage.binds | step.usage.changes() for step in steps_of([place]) if not step.is_guarded):
            after_last = len(changed)
    if statements:
        last = statements[max(after_last - 1, 0)]
        # After `w_fit = w`, later parts may go on with either name.
        originals = [pair[1]] if (pair := copied(last[1])) and pair[0] == name else []
        lines = [binding, *(f"{original} = {name}" for original in originals)]
        changed[after_last:after_last] = [placed(line, *last) for line in lines]
    return changed
