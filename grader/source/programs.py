"""Makes a program into a function, so that it can be called, probed and edited as any solution is.

Its statements keep their lines, and its names are declared `global`, so it behaves as it does at the top level.
"""

import ast
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from grader.records.program_names import IMPORT_ALL, PROGRAM, cell_function
from grader.source.program import Unparsable

# Each with the name of its file or cell.
Statements = list[tuple[str, ast.stmt]]
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def as_function(statements: Statements) -> Statements:
    """The definition of PROGRAM, after what it needs. Raises Unparsable for what Python would refuse to compile."""
    top = _TopLevel([node for _, each in statements for node in ast.walk(each)])
    futures = [pair for pair in statements if _is_future(pair[1])]
    cells = [(file, [each for _, each in group]) for file, group in groupby(statements, lambda pair: pair[0])]
    if len(cells) == 1:
        return [*futures, (cells[0][0], _function(PROGRAM, *cells[0], top))]
    functions = [(file, _function(cell_function(index), file, body, top)) for index, (file, body) in enumerate(cells)]
    # On line 0, which is no line of the student's.
    (whole,) = ast.parse(f"def {PROGRAM}(): " + "; ".join([*(f"{each.name}()" for _, each in functions), "pass"])).body
    return [*futures, *functions, ("<cells>", ast.increment_lineno(whole, -1))]


def as_top_level(statements: Statements) -> Statements:
    """The reverse, as far as reading the code goes."""
    functions = [(file, each) for file, each in statements if isinstance(each, ast.FunctionDef) and each.lineno]
    return [(file, _as_written(each)) for file, function in functions for each in function.body[1:]]


def _as_written(statement: ast.stmt) -> ast.stmt:
    match statement:
        case ast.ImportFrom(module=module, level=level, names=[ast.alias(asname="__origin__") as alias]):
            star = ast.copy_location(ast.alias("*"), alias)
            return ast.copy_location(ast.ImportFrom(module, [star], level), statement)
    return statement


def _is_future(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == "__future__"


def _function(name: str, file: str, statements: list[ast.stmt], top: "_TopLevel") -> ast.FunctionDef:
    module = ast.Module(statements, [])
    names = sorted(_top_level_names(module, file))
    docstring = ast.get_docstring(module, clean=False) if "__doc__" in top.read else None
    lines = [f"global {', '.join(['__doc__', *names])}", *([f"__doc__ = {docstring!r}"] if docstring else [])]
    (function,) = _at(statements[0], f"def {name}(): {'; '.join(lines)}")
    function.body += top.generic_visit(module).body  # type: ignore[attr-defined]
    function.end_lineno, function.end_col_offset = max((each.end_lineno, each.end_col_offset) for each in statements)
    return function  # type: ignore[no-any-return]


def _top_level_names(module: ast.Module, file: str) -> set[str]:
    """All that it binds, and others too, which does no harm. Only the compiler finds a `return` outside a function."""
    try:
        code = compile(module, file, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise Unparsable(f"{type(error).__name__}: {error.msg}", (file, error.lineno or 1)) from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise Unparsable(f"Python cannot read this file ({error or type(error).__name__})", (file, 1)) from None
    assigned = (node.target.id for node in ast.walk(module) if isinstance(node, ast.NamedExpr))
    return {name for name in (*code.co_names, *assigned) if name.isidentifier()} - {"__doc__"}


def _at(place: ast.stmt | ast.expr, source: str) -> list[Any]:
    """Statements that stand at a place."""
    statements = ast.parse(source).body
    for node in (node for each in statements for node in ast.walk(each)):
        ast.copy_location(node, place)
    return statements


class _TopLevel(ast.NodeTransformer):
    """Changes what means something else in a function, or is not allowed there."""

    def __init__(self, nodes: list[ast.AST]) -> None:
        """`nodes` are all of the program's."""
        self.read = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
        self.defined = {node.name for node in nodes if isinstance(node, _SCOPES)}
        self.depth = 0
        # Those around the node that is being visited.
        self.tries: list[ast.Try] = []

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.expr):  # without recursion, since a long sum is a deep tree
            for each in ast.walk(node) if not self.depth else ():
                _use_globals(each, self.defined)
            return node
        if _is_pause(node, self.read, self.tries):
            (attempt,) = _at(node, "try: pass\nexcept EOFError: pass")  # type: ignore[arg-type]
            attempt.body = [node]
            return attempt
        outside = self.depth, self.tries
        if isinstance(node, _SCOPES):
            self.depth += 1
        elif isinstance(node, ast.Try):
            self.tries = [*self.tries, node]
        self.generic_visit(node)
        self.depth, self.tries = outside
        return node if self.depth else list(_replaced(node)) or node


def _is_pause(node: ast.AST, read: set[str], tries: list[ast.Try]) -> bool:
    """Whether it only waits for Enter. In a `try`, a read whose result is not used may be counting lines."""
    match node:
        case ast.Expr(value=ast.Call(func=ast.Name(id="input"), args=prompt)):
            is_unused = True
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call(func=ast.Name(id="input"), args=prompt)):
            is_unused = name not in read
        case _:
            return False
    caught = (ast.unparse(handler.type) for each in tries for handler in each.handlers if handler.type)
    return is_unused and bool(prompt or not tries) and not any("EOFError" in kinds for kinds in caught)


def _use_globals(node: ast.AST, defined: set[str]) -> None:
    """At the top level, the local names are the global ones."""
    match node:
        case ast.Call(func=ast.Name(id=name)) if name in defined:
            pass
        case ast.Call(func=ast.Name(id="locals" | "vars") as function, args=[]):
            function.id = "globals"
        case ast.Call(func=ast.Name(id="exec"), args=[_], keywords=[]):
            node.args.append(_at(node, "globals()")[0].value)


def _replaced(node: ast.AST) -> Iterator[ast.stmt]:
    """What stands for a top-level statement in a function; nothing if it can stay."""
    match node:
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            yield ast.copy_location(ast.Assign([target], value), node)
        case ast.AnnAssign() | ast.Global() | ast.ImportFrom(module="__future__"):
            yield ast.copy_location(ast.Pass(), node)
        case ast.ImportFrom(names=[ast.alias(name="*")]):
            origin = "." * node.level + (node.module or "")
            yield from _at(node, f"from {origin} import __name__ as __origin__; {IMPORT_ALL}(__origin__)")
