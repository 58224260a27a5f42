from typing import Any

from grader.inputs.base import Input
from grader.inputs.container import Container
from grader.inputs.drawing import Drawing
from grader.inputs.expressions import Outside
from grader.inputs.node import Node
from grader.inputs.sizes import Measure


class Record(Container, frozen=True, kw_only=True, tag="record"):
    """A dict with fixed keys."""

    fields: dict[str, Input]

    def parts(self) -> list[Input]:
        return list(self.fields.values())

    def children(self, value: Any) -> list[tuple[Any, Input]]:
        return list(self.fields.items())

    def read(self, node: Node) -> Any:
        if isinstance(node.value, dict) and node.value.keys() == self.fields.keys():
            return {key: part.read(node.value[key]) for key, part in self.fields.items()}
        return node.untyped()

    def check(self, value: Any, measure: Measure) -> None:
        if type(value) is not dict or value.keys() != self.fields.keys():
            raise Outside(f"should have the keys {', '.join(self.fields)}")
        for key, part in self.fields.items():
            part.check(value[key], measure)

    def draw(self, drawing: Drawing) -> Any:
        return {key: part.draw(drawing.at(key)) for key, part in self.fields.items()}
