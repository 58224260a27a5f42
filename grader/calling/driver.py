from collections.abc import Callable
from functools import partial
from typing import Any

from grader.calling.base import WayOfCalling
from grader.records.suite import Instructions


class ThroughDriver(WayOfCalling):
    """The instructor's driver is given the functions or classes, and then the arguments."""

    def __init__(self, instructions: Instructions) -> None:
        super().__init__(instructions)
        assert instructions.driver
        self.driver = instructions.driver

    @staticmethod
    def applies_to(instructions: Instructions) -> bool:
        return instructions.driver is not None

    def set_up(self) -> str:
        return self.driver.source

    def entry(self, objects: list[Any], helpers: dict[str, Any]) -> Callable[..., Any]:
        return partial(helpers[self.driver.name], *objects)

    def call_text(self, arguments: list[str]) -> str:
        return f"{self.driver.name}({', '.join(self.instructions.functions + arguments)})"
