from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations
from string import ascii_lowercase
from typing import Annotated, Any

from msgspec import Meta

from grader.errors import suggestion
from grader.inputs.base import Input
from grader.inputs.call import Call
from grader.inputs.call_plans import Plan
from grader.inputs.container import Container, length_traits, selected, shorter
from grader.inputs.drawing import Drawing
from grader.inputs.expressions import BadDeclaration, Outside
from grader.inputs.node import Node, SpecError
from grader.inputs.profiles import Profile
from grader.inputs.sequences import rearranged
from grader.inputs.sizes import Dimensions, Length, Measure, Name, Range
from grader.inputs.slots import replaced
from grader.records.interface import ANOTHER_OBJECT, OBJECT_STEPS, OTHER_OBJECT, has_two_objects
from grader.records.traits import Trait
from grader.values import LEFT_OUT, is_number

MOST_CALLS = 150
# A list is short up to this length. Shrinking then tries leaving out any two of its calls.
FEW_CALLS = 8
# A change that is listed twice is made twice as often.
_CHANGES = ("argument", "argument", "insert", "insert", "rearrange", "rearrange", "extend", "look")
_FILLING = (Profile.SMALL, Profile.MEDIUM, Profile.ORDINARY, Profile.EXTREME)
_TURN = Call(name=OTHER_OBJECT, parameters={})


class Calls(Container, frozen=True, kw_only=True, tag="calls"):
    """A list of calls on an object, each a list of a method's name and its arguments."""

    methods: Annotated[dict[Name, dict[Name, Input]], Meta(min_length=1)]
    length: Range = Range(min=0, max=MOST_CALLS)
    # The methods that return nothing, so that a list does not end with them.
    silent: list[Name] = []
    # Whether the calls sometimes turn to a second object.
    two_objects: bool = False
    # With these parameters, the calls sometimes make another object, which must leave the first as it was.
    constructor: dict[Name, Input] = {}

    def call(self, name: str) -> Call:
        if name == ANOTHER_OBJECT:
            return Call(name=name, parameters=self.constructor)
        return _TURN if name == OTHER_OBJECT else Call(name=name, parameters=self.methods[name])

    def parts(self) -> list[Input]:
        return list(map(self.call, self.methods))

    def lengths(self) -> list[Length]:
        return [self.length]

    def children(self, value: Any) -> list[tuple[Any, Input]]:
        return [(index, self.call(call[0])) for index, call in enumerate(value) if len(call) > 1]

    def check_declaration(self, dimensions: Dimensions, names: list[str]) -> None:
        """For one that a spec declares itself, to give to a driver."""
        if any(part.optional for parameters in self.methods.values() for part in parameters.values()):
            raise BadDeclaration("a parameter can be `optional` only in the `methods` of a `class`")
        super().check_declaration(dimensions, names)

    def check_as_part(self) -> None:
        raise BadDeclaration("`calls` stands for a whole input, not a part of one")

    def _allows(self, name: Any) -> bool:
        if name == ANOTHER_OBJECT:
            return bool(self.constructor)
        return type(name) is str and (name in self.methods or (self.two_objects and name == OTHER_OBJECT))

    def read(self, node: Node) -> Any:
        return list(map(self._read_call, node.value)) if isinstance(node.value, list) else node.untyped()

    def _read_call(self, node: Node) -> Any:
        """A call with no arguments may be the bare name."""
        name = (node.value[0] if isinstance(node.value, list) and node.value else node).text
        if name is None or not self._allows(name):
            form = "each call is a list of a method's name and its arguments, as in `calls: [[add, 3], [total]]`"
            is_a_name = name is not None and name.isidentifier()
            raise SpecError(
                node.line,
                f"`{name}` is not under `methods`; {suggestion(name or '', self.methods)}" if is_a_name else form,
            )
        return self.call(name).read(node)

    def check(self, value: Any, measure: Measure) -> None:
        self.require(type(value) is list, value)
        measure.check_length(self.length, len(value))
        for call in value:
            self.require(type(call) is list and bool(call) and self._allows(call[0]), call)
            self.call(call[0]).check(call, measure)

    def _plan(self, drawing: Drawing, calls: list[list[Any]]) -> Plan:
        methods = list(map(self.call, self.methods))
        return Plan(methods, [each for each in methods if each.name not in self.silent] or methods, drawing, calls)

    def draw(self, drawing: Drawing) -> Any:
        # Room is left for the calls that look at the object.
        count, plan = drawing.size(1, self.length.max * 7 // 8, drawing.profile), self._plan(drawing, [])
        turns = drawing.in_turn("turns", (0, 0, 0, 0, 0, 0, 1, 2)) if self.two_objects else 0
        if drawing.profile in _FILLING and drawing.in_turn("fills", (True, False, False)):
            plan.fill()
        else:
            plan.add_many(count)
        for _ in range(turns):
            plan.turn_to_other_object()
            plan.add_many(drawing.integer(0, min(count, 3)))
        if bool(self.constructor) and drawing.in_turn("another object", (False, True, False, False, False)):
            with suppress(Outside):
                plan.calls.append(self.call(ANOTHER_OBJECT).draw(drawing))
        plan.look()
        return self.fit(plan.calls, drawing)

    def vary(self, value: Any, drawing: Drawing) -> Any:
        change = drawing.one_of(_CHANGES)
        if change == "argument" and self.children(value):
            return super().vary(value, drawing)
        if change == "rearrange" and value:
            return rearranged(value, self.length.max, drawing)
        place = drawing.integer(0, len(value)) if change == "insert" else len(value)
        plan = self._plan(drawing, value[:place])
        if change != "look":
            plan.add_many(drawing.integer(1, len(value) + 2) if change == "extend" else 1)
        if change != "insert":
            plan.look()
        return plan.calls + value[place:]

    def fit(self, value: Any, drawing: Drawing) -> Any:
        """A call whose bounds leave no argument is left out."""
        calls = []
        for call in value[: self.length.max]:
            with suppress(Outside):
                calls.append(self.call(call[0]).fit(call, drawing))
        if len(calls) < max(self.length.min, 1):
            raise Outside("has too few calls")
        return calls

    def simpler(self, value: Any, *, finely: bool) -> Iterator[Any]:
        if not finely:
            for name in dict.fromkeys(call[0] for call in value[:-1]):
                yield [call for call in value[:-1] if call[0] != name] + value[-1:]
            yield from shorter(value, self.lengths())
            yield from self._simpler_together(value)
        yield from super().simpler(value, finely=finely)
        places = range(len(value))
        if finely:  # one call may only undo another, as a pop does a push
            pairs = combinations(places, 2) if len(value) <= FEW_CALLS else ()
            for left_out in [*((place,) for place in places), *pairs]:
                yield selected(value, [place for place in places if place not in left_out])

    def simpler_with_others(self, values: list[Any], index: int) -> Iterator[list[Any]]:
        """A call fewer, where a capacity is one less or an opening amount makes up for it."""
        calls = values[index]
        for place in (place for place, each in enumerate(values) if is_number(each) and len(calls) <= 2 * FEW_CALLS):
            for left_out, call in enumerate(calls):
                for step in [-1, *filter(is_number, call[1:2])]:
                    shortened = calls[:left_out] + calls[left_out + 1 :]
                    yield replaced(values, {place: values[place] + step, index: shortened})

    def _simpler_together(self, value: Any) -> Iterator[Any]:
        """A key must change in every call that has it; and a parameter's arguments may all be one."""
        texts = dict.fromkeys(each for call in value for each in call[1:] if type(each) is str)
        letters = dict(zip(texts, ascii_lowercase))
        yield self._changed(value, lambda name, each: letters.get(each, each) if type(each) is str else each)
        for parameter in dict.fromkeys(name for parameters in self.methods.values() for name in parameters):
            for number in (0, 1):
                yield self._changed(
                    value,
                    lambda name, each, p=parameter, n=number: type(each)(n) if name == p and is_number(each) else each,
                )

    def _changed(self, value: Any, change: Callable[..., Any]) -> list[Any]:
        """`change` is given each parameter's name and argument."""
        return [[call[0], *map(change, self.call(call[0]).parameters, call[1:])] for call in value]

    def weigh(self, value: Any) -> tuple[int, int]:
        weights = [self.call(call[0]).weigh(call) for call in value]
        # A long list is easier to read if its calls are alike.
        variety = len(set(map(repr, value))) if len(value) > FEW_CALLS else 0
        return sum(bulk for bulk, _ in weights), sum(effort for _, effort in weights) + variety

    def traits(self, name: str, value: Any) -> Iterator[Trait]:
        yield from length_traits(name, value, self.lengths())
        if has_two_objects(value):
            yield Trait("there are two objects", "branch")
        calls = [call for call in value if call[0] not in OBJECT_STEPS]
        counts = Counter(call[0] for call in calls)
        words = {f"`{method}` is used" for method in counts}
        words |= {f"`{method}` is used more than once" for method, count in counts.items() if count > 1}
        for method, *arguments in calls:
            left_out = [each for each, given in zip(self.call(method).parameters, arguments) if given is LEFT_OUT]
            words |= {f"`{method}` is used without `{parameter}`" for parameter in left_out}
        yield from (Trait(each) for each in sorted(words))
