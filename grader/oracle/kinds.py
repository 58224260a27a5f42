"""Whole inputs, varied by kind. Default Hypothesis arrays are mostly zeros and repeats; these are not."""

import math
from collections.abc import Callable, Hashable
from typing import Any

from grader.oracle import numbers
from grader.oracle.dealer import Dealer, Tier
from grader.oracle.matrices import Filler, Mood
from grader.spec import domain, model
from grader.spec.model import Input, Problem

MAX_ELEMENTS = 1_000_000
_MOODS: tuple[Mood, ...] = (Mood(),) * 9 + (Mood(plain=True),) * 2
_MOODS += (Mood(digits="int"), Mood(digits="short"), Mood(scale=1e-2), Mood(scale=1e-4, plain=True))
_MOODS += (Mood(scale=3), Mood(scale=math.inf), Mood(scale=math.inf, plain=True))
_TEXTS: tuple[str, ...] = ("plain", "plain", "plain", "few letters", "few letters", "runs", "mirror", "almost mirror")
_TEXTS += ("words", "words", "words", "echo", "echo", "echo")

DrawCustom = Callable[[str, dict[str, Any]], Any]


class Maker:
    """Makes one input."""

    def __init__(self, problem: Problem, dealer: Dealer, tier: Tier, thresholds: list[float]) -> None:
        self.problem, self.dealer, self.tier, self.thresholds = problem, dealer, tier, thresholds
        self.chance = dealer.random
        # The costly inputs are few, so they are not spent on zeros.
        costly = tier in (Tier.FULL, Tier.MARATHON, Tier.STEPS)
        self.mood = Mood(scale=3, plain=True) if costly else dealer.deal(("mood", tier is Tier.TINY), _MOODS)
        self.known: dict[str, Any] = self._dimensions()
        # Earlier values, which later ones echo: that is how a target comes to be in its list.
        self.numbers: list[float] = list(self.known.values())
        self.texts: list[str] = []
        self.arrays: dict[tuple[Any, ...], Any] = {}

    def arguments(self, draw_custom: DrawCustom | None = None) -> list[Any]:
        for name, declared in self.problem.inputs.items():
            if draw_custom and isinstance(declared, model.Custom):
                self.known[name] = draw_custom(name, self.known)
            else:
                self.known[name] = self._value(declared, (name, self.tier is Tier.TINY), self.tier)
        return [self.known[name] for name in self.problem.inputs]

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
            case Tier.STEPS | Tier.MARATHON:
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
            case model.Integer() | model.Real():
                make: Any = numbers.integer if isinstance(declared, model.Integer) else numbers.real
                limits = domain.limits(declared, self.known)
                value = make(self.dealer, deck, *limits, tier=tier, seen=self.numbers, thresholds=self.thresholds)
                self.numbers.append(value)
                return value
            case model.Count():
                return numbers.count(self.dealer, deck, *domain.limits(declared, self.known), tier=tier)
            case model.Boolean():
                return self.dealer.deal(deck, (False, True))
            case model.Choice():
                return self.dealer.deal(deck, declared.options)
            case model.Text():
                self.texts.append(self._text(declared, self._length(declared.length, deck, tier), deck))
                return self.texts[-1]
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
        array = filler.fill(shape, dtype, self.arrays.get(tuple(lengths)), self.thresholds)
        self.arrays[tuple(lengths)] = array
        self.numbers += array.flat[:20].tolist() + array.flat[-1:].tolist()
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

    def _text(self, declared: model.Text, length: int, deck: Hashable) -> str:
        chance, alphabet = self.chance, declared.alphabet
        kind = self.dealer.deal((deck, "text"), _TEXTS)
        if kind == "echo" and self.texts:
            earlier = chance.choice(self.texts)
            start = chance.randint(0, len(earlier))
            shuffled = "".join(chance.sample(earlier, len(earlier)))
            echo = chance.choice((earlier, earlier, earlier[start:], earlier[:start], earlier.swapcase(), shuffled))
            low, high = domain.span(declared.length, self.known)
            if low <= len(echo) <= high and set(echo) <= set(alphabet):
                return echo
        few = chance.choices(alphabet, k=chance.randint(1, 3))
        if kind == "words" and " " in alphabet:
            words = ["".join(chance.choices(alphabet, k=chance.randint(1, 4))) for _ in range(length // 6 + 1)]
            cased = [word.upper() for word in words[:1] if set(word.upper()) <= set(alphabet)]
            return " ".join(chance.choices(words + cased, k=length))[:length]
        if kind == "runs":
            return "".join(chance.choice(few) * chance.randint(1, length // 2 + 1) for _ in range(length))[:length]
        letters = chance.choices(few if kind == "few letters" else alphabet, k=length)
        if "mirror" in kind and length > 1:
            letters[-(length // 2) :] = reversed(letters[: length // 2])
            if kind == "almost mirror":
                place = chance.randrange(length)
                other = letters[place].swapcase()
                letters[place] = other if other in alphabet else chance.choice(alphabet)
        return "".join(letters)
