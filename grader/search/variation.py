"""Makes valid inputs that are a little different from a given one."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from msgspec import Struct

from grader.inputs.drawing import Drawing
from grader.inputs.expressions import Outside
from grader.inputs.profiles import Profile
from grader.inputs.randomness import Randomness
from grader.inputs.sequences import rearranged
from grader.inputs.signature import Signature
from grader.inputs.slots import Slot, with_number
from grader.search.cost import MAX_BYTES
from grader.source.clues import Clues
from grader.values import LEFT_OUT, is_number, leaves, pack_arguments, unpack
from grader.values.arrays import unpack_arguments

_PROFILES = (Profile.TINY, Profile.SMALL, Profile.SMALL, Profile.EXTREME)
# A part changed, a dimension rearranged, an argument borrowed or drawn afresh, and numbers changed together.
_CHANGES = ("part",) * 10 + ("dimension",) * 4 + ("splice", "same number", "redraw", "twin") * 2 + ("everywhere",)


class Candidate(Struct):
    """A valid input. Its values are never passed to a solution, which might change them."""

    values: list[Any]
    sizes: dict[str, int]
    packed: bytes
    # Its numbers and strings, for a change to echo. They are worked out when first needed.
    contents: tuple[list[float], list[str]] | None = None


class SearchSpace(Struct, frozen=True):
    """The inputs that a search in a worker may try."""

    signature: Signature
    fixed: set[str]
    # What the reference adds to the default alphabet.
    letters: str


class Variation:
    def __init__(self, signature: Signature, clues: Clues, randomness: Randomness, fixed: set[str]) -> None:
        """The arguments and dimensions in `fixed` are never changed."""
        self.signature, self.clues, self.randomness = signature, clues, randomness
        self.free = [index for index, name in enumerate(signature.inputs) if name not in fixed]
        self.dimensions = [name for name, each in signature.ranges.items() if name not in fixed and each.min < each.max]
        self.names, self.declared = list(signature.inputs), list(signature.inputs.values())

    def candidate(self, packed: bytes) -> Candidate:
        """Raises Outside if it is not a declared input."""
        values = unpack_arguments(packed)
        return Candidate(values, self.signature.check(values), packed)

    def _drawing(self, parent: Candidate) -> Drawing:
        if parent.contents is None:
            items = leaves(unpack(parent.packed))
            numbers = [*dict.fromkeys(filter(is_number, items[:100])), *parent.sizes.values()]
            parent.contents = numbers, [item for item in items[:30] if isinstance(item, str)]
        profile = _PROFILES[self.randomness.integer(0, len(_PROFILES) - 1)]
        drawing = Drawing(self.randomness, profile, self.clues, self.signature.hooks)
        drawing.numbers, drawing.texts = list(parent.contents[0]), list(parent.contents[1])
        drawing.known = self.signature.known_from(parent.values, parent.sizes)
        return drawing

    def _finished(self, values: list[Any], sizes: dict[str, int], drawing: Drawing) -> Candidate | None:
        packed = pack_arguments(values := self.signature.fit(values, sizes, drawing))
        return Candidate(values, sizes, packed) if len(packed) <= MAX_BYTES else None

    def varied(self, parent: Candidate, other: Candidate) -> Candidate | None:
        """With one change or a few, some of which may borrow from the other input. None if that came to nothing."""
        if not self.free:
            return None
        try:
            drawing, values, sizes = self._drawing(parent), list(parent.values), dict(parent.sizes)
            for turn in range(drawing.one_of((1, 1, 1, 1, 2, 2, 3))):
                if turn:
                    values = self.signature.fit(values, sizes, drawing)
                values = self._changed(values, sizes, other, drawing)
            child = self._finished(self._redrawn_dependents(parent, values, sizes, drawing), sizes, drawing)
        except Outside:
            return None
        return child if child and child.packed != parent.packed else None

    def _changed(self, values: list[Any], sizes: dict[str, int], other: Candidate, drawing: Drawing) -> list[Any]:
        """It may change `values` and `sizes` in place."""
        if drawing.one_in(25):
            return self._small_with_ties(values, sizes, drawing)
        change, index = drawing.one_of(_CHANGES), self._argument(values, drawing)
        declared, inner = self.declared[index], drawing.at(self.names[index])
        if change == "dimension" and (shown := [name for name in self.dimensions if name in sizes]):
            name = drawing.one_of(shown)
            kept = self._places(sizes[name], name, drawing)
            if self.signature.most_elements(sizes | {name: len(kept)}) > MAX_BYTES // 8:
                raise Outside("is too large for a search")
            values, sizes[name] = self.signature.cut(values, name, kept) if sizes[name] else values, len(kept)
        elif values[index] is LEFT_OUT or change == "redraw":
            values[index] = declared.draw(inner)
        elif declared.optional and drawing.one_in(8):
            values[index] = LEFT_OUT
        elif change == "twin" and (twins := self._twins(index, values)):
            values[index] = declared.vary(values[drawing.one_of(twins)], inner)
        elif change == "splice" and not declared.hook_names():
            values[index] = _spliced(values[index], other.values[index], drawing)
        elif change in ("same number", "everywhere") and (slot := self._slot(values, drawing)):
            values = self._with_related_numbers(values, slot, drawing, everywhere=change == "everywhere")
        else:
            values[index] = declared.vary(values[index], inner)
        for name, size in other.sizes.items():  # an argument that was left out may now show a dimension
            sizes.setdefault(name, size)
        return values

    def _twins(self, index: int, values: list[Any]) -> list[int]:
        """The other arguments that are declared as this one is."""
        others = [other for other, each in enumerate(self.declared) if each == self.declared[index] and other != index]
        return [other for other in others if values[other] is not LEFT_OUT]

    def _argument(self, values: list[Any], drawing: Drawing) -> int:
        """One with many parts has more to change than a single number has."""
        first, second = drawing.one_of(self.free), drawing.one_of(self.free)
        return second if is_number(values[first]) else first

    def _small_with_ties(self, values: list[Any], sizes: dict[str, int], drawing: Drawing) -> list[Any]:
        """A few items, and only two different ones in each argument. Exact ties of all sorts are common there."""
        size = drawing.one_of((3, 4, 4, 4, 6))
        for name in (name for name in self.dimensions if sizes.get(name)):
            allowed = self.signature.ranges[name]
            kept = drawing.resampled(list(range(sizes[name])), min(max(size, allowed.min), allowed.max))
            values, sizes[name] = self.signature.cut(values, name, kept), len(kept)
        values = self.signature.fit(values, sizes, drawing)
        for index in self.free:
            if isinstance(values[index], np.ndarray | list | str) and not self.declared[index].hook_names():
                values[index] = _of_two_items(
                    values[index], self.declared[index].draw(drawing.at(self.names[index])), drawing
                )
        return values

    def _places(self, size: int, name: str, drawing: Drawing) -> list[int]:
        """Which places along a dimension to take, with repeats."""
        allowed, places = self.signature.ranges[name], list(range(size))
        if drawing.one_in(3) or not places:
            places = [*places, drawing.one_of(places or [0])][: allowed.max]
        else:
            places = rearranged(places, allowed.max, drawing)
        return places + [0] * (allowed.min - len(places))

    def _with_related_numbers(self, values: list[Any], slot: Slot, drawing: Drawing, *, everywhere: bool) -> list[Any]:
        """Other numbers follow the one that changes: those that were equal to it, or one or two at random."""
        number = slot.varied(drawing)
        others = (self._slot(values, drawing) for _ in range(12 if everywhere else drawing.integer(1, 2)))
        for each in [slot, *(other for other in others if other and (not everywhere or other.value == slot.value))]:
            values = with_number(values, each.path, each.nearest(number))
        return values

    def _redrawn_dependents(
        self, parent: Candidate, values: list[Any], sizes: dict[str, int], drawing: Drawing
    ) -> list[Any]:
        """A `custom` input is drawn afresh if something that its strategy takes has changed."""
        if not self.signature.hooks:
            return values
        values = self.signature.fit(values, sizes, drawing)
        before = self.signature.known_from(parent.values, parent.sizes)
        for index, (name, declared) in enumerate(self.signature.inputs.items()):
            needs = declared.unchecked_needs(self.signature.hooks)
            was, now = ([known.get(each) for each in needs] for known in (before, drawing.known))
            if values[index] is not LEFT_OUT and pack_arguments(was) != pack_arguments(now):
                values[index] = drawing.known[name] = declared.draw(drawing.at(name))
        return values

    def _slot(self, values: list[Any], drawing: Drawing) -> Slot | None:
        index = drawing.one_of(self.free)
        slot = None if values[index] is LEFT_OUT else self.declared[index].slot(values[index], drawing)
        return slot and slot.within(index)

    def nudged(self, parent: Candidate) -> Candidate | None:
        """With one number moved by all but the least that it can be."""
        with suppress(Outside, OverflowError):
            drawing = self._drawing(parent)
            if self.free and (slot := self._slot(parent.values, drawing)):
                step = slot.least_step * drawing.one_of((1, -1)) * (1 if slot.is_whole else drawing.one_of((4, 40)))
                return self._with(parent, slot, slot.nearest(slot.value + step), drawing)
        return None

    def _with(self, parent: Candidate, slot: Slot, number: float, drawing: Drawing) -> Candidate | None:
        values = self._redrawn_dependents(parent, with_number(parent.values, slot.path, number), parent.sizes, drawing)
        child = self._finished(values, parent.sizes, drawing)
        return child if child and child.packed != parent.packed else None

    def close_gap(self, parent: Candidate, gap: float, gap_of: Callable[[Candidate], float | None]) -> None:
        """Moves one number towards where the gap is 0, by the secant method. `gap_of` tries each input on the way."""
        with suppress(Outside, OverflowError):
            drawing = self._drawing(parent)
            if not self.free or (slot := self._slot(parent.values, drawing)) is None:
                return

            def gap_at(number: float) -> float | None:
                child = self._with(parent, slot, number, drawing)
                return gap_of(child) if child else None

            before, tried = slot.value, {slot.value}
            number = slot.nearest(slot.value + drawing.one_of((gap, -gap, slot.step(drawing))))
            for _ in range(4):
                if number in tried or (new_gap := gap_at(number)) is None or new_gap == gap:
                    break
                tried.add(number)
                before, gap, number = (
                    number,
                    new_gap,
                    slot.nearest(number - new_gap * (number - before) / (new_gap - gap)),
                )
            if len(tried) > 1 and number in tried:  # it is as near as it can come, so try either side
                for side in (1, -1):
                    gap_at(slot.nearest(number + side * slot.least_step * (1 if slot.is_whole else 100)))


def _of_two_items(value: Any, fresh: Any, drawing: Drawing) -> Any:
    """As long as it was, from one item of its own and one of the fresh value."""
    if type(value) is not type(fresh) or not len(value) or not len(fresh):
        return value
    pair = [each[drawing.integer(0, len(each) - 1)] for each in (value, fresh)]
    if isinstance(value, np.ndarray) and np.shape(pair[0]) != np.shape(pair[1]):
        return value
    items = drawing.resampled(pair, len(value))
    return np.array(items) if isinstance(value, np.ndarray) else "".join(items) if isinstance(value, str) else items


def _spliced(value: Any, other: Any, drawing: Drawing) -> Any:
    """The other's value, or some of each."""
    if other is LEFT_OUT:
        return value
    if type(value) is not type(other) or not isinstance(value, str | list) or drawing.one_in(3):
        return other
    are_rows = value and other and isinstance(value[0], list) and isinstance(other[0], list)
    if are_rows and len(value[0]) != len(other[0]):  # of arrays of different widths
        return other
    place = drawing.one_of((0, len(value), drawing.integer(0, len(value))))
    return value[:place] + other + value[drawing.one_of((place, place, len(value))) :]
