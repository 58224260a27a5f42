"""Whole inputs, varied by kind. Default Hypothesis arrays are mostly zeros and repeats; these are not."""

import math
from collections.abc import Callable, Hashable
from itertools import permutations
from typing import Any

import numpy as np

from grader.oracle.clues import Clues
from grader.oracle.dealer import LIVELY, Dealer, Tier
from grader.oracle.matrices import Filler, Mood
from grader.oracle.numbers import Numbers
from grader.oracle.texts import Texts
from grader.spec import domain, model
from grader.spec.model import Input, Problem

MAX_ELEMENTS = 1_000_000
_MOODS = [Mood()] * 10 + [Mood(structure="plain"), Mood(digits="int"), Mood(digits="short"), Mood(scale=3)]
_MOODS += [Mood(scale=1e-2), Mood(scale=1e-4, structure="plain"), Mood(scale=math.inf)]
_MOODS += [Mood(scale=3, digits=digits, structure="plain", linear=True) for digits in ("int", "short")]
_LONG_MOODS = [Mood()] * 2 + [Mood(scale=10, structure="plain"), Mood(scale=1, structure="outlier")]
_EXTREME_MOODS = [Mood(aligned=True)] * 6 + [Mood(aligned=True, scale=math.inf, digits="int")] * 2
_EXTREME_MOODS += [Mood(aligned=True, scale=math.inf), Mood(scale=1, structure="labels")]
_LIVELY_MOOD = Mood(scale=3, structure="plain")
_MOODS_OF = {
    Tier.LONG: _LONG_MOODS,
    Tier.EXTREME: _EXTREME_MOODS,
    Tier.STEPS: [_LIVELY_MOOD] * 3 + [Mood(aligned=True)],
}

DrawCustom = Callable[[str, dict[str, Any]], Any]


class Maker:
    """Makes one input."""

    def __init__(self, problem: Problem, dealer: Dealer, tier: Tier, clues: Clues) -> None:
        self.problem, self.dealer, self.tier, self.clues = problem, dealer, tier, clues
        self.chance = dealer.random
        self.mood = dealer.deal(("mood", tier), _MOODS_OF.get(tier) or ([_LIVELY_MOOD] if tier in LIVELY else _MOODS))
        self.known: dict[str, Any] = self._dimensions()
        # One long run has its optional terms switched off, which is where shortcuts lie.
        zeroed = tier is Tier.MARATHON and dealer.turn(tier, (False, False, True))
        self.numbers = Numbers(dealer, clues.thresholds, list(self.known.values()), zeroed=zeroed)
        self.texts = Texts(dealer, clues)
        self.arrays: dict[tuple[Any, ...], Any] = {}

    def arguments(self, draw_custom: DrawCustom | None = None) -> list[Any]:
        for name, declared in self.problem.inputs.items():
            if draw_custom and isinstance(declared, model.Custom):
                self.known[name] = draw_custom(name, self.known)
            else:
                self.known[name] = self._drawn(name)
        if self.mood.linear:
            self._make_linear()
        return [self.known[name] for name in self.problem.inputs]

    def varied(self, values: list[Any], names: list[str]) -> list[Any]:
        """The same input, with the named arguments drawn again."""
        self.known.update(zip(self.problem.inputs, values))
        for name in self.problem.inputs:
            if name in names:
                self.known[name] = self._drawn(name)
        return [self.known[name] for name in self.problem.inputs]

    def _drawn(self, name: str) -> Any:
        return self._value(self.problem.inputs[name], (name, self.tier is Tier.TINY), self.tier)

    def _make_linear(self) -> None:
        """Makes a vector the product of a matrix and another vector, if the inputs have shapes for that."""
        arrays = {name: each for name, each in self.problem.inputs.items() if isinstance(each, model.Array)}
        for (matrix, across), (name, down) in permutations(arrays.items(), 2):
            if len(across.shape) == 2 and down.shape == across.shape[:1] and np.size(self.known[matrix]):
                factors = [
                    self.known[other] for other in arrays if other != name and arrays[other].shape == across.shape[1:]
                ]
                factor = factors[0] if factors else self.dealer.numpy.randint(-2, 4, np.shape(self.known[matrix])[1])
                product = np.round(np.dot(self.known[matrix], factor), 12)
                low, high = domain.limits(down, self.known)
                if (
                    low <= product.min()
                    and product.max() <= high
                    and (down.dtype != "int" or product.dtype.kind == "i")
                ):
                    self.known[name] = domain.delivered(down, product)
                return

    def _dimensions(self) -> dict[str, int]:
        ranges, tier = self.problem.dimensions, self.tier
        if not ranges:
            return {}
        names = list(ranges)
        widest = sorted(names, key=lambda name: ranges[name].max)[-1]
        long = self.dealer.deal("long", [*names, widest])
        sizes = {
            name: self._size(name, allowed.min, allowed.max, Tier.TINY if tier is Tier.LONG and name != long else tier)
            for name, allowed in ranges.items()
        }
        if tier in (Tier.SMALL, Tier.MEDIUM) and self.dealer.deal("square", (True, False, False, False, False)):
            sizes = {name: min(max(sizes[long], each.min), each.max) for name, each in ranges.items()}
        while self._elements(sizes) > MAX_ELEMENTS:
            if not (loose := [name for name in names if sizes[name] > ranges[name].min]):
                break
            name = self.chance.choice(loose)
            sizes[name] = max(ranges[name].min, sizes[name] // 2)
        return sizes

    def _elements(self, sizes: dict[str, int]) -> int:
        shapes = [each.shape for each in self.problem.inputs.values() if isinstance(each, model.Array)]
        return max((math.prod(domain.span(length, sizes)[0] for length in shape) for shape in shapes), default=0)

    def _size(self, deck: Hashable, low: int, high: int, tier: Tier) -> int:
        deal, start = self.dealer.deal, max(low, 1)
        match tier:
            case Tier.FULL:
                size = high
            case Tier.LONG:
                share = deal((deck, tier), (1, 0.87, 0.55, 0.43, 0.35, 0.25, 0.23, 0.15, 0.12))
                size = int(high * share) + self.chance.randint(0, 2) * (share < 1)
            case Tier.MEDIUM:
                size = start + self.chance.randint(4, 19)
            case Tier.SMALL:
                size = start + deal((deck, tier), (0, 1, 1, 2, 2, 3, 3, 4, 5, 6, 7))
            case Tier.EXTREME:
                size = start + deal((deck, tier), (0, 0, 1, 1, 2, 4, 8, 11))
            case Tier.STEPS | Tier.MARATHON | Tier.FAMILY:
                size = start + self.chance.randint(1, 2)
            case _:
                size = start + deal((deck, tier), (0, 0, 0, 1, 1, 1, 1, 1, 2) + (-1, 2, 3) * (low == 0))
        return min(max(size, low), high)

    def _length(self, length: model.Length, deck: Hashable, tier: Tier) -> int:
        low, high = domain.span(length, self.known)
        return low if low == high else self._size((deck, "length"), low, high, tier)

    def _value(self, declared: Input, deck: Hashable, tier: Tier) -> Any:
        inner = Tier.TINY if tier is Tier.TINY else Tier.SMALL
        match declared:
            case model.Integer():
                return self.numbers.integer(deck, *domain.limits(declared, self.known), tier)
            case model.Real():
                return self.numbers.real(deck, *domain.limits(declared, self.known), tier)
            case model.Count():
                return self.numbers.count(deck, *domain.limits(declared, self.known), tier)
            case model.Boolean():
                return self.dealer.deal(deck, (False, True))
            case model.Choice():
                return self.dealer.deal(deck, declared.options)
            case model.Text():
                allowed = domain.span(declared.length, self.known)
                return self.texts.text(deck, declared, self._length(declared.length, deck, tier), allowed)
            case model.Array():
                return domain.delivered(declared, self._array(declared, declared.shape, declared.dtype, deck))
            case model.List():
                return self._list(declared, self._length(declared.length, deck, tier), deck, inner)
            case model.Tuple():
                return tuple(self._value(part, (deck, index), tier) for index, part in enumerate(declared.items))
            case model.Record():
                return {key: self._value(part, (deck, key), tier) for key, part in declared.fields.items()}
            case model.Dict():
                keys = self._distinct([], self._length(declared.length, deck, tier), declared.keys, (deck, 0), inner)
                return {key: self._value(declared.values, (deck, 1), inner) for key in keys}
        raise AssertionError(declared)

    def _array(self, declared: domain.Numeric, lengths: list[Any], dtype: str, deck: Hashable) -> Any:
        shape = tuple(domain.span(length, self.known)[0] for length in lengths)
        filler = Filler(self.dealer, deck, *domain.limits(declared, self.known), self.tier, self.mood)
        array = filler.fill(shape, dtype, self.arrays.get(tuple(lengths)), list(self.clues.thresholds))
        self.arrays[tuple(lengths)] = array
        self.numbers.seen += array.flat[:20].tolist() + array.flat[-1:].tolist()
        return array

    def _list(self, declared: model.List, length: int, deck: Hashable, tier: Tier) -> list[Any]:
        of = declared.of
        if isinstance(of, model.Integer | model.Real) and max(map(abs, domain.limits(of, self.known))) < 2**53:
            items = self._array(of, [length], "int" if domain.is_whole(of) else "float", deck).tolist()
            items = items if domain.is_whole(of) else list(map(float, items))
        else:
            items = [self._value(of, (deck, "item"), tier) for _ in range(length)]
            if self.dealer.deal((deck, "repeats"), (True, False, False, False)):
                items = self.chance.choices(items[: length // 2 + 1], k=length)
        if declared.distinct:
            items = self._distinct(items, length, of, (deck, "item"), tier)
        return sorted(items) if declared.sorted else items

    def _distinct(self, items: list[Any], length: int, of: Input, deck: Hashable, tier: Tier) -> list[Any]:
        """Up to `length` different items; fewer if there are no more to be had."""
        found = {repr(item): item for item in items}
        for _ in range(20 * length):
            if len(found) == length:
                break
            item = self._value(of, deck, tier)
            found[repr(item)] = item
        return list(found.values())
