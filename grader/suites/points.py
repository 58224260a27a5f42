"""Scales a problem's points to the total that its spec states."""

import math


def scaled(points: list[float], total: float | None) -> list[float]:
    """In whole hundredths that add up to the total. Those that rounding cuts the most get what is left over."""
    if total is None or not any(points):
        return points
    hundredths = round(total * 100)
    exact = [each * hundredths / sum(points) for each in points]
    whole = list(map(math.floor, exact))
    by_loss = sorted(range(len(points)), key=lambda index: whole[index] - exact[index])
    for index in by_loss[: hundredths - sum(whole)]:
        whole[index] += 1
    return [each / 100 for each in whole]
