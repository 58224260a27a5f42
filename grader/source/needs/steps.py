"""A program's top level as the steps that can be run or left out one by one."""

import ast
from collections.abc import Iterator

from grader.records.places import Spot
from grader.source.definitions import is_main_guard
from grader.source.needs.reader import usage_of

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)


class Step:
    def __init__(self, file: str, statement: ast.stmt, *, is_given: bool, is_guarded: bool) -> None:
        """A given step is the course's own. A guarded one is under `if __name__ == "__main__"`."""
        self.file, self.statement, self.is_given, self.is_guarded = file, statement, is_given, is_guarded
        self.usage = usage_of(statement)

    @property
    def spot(self) -> Spot:
        return self.file, self.statement.lineno

    def imports(self) -> set[str]:
        """Those inside its functions too."""
        return {path for usage in self.usage.now_and_later() for path in usage.imports}

    @property
    def always_binds(self) -> bool:
        """Whether each name that it may bind is surely bound, unless it fails."""
        return isinstance(self.statement, (*DEFINITIONS, *IMPORTS, ast.Assign, ast.AnnAssign))


def steps_of(statements: list[tuple[str, ast.stmt]], *, is_given: bool = False) -> list[Step]:
    return [
        Step(file, part, is_given=is_given, is_guarded=is_guarded)
        for file, statement in statements
        for part, is_guarded in _parts(statement, is_guarded=False)
    ]


def _parts(statement: ast.stmt, *, is_guarded: bool) -> Iterator[tuple[ast.stmt, bool]]:
    if isinstance(statement, ast.If) and is_main_guard(statement):
        for inner in statement.body:
            yield from _parts(inner, is_guarded=True)
        for inner in statement.orelse:
            yield from _parts(inner, is_guarded=is_guarded)
    elif isinstance(statement, ast.Import):  # `import seaborn, numpy` must not lose numpy
        yield from ((ast.copy_location(ast.Import([alias]), statement), is_guarded) for alias in statement.names)
    elif not _does_nothing(statement):
        yield statement, is_guarded


def _does_nothing(statement: ast.stmt) -> bool:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or isinstance(statement, ast.Pass)


def copied(statement: ast.stmt) -> tuple[str, str] | None:
    """The two names of `new = old` or `new = old.copy()`."""
    match statement:
        case ast.Assign([ast.Name(new)], ast.Name(old) | ast.Call(ast.Attribute(ast.Name(old), "copy"), [])):
            return new, old
    return None
