from collections.abc import Callable
from typing import Any

from grader.records.suite import Instructions
from grader.values import Raises


class WayOfCalling:
    """`objects` are what a module has under the problem's names, in order."""

    def __init__(self, instructions: Instructions) -> None:
        self.instructions = instructions

    @staticmethod
    def applies_to(instructions: Instructions) -> bool:
        raise NotImplementedError

    def set_up(self) -> str:
        """The instructor's code that a call needs. Students are shown it."""
        return ""

    def run_set_up(self) -> dict[str, Any]:
        """What that code defines."""
        helpers: dict[str, Any] = {"__name__": "driver"}
        if source := self.set_up():
            exec(compile(source, "<driver>", "exec", dont_inherit=True), helpers)
        return helpers

    def objection(self, objects: list[Any]) -> str | None:
        """Why they cannot be called in this way, if that is plain without trying."""
        return None

    def entry(self, objects: list[Any], helpers: dict[str, Any]) -> Callable[..., Any]:
        """What to call with an input's arguments, to get its answer."""
        raise NotImplementedError

    def call_text(self, arguments: list[str]) -> str:
        """The same call as Python."""
        raise NotImplementedError


def as_answer(error: BaseException) -> Raises:
    return Raises(tuple(kind.__name__ for kind in type(error).__mro__[:-1]))
