"""Single numbers, varied by kind."""

import math
from collections.abc import Hashable, Sequence

from grader.oracle.dealer import LIVELY, Dealer, Tier, significant

_INTEGERS = ["min", "max", "edge", "zero", "one", "power", "square", "round"]
_INTEGERS += ["echo", "small"] * 3 + ["any size", "uniform"] * 2
_REALS = ["min", "max", "zero", "zero", "one", "whole", "tiny", "echo", "full", "uniform", "uniform"]
_REALS += ["short", "any size"] * 4
_EXTREME_REALS = ["max", "max", "max", "minute", "minute", "short", "zero"]
_LIVELY_REALS = ["short", "any size", "max"]
# At a threshold, a hair to either side, and far enough to round the other way.
_OFFSETS = (0, -0.01, 0.01, -0.6, 0.6)


class Numbers:
    """Draws the numbers of one input."""

    def __init__(self, dealer: Dealer, thresholds: Sequence[float], seen: list[float], *, zeroed: bool) -> None:
        """Later numbers echo those in `seen`: that is how a target comes to be in its list."""
        self.dealer, self.chance, self.thresholds, self.seen, self.zeroed = (
            dealer,
            dealer.random,
            thresholds,
            seen,
            zeroed,
        )

    def _kind(self, deck: Hashable, kinds: list[str], low: float, high: float) -> tuple[str, list[float]]:
        edges = [threshold for threshold in self.thresholds if low <= threshold <= high]
        return self.dealer.deal(deck, kinds + ["threshold"] * min(2 * len(edges), len(kinds) // 2)), edges

    def integer(self, deck: Hashable, low: int, high: int, tier: Tier) -> int:
        chance = self.chance
        kind, edges = self._kind(deck, _INTEGERS, low, high)
        bits = max(abs(low), abs(high), 2).bit_length()
        sign = chance.choice((1, 1, -1)) if low < 0 else 1
        any_size = chance.getrandbits(chance.randint(1, bits))
        nearby = chance.choice((-1, 0, 0, 1))
        match kind:
            case "min" | "max":
                value = low if kind == "min" else high
            case "edge":
                value = chance.choice((low + 1, high - 1))
            case "zero" | "one":
                value = sign * (kind == "one")
            case "power":
                value = sign * 2 ** chance.randint(1, bits) + nearby
            case "square":
                value = math.isqrt(any_size) ** 2
            case "round":
                step = 10 ** chance.randint(1, 3)
                value = chance.randint(low, high) // step * step
            case "echo" if self.seen:
                value = int(chance.choice(self.seen)) + chance.choice((0, 0, 0, nearby))
            case "threshold" if edges:
                value = self.dealer.deal((deck, kind), [int(edge) + step for edge in edges for step in (-1, 0, 1)])
            case "uniform" if tier is not Tier.TINY:
                value = chance.randint(low, high)
            case "any size" if tier is not Tier.TINY:
                value = sign * any_size
            case _:
                near_zero = min(max(0, low), high)
                value = chance.randint(max(low, near_zero - 6), min(high, near_zero + 9))
        self.seen.append(value if low <= value <= high else chance.randint(low, high))
        return int(self.seen[-1])

    def count(self, deck: Hashable, low: int, high: int, tier: Tier) -> int:
        deal, span = self.dealer.deal, high - low
        match tier:
            case Tier.MARATHON:
                share = self.dealer.turn(Tier.MARATHON, (1, 0.36, 0.34))
                steps = int(span * share) + self.chance.randint(1, 9) * (share < 1)
            case Tier.STEPS:
                steps = self.chance.randint(span // 50, span // 14 + 1)
            case Tier.FAMILY:
                steps = deal((deck, tier), (2, 3, 4, 5))
            case Tier.SMALL | Tier.EXTREME:
                steps = deal((deck, tier), (0, 1, 2, 2, 3, 3, 4, 5, 5, 6, 7, 8, 10, 11, 14, 21))
            case _:
                steps = deal(deck, (0, 1, 1, 2, 2, 2, 3, 3, 3, 4))
        return min(low + steps, high)

    def real(self, deck: Hashable, low: float, high: float, tier: Tier) -> float:
        chance = self.chance
        kinds = _EXTREME_REALS if tier is Tier.EXTREME else _LIVELY_REALS if tier in LIVELY else _REALS
        kind, edges = self._kind((deck, len(kinds)), kinds, low, high)
        top = max(-low, high)
        sign = chance.choice((1, -1)) if low < 0 else 1
        digits = 1 if tier is Tier.TINY else chance.choice((1, 2, 3))
        match "zero" if self.zeroed and low == 0 else kind:
            case "min" | "max":
                value = low if kind == "min" else high
            case "zero":
                value = 0.0
            case "one":
                value = 1.0
            case "whole":
                value = float(round(chance.uniform(max(low, -9), min(high, 9))))
            case "tiny" | "minute":
                exponent = chance.uniform(-5, -3) if kind == "tiny" else chance.uniform(-7, -6.1)
                value = significant(sign * min(top, 1) * 10**exponent, digits)
            case "echo" if self.seen:
                value = float(chance.choice(self.seen))
            case "threshold" if edges:
                near = [edge + offset * min(1, abs(edge) / 5) for edge in edges for offset in _OFFSETS]
                value = significant(self.dealer.deal((deck, kind), near), 12)
            case "full" if tier is not Tier.TINY:
                value = chance.uniform(low, high)
            case "any size":
                value = significant(sign * top * 10 ** chance.uniform(-3, 0), digits)
            case "uniform":
                value = significant(chance.uniform(low, high), digits)
            case _:
                value = significant(sign * min(top, 3) * chance.uniform(0.03, 1), digits)
        if not low <= value <= high:
            exact = chance.uniform(low, high)
            value = next(short for more in range(digits, 18) if low <= (short := significant(exact, more)) <= high)
        self.seen.append(value)
        return value
