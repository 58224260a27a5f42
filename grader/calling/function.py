from collections.abc import Callable
from types import FunctionType
from typing import Any

from grader.calling.base import WayOfCalling, taken_by_position
from grader.records.suite import Instructions
from grader.system.signatures import signature_of
from grader.values import clean


class Directly(WayOfCalling):
    """One function, called with the arguments by position where it can be."""

    @staticmethod
    def applies_to(instructions: Instructions) -> bool:
        return True

    def objection(self, objects: list[Any]) -> str | None:
        function, parameters = objects[0], self.instructions.parameters
        # Other callables' signatures can mislead, so those are left to fail, or not, when called.
        if not isinstance(function, FunctionType):
            return None
        if function.__code__.co_argcount == len(parameters) and not function.__code__.co_kwonlyargcount:
            return None
        import inspect  # slow to import, and the grader's own process never gets this far

        gap = taken_by_position(function, len(parameters))
        try:
            signature_of(function, follow_wrapped=False).bind(*parameters[:gap], **dict.fromkeys(parameters[gap:]))
        except TypeError:
            own = [
                each.replace(default=each.empty, annotation=each.empty)
                for each in signature_of(function).parameters.values()
            ]
            takes = clean(str(inspect.Signature(own))[1:-1])[:300]
            return f"the function should be `{self.call_text(parameters)}`, but yours takes ({takes})"
        return None

    def entry(self, objects: list[Any], helpers: dict[str, Any]) -> Callable[..., Any]:
        return objects[0]  # type: ignore[no-any-return]

    def call_text(self, arguments: list[str]) -> str:
        return f"{self.instructions.functions[0]}({', '.join(arguments)})"
