"""Calls on an object, written as Python."""

import builtins
import re
from itertools import groupby
from keyword import iskeyword
from typing import Any

from msgspec import Struct

from grader.calling.special import SPECIAL
from grader.records.interface import AN_OBJECT, ANOTHER_OBJECT, ITSELF, OTHER_OBJECT, Method, with_objects
from grader.records.suite import Suite, Test
from grader.values import LEFT_OUT, Raises, unpack
from grader.values.literals import literal

# So many equal calls in a row are written as a loop.
LOOPED = 4
SHOWN_VALUES = 12
_RETURNED = "returned"


class Step(Struct, frozen=True):
    """A line of code with its right answer. The first is the constructor's; one that only turns back has no code."""

    code: str
    answer: Any


def viewed(answer: Any) -> dict[str, Any] | None:
    """What each view shows, if the answer stands for an object."""
    is_object = type(answer) is dict and list(answer) == [AN_OBJECT] and type(answer[AN_OBJECT]) is dict
    return answer[AN_OBJECT] if is_object else None


class CallWriter:
    def __init__(self, suite: Suite, most: int | None = None) -> None:
        """With `most`, a long argument is cut short."""
        assert suite.instructions.interface
        self.interface, self.name = suite.instructions.interface, suite.instructions.functions[0]
        self.decimals, self.most = suite.decimals, most
        word = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", self.name).lower()
        is_taken = (
            iskeyword(word) or hasattr(builtins, word) or word in (self.name, "other", "another", _RETURNED, "random")
        )
        self.variables = (f"my_{word}" if is_taken else word, "other")

    def _texts(self, method: Method, values: list[Any]) -> list[str | None]:
        """None for an argument that is left out."""
        return [
            None if value is LEFT_OUT else self._new(value[1:]) if place in method.objects else self._literal(value)
            for place, value in enumerate(values)
        ]

    def _literal(self, value: Any) -> str:
        return literal(value, most=self.most)

    def _new(self, values: list[Any]) -> str:
        return f"{self.name}({self._arguments(self.interface.constructor, values)})"

    def _arguments(self, method: Method, values: list[Any]) -> str:
        texts = self._texts(method, values)
        gap = min(method.by_position, [*texts, None].index(None))
        named = [f"{name}={text}" for name, text in zip(method.parameters[gap:], texts[gap:]) if text]
        return ", ".join([*filter(None, texts[:gap]), *named])

    def call(self, variable: str, name: str, values: list[Any]) -> str:
        method = self.interface.methods[name]
        if special := SPECIAL.get(name):
            return special.code.format(variable, *self._texts(method, values))
        arguments = self._arguments(method, values)
        if method.kind == "attribute":
            return f"{variable}.{name} = {arguments}" if arguments else f"{variable}.{name}"
        return f"{variable}({arguments})" if name == "__call__" else f"{variable}.{name}({arguments})"

    def view(self, name: str) -> str:
        return self.call(_RETURNED, name, [])

    def steps(self, test: Test) -> list[Step]:
        """One more than there are calls."""
        *given, calls = unpack(test.arguments)
        expected, new = unpack(test.expected), self._new(given)
        if isinstance(expected, Raises):
            return [Step(new, expected)]
        steps, has_other = [Step(f"{self.variables[0]} = {new}", None)], False
        for (current, (name, *values)), answer in zip(with_objects(calls), expected):
            if name == ANOTHER_OBJECT:
                steps.append(Step(f"another = {self._new(values)}", answer))
            elif name != OTHER_OBJECT:
                steps.append(Step(self.call(self.variables[current], name, values), answer))
            else:
                steps.append(Step("" if has_other else f"{self.variables[1]} = {new}", None))
                has_other = True
        return steps

    def opened(self, step: Step) -> list[Step]:
        """A call that returns an object is followed by the calls that look at it."""
        if (views := viewed(step.answer)) is None:
            return [step]
        return [
            Step(f"{_RETURNED} = {step.code}", None),
            *(Step(self.view(name), each) for name, each in views.items()),
        ]

    def value(self, answer: Any, *, rounded: bool = True) -> str:
        """Words for what a call returns, or "raises ..."."""
        if viewed(answer) is not None:
            return f"another `{self.name}`"
        if isinstance(answer, str) and answer == ITSELF:
            return "the object itself"
        return literal(answer, decimals=self.decimals if rounded else None, most=SHOWN_VALUES)

    def script(self, steps: list[Step]) -> list[str]:
        """Lines that run to the end when they are pasted, each with its answer as a remark."""
        lines = []
        for step, run in groupby(each for whole in steps for each in self.opened(whole) if each.code):
            count = len(list(run))
            if isinstance(step.answer, Raises):
                once = ["try:", f"    {step.code}", f"except {step.answer.kinds[0]}:", "    pass  # as it should"]
            elif step.answer in (None, ITSELF) or viewed(step.answer) is not None:
                once = [step.code]
            else:
                once = [f"{step.code}  # {self.value(step.answer)}"]
            # Python's prompt wants an empty line after a block.
            if count >= LOOPED:
                lines += [f"for _ in range({count}):", *(f"    {line}" for line in once), ""]
            else:
                lines += [line for _ in range(count) for line in (once if len(once) == 1 else [*once, ""])]
        return lines

    def transcript(self, test: Test) -> str:
        """As at Python's prompt."""
        lines = []
        for step in (each for whole in self.steps(test) for each in self.opened(whole) if each.code):
            lines.append(f">>> {step.code}")
            if step.answer == ITSELF:
                lines.append("(the object itself)")
            elif viewed(step.answer) is not None:
                lines.append(f"(another {self.name})")
            elif step.answer is not None:
                lines.append(literal(step.answer, decimals=self.decimals, most=10 * SHOWN_VALUES))
        return "\n".join(lines)
