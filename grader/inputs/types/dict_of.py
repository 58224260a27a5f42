from typing import Any

from grader.inputs.base import Input
from grader.inputs.container import Container, topped_up
from grader.inputs.drawing import Drawing
from grader.inputs.node import Node
from grader.inputs.sizes import BadDeclaration, Dimension, Length, Measure, Range


class DictOf(Container, frozen=True, kw_only=True, tag="dict"):
    """A dict with generated keys."""

    keys: Input
    values: Input
    length: Length = Range(min=0, max=10)

    def parts(self) -> list[Input]:
        return [self.keys, self.values]

    def lengths(self) -> list[Length]:
        return [self.length]

    def children(self, value: Any) -> list[tuple[Any, Input]]:
        return [(key, self.values) for key in value]

    def check_declaration(self, dimensions: dict[str, Dimension], names: list[str]) -> None:
        if not self.keys.is_hashable:
            raise BadDeclaration("a dict's keys must be numbers, strings, choices or tuples")
        super().check_declaration(dimensions, names)

    def read(self, node: Node) -> Any:
        if isinstance(node.value, dict):
            return {self.keys.read(key.node): self.values.read(item) for key, item in node.value.items()}
        return node.untyped()

    def check(self, value: Any, measure: Measure) -> None:
        self.require(type(value) is dict, value)
        measure.check_length(self.length, len(value))
        for key, item in value.items():
            self.keys.check(key, measure)
            self.values.check(item, measure)

    def draw(self, drawing: Drawing) -> Any:
        keys = topped_up([], drawing.length(self.length), self.keys, drawing.for_items("key"))
        inner = drawing.for_items()
        return dict(zip(keys, drawing.many(len(keys), lambda: self.values.draw(inner))))
