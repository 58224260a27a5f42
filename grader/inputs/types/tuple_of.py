from typing import Any

from grader.inputs.base import Input
from grader.inputs.container import Container
from grader.inputs.drawing import Drawing
from grader.inputs.node import Node
from grader.inputs.sizes import Measure


class TupleOf(Container, frozen=True, kw_only=True, tag="tuple"):
    """A tuple with one declaration for each place."""

    items: list[Input]
    is_orderable = True

    def can_be_a_key(self) -> bool:
        return all(part.can_be_a_key() for part in self.items)

    def parts(self) -> list[Input]:
        return self.items

    def children(self, value: Any) -> list[tuple[Any, Input]]:
        return list(enumerate(self.items))

    def read(self, node: Node) -> Any:
        if isinstance(node.value, list) and len(node.value) == len(self.items):
            return tuple(part.read(item) for part, item in zip(self.items, node.value))
        return node.untyped()

    def check(self, value: Any, measure: Measure) -> None:
        self.require(type(value) is tuple and len(value) == len(self.items), value)
        for part, item in zip(self.items, value):
            part.check(item, measure)

    def draw(self, drawing: Drawing) -> Any:
        return tuple(part.draw(drawing.at(index)) for index, part in enumerate(self.items))
