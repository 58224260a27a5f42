"""What every input type does. A new type must define `check` and `draw`; the rest have defaults."""

from collections.abc import Callable, Iterator
from typing import Any, ClassVar

from grader.errors import suggestion
from grader.inputs.drawing import Drawing, Hooks
from grader.inputs.expressions import BadDeclaration, Outside, check_expression
from grader.inputs.node import Node
from grader.inputs.sizes import Dimensions, Length, Measure, Range, Section, free_names
from grader.inputs.slots import Slot
from grader.inputs.traits import value_traits
from grader.records.traits import Trait
from grader.values import is_number, leaves, pack_arguments, plain, unpack
from grader.values.literals import abridged

# Moves a real number or an array of them a little, giving a NumPy array of floats.
Move = Callable[[Any], Any]
# Gives a number for a number, and a letter for a letter.
Relabel = Callable[[Any], Any]


class Input(Section, frozen=True, kw_only=True, tag_field="type"):
    """A declaration of one input, or of a part of one. Values are in the form that the function receives,
    except that a DataFrame, Series or tensor is a `LibraryArgument`.
    """

    optional: bool = False
    # For a table's column or a Series: whether some of its values may be missing.
    missing: bool = False
    # Whether its values can be sorted.
    is_orderable: ClassVar[bool] = False

    def can_be_a_key(self) -> bool:
        return self.is_orderable

    def parts(self) -> "list[Input]":
        """The declarations directly inside this one."""
        return []

    def lengths(self) -> list[Length]:
        """Its own sizes, outermost first."""
        return []

    def all_lengths(self) -> list[Length]:
        return [*self.lengths(), *(length for part in self.parts() for length in part.all_lengths())]

    def hook_names(self) -> list[str]:
        """The functions of the reference module that it names."""
        return []

    def unchecked_needs(self, hooks: Hooks) -> list[str]:
        """The dimensions and inputs that its validity depends on, in a way that `check` cannot see."""
        return []

    def has_reals(self) -> bool:
        return any(part.has_reals() for part in self.parts())

    def has_single_precision(self) -> bool:
        """Whether any of its numbers reach the function as float32."""
        return any(part.has_single_precision() for part in self.parts())

    def libraries(self) -> set[str]:
        """The top-level modules that it takes to deliver a value."""
        return {name for part in self.parts() for name in part.libraries()}

    def check_declaration(self, dimensions: Dimensions, names: list[str]) -> None:
        """Raises BadDeclaration. `names` is what a bound may use, and gains each dimension as it is first met."""
        if self.missing:
            raise BadDeclaration(
                "only a table's column, or an array with `as: series`, can be `missing`; "
                "for a value that may be None, use `any_of`"
            )
        for length in self.lengths():
            if isinstance(length, str):
                _check_length(length, dimensions, names)
            elif isinstance(length, Range) and length.min > length.max:
                raise BadDeclaration("the min of this length is above its max")
        for part in self.parts():
            part.check_as_part()
            part.check_declaration(dimensions, names)

    def check_as_part(self) -> None:
        """Raises BadDeclaration if this type can only be a whole input."""
        if self.optional:
            raise BadDeclaration("only a whole input can be `optional`; for a part that may be None, use `any_of`")

    def read(self, node: Node) -> Any:
        """The value that a case's author meant, as far as the declaration can tell. `check` refuses the rest."""
        return node.untyped()

    def check(self, value: Any, measure: Measure) -> None:
        """Raises Outside unless the value is a declared one."""
        raise NotImplementedError

    def require(self, is_of_this_type: bool, value: Any) -> None:
        """For use in `check`."""
        if not is_of_this_type:
            raise Outside(f"holds {value!r:.60}, which is not the declared {self.__struct_config__.tag}")

    def draw(self, drawing: Drawing) -> Any:
        """A valid value, of the next kind that is due."""
        raise NotImplementedError

    def draw_many(self, count: int, drawing: Drawing) -> list[Any]:
        """The items of a list."""
        items = drawing.many(count, lambda: self.draw(drawing))
        if count and drawing.in_turn("repeats", (True, False, False, False)):
            return drawing.resampled(items[: count // 2 + 1], count)
        return items

    def relate(self, name: str, inputs: "dict[str, Input]", drawing: Drawing) -> Any:
        """Once every input is in `drawing.known`: this one's value, perhaps worked out from the others."""
        return drawing.known[name]

    def vary(self, value: Any, drawing: Drawing) -> Any:
        """A value that differs in some part. It need not be valid."""
        return self.draw(drawing)

    def slot(self, value: Any, drawing: Drawing) -> Slot | None:
        """One of the numbers in the value, picked at random, for a search to change."""
        return None

    def fit(self, value: Any, drawing: Drawing) -> Any:
        """A valid value that is like a varied one, given the dimensions and earlier inputs in `drawing.known`.

        Raises Outside if it cannot make one.
        """
        self.check(value, Measure({}, forms_only=True))
        return value

    def nudge(self, value: Any, move: Move) -> Any:
        """The value with each real number moved. Integers and text stay as they are."""
        return value

    def as_reals(self, value: Any) -> Any:
        """The value with floats in place of any integers that could overflow."""
        return value

    def fewer_steps(self, value: Any) -> Any:
        """The value, or a slightly smaller one if it is a number of steps."""
        return value

    def cut(self, value: Any, dimension: str, kept: list[int]) -> Any:
        """The value with only those places along a shared dimension."""
        return value

    def simpler(self, value: Any, *, finely: bool) -> Iterator[Any]:
        """Simpler values, boldest first, which need not be valid. Fine ones change one number of many."""
        return iter(())

    def simpler_with_others(self, values: list[Any], index: int) -> Iterator[list[Any]]:
        """Simpler lists of all the arguments, in which this one, at that index, changes along with another."""
        return iter(())

    def relabelled(self, value: Any, change: Relabel) -> Any:
        """The value with each number and letter changed, which need not be valid. Choices stay as they are."""
        return value

    def weigh(self, value: Any) -> tuple[int, int]:
        """The value's bulk and effort; see `Test`."""
        items = leaves(plain(value))
        numbers = [item for item in items if is_number(item)]
        letters = sum(len(item) for item in items if isinstance(item, str))
        digits = [len(repr(min(abs(number), 10**20 - 1)).strip("0.")) or 1 for number in numbers[:200]]
        return len(items) + letters // 2, letters + sum(digits) * len(numbers) // max(len(digits), 1)

    def traits(self, name: str, value: Any) -> Iterator[Trait]:
        """Conditions that the value meets, from which hints are chosen."""
        return value_traits(f"`{name}`", plain(value))

    def show(self, value: Any) -> str:
        """The value as Python, in about one line."""
        return abridged(unpack(pack_arguments([value]))[0])


def _check_length(length: str, dimensions: Dimensions, names: list[str]) -> None:
    if length.isidentifier() and length not in (*dimensions, *names):
        raise BadDeclaration(f"`{length}` is not under `dimensions`; {suggestion(length, dimensions)}")
    check_expression(length, [*dimensions, *names], "a size may use dimensions and earlier inputs; ")
    unknown = free_names(length, dimensions).difference(names)
    if len(unknown) == 1:  # then the length shows what it is
        names += unknown
    names += [name for name in dimensions if name not in names and free_names(name, dimensions) <= set(names)]
