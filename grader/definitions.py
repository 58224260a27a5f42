"""Which top-level statements of a module a name depends on."""

import ast
import dis
from collections.abc import Iterable, Iterator
from types import CodeType

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def is_main_guard(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and ast.unparse(statement.test) in (
        "__name__ == '__main__'",
        "'__main__' == __name__",
    )


def bound_names(node: ast.AST) -> Iterator[str]:
    """The module's names that a statement defines, or changes an item or attribute of."""
    if isinstance(node, _SCOPES):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, ast.Name | ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store):
        while isinstance(node, ast.Subscript | ast.Attribute):
            node = node.value
        if isinstance(node, ast.Name):
            yield node.id
    elif not isinstance(node, ast.Lambda | ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from bound_names(child)


def used_names(statement: ast.stmt) -> set[str]:
    """The global names that a statement reads. The compiler knows which names are local."""

    def read(code: CodeType) -> Iterator[str]:
        yield from (step.argval for step in dis.get_instructions(code) if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                yield from read(constant)

    return set(read(compile(ast.Module([statement], []), "<names>", "exec", dont_inherit=True)))


def needed(statements: list[ast.stmt], names: Iterable[str]) -> list[ast.stmt]:
    """The statements that define the names and all that they use, in order."""
    waiting = {s: set(bound_names(s)) for s in statements if not is_main_guard(s)}
    wanted, chosen = set(names), set()
    while found := [statement for statement, bound in waiting.items() if bound & wanted]:
        for statement in found:
            del waiting[statement]
            chosen.add(statement)
            wanted |= used_names(statement)
    return [statement for statement in statements if statement in chosen]
