"""Takes a share of one student's scores."""

import math
from fractions import Fraction

from msgspec.structs import replace

from grader.records.result import Result


def charged(results: list[Result], percent: Fraction) -> list[Result]:
    """The total is rounded once, to the nearest hundredth and a half upwards, and the parts add up to it."""
    earned = [round((each.score or 0) * 100) for each in results]
    exact = [hundredths * (100 - percent) / 100 for hundredths in earned]
    kept = list(map(math.floor, exact))
    spare = math.floor(sum(exact) + Fraction(1, 2)) - sum(kept)
    for index in sorted(range(len(results)), key=lambda index: kept[index] - exact[index])[:spare]:
        kept[index] += 1
    return [
        replace(result, score=after / 100, late_penalty=(before - after) / 100) if before != after else result
        for result, before, after in zip(results, earned, kept)
    ]
