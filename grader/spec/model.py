"""What a spec may say. These definitions validate specs and make the JSON Schema."""

from typing import Annotated, Any, Literal

from msgspec import Meta, field, json

from grader.inputs.base import Input
from grader.inputs.sizes import Dimension, Name, Section
from grader.inputs.types import all_types
from grader.records.suite import Subject, are_several
from grader.values.arranging import Order

Points = Annotated[float, Meta(ge=0, le=10_000)]
Weight = Annotated[float, Meta(gt=0, le=10_000)]
Seconds = Annotated[float, Meta(gt=0, le=3600)]


class NoAnswer:
    """A case that states no answer, as opposed to `answer: null`."""


class NamedCase(Section, frozen=True, kw_only=True):
    """An input of the instructor's choosing. A stated answer is checked against the reference."""

    name: str
    args: dict[str, Any] = {}
    calls: list[Any] = []
    answer: Any = field(default_factory=NoAnswer)
    raises: Name | None = None
    points: Points = 1
    hidden: bool = False
    exact: bool = False


class Generated(Section, frozen=True, kw_only=True):
    """How many inputs to generate, and their worth: by default, as much as all the cases together."""

    count: Annotated[int, Meta(ge=0, le=20_000)] = 200
    points: Points | None = None


class StatedLimits(Section, frozen=True, kw_only=True):
    """CPU seconds for one call and for a whole submission, and memory beyond Python's own."""

    seconds: Seconds = 2
    total_seconds: Seconds = 60
    memory_mb: Annotated[int, Meta(ge=32, le=1_000_000)] = 512


class KnownMistake(Section, frozen=True, kw_only=True):
    """A wrong function in the reference module, and what to tell a student whose code behaves like it."""

    function: Name | list[Name]
    hint: str


class Problem(Section, frozen=True, kw_only=True):
    """A programming exercise for grade, or an assignment whose parts are such exercises."""

    id: str = ""
    title: str = ""
    statement: str = ""
    starter: str = ""
    reference: str = ""
    parts: "list[Problem]" = []
    function: Name | Annotated[list[Name], Meta(min_length=1)] = []
    variable: Name | None = None
    class_: Name | None = field(default=None, name="class")
    # The class's name stands for an object of it.
    methods: dict[Name, dict[Name, Input | str]] = {}
    program: str | None = None
    numbers: Literal["by_value", "as_written"] = "by_value"
    written: str = ""
    points: Weight | None = None
    requires: list[str] = []
    files: list[str] = []
    given: str | None = None
    dimensions: dict[Name, Dimension | str] = {}
    inputs: dict[Name, Input] = {}
    outputs: list[Name] | dict[Name, Weight] = []
    raises: list[Name] = []
    cases: Annotated[list[NamedCase], Meta(min_length=1)] = []
    generated: Generated = Generated()
    near_miss: Annotated[float, Meta(ge=0, le=1)] = 0
    decimals: Annotated[int, Meta(ge=0, le=10)] = 6
    relative: Annotated[float, Meta(ge=0, le=0.5)] = 0
    order: Order | None = None
    seeded: bool = False
    search: bool = True
    limits: StatedLimits = StatedLimits()
    forbid: list[str] = []
    require: list[str] = []
    precondition: Name | None = None
    checker: Name | None = None
    driver: Name | None = None
    hints: bool = True
    mistakes: list[KnownMistake] = []
    solutions: list[str] = []

    @property
    def subject(self) -> Subject:
        if self.variable:
            return "variable"
        if self.class_:
            return "class"
        if self.program:
            return "program"
        return "function" if self.function else "written"

    @property
    def has_several_outputs(self) -> bool:
        return are_several(list(self.outputs))

    @property
    def weights(self) -> list[float]:
        """Of the outputs, if the spec states any."""
        return list(self.outputs.values()) if isinstance(self.outputs, dict) else []


def as_list(names: str | list[str]) -> list[str]:
    return [names] if isinstance(names, str) else names


def json_schema() -> str:
    (root, *types), definitions = json.schema_components([Problem, *all_types()])
    definitions["Input"] = {"anyOf": types}
    return json.format(json.encode({**root, "$defs": definitions})).decode()
