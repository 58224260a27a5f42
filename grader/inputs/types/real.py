from typing import Any

from grader.inputs.base import Move
from grader.inputs.bounded import Bounded
from grader.inputs.drawing import Drawing
from grader.inputs.expressions import significant
from grader.inputs.filling import fill
from grader.inputs.node import Node
from grader.inputs.profiles import SCARCE, Profile
from grader.inputs.sizes import Measure
from grader.values import is_number

# A kind that is listed twice turns up twice as often.
_KINDS = ["min", "max", "zero", "zero", "one", "whole", "tiny", "echo", "full", "uniform", "uniform"]
_KINDS += ["short", "any size"] * 4
_KINDS_BY_PROFILE = {
    Profile.EXTREME: ["max", "max", "max", "minute", "minute", "short", "zero"],
    Profile.ORDINARY: ["short", "any size"],
    **{profile: ["short", "any size", "max"] for profile in SCARCE},
}
# At a threshold, a hair to either side, and far enough to round the other way.
_OFFSETS = (0, -0.01, 0.01, -0.6, 0.6)


class Real(Bounded, frozen=True, kw_only=True, tag="float"):
    """A real number. An exact one is never nudged when testing for stability."""

    exact: bool = False
    is_orderable = True

    def has_reals(self) -> bool:
        return True

    def read(self, node: Node) -> Any:
        return float(node.value) if type(node.value) is int and abs(node.value) < 1e300 else node.untyped()

    def check(self, value: Any, measure: Measure) -> None:
        self.require(is_number(value), value)
        self.check_within(value, value, measure)

    def draw(self, drawing: Drawing) -> Any:
        low, high = self.limits(drawing.known)
        kinds = _KINDS_BY_PROFILE.get(drawing.profile, _KINDS)
        thresholds = drawing.clues.thresholds_within(low, high)
        kind = drawing.in_turn(("kind", len(kinds)), kinds + ["threshold"] * min(2 * len(thresholds), len(kinds) // 2))
        # One long run in three has its optional terms switched off, since programs take shortcuts there.
        if drawing.profile is Profile.MOST_STEPS and drawing.turn % 3 == 2 and low == 0:
            kind = "zero"
        digits = 1 if drawing.profile is Profile.TINY else drawing.integer(1, 3)
        value = _of_kind(kind, drawing, low, high, digits)
        if not low <= value <= high:
            exact = min(max(drawing.real(low, high), low), high)
            value = next(short for more in range(digits, 18) if low <= (short := significant(exact, more)) <= high)
        drawing.numbers.append(value)
        return value

    def draw_many(self, count: int, drawing: Drawing) -> list[Any]:
        low, high = self.limits(drawing.known)
        if max(-low, high) >= 2**53:  # too large for the arrays that are drawn as integers
            return super().draw_many(count, drawing)
        return fill(drawing, [count], low, high, integers=False).astype(float).tolist()  # type: ignore[no-any-return]

    def nudge(self, value: Any, move: Move) -> Any:
        return float(move([value])[0]) if type(value) is float and not self.exact else value


def _of_kind(kind: str, drawing: Drawing, low: float, high: float, digits: int) -> float:
    """It may be out of bounds."""
    top = max(-low, high)

    def signed(size: float) -> float:
        return significant(size * drawing.one_of((1, -1)) if low < 0 else size, digits)

    def short() -> float:
        return signed(min(top, 3) * drawing.real(0.03, 1))

    near = [
        significant(each + offset * min(1, abs(each) / 5), 12)
        for each in drawing.clues.thresholds_within(low, high)
        for offset in _OFFSETS
    ]
    makers = {
        "min": lambda: low,
        "max": lambda: high,
        "zero": lambda: 0.0,
        "one": lambda: 1.0,
        "whole": lambda: float(round(drawing.real(max(low, -9), min(high, 9)))),
        "tiny": lambda: signed(min(top, 1) * 10 ** drawing.real(-5, -3)),
        "minute": lambda: signed(min(top, 1) * 10 ** drawing.real(-7, -6.1)),
        "echo": (lambda: float(drawing.one_of(drawing.numbers))) if drawing.numbers else short,
        "threshold": (lambda: drawing.in_turn("threshold", near)) if near else short,
        "full": short if drawing.profile is Profile.TINY else lambda: drawing.real(low, high),
        "any size": lambda: signed(top * 10 ** drawing.real(-3, 0)),
        "uniform": lambda: significant(drawing.real(low, high), digits),
        "short": short,
    }
    return makers[kind]()
