"""What a spec may say. These definitions validate specs and make the JSON Schema."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field, json

Name = Annotated[str, Meta(pattern=r"^[^\W\d]\w*$", description="a Python name, such as total_loss")]
Bound = int | float | str
Size = Annotated[int, Meta(ge=0, le=1_000_000)]
Points = Annotated[float, Meta(ge=0, le=10_000)]
Seconds = Annotated[float, Meta(gt=0, le=3600)]


class Part(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    pass


class Range(Part, frozen=True, kw_only=True):
    """A range of sizes, both ends included."""

    min: Size = 0
    max: Size


class Dimension(Range, frozen=True, kw_only=True):
    """A size that inputs share."""

    min: Size = 1


Length = Size | str | Range


class Declaration(Part, frozen=True, tag_field="type"):
    pass


class Integer(Declaration, frozen=True, tag="int"):
    """An integer. A bound may be an expression of dimensions and earlier inputs."""

    min: Bound = -100
    max: Bound = 100


class Count(Declaration, frozen=True, tag="count"):
    """A number of steps: an integer whose large values take time, and so are few and on small data."""

    min: Bound = 0
    max: Bound = 1000


class Real(Declaration, frozen=True, tag="float"):
    """A real number. An exact one is never nudged when testing for stability."""

    min: Bound = -100
    max: Bound = 100
    exact: bool = False


class Boolean(Declaration, frozen=True, tag="bool"):
    """True or False."""


class Text(Declaration, frozen=True, tag="str"):
    """A string. The alphabet may have ranges such as a-z; by default it includes the solution's own characters."""

    length: Length = Range(min=0, max=30)
    alphabet: Annotated[str, Meta(min_length=1)] | None = None


class Choice(Declaration, frozen=True, tag="choice"):
    """One of a few values."""

    options: Annotated[list[Any], Meta(min_length=1)]


class Array(Declaration, frozen=True, tag="array"):
    """Numbers in up to four dimensions. With dtype any, some arrays are all integers and some are not."""

    shape: Annotated[list[Size | str], Meta(min_length=1, max_length=4)]
    min: Bound = -100
    max: Bound = 100
    dtype: Literal["any", "int", "float"] = "any"
    container: Literal["numpy", "list"] = field(default="numpy", name="as")
    exact: bool = False


class List(Declaration, frozen=True, tag="list"):
    """A list of like items."""

    of: "Input"
    length: Length = Range(min=0, max=30)
    sorted: bool = False
    distinct: bool = False


class Tuple(Declaration, frozen=True, tag="tuple"):
    """A tuple with one declaration for each place."""

    items: "list[Input]"


class Record(Declaration, frozen=True, tag="record"):
    """A dict with fixed keys."""

    fields: "dict[str, Input]"


class Dict(Declaration, frozen=True, tag="dict"):
    """A dict with generated keys."""

    keys: "Input"
    values: "Input"
    length: Length = Range(min=0, max=10)


class Custom(Declaration, frozen=True, tag="custom"):
    """Drawn from the Hypothesis strategy that a function of the reference module returns."""

    strategy: Name


Input = Integer | Count | Real | Boolean | Text | Choice | Array | List | Tuple | Record | Dict | Custom


class NoAnswer:
    """A case that states no answer, as opposed to `answer: null`."""


class NamedCase(Part, frozen=True, kw_only=True):
    """An input of the instructor's choosing. A stated answer is checked against the reference."""

    name: str
    args: dict[str, Any]
    answer: Any = field(default_factory=NoAnswer)
    raises: Name | None = None
    points: Points = 1
    hidden: bool = False
    exact: bool = False


class Generated(Part, frozen=True, kw_only=True):
    """How many inputs to generate, and their worth: by default, as much as all the cases together."""

    count: Annotated[int, Meta(ge=0, le=20_000)] = 200
    points: Points | None = None


class Limits(Part, frozen=True, kw_only=True):
    """CPU seconds for one call and for a whole submission, and memory beyond Python's own."""

    seconds: Seconds = 2
    total_seconds: Seconds = 60
    memory_mb: Annotated[int, Meta(ge=32, le=1_000_000)] = 512


class KnownMistake(Part, frozen=True, kw_only=True):
    """A wrong function in the reference module, and what to tell a student whose code behaves like it."""

    function: Name | list[Name]
    hint: str


class Problem(Part, frozen=True, kw_only=True):
    """A programming exercise for grade."""

    id: str = ""
    title: str = ""
    statement: str = ""
    starter: str = ""
    reference: str
    function: Name | Annotated[list[Name], Meta(min_length=1)]
    dimensions: dict[Name, Dimension] = {}
    inputs: dict[Name, Input]
    outputs: list[Name] = []
    raises: list[Name] = []
    cases: Annotated[list[NamedCase], Meta(min_length=1)]
    generated: Generated = Generated()
    decimals: Annotated[int, Meta(ge=0, le=10)] = 6
    limits: Limits = Limits()
    forbid: list[str] = []
    precondition: Name | None = None
    checker: Name | None = None
    driver: Name | None = None
    hints: bool = True
    mistakes: list[KnownMistake] = []
    solutions: list[str] = []


def as_list(names: str | list[str]) -> list[str]:
    return [names] if isinstance(names, str) else names


def parts(declared: Input) -> list[Input]:
    """The declarations directly inside this one."""
    match declared:
        case List():
            return [declared.of]
        case Tuple():
            return declared.items
        case Record():
            return list(declared.fields.values())
        case Dict():
            return [declared.keys, declared.values]
    return []


def json_schema() -> str:
    return json.format(json.encode(json.schema(Problem))).decode()
