from collections.abc import Iterator
from typing import Annotated, Any

from msgspec import Meta

from grader.inputs.base import Input
from grader.inputs.drawing import Drawing
from grader.inputs.expressions import Outside
from grader.inputs.node import Node
from grader.inputs.sizes import Measure
from grader.records.traits import Trait


class Choice(Input, frozen=True, kw_only=True, tag="choice"):
    """One of a few values."""

    options: Annotated[list[Any], Meta(min_length=1)]
    is_orderable = True

    def read(self, node: Node) -> Any:
        return node.text if node.text is not None and node.text in self.options else node.untyped()

    def check(self, value: Any, measure: Measure) -> None:
        if value not in self.options:
            raise Outside(f"is {value!r}, not one of {self.options}")

    def draw(self, drawing: Drawing) -> Any:
        return drawing.in_turn("option", self.options)

    def fit(self, value: Any, drawing: Drawing) -> Any:
        return self.options[self.options.index(value)] if value in self.options else self.draw(drawing)

    def weigh(self, value: Any) -> tuple[int, int]:
        return 0, 0

    def traits(self, name: str, value: Any) -> Iterator[Trait]:
        yield Trait(f"`{name}` is {self.show(value)}", "branch")
