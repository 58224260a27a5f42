"""Single numbers, varied by kind."""

import math
from collections.abc import Hashable, Sequence

from grader.oracle.dealer import Dealer, Tier, significant

_INTEGERS: tuple[str, ...] = ("min", "max", "edge", "zero", "one", "power", "square", "round", "echo", "echo", "echo")
_INTEGERS += ("threshold", "threshold", "small", "small", "small", "any size", "any size", "uniform", "uniform")
_REALS: tuple[str, ...] = ("min", "max", "zero", "zero", "one", "whole", "tiny", "echo", "threshold", "full")
_REALS += ("short", "short", "short", "short", "any size", "any size", "any size", "any size", "uniform", "uniform")


def integer(
    dealer: Dealer,
    deck: Hashable,
    low: int,
    high: int,
    *,
    tier: Tier,
    seen: Sequence[float],
    thresholds: Sequence[float],
) -> int:
    chance = dealer.random
    kind = dealer.deal(deck, _INTEGERS)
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
        case "echo" if seen:
            value = int(chance.choice(seen)) + chance.choice((0, 0, 0, nearby))
        case "threshold" if thresholds:
            value = int(chance.choice(thresholds)) + nearby
        case "uniform" if tier is not Tier.TINY:
            value = chance.randint(low, high)
        case "any size" if tier is not Tier.TINY:
            value = sign * any_size
        case _:
            near_zero = min(max(0, low), high)
            value = chance.randint(max(low, near_zero - 6), min(high, near_zero + 9))
    return value if low <= value <= high else chance.randint(low, high)


def count(dealer: Dealer, deck: Hashable, low: int, high: int, *, tier: Tier) -> int:
    chance, span = dealer.random, high - low
    match tier:
        case Tier.MARATHON:
            share = dealer.deal((deck, tier), (1, 0.38, 0.35), shuffled=False)
            steps = span if share == 1 else int(span * share) + chance.randint(0, 9)
        case Tier.STEPS:
            steps = chance.randint(span // 50, span // 14 + 1)
        case Tier.SMALL:
            steps = dealer.deal((deck, tier), (0, 1, 2, 2, 3, 3, 4, 5, 5, 6, 7, 8, 10, 11, 14, 21))
        case _:
            steps = dealer.deal(deck, (0, 1, 1, 2, 2, 2, 3, 3, 3, 4))
    return min(low + steps, high)


def real(
    dealer: Dealer,
    deck: Hashable,
    low: float,
    high: float,
    *,
    tier: Tier,
    seen: Sequence[float],
    thresholds: Sequence[float],
) -> float:
    chance = dealer.random
    kind = dealer.deal(deck, _REALS)
    top = max(-low, high)
    sign = chance.choice((1, -1)) if low < 0 else 1
    digits = 1 if tier is Tier.TINY else chance.choice((1, 2, 3))
    match kind:
        case "min" | "max":
            value = low if kind == "min" else high
        case "zero" | "one":
            value = float(kind == "one")
        case "whole":
            value = float(round(chance.uniform(max(low, -9), min(high, 9))))
        case "tiny":
            value = significant(sign * min(top, 1) * 10 ** chance.uniform(-5, -3), digits)
        case "echo" if seen:
            value = float(chance.choice(seen))
        case "threshold" if thresholds:
            value = float(chance.choice(thresholds))
        case "full" if tier is not Tier.TINY:
            value = chance.uniform(low, high)
        case "any size":
            value = significant(sign * top * 10 ** chance.uniform(-3, 0), digits)
        case "uniform":
            value = significant(chance.uniform(low, high), digits)
        case _:
            value = significant(sign * min(top, 3) * chance.uniform(0.03, 1), digits)
    if low <= value <= high:
        return value
    value = chance.uniform(low, high)
    return next(short for more in range(digits, 18) if low <= (short := significant(value, more)) <= high)
