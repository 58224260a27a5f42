"""How an output is wrong. A remark is made only if it holds wherever that output is wrong."""

import math
import operator
import struct
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import permutations
from typing import Any, Literal

from msgspec import Struct

from grader.feedback.items import MORE_EVIDENCE, item_remark
from grader.values import Table, bands, is_number, leaves, shape
from grader.values.tables import values_of

# Failures needed before a pattern is believed.
EVIDENCE = 5


class Pattern(Struct, frozen=True):
    """`words` follow "it", as in "has the opposite sign"."""

    kind: Literal["form", "rounding", "factor", "offset", "precision"]
    words: str


FLOAT32 = Pattern("precision", "holds float32 values, which keep only about 7 digits")
IMPRECISE = Pattern(
    "precision",
    "is very close but has lost precision to rounding error, as with float32, early rounding, an added epsilon or "
    "the difference of two nearly equal numbers",
)


class Sample:
    """One wrong value of an output."""

    def __init__(self, got: Any, expected: Any, sizes: dict[str, int]) -> None:
        self.got, self.expected, self.sizes, self.pairs = got, expected, sizes, _pairs(got, expected)


def _pairs(got: Any, expected: Any) -> list[tuple[float, float]] | None:
    """(got, expected) for each number, if both are numbers in the same shape."""
    if isinstance(got, Table) or isinstance(expected, Table):
        return _pairs_in_tables(got, expected)
    mine, right = leaves(got), leaves(expected)
    if len(mine) != len(right) or not right or not set(map(type, mine + right)) <= {int, float}:
        return None
    unlike = type(got) in (dict, set) or (list in (type(got), type(expected)) and shape(got) != shape(expected))
    return (
        None
        if unlike or any(abs(number) > 1e200 and abs(number) != math.inf for number in mine + right)
        else list(zip(mine, right))
    )


def _pairs_in_tables(got: Any, expected: Any) -> list[tuple[float, float]] | None:
    """Only for a Series, since a remark on one column of a DataFrame would not hold of the whole."""
    if type(got) is not type(expected) or got.heading != expected.heading or got.columns is not None:
        return None
    if [row[:-1] for row in got.rows] != [row[:-1] for row in expected.rows]:
        return None
    cells = [pair for pair in zip(*values_of(got), *values_of(expected)) if pair != (None, None)]
    return _pairs([mine for mine, _ in cells], [right for _, right in cells])


def find_pattern(samples: list[Sample], decimals: int) -> Pattern | None:
    """What all the wrong values have in common, if anything."""
    if len(samples) < 3:
        return None
    if words := _of_form(samples, decimals):
        return Pattern("form", words)
    if pattern := _of_numbers(samples, decimals):
        return pattern
    words = item_remark([(sample.got, sample.expected) for sample in samples]) or _of_length(samples)
    return Pattern("form", words) if words else None


def _of_length(samples: list[Sample]) -> str | None:
    kinds = {type(value) for sample in samples for value in (sample.got, sample.expected)}
    if kinds == {Table}:
        noun, gaps = "row", {len(each.got.rows) - len(each.expected.rows) for each in samples}
    elif kinds == {list} and len(samples) >= EVIDENCE:
        noun, gaps = "item", {len(each.got) - len(each.expected) for each in samples}
    else:
        return None
    if noun == "item" and gaps == {1} and len(samples) >= MORE_EVIDENCE:
        return "has one item too many"
    return f"has too few {noun}s" if max(gaps) < 0 else f"has too many {noun}s" if min(gaps) > 0 else None


def _of_numbers(samples: list[Sample], decimals: int) -> Pattern | None:
    # Dividing by N - 1 gives no number at all where N is 1, and that should not hide the factor elsewhere.
    finite = [s for s in samples if s.pairs and all(math.isfinite(mine - right) for mine, right in s.pairs)]
    if len(finite) < EVIDENCE or any(sample.pairs is None for sample in samples):
        return None
    unit = 10.0**-decimals
    if len(finite) == len(samples) and (words := _rounding(finite, decimals)):
        return Pattern("rounding", words)
    if words := _factor(finite, unit):
        return Pattern("factor", words if len(finite) == len(samples) else f"{words}, wherever both are finite")
    if len(finite) < len(samples):
        return None
    return Pattern("offset", words) if (words := _offset(finite, unit)) else _precision(finite, unit)


def _of_form(samples: list[Sample], decimals: int) -> str | None:
    def same(got: Any, expected: Any) -> bool:
        return bands.agrees(got, expected, decimals)

    def listwise(test: Callable[[list[Any], list[Any]], bool]) -> Callable[[Any, Any], bool]:
        return lambda got, expected: isinstance(got, list) and isinstance(expected, list) and test(got, expected)

    def textwise(change: Callable[[str], Any]) -> Callable[[Any, Any], bool]:
        return lambda got, expected: (
            isinstance(got, str) and isinstance(expected, str) and change(got) == change(expected)
        )

    def transposed(got: list[Any], expected: list[Any]) -> bool:
        return len(shape(expected) or ()) == 2 and same(got, [list(row) for row in zip(*expected)])

    forms: dict[str, Callable[[Any, Any], bool]] = {
        "is None": lambda got, _: got is None,
        "has the right values, but each in a list of its own, as a column (n, 1)": listwise(
            lambda g, e: same(g, [[x] for x in e])
        ),
        "has the right value, but wrapped in an extra list": lambda got, expected: same(got, [expected]),
        "has the right value, but alone instead of in a list of one": lambda got, expected: same([got], expected),
        "is transposed": listwise(transposed),
        "differs only in capital letters": textwise(str.lower),
        "differs only in spaces": textwise(lambda text: "".join(text.split())),
        "is the right number written as a string": lambda got, expected: is_number(expected) and got == str(expected),
        "is True where it should be False": lambda got, expected: got is True and expected is False,
        "is False where it should be True": lambda got, expected: got is False and expected is True,
    }
    return next((words for words, holds in forms.items() if all(holds(s.got, s.expected) for s in samples)), None)


def _fits(samples: list[Sample], holds: Callable[[float, float], bool]) -> bool:
    return all(holds(*pair) for sample in samples for pair in sample.pairs or ())


def _rounding(samples: list[Sample], decimals: int) -> str | None:
    unit = 10.0**-decimals
    if _fits(samples, lambda mine, right: mine == 0 or abs(mine - right) < 0.6 * unit + 1e-12 * abs(right)):
        return "has 0 in place of a value that is not 0"
    # Answers that are all 0 or 1 look rounded, whatever made them so.
    if len({mine for sample in samples for mine, _ in sample.pairs or ()}) <= 2:
        return None
    for places in range(decimals):
        step = 10.0**-places

        def rounded(mine: float, right: float, step: float = step, places: int = places) -> bool:
            return abs(mine - round(mine, places)) < unit / 100 and abs(mine - right) <= 0.5 * step + unit

        # Rounding moves some values up and others down; a small factor on round inputs does not.
        if _fits(samples, rounded) and not any(_fits(samples, side) for side in (operator.le, operator.ge)):
            return (
                f"is rounded to {places} decimals, where {decimals} are needed"
                if places
                else "is rounded to a whole number"
            )
    if any(right % 1 for sample in samples for _, right in sample.pairs or ()):
        if _fits(samples, partial(math.isclose, rel_tol=0, abs_tol=0.2)):
            return None
        if _fits(samples, lambda mine, right: mine == int(mine) and abs(mine - right) < 1 + unit):
            return "has lost its fractional part, as in integer arithmetic"
        if _fits(samples, lambda mine, _: mine == int(mine)) and len({s.pairs[0][0] for s in samples if s.pairs}) > 2:
            return "holds only whole numbers, as an integer array would"
    return None


def _factors(names: list[str]) -> Iterator[tuple[str, str, Callable[[dict[str, int]], float]]]:
    """Numerator, denominator and value of each factor that a slip with the dimensions can bring."""
    yield "", "", lambda sizes: 1
    for n in names:
        yield n, "", lambda sizes, n=n: sizes[n]  # type: ignore[misc]
        yield f"{n}²", "", lambda sizes, n=n: sizes[n] ** 2  # type: ignore[misc]
        yield "", n, lambda sizes, n=n: 1 / sizes[n]  # type: ignore[misc]
        for words, step in ((f"({n}−1)", -1), (f"({n}+1)", 1)):
            yield n, words, lambda sizes, n=n, step=step: sizes[n] / (sizes[n] + step)  # type: ignore[misc]
            yield words, n, lambda sizes, n=n, step=step: (sizes[n] + step) / sizes[n]  # type: ignore[misc]
    for n, m in permutations(names, 2):
        yield n, m, lambda sizes, n=n, m=m: sizes[n] / sizes[m]  # type: ignore[misc]


def _factor(samples: list[Sample], unit: float) -> str | None:
    clear = [sample for sample in samples if max(abs(right) for _, right in sample.pairs or ()) > 1000 * unit]
    # One wrong answer, however often it comes, is some multiple of the right one.
    if len(clear) < EVIDENCE or len({repr(sample.expected) for sample in clear}) < 3:
        return None
    best = max(clear, key=lambda sample: max(abs(right) for _, right in sample.pairs or ()))
    mine, right = max(best.pairs or (), key=lambda pair: abs(pair[1]))
    for above, below, value in _factors(list(best.sizes)):
        try:
            constant = Fraction(mine / right / value(best.sizes)).limit_denominator(100)
            if not constant or (constant == 1 and not above + below) or abs(constant.numerator) > 1000:
                continue
            fits = all(_scaled(sample, float(constant) * value(sample.sizes), unit) for sample in samples)
        except (ZeroDivisionError, KeyError, OverflowError):
            continue
        if fits:
            return _factor_words(constant, above, below)
    return None


def _factor_words(constant: Fraction, above: str, below: str) -> str:
    if constant == -1 and not above + below:
        return "has the right size and the opposite sign"
    top = {1: "", -1: "-"}.get(constant.numerator, str(constant.numerator)) + above if above else constant.numerator
    if constant.denominator == 1:
        bottom = f"/{below}" if below else ""
    else:
        bottom = f"/({constant.denominator}{below})" if below else f"/{constant.denominator}"
    return f"is {top}{bottom} times the right value"


def _scaled(sample: Sample, factor: float, unit: float) -> bool:
    slack = 0.6 * unit * (1 + abs(factor))
    return _fits([sample], lambda mine, right: abs(mine - factor * right) <= slack + 1e-10 * abs(mine))


def _offset(samples: list[Sample], unit: float) -> str | None:
    mine, right = (samples[0].pairs or [(0, 0)])[0]
    gap = round(mine - right)
    if (
        gap
        and len({repr(sample.expected) for sample in samples}) > 2
        and _fits(samples, lambda a, b: abs(a - b - gap) < unit)
    ):
        return f"is {abs(gap)} too {'high' if gap > 0 else 'low'}"
    largest = max(abs(mine) for sample in samples for mine, _ in sample.pairs or ())
    changes: dict[str, Callable[[float], float]] = {
        "is positive where it should be negative": abs,
        f"is cut off at ±{largest:g}" if largest > unit else "is 0": lambda right: min(max(right, -largest), largest),
    }
    for words, change in changes.items():
        # The change must be what makes each sample wrong, not merely fit one that is all but right.
        matters = all(any(abs(change(b) - b) > 10 * unit for _, b in s.pairs or ()) for s in samples)
        if matters and all(abs(a - change(b)) < unit for s in samples for a, b in s.pairs or ()):
            return words
    return None


def _precision(samples: list[Sample], unit: float) -> Pattern | None:
    pairs = [pair for sample in samples for pair in sample.pairs or ()]
    if all(abs(mine - right) < 1.6 * unit + 1e-14 * abs(right) for mine, right in pairs):
        return Pattern("rounding", "is off only in the last decimal; check where and how you round")
    errors = [
        max(abs(mine - right) - 2 * unit for mine, right in each) / max(unit, *(abs(right) for _, right in each))
        for sample in samples
        if (each := sample.pairs)
    ]
    # Where float32's steps are far wider than the last decimal, landing on one every time is no accident.
    coarse = {mine for mine, _ in pairs if 3e8 * unit < abs(mine) < 1e38}
    if len(coarse) >= EVIDENCE and max(errors) < 0.05:
        on_steps = all(abs(struct.unpack("f", struct.pack("f", mine))[0] - mine) <= unit for mine in coarse)
        if on_steps and any(mine % 1 for mine in coarse):
            return FLOAT32
    if max(errors) < 1e-3:
        return IMPRECISE
    return None
