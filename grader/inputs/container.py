"""What the types that hold other declared values have in common."""

from collections.abc import Iterator
from typing import Any

from grader.inputs.base import Input, Move, Relabel
from grader.inputs.drawing import Drawing
from grader.inputs.sizes import Length, Range, shorter_selections
from grader.inputs.slots import Slot, replaced
from grader.inputs.traits import size_traits
from grader.records.traits import Trait

# Shrinking looks inside only so many items of one container.
SIMPLIFIED_ITEMS = 30


class Container(Input, frozen=True):
    def children(self, value: Any) -> list[tuple[Any, Input]]:
        """The index or key of each declared item in a value, with its declaration."""
        raise NotImplementedError

    def vary(self, value: Any, drawing: Drawing) -> Any:
        if not (children := self.children(value)):
            return self.draw(drawing)
        key, part = drawing.one_of(children)
        return replaced(value, {key: part.vary(value[key], drawing.for_items())})

    def slot(self, value: Any, drawing: Drawing) -> Slot | None:
        if not (children := self.children(value)):
            return None
        key, part = drawing.one_of(children)
        slot = part.slot(value[key], drawing)
        return slot and slot.within(key)

    def fit(self, value: Any, drawing: Drawing) -> Any:
        return replaced(value, {key: part.fit(value[key], drawing) for key, part in self.children(value)})

    def nudge(self, value: Any, move: Move) -> Any:
        try:
            return replaced(value, {key: part.nudge(value[key], move) for key, part in self.children(value)})
        except (TypeError, LookupError):  # a case that is meant to raise may be of any shape
            return value

    def cut(self, value: Any, dimension: str, kept: list[int]) -> Any:
        if dimension in self.lengths():
            value = selected(value, kept)
        return replaced(value, {key: part.cut(value[key], dimension, kept) for key, part in self.children(value)})

    def simpler(self, value: Any, *, finely: bool) -> Iterator[Any]:
        if not finely:
            yield from shorter(value, self.lengths())
        for key, part in self.children(value)[:SIMPLIFIED_ITEMS]:
            yield from (replaced(value, {key: item}) for item in part.simpler(value[key], finely=finely))

    def relabelled(self, value: Any, change: Relabel) -> Any:
        return replaced(value, {key: part.relabelled(value[key], change) for key, part in self.children(value)})

    def traits(self, name: str, value: Any) -> Iterator[Trait]:
        yield from length_traits(name, value, self.lengths())
        yield from super().traits(name, value)


def selected(value: Any, kept: list[int]) -> Any:
    """A string, list, tuple or dict with only the items at those places."""
    if isinstance(value, dict):
        return dict(selected(list(value.items()), kept))
    # An option of an `any_of` may be shorter than the dimension that another option has.
    items = [value[place] for place in kept if place < len(value)]
    return "".join(items) if isinstance(value, str) else type(value)(items)


def shorter(value: Any, lengths: list[Length]) -> Iterator[Any]:
    """The value with items left out, if its length is free to change."""
    if any(isinstance(length, Range) for length in lengths):
        yield from (selected(value, kept) for kept in shorter_selections(len(value)))


def length_traits(name: str, value: Any, lengths: list[Length]) -> Iterator[Trait]:
    """A length that is a dimension has its traits under that name instead."""
    if isinstance(value, str | list | tuple | dict) and any(isinstance(length, Range) for length in lengths):
        yield from size_traits({f"len({name})": len(value)}) if value else [Trait(f"`{name}` is empty")]


def topped_up(items: list[Any], count: int, declared: Input, drawing: Drawing) -> list[Any]:
    """The different ones among the items, and new ones up to the count; fewer if there are no more to be had."""
    found = {repr(item): item for item in items}
    fruitless_rounds = 0
    while len(found) < count and fruitless_rounds < 20:
        before = len(found)
        found.update((repr(item), item) for item in drawing.many(count - before, lambda: declared.draw(drawing)))
        fruitless_rounds += len(found) - before < (count - before) / 10
    return list(found.values())
