"""A notebook whose solution is in a `%%writefile` cell hands in the file that it writes."""

import ast
import posixpath
import re

from grader.source.definitions import bound_names
from grader.source.program import Program


def import_written(program: Program, functions: list[str]) -> None:
    """Imports each function that the notebook itself does not define, if just one of its written modules does."""
    modules = {
        posixpath.basename(path).removesuffix(".py"): data
        for path, data in program.written.items()
        if path.endswith(".py") and posixpath.dirname(path) == program.folder
    }
    if not modules:
        return
    defined = {name for _, statement in program.statements for name in bound_names(statement)}
    for function in (name for name in functions if name not in defined):
        definition = rf"^(def|class)\s+{function}\b".encode()
        holders = [name for name, data in modules.items() if re.search(definition, data, re.MULTILINE)]
        if len(holders) == 1:
            statement = ast.fix_missing_locations(ast.ImportFrom(holders[0], [ast.alias(function)], 0))
            program.statements.insert(0, (next(iter(program.sources)), statement))
