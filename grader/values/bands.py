"""An answer's band: a `low` and a `high` of the same structure, made when a suite is built."""

import math
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from grader.values import Table
from grader.values.compare import accepts
from grader.values.printed import Pieces, Printed

# Beyond half a unit in the last decimal: a thousandth of a unit and 256 ulps, for the order of additions.
SLACK_UNITS = 0.501
SLACK_RELATIVE = 256 * 2.0**-52
# Runs of the reference that differ by more than this show an input on which right programs disagree.
NOISE_UNITS = 0.01
NOISE_RELATIVE = 1e-11


class Unstable(Exception):
    """Runs of the reference on all but equal inputs gave different answers."""


def bounds(runs: Sequence[Any], decimals: int, relative: float = 0) -> tuple[Any, Any]:
    """The lowest and highest right answer, from the reference's answers to nudged copies of an input."""
    first = runs[0]
    kinds = set(map(type, runs))
    if float in kinds and kinds <= {float, int}:
        return _float_bounds(runs, decimals, relative)
    if len(kinds) > 1:
        raise Unstable
    if isinstance(first, Printed):
        return _printed_bounds(runs, decimals, relative)
    if isinstance(first, list):
        if len(set(map(len, runs))) > 1:
            raise Unstable
        pairs = [bounds(items, decimals, relative) for items in zip(*runs)]
        return [low for low, _ in pairs], [high for _, high in pairs]
    if isinstance(first, dict):
        if any(run.keys() != first.keys() for run in runs):
            raise Unstable
        low, high = bounds([[run[key] for key in first] for run in runs], decimals, relative)
        return dict(zip(first, low)), dict(zip(first, high))
    if isinstance(first, Table) and all(run.heading == first.heading for run in runs):
        low, high = bounds([run.rows for run in runs], decimals, relative)
        return replace(first, rows=low), replace(first, rows=high)
    if any(run != first for run in runs):
        raise Unstable
    return first, first


def _printed_bounds(runs: Sequence[Printed], decimals: int, relative: float) -> tuple[Any, Any]:
    """The pieces of each line. A program that prints 3 may have meant 3.0, so a whole number has a range too."""

    def moved(lines: list[Pieces], slack: float) -> list[Pieces]:
        return [[piece + slack if type(piece) is int else piece for piece in line] for line in lines]

    low, high = bounds([run.pieces() for run in runs], decimals, relative)
    slack = SLACK_UNITS * 10.0**-decimals
    return moved(low, -slack), moved(high, slack)


def _float_bounds(runs: Sequence[float], decimals: int, relative: float) -> tuple[float, float]:
    if not math.isfinite(sum(runs)):
        if len(set(map(str, runs))) > 1:
            raise Unstable
        return runs[0], runs[0]
    low, high = min(runs), max(runs)
    unit, size = 10.0**-decimals, max(-low, high)
    if high - low > NOISE_UNITS * unit + (NOISE_RELATIVE + NOISE_UNITS * relative) * size:
        # A reference that rounds its own answer shows a tie as two neighbouring rounded values.
        rounded = all(math.isclose(run, round(run, decimals), rel_tol=1e-15) for run in runs)
        if not rounded or high - low > 1.5 * unit:
            raise Unstable
    slack = max(SLACK_UNITS * unit, relative * size) + SLACK_RELATIVE * size
    return low - slack, high + slack


def agrees(got: Any, expected: Any, decimals: int) -> bool:
    """The same rule, around one exact answer."""
    return accepts(got, *bounds([expected], decimals))
