"""Replaces the calls of `get_ipython()` that stand for magics and shell lines."""

import ast
from collections.abc import Callable

from msgspec import Struct

from grader.source.notebooks.resets import Reset


class Magic(Struct, frozen=True):
    name: str
    arguments: str
    line: int
    # Whether its value is given a name.
    is_assigned: bool = False
    # None for a line magic.
    body: str | None = None


def magic_in(statement: ast.stmt) -> Magic | None:
    """The magic that the statement calls, if it does nothing else but assign the result."""
    if not isinstance(statement, ast.Expr | ast.Assign | ast.AnnAssign):
        return None
    line, is_assigned = statement.lineno, not isinstance(statement, ast.Expr)
    match _ipython_call(statement.value):
        case ["run_cell_magic", name, arguments, body]:
            return Magic(name, arguments, line, is_assigned, body)
        case ["run_line_magic", name, arguments]:
            return Magic(name, arguments, line, is_assigned)
        case ["magic", command]:  # as IPython 5 wrote it
            name, _, arguments = command.removeprefix("%").partition(" ")
            return Magic(name, arguments, line, is_assigned)
        case ["system" | "getoutput" | "show_usage", *_]:
            return Magic("sx", "", line, is_assigned)
    return None


def _ipython_call(value: ast.expr | None) -> list[str]:
    """The method and the arguments of `get_ipython().method("text", ...)`, or nothing."""
    match value:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython"), []), method), arguments, []):
            texts = [each.value for each in arguments if isinstance(each, ast.Constant) and isinstance(each.value, str)]
            if len(texts) == len(arguments):
                return [method, *texts]
    return []


def expanded(statements: list[ast.stmt], expand: Callable[[Magic], list[ast.stmt]]) -> list[ast.stmt]:
    """`expand` gives a magic's statements. If the last is an expression, that is the magic's value."""
    result: list[ast.stmt] = []
    for statement in statements:
        magic = magic_in(statement)
        if magic is None:
            _expand_blocks(statement, expand)
            result.append(statement)
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            result += _assigned(statement, expand(magic))
        else:
            result += expand(magic)
    return result


def _expand_blocks(statement: ast.stmt, expand: Callable[[Magic], list[ast.stmt]]) -> None:
    for part in (statement, *getattr(statement, "handlers", ()), *getattr(statement, "cases", ())):
        for field in ("body", "orelse", "finalbody"):
            if block := getattr(part, field, None):
                inner = [each for each in expanded(block, expand) if not isinstance(each, Reset)]
                setattr(part, field, inner or [ast.copy_location(ast.Pass(), block[0])])


def _assigned(assignment: ast.Assign | ast.AnnAssign, statements: list[ast.stmt]) -> list[ast.stmt]:
    if statements and isinstance(statements[-1], ast.Expr):
        assignment.value = statements[-1].value
        return [*statements[:-1], assignment]
    assignment.value = ast.copy_location(ast.Constant(None), assignment)
    return [*statements, assignment]
