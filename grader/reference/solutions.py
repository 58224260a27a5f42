"""The spec's other right solutions, loaded beside the reference so that their rounding error can be allowed for."""

import ast
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from grader.reference.modules import MODULE, SourceFile
from grader.reference.program import program_tree
from grader.reference.reference import Reference
from grader.source import definitions
from grader.source.code_files import read_code
from grader.source.parsing import MAX_REPAIRS, parse_file
from grader.spec.model import Problem, as_list


class Solution(Struct, frozen=True):
    name: str
    plain: Callable[..., Any]
    jittered: Callable[..., Any]


@cache
def other_solutions(reference: Reference) -> list[Solution]:
    """Those that can be loaded. `grade check` reports the rest, when it grades each as a submission."""
    found = []
    for path in reference.solution_paths:
        with suppress(Exception, SystemExit), reference.watched(patience=10):
            source = SourceFile(path, _tree(path, reference.problem), reference.source.workspace, reference.provided)
            reference.jitter.start(0, 0)
            modules = source.load(), source.load(reference.jitter)
            plain, jittered = (reference.entry_in(module, vars(reference.module)) for module in modules)
            found.append(Solution(os.path.basename(path), plain, jittered))
    sys.modules[MODULE] = reference.module
    return found


def _tree(path: str, problem: Problem) -> ast.Module:
    data = Path(path).read_bytes()
    program = parse_file(path, data, read_code(path, data), repairs=MAX_REPAIRS)
    statements = [statement for _, statement in program.statements]
    if problem.program:
        return program_tree(statements, path, problem)
    return ast.Module(definitions.needed(statements, as_list(problem.function)), [])
