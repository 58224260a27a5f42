"""Whether two files hold the same solution, whatever their layout, comments and docstrings."""

import ast
from collections.abc import Iterable

from grader.records.suite import Instructions
from grader.source import definitions

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def essence(statements: list[ast.stmt], functions: list[str]) -> tuple[str, ...]:
    """Equal for two files only if their functions do the same. Tests and other problems' code are left out."""
    needed = set(definitions.needed(statements, functions))
    # Any statement might change a variable, so only code that reads none can be compared apart from the rest.
    reads_variables = not all(isinstance(each, (*_DEFINITIONS, ast.Import, ast.ImportFrom)) for each in needed)
    has_globals = any(isinstance(node, ast.Global) for statement in statements for node in ast.walk(statement))
    if not reads_variables and not has_globals:
        statements = [statement for statement in statements if statement in needed or _imports_everything(statement)]
    return _words([statement for statement in statements if not definitions.is_main_guard(statement)])


def is_starter(statements: list[ast.stmt], instructions: Instructions) -> bool:
    """Whether the problem's functions are as they were given. The file may hold other parts too."""
    starter = _starter(instructions)
    if instructions.subject == "variable":
        mine, given = (_makers(each, instructions.functions[0]) for each in (statements, starter))
        return bool(given) and _has_gap(given) and _words(mine) == _words(given)
    lengths = _lengths(starter)
    # The lengths spare nearly every submission the full comparison.
    if not lengths.items() <= _lengths(statements).items() or not lengths.keys() & instructions.functions:
        return False
    if has_starter_functions(statements, instructions):
        return True
    # A handout gives the imports and data that a starter uses.
    mine, given = (_last_definitions(each, lengths) for each in (statements, starter))
    return _has_gap(given) and _words(mine) == _words(given) and _is_only_defined(statements, instructions.functions)


def _makers(statements: list[ast.stmt], name: str) -> list[ast.stmt]:
    return [each for each in statements if name in definitions.bound_names(each) | definitions.changed_names(each)]


def _last_definitions(statements: list[ast.stmt], names: Iterable[str]) -> list[ast.stmt]:
    last: dict[str, ast.stmt] = {each.name: each for each in statements if isinstance(each, _DEFINITIONS)}
    return [last[name] for name in names]


def _is_only_defined(statements: list[ast.stmt], names: list[str]) -> bool:
    return all(isinstance(each, _DEFINITIONS) for name in names for each in _makers(statements, name))


def _has_gap(statements: list[ast.stmt]) -> bool:
    """Whether there is a `...` or a NotImplementedError where code is to go."""
    nodes = [node for statement in statements for node in ast.walk(statement)]
    holders = [node.value for node in nodes if isinstance(node, ast.Assign | ast.Expr | ast.Return)]
    return any(getattr(node, "id", "") == "NotImplementedError" for node in nodes) or any(
        isinstance(value, ast.Constant) and value.value is ... for value in holders
    )


def is_all_starter(statements: list[ast.stmt], instructions: Instructions) -> bool:
    """Whether a program is the starter from first to last."""
    starter = [each for _, each in definitions.unguarded([("", each) for each in _starter(instructions)])]
    return len(statements) == len(starter) and _words(statements) == _words(starter)


def has_starter_functions(statements: list[ast.stmt], instructions: Instructions) -> bool:
    """Whether the problem's functions, and all that they use, are as in the starter."""
    mine, given = (
        _words(definitions.needed(each, instructions.functions)) for each in (statements, _starter(instructions))
    )
    return mine == given


def does_nothing(node: object) -> bool:
    """`pass`, `...` or a docstring."""
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))


def _starter(instructions: Instructions) -> list[ast.stmt]:
    try:
        return ast.parse(instructions.starter).body
    except SyntaxError:
        return []


def _lengths(statements: list[ast.stmt]) -> dict[str, int]:
    return {s.name: sum(not does_nothing(step) for step in s.body) for s in statements if isinstance(s, _DEFINITIONS)}


def _imports_everything(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*"


def _words(statements: list[ast.stmt]) -> tuple[str, ...]:
    """The trees written out. There is no recursion, since a long sum is a deep tree."""
    words: list[str] = []
    waiting: list[object] = [statements]
    while waiting:
        item = waiting.pop()
        if isinstance(item, ast.AST):
            words.append(type(item).__name__)
            waiting += [value for _, value in ast.iter_fields(item)]
        elif isinstance(item, list):
            kept = [each for each in item if not does_nothing(each)]
            words.append(f"[{len(kept)}]")
            waiting += kept
        else:
            words.append(hex(item) if type(item) is int else repr(item))  # repr refuses a long integer
    return tuple(words)
