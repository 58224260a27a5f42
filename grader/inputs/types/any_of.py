from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Annotated, Any

from msgspec import Meta

from grader.inputs.base import Input, Move, Relabel
from grader.inputs.drawing import Drawing
from grader.inputs.expressions import Outside
from grader.inputs.node import Node, SpecError
from grader.inputs.sizes import Measure
from grader.inputs.slots import Slot
from grader.inputs.types.choice import Choice
from grader.records.traits import Trait

_NONE = Choice(options=[None])


class AnyOf(Input, frozen=True, kw_only=True, tag="any_of"):
    """A value of any one of several declarations. A null among them stands for None."""

    options: Annotated[list[Input | None], Meta(min_length=1)]

    def parts(self) -> list[Input]:
        return [_NONE if option is None else option for option in self.options]

    def _fitting(self, value: Any) -> list[Input]:
        """The options that have the value's form, whatever their sizes and bounds."""
        return [option for option in self.parts() if _has_form(option, value)]

    def _option(self, value: Any) -> Input:
        """Of two that differ only in whether they are whole numbers, the one that is."""
        return min(self._fitting(value), key=lambda option: option.has_reals(), default=_NONE)

    def read(self, node: Node) -> Any:
        """As it is written, if that fits: 3 is no string here, and null is None."""
        readings = []
        for option in self.parts():
            with suppress(SpecError):
                if _has_form(option, value := option.read(node)):
                    readings.append(value)
        written = node.untyped()
        return next((each for each in readings if type(each) is type(written)), readings[0] if readings else written)

    def check(self, value: Any, measure: Measure) -> None:
        fitting = self._fitting(value)
        self.require(bool(fitting), value)
        for option in fitting[:-1]:
            with suppress(Outside):
                option.check(value, deepcopy(measure))  # a failed try must teach the measure nothing
                return option.check(value, measure)
        return fitting[-1].check(value, measure)

    def draw(self, drawing: Drawing) -> Any:
        index = drawing.in_turn("option", range(len(self.options)))
        return self.parts()[index].draw(drawing.at(index))

    def vary(self, value: Any, drawing: Drawing) -> Any:
        return self.draw(drawing) if drawing.one_in(4) else self._option(value).vary(value, drawing)

    def slot(self, value: Any, drawing: Drawing) -> Slot | None:
        return self._option(value).slot(value, drawing)

    def fit(self, value: Any, drawing: Drawing) -> Any:
        for option in self._fitting(value)[1:]:
            if repr(option.fit(value, drawing)) == repr(value):
                return value
        return self._option(value).fit(value, drawing)

    def nudge(self, value: Any, move: Move) -> Any:
        return self._option(value).nudge(value, move)

    def as_reals(self, value: Any) -> Any:
        return self._option(value).as_reals(value)

    def cut(self, value: Any, dimension: str, kept: list[int]) -> Any:
        return self._option(value).cut(value, dimension, kept)

    def simpler(self, value: Any, *, finely: bool) -> Iterator[Any]:
        return self._option(value).simpler(value, finely=finely)

    def relabelled(self, value: Any, change: Relabel) -> Any:
        return self._option(value).relabelled(value, change)

    def traits(self, name: str, value: Any) -> Iterator[Trait]:
        option = self._option(value)
        if option is not _NONE:
            yield Trait(f"`{name}` is of the type {option.__struct_config__.tag}", "branch")
        yield from option.traits(name, value)


def _has_form(option: Input, value: Any) -> bool:
    try:
        option.check(value, Measure({}, forms_only=True))
    except (Outside, ValueError):  # an array cannot be compared with a choice's options
        return False
    return True
