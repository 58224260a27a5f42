"""All the inputs of one function together, with the dimensions that they share."""

import math
from collections.abc import Callable, Iterator
from itertools import permutations
from typing import Any

from grader.inputs.base import Input, Move
from grader.inputs.drawing import Drawing, Hooks
from grader.inputs.profiles import Profile
from grader.inputs.sizes import Dimension, Measure, shorter_selections, span
from grader.inputs.traits import as_grid, grid_pair_traits, pair_traits, size_traits
from grader.records.suite import Trait
from grader.values import plain

MAX_ELEMENTS = 1_000_000


class Signature:
    """Each method does for a whole list of arguments what the method of that name on `Input` does for one."""

    def __init__(self, dimensions: dict[str, Dimension], inputs: dict[str, Input], hooks: Hooks) -> None:
        self.dimensions, self.inputs, self.hooks = dimensions, inputs, hooks

    def _paired(self, values: list[Any]) -> Iterator[tuple[Input, Any]]:
        return zip(self.inputs.values(), values)

    def check(self, values: list[Any]) -> dict[str, int]:
        """Gives the size of each dimension."""
        measure = Measure(self.dimensions)
        for (name, declared), value in zip(self.inputs.items(), values):
            declared.check(value, measure)
            measure.known[name] = value
        return measure.sizes

    def draw(self, drawing: Drawing) -> list[Any]:
        drawing.known.update(self._draw_dimensions(drawing))
        drawing.numbers.extend(drawing.known.values())
        for name, declared in self.inputs.items():
            drawing.known[name] = declared.draw(drawing.at(name))
        for name, declared in self.inputs.items():
            drawing.known[name] = declared.relate(name, self.inputs, drawing)
        return [drawing.known[name] for name in self.inputs]

    def redraw(self, values: list[Any], names: list[str], drawing: Drawing) -> list[Any]:
        """The same input with the named arguments drawn afresh."""
        return self._changed(values, names, drawing, lambda declared, value, inner: declared.draw(inner))

    def vary(self, values: list[Any], drawing: Drawing) -> list[Any]:
        """The same input with a part of one argument changed."""
        names = [drawing.one_of(list(self.inputs))]
        return self._changed(values, names, drawing, lambda declared, value, inner: declared.vary(value, inner))

    def _changed(
        self, values: list[Any], names: list[str], drawing: Drawing, change: Callable[[Input, Any, Drawing], Any]
    ) -> list[Any]:
        known, changed = drawing.known, set[str]()
        known.update(self.check(values), **dict(zip(self.inputs, values)))
        for name, declared in self.inputs.items():
            if changed.intersection(declared.unchecked_needs(self.hooks)):
                known[name] = declared.draw(drawing.at(name))
            elif name in names:
                known[name] = change(declared, known[name], drawing.at(name))
            else:
                continue
            changed.add(name)
        return [known[name] for name in self.inputs]

    def _draw_dimensions(self, drawing: Drawing) -> dict[str, int]:
        ranges, profile = self.dimensions, drawing.profile
        if not ranges:
            return {}
        widest = sorted(ranges, key=lambda name: ranges[name].max)[-1]
        leader = drawing.in_turn("leading dimension", [*ranges, widest])
        sizes = {}
        for name, allowed in ranges.items():
            own_profile = Profile.TINY if profile is Profile.LONG and name != leader else profile
            sizes[name] = drawing.at(name).size(allowed.min, allowed.max, own_profile)
        if profile in (Profile.SMALL, Profile.MEDIUM) and drawing.in_turn("square", (True, False, False, False, False)):
            sizes = {name: min(max(sizes[leader], each.min), each.max) for name, each in ranges.items()}
        while self._most_elements(sizes) > MAX_ELEMENTS and (loose := [n for n in ranges if sizes[n] > ranges[n].min]):
            name = drawing.one_of(loose)
            sizes[name] = max(ranges[name].min, sizes[name] // 2)
        return sizes

    def _most_elements(self, sizes: dict[str, int]) -> int:
        shapes = (declared.lengths() for declared in self.inputs.values())
        return max((math.prod(span(length, sizes)[0] for length in shape) for shape in shapes), default=0)

    def has_reals(self) -> bool:
        return any(declared.has_reals() for declared in self.inputs.values())

    def nudge(self, values: list[Any], move: Move) -> list[Any]:
        return [declared.nudge(value, move) for declared, value in self._paired(values)]

    def as_reals(self, values: list[Any]) -> list[Any]:
        return [declared.as_reals(value) for declared, value in self._paired(values)]

    def fewer_steps(self, values: list[Any]) -> list[Any]:
        return [declared.fewer_steps(value) for declared, value in self._paired(values)]

    def simpler(self, values: list[Any], sizes: dict[str, int]) -> Iterator[list[Any]]:
        fixed = {name for declared in self.inputs.values() for name in declared.unchecked_needs(self.hooks)}
        for name in sorted(sizes.keys() - fixed, key=lambda name: (-sizes[name], name)):
            for kept in shorter_selections(sizes[name]):
                yield [declared.cut(value, name, kept) for declared, value in self._paired(values)]
        for finely in (False, True):
            for index, (name, declared) in enumerate(self.inputs.items()):
                for simpler in () if name in fixed else declared.simpler(values[index], finely=finely):
                    yield [*values[:index], simpler, *values[index + 1 :]]

    def weigh(self, values: list[Any]) -> tuple[int, int]:
        weights = [declared.weigh(value) for declared, value in self._paired(values)]
        return sum(bulk for bulk, _ in weights), sum(effort for _, effort in weights)

    def traits(self, values: list[Any], sizes: dict[str, int]) -> Iterator[Trait]:
        yield from size_traits(sizes)
        for (name, declared), value in zip(self.inputs.items(), values):
            yield from declared.traits(name, value)
        plain_values = dict(zip(self.inputs, plain(values)))
        grids = {name: grid for name, value in plain_values.items() if (grid := as_grid(value)) is not None}
        for (name, grid), (other_name, other) in permutations(grids.items(), 2):
            if grid.shape == other.shape and self.inputs[name].lengths() == self.inputs[other_name].lengths():
                yield from grid_pair_traits(name, grid, other_name, other)
        for (name, value), (other_name, other) in permutations(plain_values.items(), 2):
            yield from pair_traits(name, value, other_name, other)

    def show(self, values: list[Any]) -> str:
        """A line for each argument, to follow a message."""
        lines = (f"\n  {name} = {declared.show(value)}" for (name, declared), value in zip(self.inputs.items(), values))
        return "".join(lines)
