"""Runs the reference over a finished suite, to see whether it is repeatable and which lines it skips."""

import ast
import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any

from grader import compare
from grader.arrays import unpack_arguments
from grader.oracle.messages import Audited
from grader.oracle.reference import Reference
from grader.suite import Test
from grader.values import unpack


def audit(reference: Reference, tests: list[Test]) -> Audited:
    reached: set[int] = set()

    def trace(frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code.co_filename != reference.path:
            return None
        reached.add(frame.f_lineno)
        return trace

    changed = 0
    for test in reversed(tests):
        with reference.watched(patience=10):
            sys.settrace(trace)
            got = reference.run(reference.solution, unpack_arguments(test.arguments))
            sys.settrace(None)
        right = compare.accepts(got, *unpack(test.band))
        changed += not right and not reference.approves(test.arguments, got, unpack(test.expected))
    steps = {step for statement in reference.statements for step in _steps(statement)}
    missed = [step.lineno for step in steps if reached.isdisjoint(range(step.lineno, (step.end_lineno or 0) + 1))]
    return Audited(sorted(set(missed)), changed)


def _steps(statement: ast.stmt) -> Iterator[ast.stmt]:
    """The statements inside functions that do something."""
    for function in ast.walk(statement):
        if isinstance(function, ast.FunctionDef):
            for step in (node for part in function.body for node in ast.walk(part) if isinstance(node, ast.stmt)):
                remark = isinstance(step, ast.Expr) and isinstance(step.value, ast.Constant)
                if not remark and not isinstance(step, ast.Global | ast.Nonlocal | ast.Pass):
                    yield step
