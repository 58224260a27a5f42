from typing import Any

from grader.inputs.base import Input, Relabel
from grader.inputs.container import Container, topped_up
from grader.inputs.drawing import Drawing
from grader.inputs.expressions import BadDeclaration
from grader.inputs.node import Node
from grader.inputs.sequences import rearranged
from grader.inputs.sizes import Dimensions, Length, Measure, Range, span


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

    def check_declaration(self, dimensions: Dimensions, names: list[str]) -> None:
        if not self.keys.can_be_a_key():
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

    def vary(self, value: Any, drawing: Drawing) -> Any:
        if value and drawing.one_in(2):
            return super().vary(value, drawing)
        if value and drawing.one_in(3):
            return dict(rearranged(list(value.items()), len(value), drawing))
        keys, values = drawing.for_items("key"), drawing.for_items()
        key = self.keys.vary(drawing.one_of(list(value)), keys) if value else self.keys.draw(keys)
        item = drawing.one_of(list(value.values())) if value and drawing.one_in(2) else self.values.draw(values)
        return value | {key: item}

    def fit(self, value: Any, drawing: Drawing) -> Any:
        low, high = span(self.length, drawing.known)
        pairs = list(value.items())[:high]
        fitted = {self.keys.fit(key, drawing): self.values.fit(item, drawing) for key, item in pairs}
        keys = topped_up(list(fitted), low, self.keys, drawing.for_items("key"))
        return {key: fitted[key] if key in fitted else self.values.draw(drawing.for_items()) for key in keys}

    def relabelled(self, value: Any, change: Relabel) -> Any:
        return {self.keys.relabelled(key, change): self.values.relabelled(item, change) for key, item in value.items()}
