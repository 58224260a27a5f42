from contextlib import suppress
from typing import Any, Literal

from msgspec import field

from grader.inputs.base import Input
from grader.inputs.container import Container, topped_up
from grader.inputs.drawing import Drawing
from grader.inputs.expressions import BadDeclaration, Outside
from grader.inputs.node import Node
from grader.inputs.sequences import rearranged, stretch
from grader.inputs.sizes import Dimensions, Length, Measure, Range, span
from grader.inputs.slots import replaced, with_number
from grader.values import is_number
from grader.values.compare import at

# A change that is listed twice is made twice as often.
_CHANGES = ("item", "rearrange", "add", "split") * 2 + ("item", "all", "run", "order")


class ListOf(Container, frozen=True, kw_only=True, tag="list"):
    """A list of like items, or a tuple of them."""

    of: Input
    length: Length = Range(min=0, max=30)
    sorted: bool = False
    distinct: bool = False
    container: Literal["list", "tuple"] = field(default="list", name="as")
    is_orderable = True

    def can_be_a_key(self) -> bool:
        return self.container == "tuple" and self.of.can_be_a_key()

    def parts(self) -> list[Input]:
        return [self.of]

    def lengths(self) -> list[Length]:
        return [self.length]

    def children(self, value: Any) -> list[tuple[Any, Input]]:
        return [(index, self.of) for index in range(len(value))]

    def check_declaration(self, dimensions: Dimensions, names: list[str]) -> None:
        if self.sorted and not self.of.is_orderable:
            raise BadDeclaration("only lists of numbers, strings, choices, tuples or lists can be `sorted`")
        super().check_declaration(dimensions, names)

    def _delivered(self, items: list[Any]) -> Any:
        return tuple(items) if self.container == "tuple" else items

    def read(self, node: Node) -> Any:
        return self._delivered(list(map(self.of.read, node.value))) if isinstance(node.value, list) else node.untyped()

    def check(self, value: Any, measure: Measure) -> None:
        self.require(type(value).__name__ == self.container, value)
        measure.check_length(self.length, len(value))
        for item in value:
            self.of.check(item, measure)
        if measure.forms_only:
            return
        if self.sorted and list(value) != sorted(value):
            raise Outside("is not sorted")
        if self.distinct and len(set(map(repr, value))) < len(value):
            raise Outside("has a repeated item")

    def draw(self, drawing: Drawing) -> Any:
        length, inner = drawing.length(self.length), drawing.for_items()
        items = self.of.draw_many(length, inner)
        if self.distinct:
            items = topped_up(items, length, self.of, inner)
        return self._delivered(sorted(items) if self.sorted else items)

    def vary(self, value: Any, drawing: Drawing) -> Any:
        items, inner, most = list(value), drawing.for_items(), span(self.length, drawing.known)[1]
        change = drawing.one_of(_CHANGES)
        if change == "add" or not items:
            is_like_another = items and not drawing.one_in(3)
            item = self.of.vary(drawing.one_of(items), inner) if is_like_another else self.of.draw(inner)
            items.insert(drawing.one_of((len(items), drawing.integer(0, len(items)))), item)
        elif change == "rearrange":
            items = rearranged(items, most, drawing)
        elif change == "all":
            items = self._changed_together(items, inner)
        elif change == "run":
            items = _with_a_run(items, most, drawing)
        elif change == "split" and isinstance(items[0], tuple | list) and not self.of.hook_names():
            place = drawing.integer(0, len(items) - 1)
            items[place : place + 1] = _split(items[place], self.of.draw(inner))
        elif change == "order" and self.of.is_orderable:
            with suppress(TypeError):  # choices may be of several types
                items.sort(reverse=drawing.one_in(2))
        else:
            return super().vary(value, drawing)
        return self._delivered(items)

    def _changed_together(self, items: list[Any], drawing: Drawing) -> list[Any]:
        """The same number in a stretch of items is set to one value, or moved by one step."""
        start, end = (0, len(items)) if drawing.one_in(2) else stretch(len(items), drawing)
        if (slot := self.of.slot(items[start], drawing)) is None:
            return items[:start] + drawing.many(end - start, lambda: self.of.draw(drawing)) + items[end:]
        number, is_shift = slot.varied(drawing), drawing.one_in(3)
        for index in range(start, end):
            with suppress(LookupError, TypeError):  # items may differ in length
                own = slot.nearest(at(items[index], slot.path) + number - slot.value) if is_shift else number
                items[index] = with_number(items[index], slot.path, own)
        return items

    def fit(self, value: Any, drawing: Drawing) -> Any:
        low, high = span(self.length, drawing.known)
        items = [self.of.fit(item, drawing) for item in value[:high]]
        if self.distinct:
            items = topped_up(items, max(low, min(len(items), 1)), self.of, drawing.for_items())
        elif len(items) < low:
            items += drawing.many(low - len(items), lambda: self.of.draw(drawing.for_items()))
        return self._delivered(sorted(items) if self.sorted else items)


def _split(item: Any, other: Any) -> list[Any]:
    """In two at a point from the other, as the edge or interval (a, b) becomes (a, c) and (c, b)."""
    if not all(isinstance(each, tuple | list) and [*map(type, each[:2])] == [int, int] for each in (item, other)):
        return [item, other]
    return [replaced(item, {1: other[1]}), replaced(item, {0: other[1]})]


def _with_a_run(items: list[Any], most: int, drawing: Drawing) -> list[Any]:
    """An item goes on in even steps, as the edges (0, 1), (1, 2), (2, 3) of a path do."""
    place, count = drawing.integer(0, len(items) - 1), drawing.one_of((1, 2, 4, drawing.integer(1, max(1, most))))
    step = drawing.one_of((1, 1, -1, drawing.integer(1, 10)))
    run = [_stepped(items[place], step * turn) for turn in range(count + 1)]
    return (run if drawing.one_in(3) else items[:place] + run + items[place + 1 :])[:most]


def _stepped(item: Any, step: int) -> Any:
    if is_number(item):
        return round(item + step, 9)
    if isinstance(item, dict):
        return {key: _stepped(part, step) for key, part in item.items()}
    return type(item)(_stepped(part, step) for part in item) if isinstance(item, list | tuple) else item
