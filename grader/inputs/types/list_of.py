from typing import Any

from grader.inputs.base import Input
from grader.inputs.container import Container, topped_up
from grader.inputs.drawing import Drawing
from grader.inputs.node import Node
from grader.inputs.sizes import BadDeclaration, Dimension, Length, Measure, Outside, Range


class ListOf(Container, frozen=True, kw_only=True, tag="list"):
    """A list of like items."""

    of: Input
    length: Length = Range(min=0, max=30)
    sorted: bool = False
    distinct: bool = False
    is_orderable = True

    def parts(self) -> list[Input]:
        return [self.of]

    def lengths(self) -> list[Length]:
        return [self.length]

    def children(self, value: Any) -> list[tuple[Any, Input]]:
        return [(index, self.of) for index in range(len(value))]

    def check_declaration(self, dimensions: dict[str, Dimension], names: list[str]) -> None:
        if self.sorted and not self.of.is_orderable:
            raise BadDeclaration("only lists of numbers, strings, choices, tuples or lists can be `sorted`")
        super().check_declaration(dimensions, names)

    def read(self, node: Node) -> Any:
        return [self.of.read(item) for item in node.value] if isinstance(node.value, list) else node.untyped()

    def check(self, value: Any, measure: Measure) -> None:
        self.require(type(value) is list, value)
        measure.check_length(self.length, len(value))
        for item in value:
            self.of.check(item, measure)
        if self.sorted and value != sorted(value):
            raise Outside("is not sorted")
        if self.distinct and len(set(map(repr, value))) < len(value):
            raise Outside("has a repeated item")

    def draw(self, drawing: Drawing) -> Any:
        length, inner = drawing.length(self.length), drawing.for_items()
        items = self.of.draw_many(length, inner)
        if self.distinct:
            items = topped_up(items, length, self.of, inner)
        return sorted(items) if self.sorted else items
