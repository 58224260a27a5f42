"""Arrays of numbers, varied by kind: scale, digits, sign and structure, each dealt on its own."""

import math
from collections.abc import Hashable
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from grader.oracle.dealer import Dealer, Tier

Floats = NDArray[np.float64]

SCALES = (1e-4, 1e-2, 1, 1, 3, 3, 5, 10, 10, 10, 100, math.inf, math.inf)
_ALIGNED_SCALES = (math.inf, math.inf, math.inf, math.inf, 0.6, 0.06, 8e-7, 8e-7)
DIGITS = ("int", "int", "int", "int", "whole", "short", "short", "short", "short", "full", "full")
_SIGNS = ("mixed",) * 5 + ("positive", "positive", "negative")
_ANY: tuple[str, ...] = ("some zeros", "some zeros", "zeros", "constant", "labels", "outlier", "some tiny", "at bounds")
_ANY += ("ascending", "descending", "repeats", "offset", "thresholds", "zero sum")
_ROWS: tuple[str, ...] = (
    "zero row",
    "duplicate rows",
    "duplicate rows",
    "zero column",
    "zero column",
    "constant column",
)
_ROWS += ("ones first", "ones first", "ones last", "duplicate columns", "symmetric", "diagonal", "mixed scales")
_TWINS = ("equal", "nearly equal", "nearly equal", "partly equal", "partly equal", "shifted", "shuffled")


class Mood(Struct, frozen=True):
    """What all the arrays of one input have in common, if anything."""

    scale: float | None = None
    digits: str | None = None
    structure: str | None = None
    # Each array lies close to one value, so that nothing cancels and results are as large as they can be.
    aligned: bool = False
    linear: bool = False


class Filler:
    """Fills one array. `twin` is an earlier array of the same shape, which this one may resemble."""

    def __init__(self, dealer: Dealer, deck: Hashable, low: float, high: float, tier: Tier, mood: Mood) -> None:
        self.dealer, self.deck, self.low, self.high, self.tier, self.mood = (dealer, deck, low, high, tier, mood)
        self.chance = dealer.numpy
        self.top = max(-low, high)

    def fill(self, shape: tuple[int, ...], dtype: str, twin: Any, thresholds: list[float]) -> NDArray[Any]:
        deal, mood = self.dealer.deal, self.mood
        scales = _ALIGNED_SCALES if mood.aligned else SCALES
        scale = min(mood.scale or deal((self.deck, scales), scales), self.top)
        digits = mood.digits or deal((self.deck, "digits"), DIGITS)
        no_room = math.floor(self.high) - math.ceil(self.low) < 1
        if dtype == "int":
            digits, scale = "int", max(scale, 2)
        elif digits in ("int", "whole") and (no_room or (scale < 1 and (mood.scale or mood.aligned))):
            digits = "short"
        elif digits in ("int", "whole"):
            scale = max(scale, 2)
        elif digits == "full" and self.tier is Tier.TINY:
            digits = "short"
        values = self._draw(shape, scale, deal((self.deck, "sign"), _SIGNS), digits)
        kinds = _ANY + (_ROWS if len(shape) > 1 else ()) + (_TWINS if twin is not None else ())
        kind = mood.structure or ("plain" if mood.aligned else "")
        kind = kind or deal((self.deck, kinds), kinds + ("plain",) * len(kinds))
        if kind == "labels" and mood.structure and (twin is not None or len(shape) > 1):
            kind = "probabilities"
        if values.size and kind in _TWINS:
            values = self._resemble(kind, values, np.array(twin, dtype=float))
        elif values.size and kind in _ROWS:
            self._arrange(kind, values)
        elif values.size:
            values = self._vary(kind, values, thresholds)
        values = np.clip(values, self.low, self.high) + 0.0
        if dtype == "int" or (digits == "int" and np.all(values == np.round(values))):
            return np.round(values).astype(np.int64)
        return values

    def _draw(self, shape: tuple[int, ...], scale: float, sign: str, digits: str) -> Floats:
        centre = min(max(0, self.low), self.high)
        low, high = max(self.low, centre - scale), min(self.high, centre + scale)
        if self.mood.aligned:
            end = low if low < 0 and (sign == "negative" or high <= 0 or self.chance.randint(3) == 0) else high
            low, high = sorted(
                (end, end - (end - centre) * (0.2 if abs(end) > 9 or digits not in ("int", "whole") else 1))
            )
        elif sign == "positive" and high > 0:
            low = max(low, 0)
        elif sign == "negative" and low < 0:
            high = min(high, 0)
        if digits in ("int", "whole"):
            return np.floor(self.chance.uniform(math.ceil(low), math.floor(high) + 1, shape))
        values = self.chance.uniform(low, high, shape)
        if digits == "full" or high == low:
            return values
        places = max(1, -math.floor(math.log10(high - low) - 0.7))
        return np.round(values, places + (self.tier is not Tier.TINY) * self.chance.randint(2))

    def _some(self, values: Floats) -> NDArray[np.bool_]:
        mask = self.chance.random_sample(values.shape) < 0.3
        mask.flat[self.chance.randint(values.size)] = True
        return mask

    def _vary(self, kind: str, values: Floats, thresholds: list[float]) -> Floats:
        chance, shape = self.chance, values.shape
        match kind:
            case "zeros":
                values[...] = 0
            case "some zeros":
                values[self._some(values)] = 0
            case "constant":
                values[...] = values.flat[0]
            case "labels":
                values = chance.randint(2, size=shape).astype(float)
            case "probabilities":
                values = np.round(chance.uniform(0.01, 0.99, shape), 2)
            case "outlier":
                values.flat[chance.randint(values.size)] = chance.choice([self.low, self.high])
            case "some tiny":
                tiny = chance.choice([5e-4, -3e-4, 2e-5, -7e-5, 4e-6], shape)
                values = np.where(self._some(values), tiny, values)
            case "at bounds":
                values = chance.choice([self.low, self.high], shape).astype(float)
            case "ascending" | "descending":
                values = np.sort(values, axis=0)[:: 1 if kind == "ascending" else -1]
            case "repeats":
                values = chance.choice(values.flat[: max(2, values.size // 3)], shape)
            case "offset":
                values = np.round(self.high - np.abs(values) % 3, 12)
            case "thresholds" if thresholds:
                values = np.where(self._some(values), chance.choice(thresholds, shape), values)
            case "zero sum" if len(values) > 1:
                values[-1] = -np.round(values[:-1].sum(axis=0), 12)
        return values

    def _arrange(self, kind: str, values: Floats) -> None:
        rows, columns = self.chance.permutation(len(values)), self.chance.permutation(values.shape[-1])
        match kind:
            case "zero row":
                values[rows[0]] = 0
            case "duplicate rows":
                values[rows[: max(2, len(rows) // 2)]] = values[rows[0]]
            case "zero column":
                values[..., columns[0]] = 0
            case "constant column":
                values[..., columns[0]] = values.flat[0]
            case "ones first" | "ones last":
                values[..., 0 if kind == "ones first" else -1] = 1
            case "duplicate columns":
                values[..., columns[0]] = values[..., columns[-1]]
            case "mixed scales":
                values[..., columns[0]] = np.round(values[..., columns[0]] / 1000, 12)
            case "symmetric" if values.shape[-1] == values.shape[-2]:
                values[...] = np.triu(values) + np.swapaxes(np.triu(values, 1), -1, -2)
            case "diagonal":
                values *= np.eye(*values.shape[-2:])

    def _resemble(self, kind: str, values: Floats, twin: Floats) -> Floats:
        match kind:
            case "nearly equal":
                relative, absolute = self.dealer.deal((self.deck, "gap"), ((8e-6, 0), (1e-3, 0), (8e-6, 0), (0, 9e-7)))
                return np.round(twin + (twin * relative + absolute) * self.chance.uniform(0.4, 1, twin.shape), 9)
            case "partly equal":
                return np.where(self._some(values), twin, values)
            case "shifted":
                return np.round(twin + self.dealer.random.choice((-1, 1)), 12)
            case "shuffled":
                return twin.take(self.chance.permutation(len(twin)), axis=0)
        return twin
