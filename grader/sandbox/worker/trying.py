"""Runs edited versions of a loaded submission, counting their steps, and asks the grader which answers are right."""

import ast
import sys
from collections.abc import Callable
from contextlib import suppress
from types import CodeType, FrameType
from typing import Any

from grader.calling.base import as_answer
from grader.records.places import Spot
from grader.sandbox.worker.loader import Loader
from grader.search.cost import library_cost
from grader.source.needs.steps import DEFINITIONS, IMPORTS, Step
from grader.values import pack_answer
from grader.values.arrays import unpack_arguments

# Gives the verdict on each answer, which comes with the index of its input.
Judge = Callable[[list[tuple[int, bytes]]], list[bool]]
# What a call costs a budget besides its steps. The unit is roughly a microsecond.
CALL_COST = 40
TOO_LONG = b""


class _TooLong(BaseException):
    """Not an Exception, so that the solution is unlikely to catch it."""


class Trials:
    def __init__(
        self,
        loader: Loader,
        steps: dict[int, Step],
        make_function: Callable[[], Callable[..., Any]],
        inputs: list[bytes],
        judge: Judge,
    ) -> None:
        """`make_function` gives what to call, from the module as it then stands."""
        self.steps, self.make_function, self.inputs, self._judge = steps, make_function, inputs, judge
        self.loader, self.namespace = loader, vars(loader.module)
        self.spent = self.steps_taken = self.library_cost = 0
        self.lines: set[Spot] = set()
        self._files, self._limit = {step.file for step in steps.values()}, 0
        self._verdicts: dict[tuple[int, bytes], bool] = {}
        self._long: dict[int, bool] = {}
        self._code = {
            index: self.compiled(index) for index, step in steps.items() if not isinstance(step.statement, IMPORTS)
        }
        # Where it costs little, the top level is run again for each call, which clears what the last edit left.
        is_all_light = all(_is_light(steps[index].statement) for index in self._code)
        self._light = set(self._code) if is_all_light else set()
        self._changed: tuple[int, CodeType] | None = None

    def compiled(self, index: int) -> CodeType:
        step = self.steps[index]
        module = ast.Module([step.statement], [])
        code: CodeType = compile(module, step.file, "exec", self.loader.flags, dont_inherit=True)
        return code

    def use(self, index: int) -> None:
        """From now on, that step runs as its tree now stands. Raises SyntaxError if it cannot."""
        if self._changed and self._changed[0] != index:  # puts back the step that was edited before
            self._changed = self._changed[0], self._code[self._changed[0]]
            with suppress(Exception):
                self._define()
        self._changed = index, self.compiled(index)

    def keep(self, index: int) -> None:
        """The same, for good."""
        self._code[index] = self.compiled(index)
        self._changed = index, self._code[index]

    def measure_libraries(self, test: int) -> None:
        function, arguments = self.make_function(), unpack_arguments(self.inputs[test])
        self.library_cost = library_cost(lambda: _answer(function, arguments), self._files.__contains__)

    def run(self, test: int, limit: int, *, records_lines: bool = False) -> bytes:
        """The packed answer, or TOO_LONG after so many lines."""
        arguments, self.steps_taken, self._limit = unpack_arguments(self.inputs[test]), 0, limit
        self._on_line = self._record if records_lines else self._count
        sys.settrace(self._on_call)
        try:
            self._define()
            value = self.make_function()(*arguments)
        except _TooLong:
            return TOO_LONG
        except BaseException as error:
            value = as_answer(error)
        finally:
            sys.settrace(None)
            self.spent += CALL_COST + self.library_cost + self.steps_taken // 3 + len(self.inputs[test]) // 20
        try:
            return pack_answer(value, max_values=10_000)
        except Exception:
            return TOO_LONG

    def is_long_unedited(self, test: int, limit: int) -> bool:
        if test not in self._long and (edited := self._changed):
            self._changed = edited[0], self._code[edited[0]]
            self._long[test] = self.run(test, limit) == TOO_LONG
            self._changed = edited
        return self._long.get(test, False)

    def _define(self) -> None:
        edited, code = self._changed or (len(self.loader.script.steps), None)
        is_data = code is not None and not isinstance(self.steps[edited].statement, DEFINITIONS)
        for index, original in self._code.items():
            if index == edited or index in self._light or (is_data and index > edited):
                exec(code if code and index == edited else original, self.namespace)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        return self._on_line if frame.f_code.co_filename in self._files else None

    def _count(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.steps_taken += 1
        if self.steps_taken > self._limit:
            raise _TooLong
        return self._on_line

    def _record(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.lines.add((frame.f_code.co_filename, frame.f_lineno))
        return self._count(frame, event, argument)

    def are_right(self, answers: list[tuple[int, bytes]]) -> list[bool]:
        """The grader is asked only about those that it has not yet seen."""
        if new := [each for each in dict.fromkeys(answers) if each not in self._verdicts and each[1] != TOO_LONG]:
            self._verdicts.update(zip(new, self._judge(new)))
            self.spent += 100 + 30 * len(new)
        return [self._verdicts.get(each, False) for each in answers]


def _answer(function: Callable[..., Any], arguments: list[Any]) -> None:
    with suppress(BaseException):
        function(*arguments)


def _is_light(statement: ast.stmt) -> bool:
    if isinstance(statement, DEFINITIONS):
        return True
    has_work = any(isinstance(node, ast.Call | ast.comprehension) for node in ast.walk(statement))
    return isinstance(statement, ast.Assign) and not has_work
