"""Runs the reference over a finished suite, to see whether it is repeatable and which lines it skips."""

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import FrameType
from typing import Any

from grader.oracle.messages import Audited, Tie
from grader.records.suite import Test
from grader.reference.modules import Endless
from grader.reference.reference import Reference
from grader.reference.ties import Ties
from grader.values import Raises, compare, unpack
from grader.values.arrays import unpack_arguments


def audit(reference: Reference, tests: list[Test]) -> Audited:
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
        right = compare.accepts(got, *unpack(test.band))
        changed += not right and not reference.approves(test.arguments, got, unpack(test.expected))
    steps = {step for statement in reference.statements for step in _steps(statement)}
    missed = [step.lineno for step in steps if reached.isdisjoint(range(step.lineno, (step.end_lineno or 0) + 1))]
    ties = list(_graded_ties(reference, tests))
    return Audited(sorted(set(missed)), changed, ties, reference.reload_error)


def _graded_ties(reference: Reference, tests: list[Test]) -> Iterator[Tie]:
    ties = Ties()
    solution = reference.rewritten(ties)

    def changes(test: Test) -> bool:
        with reference.watched(test.arguments, patience=10):
            ties.allow(5 * reference.problem.limits.seconds)
            got = reference.run(solution, unpack_arguments(test.arguments))
        is_right = compare.accepts(got, *unpack(test.band))
        return not (
            is_right or isinstance(got, Raises) or reference.approves(test.arguments, got, unpack(test.expected))
        )

    lines = {line for each in reference.statements for line in range(each.lineno, (each.end_lineno or 0) + 1)}
    for index, (line, choice) in enumerate(ties.choices):
        ties.reversed_choice = index
        with suppress(Endless):  # then the other way is plainly wrong
            if line in lines and (changed := list(filter(changes, tests))):
                simplest = min(changed, key=lambda test: test.simplicity)
                yield Tie(line, choice, len(changed), reference.quoted(simplest.arguments))


def _steps(statement: ast.stmt) -> Iterator[ast.stmt]:
    """The statements inside functions that do something."""
    for function in ast.walk(statement):
        if isinstance(function, ast.FunctionDef):
            for step in (node for part in function.body for node in ast.walk(part) if isinstance(node, ast.stmt)):
                remark = isinstance(step, ast.Expr) and isinstance(step.value, ast.Constant)
                if not remark and not isinstance(step, ast.Global | ast.Nonlocal | ast.Pass):
                    yield step
