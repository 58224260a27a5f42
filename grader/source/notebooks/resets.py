"""`%reset`, which forgets every name but those that an earlier answer needs.

A notebook with several problems may have a reset between them, and each answer is still graded.
"""

import ast

from grader.source import definitions
from grader.source.program import on_line

Statements = list[tuple[str, ast.stmt]]


class Reset(ast.Pass):
    """Keeps the place of a `%reset` until all cells are read."""


def forgetting(name: str) -> str:
    """Code that deletes a name, if it is there."""
    return f"try:\n del {name}\nexcept NameError:\n pass"


def applied(statements: Statements) -> Statements:
    """With deletions in the place of each reset."""
    places = [index for index, (_, statement) in enumerate(statements) if isinstance(statement, Reset)]
    if not places:
        return statements
    last = {name: index for index, (_, each) in enumerate(statements) for name in definitions.bound_names(each)}
    result: Statements = []
    kept, start = {"*"}, 0
    for place in places:
        before = [each for _, each in statements[start:place]]
        for statement in before:
            bound = list(definitions.bound_names(statement))
            if _defines_function(statement) and any(last[name] < place for name in bound):
                kept.update(bound, (node.id for node in ast.walk(statement) if isinstance(node, ast.Name)))
        names = {name for each in before for name in definitions.bound_names(each)} - kept
        source, reset = statements[place]
        deletions = on_line(ast.parse("\n".join(map(forgetting, sorted(names)))).body, reset.lineno)
        result += statements[start:place] + [(source, each) for each in deletions]
        start = place + 1
    return result + statements[start:]


def _defines_function(statement: ast.stmt) -> bool:
    kinds = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda
    return any(isinstance(node, kinds) for node in ast.walk(statement))
