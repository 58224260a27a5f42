"""Runs the instructor's file, its doctests and its tests, and keeps the calls that they make of the exercise."""

import ast
import copy
import doctest
import functools
import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from types import ModuleType
from typing import Any

import numpy as np
from msgspec import Struct

from grader.authoring.drafting.running import EXAMPLE_STEPS, FILE, Arguments, TooSlow, traced
from grader.authoring.drafting.solution import Definition, Solution
from grader.calling.special import SPECIAL
from grader.errors import GradeError
from grader.reference.modules import MODULE
from grader.source import definitions
from grader.source.reference_lines import is_notebook

CONSTRUCTOR = "__init__"
MOST_CALLS = 60


class Example(Struct):
    """A call of the function; or of the constructor, with the calls then made on that object."""

    arguments: Arguments
    calls: list[tuple[str, Arguments]] = []


class Recorder:
    def __init__(self, solution: Solution) -> None:
        self.solution = solution
        self.examples: list[Example] = []
        self._module = sys.modules[MODULE] = ModuleType(MODULE)
        self._module.__file__ = solution.path.name
        self._objects: list[tuple[Any, Example]] = []
        self._room, self._is_inside = MOST_CALLS, False

    def load(self) -> Any:
        """Runs it all, and gives the function or class."""
        solution, names = self.solution, vars(self._module)
        for statement in self._statements():
            self._run(statement)
            if statement is solution.definition:
                exercise = names[solution.name]
                names[solution.name] = self._watched_class(exercise) if solution.is_class else self._watched(exercise)
        for statement in self._tests():
            self._run(statement)
        self._room, names[solution.name] = 0, exercise
        return exercise

    def _statements(self) -> list[ast.stmt]:
        body = [each for _, each in definitions.unguarded([("", each) for each in self.solution.tree.body])]
        if not is_notebook(self.solution.path):
            return body
        # A notebook's other cells may take minutes.
        users = [each for each in body if self.solution.name in definitions.used_names(each)]
        names = {self.solution.name}.union(*map(definitions.used_names, users))
        wanted = {*users, *definitions.needed(body, names)}
        return [each for each in body if each in wanted]

    def _tests(self) -> list[ast.stmt]:
        tree = self.solution.tree
        sources = [f"{each.name}()" for each in tree.body if isinstance(each, Definition) and each.name[:4] == "test"]
        for text in [ast.get_docstring(tree) or "", *self.solution.docstrings]:
            with suppress(ValueError):
                sources += [example.source for example in doctest.DocTestParser().get_examples(text)]
        statements = []
        for source in sources:
            with suppress(SyntaxError):
                statements += ast.parse(source).body
        return statements

    def _run(self, statement: ast.stmt) -> None:
        """An example may fail, or be meant to. What the exercise needs may not."""
        try:
            with traced(EXAMPLE_STEPS):
                exec(compile(ast.Module([statement], []), FILE, "exec", dont_inherit=True), vars(self._module))
        except (Exception, SystemExit, TooSlow) as error:
            if statement in self.solution.statements:
                does = "takes too long" if isinstance(error, TooSlow) else f"raised {type(error).__name__}: {error}"
                raise GradeError(f"`{ast.unparse(statement).splitlines()[0][:80]}` {does}") from None

    def _watched_class(self, kind: type) -> type:
        for name, member in list(vars(kind).items()):
            if inspect.isfunction(member) and (name == CONSTRUCTOR or is_public(name)):
                setattr(kind, name, self._watched(member, name))
        return kind

    def _watched(self, function: Callable[..., Any], method: str = "") -> Callable[..., Any]:
        @functools.wraps(function)
        def watched(*values: Any, **named: Any) -> Any:
            if self._is_inside or not self._room:
                return function(*values, **named)
            self._is_inside = True
            try:
                with suppress(TypeError):
                    self._keep(method, dict(inspect.signature(function).bind(*values, **named).arguments))
                return function(*values, **named)
            finally:
                self._is_inside = False

        return watched

    def _keep(self, method: str, arguments: Arguments) -> None:
        self._room -= 1
        target = arguments.pop(next(iter(arguments))) if method else None
        arguments = {name: _copied(value) for name, value in arguments.items()}
        if method in ("", CONSTRUCTOR):
            self.examples.append(Example(arguments))
            self._objects.append((target, self.examples[-1]))
            return
        example = next((example for each, example in self._objects if each is target), None)
        if example is None:  # its class has no constructor of its own
            self.examples.append(example := Example({}))
            self._objects.append((target, example))
        example.calls.append((method, arguments))


def is_public(method: str) -> bool:
    return method in SPECIAL or not method.startswith("_")


def _copied(value: Any) -> Any:
    """With Python's own numbers in the place of NumPy's."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, dict):
        return {_copied(key): _copied(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return tuple(map(_copied, value)) if isinstance(value, tuple) else list(map(_copied, value))
    return copy.deepcopy(value)
