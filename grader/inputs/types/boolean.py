from collections.abc import Iterator
from typing import Any

from grader.inputs.base import Input
from grader.inputs.drawing import Drawing
from grader.inputs.node import Node
from grader.inputs.sizes import Measure
from grader.records.traits import Trait


class Boolean(Input, frozen=True, tag="bool"):
    """True or False."""

    is_orderable = True

    def read(self, node: Node) -> Any:
        return node.untyped() if node.as_flag() is None else node.as_flag()

    def check(self, value: Any, measure: Measure) -> None:
        self.require(type(value) is bool, value)

    def draw(self, drawing: Drawing) -> Any:
        return drawing.in_turn("flag", (False, True))

    def vary(self, value: Any, drawing: Drawing) -> Any:
        return not value

    def weigh(self, value: Any) -> tuple[int, int]:
        return 0, 0

    def traits(self, name: str, value: Any) -> Iterator[Trait]:
        yield Trait(f"`{name}` is {self.show(value)}", "branch")
