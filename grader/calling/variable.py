from collections.abc import Callable
from typing import Any

from grader.calling.base import WayOfCalling
from grader.records.suite import Instructions


class Variable(WayOfCalling):
    """Nothing is called: the answer is the value that a name has at the end of the file."""

    needs_callables = False

    @staticmethod
    def applies_to(instructions: Instructions) -> bool:
        return instructions.subject == "variable"

    def objection(self, objects: list[Any]) -> str | None:
        is_placeholder = objects[0] is ...
        return f"`{self.instructions.functions[0]}` is still `...`; give it its value" if is_placeholder else None

    def entry(self, objects: list[Any], helpers: dict[str, Any]) -> Callable[..., Any]:
        return lambda: objects[0]

    def call_text(self, arguments: list[str]) -> str:
        return self.instructions.functions[0]
