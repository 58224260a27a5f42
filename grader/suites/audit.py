"""Runs the reference over a suite, to see whether it is repeatable, which lines it skips and its ties."""

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import FrameType
from typing import Any

from grader.records.suite import Test
from grader.reference.reference import Reference
from grader.reference.ties import Ties
from grader.source.rewriting import Endless
from grader.values import Raises
from grader.values.arrays import unpack_arguments


def rerun(reference: Reference, tests: list[Test]) -> tuple[list[int], int]:
    """The lines of the solution that no test reaches, and how many answers change in another order."""
    reached: set[int] = set()

    def trace(frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code.co_filename != reference.path:
            return None
        reached.add(frame.f_lineno)
        return trace

    changed = 0
    for test in reversed(tests):
        with reference.watched(test.arguments, patience=10):
            sys.settrace(trace)
            got = reference.run(reference.solution, unpack_arguments(test.arguments))
            sys.settrace(None)
        changed += not reference.is_right(test, got)
    steps = {step for statement in reference.statements for step in _steps(statement)}
    missed = [step.lineno for step in steps if reached.isdisjoint(range(step.lineno, (step.end_lineno or 0) + 1))]
    return sorted(set(missed)), changed


def graded_ties(reference: Reference, tests: list[Test]) -> Iterator[tuple[int, str, int, str]]:
    """For each tie that decides some answers: its line, what is done there, how many tests, and the simplest."""
    ties = Ties()
    solution = reference.rewritten(ties)

    def changes(test: Test) -> bool:
        with reference.watched(test.arguments, patience=10):
            ties.allow(5 * reference.problem.limits.seconds)
            got = reference.run(solution, unpack_arguments(test.arguments))
        return not isinstance(got, Raises) and not reference.is_right(test, got)

    for index, (line, choice) in enumerate(ties.choices):
        ties.reversed_choice = index
        with suppress(Endless):  # then the other way is plainly wrong
            if line in reference.lines and (changed := list(filter(changes, tests))):
                simplest = min(changed, key=lambda test: test.simplicity)
                yield line, choice, len(changed), reference.quoted(simplest.arguments)


def _steps(statement: ast.stmt) -> Iterator[ast.stmt]:
    """The statements inside functions that do something."""
    for function in ast.walk(statement):
        if isinstance(function, ast.FunctionDef):
            for step in (node for part in function.body for node in ast.walk(part) if isinstance(node, ast.stmt)):
                remark = isinstance(step, ast.Expr) and isinstance(step.value, ast.Constant)
                if not remark and not isinstance(step, ast.Global | ast.Nonlocal | ast.Pass):
                    yield step
