import math
from collections.abc import Callable, Iterator
from typing import Any

from grader.inputs.bounded import Bounded
from grader.inputs.drawing import Drawing
from grader.inputs.filling import fill
from grader.inputs.node import Node
from grader.inputs.profiles import Profile
from grader.inputs.sizes import Measure
from grader.records.traits import Trait

# A kind that is listed twice turns up twice as often.
_KINDS = ["min", "max", "beside a bound", "zero", "one", "power", "square", "round"]
_KINDS += ["echo", "small"] * 3 + ["any size", "uniform"] * 2
# A number that is at most some size, as the k of the k largest, would otherwise be 0 or 1 most of the time.
_KINDS_UP_TO_A_SIZE = ["min", "max", "max", "beside a bound", "echo", "upper half", "upper half", "uniform", "uniform"]


class Integer(Bounded, frozen=True, tag="int"):
    """An integer. A bound may be an expression of dimensions and earlier inputs."""

    is_orderable = True

    def read(self, node: Node) -> Any:
        return int(node.value) if type(node.value) is float and node.value.is_integer() else node.untyped()

    def check(self, value: Any, measure: Measure) -> None:
        self.require(type(value) is int, value)
        self.check_within(value, value, measure)

    def draw(self, drawing: Drawing) -> Any:
        low, high = self.limits(drawing.known)
        thresholds = drawing.clues.thresholds_within(low, high)
        kinds = _KINDS_UP_TO_A_SIZE if isinstance(self.max, str) else _KINDS
        kind = drawing.in_turn("kind", kinds + ["threshold"] * min(2 * len(thresholds), len(_KINDS) // 2))
        value = _of_kind("uniform" if drawing.profile is Profile.ORDINARY else kind, drawing, low, high)
        if not low <= value <= high:
            value = drawing.integer(low, high)
        drawing.numbers.append(value)
        return value

    def draw_many(self, count: int, drawing: Drawing) -> list[Any]:
        low, high = self.limits(drawing.known)
        if max(-low, high) >= 2**53:  # too large for an array of floats to hold exactly
            return super().draw_many(count, drawing)
        return fill(drawing, [count], low, high, integers=True).tolist()  # type: ignore[no-any-return]

    def traits(self, name: str, value: Any) -> Iterator[Trait]:
        yield from super().traits(name, value)
        if value and value in (self.min, self.max):
            yield Trait(f"`{name}` is {value}, the {'least' if value == self.min else 'most'} that it can be")
        if type(value) is int:
            yield Trait(f"`{name}` is {'odd' if value % 2 else 'even'}")


def _of_kind(kind: str, drawing: Drawing, low: int, high: int) -> int:
    """It may be out of bounds."""
    bits, is_tiny = max(abs(low), abs(high), 2).bit_length(), drawing.profile is Profile.TINY

    def sign() -> int:
        return drawing.one_of((1, 1, -1)) if low < 0 else 1

    def any_size() -> int:
        return drawing.integer(0, 2 ** drawing.integer(1, bits) - 1)

    def small() -> int:
        near_zero = min(max(0, low), high)
        return drawing.integer(max(low, near_zero - 6), min(high, near_zero + 9))

    def round_number() -> int:
        step: int = 10 ** drawing.integer(1, 3)
        return drawing.integer(low, high) // step * step

    def echo() -> int:
        return int(drawing.one_of(drawing.numbers)) + drawing.one_of((*[0] * 14, -1, 1))

    near = [int(each) + step for each in drawing.clues.thresholds_within(low, high) for step in (-1, 0, 1)]
    makers: dict[str, Callable[[], int]] = {
        "min": lambda: low,
        "max": lambda: high,
        "beside a bound": lambda: drawing.one_of((low + 1, high - 1)),
        "zero": lambda: 0,
        "one": sign,
        "power": lambda: sign() * 2 ** drawing.integer(1, bits) + drawing.one_of((0, 0, -1, 1)),
        "square": lambda: math.isqrt(any_size()) ** 2,
        "round": round_number,
        "echo": echo if drawing.numbers else small,
        "threshold": (lambda: drawing.in_turn("threshold", near)) if near else small,
        "small": small,
        "upper half": lambda: drawing.integer((low + high + 1) // 2, high),
        "uniform": small if is_tiny else lambda: drawing.integer(low, high),
        "any size": small if is_tiny else lambda: sign() * any_size(),
    }
    return makers[kind]()
