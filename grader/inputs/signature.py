"""All the inputs of one function together, with the dimensions that they share."""

import math
from collections.abc import Iterator
from itertools import permutations
from typing import Any

from grader.inputs.base import Input, Move, Relabel
from grader.inputs.drawing import Drawing, Hooks
from grader.inputs.expressions import Known, Outside
from grader.inputs.profiles import Profile
from grader.inputs.relabelling import relabellings, replacements
from grader.inputs.sizes import Dimensions, Measure, free_dimensions, shorter_selections, span, with_derived
from grader.inputs.traits import as_grid, grid_pair_traits, pair_traits, size_traits
from grader.records.traits import Trait
from grader.values import LEFT_OUT, plain

MAX_ELEMENTS = 1_000_000


class Signature:
    """Each method does for a whole list of arguments what the method of that name on `Input` does for one.

    An optional argument that is not passed is LEFT_OUT in the list, and its declaration is never given that.
    """

    def __init__(self, dimensions: Dimensions, inputs: dict[str, Input], hooks: Hooks) -> None:
        self.dimensions, self.inputs, self.hooks = dimensions, inputs, hooks
        self.ranges = free_dimensions(dimensions)
        self.direct = {length for each in inputs.values() for length in each.all_lengths() if isinstance(length, str)}

    def given(self, values: list[Any]) -> Iterator[tuple[str, Input, Any]]:
        """The name, declaration and value of each argument that is passed."""
        for (name, declared), value in zip(self.inputs.items(), values):
            if value is not LEFT_OUT:
                yield name, declared, value

    def _each(self, method: str, values: list[Any], *more: Any) -> list[Any]:
        paired = zip(self.inputs.values(), values)
        return [value if value is LEFT_OUT else getattr(declared, method)(value, *more) for declared, value in paired]

    def unchecked_needs(self) -> set[str]:
        return {name for declared in self.inputs.values() for name in declared.unchecked_needs(self.hooks)}

    def check(self, values: list[Any]) -> dict[str, int]:
        """Gives the size of each free dimension that the arguments show."""
        measure = Measure(self.dimensions, self.direct)
        for (name, declared), value in zip(self.inputs.items(), values):
            if value is not LEFT_OUT:
                declared.check(value, measure)
                measure.known[name] = value
            elif not declared.optional:
                raise Outside("is left out, but is not optional")
        return measure.sizes

    def draw(self, drawing: Drawing) -> list[Any]:
        sizes = self._draw_dimensions(drawing)
        known = drawing.known = with_derived(self.dimensions, sizes)
        drawing.numbers.extend(sizes.values())
        for name, declared in self.inputs.items():
            inner = drawing.at(name)
            if not declared.optional or inner.in_turn("is passed", (True, True, False)):
                known[name] = declared.draw(inner)
        for name, declared in self.inputs.items():
            if name in known:
                known[name] = declared.relate(name, self.inputs, drawing)
        return [known.get(name, LEFT_OUT) for name in self.inputs]

    def _draw_dimensions(self, drawing: Drawing) -> dict[str, int]:
        ranges, profile = self.ranges, drawing.profile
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
        while self.most_elements(sizes) > MAX_ELEMENTS and (loose := [n for n in ranges if sizes[n] > ranges[n].min]):
            name = drawing.one_of(loose)
            sizes[name] = max(ranges[name].min, sizes[name] // 2)
        return sizes

    def most_elements(self, sizes: dict[str, int]) -> int:
        known = self.known_from([], sizes)
        shapes = (declared.lengths() for declared in self.inputs.values())
        return max((math.prod(_least(length, known) for length in shape) for shape in shapes), default=0)

    def known_from(self, values: list[Any], sizes: dict[str, int]) -> Known:
        """What bounds may use. A dimension that no argument shows is at its least."""
        known = with_derived(self.dimensions, {name: sizes.get(name, each.min) for name, each in self.ranges.items()})
        known.update((name, value) for name, _, value in self.given(values))
        return known

    def fit(self, values: list[Any], sizes: dict[str, int], drawing: Drawing) -> list[Any]:
        known = drawing.known = self.known_from(values, sizes)
        for name, declared, value in self.given(values):
            known[name] = declared.fit(value, drawing)
        return [known.get(name, LEFT_OUT) for name in self.inputs]

    def has_reals(self) -> bool:
        return any(declared.has_reals() for declared in self.inputs.values())

    def has_single_precision(self) -> bool:
        return any(declared.has_single_precision() for declared in self.inputs.values())

    def nudge(self, values: list[Any], move: Move) -> list[Any]:
        return self._each("nudge", values, move)

    def as_reals(self, values: list[Any]) -> list[Any]:
        return self._each("as_reals", values)

    def fewer_steps(self, values: list[Any]) -> list[Any]:
        return self._each("fewer_steps", values)

    def cut(self, values: list[Any], dimension: str, kept: list[int]) -> list[Any]:
        return self._each("cut", values, dimension, kept)

    def simpler(self, values: list[Any], sizes: dict[str, int]) -> Iterator[tuple[list[Any], dict[str, int]]]:
        """Each with the sizes that it is meant to have, to which it must yet be fitted."""
        fixed = self.unchecked_needs()
        for name in sorted(sizes.keys() - fixed, key=lambda name: (-sizes[name], name)):
            for kept in shorter_selections(sizes[name]):
                yield self.cut(values, name, kept), sizes | {name: len(kept)}
        for change in relabellings(self.symbols(values)):
            yield self.relabelled(values, change), sizes
        free = [
            (index, declared)
            for index, (name, declared) in enumerate(self.inputs.items())
            if name not in fixed and values[index] is not LEFT_OUT
        ]
        for index, declared in free if not fixed else ():
            yield from ((each, sizes) for each in declared.simpler_with_others(values, index))
        for finely in (False, True):
            for index, declared in free:
                for simpler in declared.simpler(values[index], finely=finely):
                    yield [*values[:index], simpler, *values[index + 1 :]], sizes
        for change in replacements(self.symbols(values)):
            yield self.relabelled(values, change), sizes

    def relabelled(self, values: list[Any], change: Relabel) -> list[Any]:
        """What an instructor's strategy depends on stays as it is."""
        fixed, changed = self.unchecked_needs(), self._each("relabelled", values, change)
        return [old if name in fixed else new for name, old, new in zip(self.inputs, values, changed)]

    def symbols(self, values: list[Any]) -> list[Any]:
        """The different numbers and letters that `relabelled` would change."""
        found: dict[Any, Any] = {}
        self.relabelled(values, lambda symbol: found.setdefault(symbol, symbol))
        return list(found)

    def weigh(self, values: list[Any]) -> tuple[int, int]:
        weights = [declared.weigh(value) for _, declared, value in self.given(values)]
        return sum(bulk for bulk, _ in weights), sum(effort for _, effort in weights)

    def traits(self, values: list[Any], sizes: dict[str, int]) -> Iterator[Trait]:
        yield from size_traits(sizes)
        for (name, declared), value in zip(self.inputs.items(), values):
            if declared.optional:
                yield Trait(f"`{name}` is {'left out' if value is LEFT_OUT else 'given'}", "branch")
            if value is not LEFT_OUT:
                yield from declared.traits(name, value)
        plain_values = {name: plain(value) for name, _, value in self.given(values)}
        grids = {name: grid for name, value in plain_values.items() if (grid := as_grid(value)) is not None}
        for (name, grid), (other_name, other) in permutations(grids.items(), 2):
            if grid.shape == other.shape and self.inputs[name].lengths() == self.inputs[other_name].lengths():
                yield from grid_pair_traits(name, grid, other_name, other)
        for (name, value), (other_name, other) in permutations(plain_values.items(), 2):
            yield from pair_traits(name, value, other_name, other)

    def show(self, values: list[Any]) -> str:
        """A line for each argument, to follow a message."""
        return "".join(f"\n  {name} = {declared.show(value)}" for name, declared, value in self.given(values))


def _least(length: Any, known: Known) -> int:
    try:
        return span(length, known)[0]
    except Outside:  # it depends on an input, which is not yet drawn
        return 1
