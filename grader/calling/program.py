from collections.abc import Callable
from typing import Any

from grader.calling.base import WayOfCalling
from grader.records.suite import Instructions


class AsProgram(WayOfCalling):
    """The inputs are typed, and what is printed is the answer. `source/programs.py` has made it a function."""

    @staticmethod
    def applies_to(instructions: Instructions) -> bool:
        return instructions.subject == "program"

    def entry(self, objects: list[Any], helpers: dict[str, Any]) -> Callable[..., Any]:
        from grader.calling.program_runs import run

        return lambda *arguments: run(objects[0], arguments, self)

    def callable(self, objects: list[Any], helpers: dict[str, Any]) -> Callable[..., Any]:
        """A program has no parameters, so an input that is left out is just not typed."""
        return self.entry(objects, helpers)

    def example_call(self, arguments: list[str | None]) -> str:
        seeding = ", with the random generators seeded" if self.instructions.seeded else ""
        return f"# run {self.instructions.program}{seeding}"
