"""Runs one top-level statement."""

import ast
from functools import cache
from typing import Any

from grader.source.program import Program

# inspect.CO_COROUTINE
_IS_COROUTINE = 0x80


def compiler_flags(program: Program) -> int:
    """What `run_statement` starts with. Anything else that compiles a statement needs them too, for `await`."""
    return ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if program.is_ipython else 0


def run_statement(statement: ast.stmt, name: str, namespace: dict[str, Any], flags: int) -> None:
    """Compiles and runs one top-level statement of the file or cell `name`."""
    code = compile(ast.Module([statement], []), name, "exec", flags=flags, dont_inherit=True)
    result = eval(code, namespace)
    if code.co_flags & _IS_COROUTINE:
        _event_loop().run_until_complete(result)


@cache
def _event_loop() -> Any:
    """One for all statements, since a task may be awaited in a later one than made it."""
    import asyncio

    return asyncio.new_event_loop()
