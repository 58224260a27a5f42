"""What a notebook's code expects of IPython while it runs. Magics that need nothing here are gone by now."""

import ast
import builtins
from types import ModuleType
from typing import Any

from grader.source.parsing import Program

# inspect.CO_COROUTINE
_IS_COROUTINE = 0x80


def install(module: ModuleType, program: Program) -> None:
    """Gives a notebook or its export IPython's names. Call it in the student's folder, before importing libraries."""
    if program.is_ipython:
        vars(builtins)["display"] = display


def compiler_flags(program: Program) -> int:
    """What `run_statement` starts with. Anything else that compiles a statement needs them too, for `await`."""
    return ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if program.is_ipython else 0


def run_statement(statement: ast.stmt, name: str, namespace: dict[str, Any], flags: int) -> None:
    """Compiles and runs one top-level statement of the file or cell `name`."""
    code = compile(ast.Module([statement], []), name, "exec", flags=flags, dont_inherit=True)
    result = eval(code, namespace)
    if code.co_flags & _IS_COROUTINE:
        import asyncio

        asyncio.run(result)


def display(*objects: object, **options: object) -> None:
    """Prints each object, as IPython does in a terminal."""
    for each in objects:
        print(repr(each))
