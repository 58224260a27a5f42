"""One call in a list of calls: a method's name, and then an argument or LEFT_OUT for each parameter."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace

from grader.inputs.base import Input
from grader.inputs.container import Container
from grader.inputs.drawing import Drawing
from grader.inputs.expressions import Known, Outside
from grader.inputs.node import Node, SpecError
from grader.inputs.sizes import Dimensions, Measure, with_derived
from grader.inputs.slots import Slot, replaced
from grader.values import LEFT_OUT


class Call(Container, frozen=True, kw_only=True):
    """A bound may use the inputs before the calls, and the method's own earlier parameters."""

    name: str
    parameters: dict[str, Input]

    def parts(self) -> list[Input]:
        return list(self.parameters.values())

    def children(self, value: Any) -> list[tuple[Any, Input]]:
        return [(place, part) for place, part in enumerate(self.parts(), 1) if value[place] is not LEFT_OUT]

    def check_declaration(self, dimensions: Dimensions, names: list[str]) -> None:
        names = list(names)
        for name, declared in self.parameters.items():
            check_parameter(declared, dimensions, names)
            names.append(name)

    def read(self, node: Node) -> Any:
        return self.read_arguments(node.value[1:] if isinstance(node.value, list) else [], node.line, [self.name])

    def read_arguments(self, given: list[Node], line: int, opening: list[str]) -> list[Any]:
        needed = [name for name, declared in list(self.parameters.items())[len(given) :] if not declared.optional]
        if needed or len(given) > len(self.parameters):
            count = f"{len(given)} {'argument' if len(given) == 1 else 'arguments'}"
            form = ", ".join([*opening, *self.parameters])
            raise SpecError(line, f"this call of `{self.name}` has {count}; write it as [{form}]")
        values = [declared.read(each) for declared, each in zip(self.parts(), given)]
        return [self.name, *values, *(LEFT_OUT for _ in self.parts()[len(given) :])]

    def check(self, value: Any, measure: Measure) -> None:
        if type(value) is not list or value[:1] != [self.name] or len(value) != 1 + len(self.parameters):
            raise Outside(f"holds {value!r:.60}, which is not a call of `{self.name}`")
        with _own_names(measure):
            for (name, declared), argument in zip(self.parameters.items(), value[1:]):
                try:
                    if argument is not LEFT_OUT:
                        declared.check(argument, measure)
                        measure.known[name] = argument
                    elif not declared.optional:
                        raise Outside("is left out, but is not optional")
                except Outside as error:
                    raise Outside(f"calls `{self.name}` with `{name}` that {error}") from None

    def scope(self, drawing: Drawing, value: Any = ()) -> Drawing:
        """A drawing in which bounds see the call's own arguments."""
        inner = drawing.for_items(self.name)
        if len(self.parameters) > 1:
            inner.known = Known(drawing.known)
            inner.known.update(each for each in zip(self.parameters, value[1:]) if each[1] is not LEFT_OUT)
        return inner

    def draw(self, drawing: Drawing) -> Any:
        return self.filled({}, drawing)

    def filled(self, wanted: dict[str, Any], drawing: Drawing) -> list[Any]:
        """A call with the wanted arguments, as far as they fit, and new ones for the other parameters."""
        scope, call = self.scope(drawing), list[Any]([self.name])
        for name, declared in self.parameters.items():
            inner = scope.at(name)
            if name in wanted:
                call.append(LEFT_OUT if wanted[name] is LEFT_OUT else declared.fit(wanted[name], inner))
            elif declared.optional and not inner.in_turn("is passed", (True, True, False)):
                call.append(LEFT_OUT)
            else:
                call.append(declared.draw(inner))
            if len(self.parameters) > 1 and call[-1] is not LEFT_OUT:
                scope.known[name] = call[-1]
        return call

    def fit(self, value: Any, drawing: Drawing) -> Any:
        return self.filled(dict(zip(self.parameters, value[1:])), drawing) if self.parameters else value

    def vary(self, value: Any, drawing: Drawing) -> Any:
        if not (children := self.children(value)) or drawing.one_in(8):
            return self.draw(drawing)
        place, declared = drawing.one_of(children)
        return replaced(value, {place: declared.vary(value[place], self.scope(drawing, value))})

    def slot(self, value: Any, drawing: Drawing) -> Slot | None:
        return super().slot(value, self.scope(drawing, value))

    def simpler(self, value: Any, *, finely: bool) -> Iterator[Any]:
        if not finely:
            yield from (replaced(value, {place: LEFT_OUT}) for place, part in self.children(value) if part.optional)
        yield from super().simpler(value, finely=finely)

    def weigh(self, value: Any) -> tuple[int, int]:
        """The call itself counts as one value, however long its name."""
        weights = [(1, 1), *(part.weigh(value[place]) for place, part in self.children(value))]
        return sum(bulk for bulk, _ in weights), sum(effort for _, effort in weights)


class NewObject(Call, frozen=True, kw_only=True):
    """An argument that is an object of the graded class, as a call of its constructor."""

    def read(self, node: Node) -> Any:
        """A case lists the constructor's arguments."""
        return self.read_arguments(node.value if isinstance(node.value, list) else [node], node.line, [])


def check_parameter(declared: Input, dimensions: Dimensions, names: list[str]) -> None:
    """Raises BadDeclaration. Unlike other parts of an input, a parameter may be optional."""
    replace(declared, optional=False).check_as_part()
    declared.check_declaration(dimensions, names)


@contextmanager
def _own_names(measure: Measure) -> Iterator[None]:
    """Afterwards the measure has forgotten the call's arguments, but not the dimensions that they showed."""
    outer, shown = measure.known, len(measure.sizes)
    measure.known = Known(outer)
    try:
        yield
    finally:
        measure.known = outer
        if len(measure.sizes) > shown:
            outer.update(with_derived(measure.dimensions, measure.sizes))
