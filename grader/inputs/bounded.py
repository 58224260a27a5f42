"""What the types with a `min` and a `max` have in common. A bound may be an expression of earlier inputs."""

import math
from collections.abc import Iterator
from typing import Any

from grader.inputs.base import Input, Relabel
from grader.inputs.drawing import Drawing
from grader.inputs.expressions import BadDeclaration, Known, Outside, check_expression, evaluate, significant
from grader.inputs.sizes import Dimensions, Measure
from grader.inputs.slots import Slot

Bound = int | float | str


class Bounded(Input, frozen=True, kw_only=True):
    min: Bound = -100
    max: Bound = 100

    def check_declaration(self, dimensions: Dimensions, names: list[str]) -> None:
        super().check_declaration(dimensions, names)
        expressions = [bound for bound in (self.min, self.max) if isinstance(bound, str)]
        for expression in expressions:
            check_expression(expression, names, "a bound may use earlier inputs and their dimensions; ")
        if not expressions and float(self.min) > float(self.max):
            raise BadDeclaration(f"min ({self.min}) is above max ({self.max}); give both")

    def limits(self, known: Known) -> tuple[Any, Any]:
        """The lowest and highest value, given the dimensions and earlier inputs in `known`."""
        low = evaluate(self.min, known) if isinstance(self.min, str) else self.min
        high = evaluate(self.max, known) if isinstance(self.max, str) else self.max
        low, high = (float(low), float(high)) if self.has_reals() else (math.ceil(low), math.floor(high))
        if low > high:
            raise Outside(f"has no possible value, since its min is {low} and its max is {high}")
        return low, high

    def check_within(self, smallest: float, largest: float, measure: Measure) -> None:
        if measure.forms_only:
            return
        low, high = self.limits(measure.known)
        if not low <= smallest <= largest <= high:
            stray = largest if smallest >= low else smallest
            raise Outside(f"holds {stray}, outside the declared {low} to {high}")

    # The rest serve a single number. An array has its own.

    def slot(self, value: Any, drawing: Drawing) -> Slot | None:
        return Slot((), value, *self.limits(drawing.known), not self.has_reals())

    def vary(self, value: Any, drawing: Drawing) -> Any:
        if drawing.one_in(6):
            return self.draw(drawing)
        return Slot((), value, *self.limits(drawing.known), not self.has_reals()).varied(drawing)

    def fit(self, value: Any, drawing: Drawing) -> Any:
        low, high = self.limits(drawing.known)
        return type(low)(low if value < low else high if value > high else value)

    def simpler(self, value: Any, *, finely: bool) -> Iterator[Any]:
        return iter(()) if finely else simpler_numbers(value)

    def relabelled(self, value: Any, change: Relabel) -> Any:
        return type(value)(change(value))


def simpler_numbers(value: Any) -> Iterator[Any]:
    """Shorter or smaller numbers of the same type, simplest first."""
    shorter = [0, 1, -1, 2, round(value)]
    shorter += [significant(value, digits) for digits in (1, 2, 3, 4, 7) if abs(value) < 1e300]
    if abs(value) > 3:
        shorter += [3, -2, value // 10, value // 2]
    if value % 1:
        shorter += [0.5, 0.1, 1.5]
    shorter.append(abs(value))
    if type(value) is int:
        shorter += [value - value // part for part in (2, 4, 8, 32)] + [value - 1 if value > 0 else value + 1]
    return (number for number in dict.fromkeys(map(type(value), shorter)) if number != value)
