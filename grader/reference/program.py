"""A program as a reference."""

import ast
import copy

from grader.source import definitions
from grader.source.program import Unparsable
from grader.source.programs import as_function
from grader.spec.model import Problem


def program_tree(statements: list[ast.stmt], path: str, problem: Problem) -> ast.Module:
    """The program as a function, and beside it the functions that the spec names, with all that they use."""
    from grader.reference.notebook import hook_names  # slow to import, and only some references need it

    hooks = hook_names(problem)
    own = [(path, each) for each in statements if getattr(each, "name", None) not in hooks]
    beside = copy.deepcopy(definitions.needed(statements, [*hooks, "*"])) if hooks else []
    try:
        function = [each for _, each in as_function(definitions.unguarded(own))]
    except Unparsable as error:
        raise SyntaxError(error.reason.removeprefix("SyntaxError: "), (path, error.spot[1], 0, "")) from None
    return ast.Module([*function, *beside], [])


def starter_for(problem: Problem) -> str:
    reads = f"read {', '.join(problem.inputs)} with input(), and " if problem.inputs else ""
    return f"# {problem.program}: {reads}print the answer.\nraise NotImplementedError\n"
