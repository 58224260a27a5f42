"""A suite: one problem's inputs and answers, the same for every student.

These records are also the file format of a kit. Adding a field with a default is safe; any other change
needs a new FORMAT and a migration in `loads`.
"""

from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from grader.errors import GradeError
from grader.records.hooks import Checker, Driver
from grader.records.interface import Interface
from grader.records.part import Part
from grader.records.traits import Mistake, TraitKind
from grader.system.digest import sha256
from grader.values.arranging import Arrangement, Order

FORMAT = 1
_MAGIC = b"grade-suite\0"


Subject = Literal["function", "variable", "class", "program", "written"]


class Limits(Struct, frozen=True):
    seconds: float
    total_seconds: float
    memory_mb: int


class Instructions(Struct, frozen=True):
    """All that a worker is told about the problem. Nothing here is secret."""

    functions: list[str]
    parameters: list[str]
    starter: str
    driver: Driver | None
    forbid: list[str]
    limits: Limits
    # How many values an answer may hold: a power of ten, so that it says little about any answer.
    max_values: int = field(name="room")
    seeded: bool = False
    # Libraries that must be installed, as pip spells them.
    requires: list[str] = []
    # The course's files for the working folder, by name; and the name of the one that runs before a solution.
    files: dict[str, bytes] = {}
    given: str | None = None
    # The top-level modules that it takes to hand over the inputs, such as pandas for a table.
    libraries: list[str] = []
    # What `functions` names.
    subject: Subject = "function"
    # The constructs that a solution must use.
    require: list[str] = []
    # The fingerprints of the statements that a handout may have given to students, to which `forbid` does not apply.
    maybe_given: list[bytes] = []
    # The name of the file that is wanted, if it is a program; and whether the way it writes a number counts.
    program: str = ""
    numbers_as_written: bool = False
    # For a class.
    interface: Interface | None = None
    # What an assignment's earlier parts grade, to which this part's rules do not apply.
    earlier_parts: list[str] = []

    @property
    def has_rules(self) -> bool:
        return bool(self.forbid or self.require)

    @property
    def requirements(self) -> list[str]:
        """All that must be installed."""
        return [*self.requires, *self.libraries]


class Test(Struct, frozen=True, array_like=True):
    """One input and its answer, each packed by `values`. `band` is the pair from `bands.bounds`."""

    arguments: bytes
    expected: bytes
    band: bytes
    sizes: dict[str, int]
    # How many numbers or characters the input has.
    bulk: int
    # Its digits and steps, as a measure of the work of doing it by hand.
    effort: int

    @property
    def by_hand(self) -> bool:
        """Whether a student could work it out on paper."""
        return self.bulk <= 12 and self.effort <= 26

    @property
    def simplicity(self) -> tuple[bool, int, int, int]:
        """Sorts the simplest input first."""
        return not self.by_hand, self.bulk, self.effort, len(self.arguments)


class Case(Struct, frozen=True):
    name: str
    points: float
    test: Test


def are_several(outputs: list[str]) -> bool:
    return len(outputs) > 1


class Suite(Struct, frozen=True):
    id: str
    title: str
    statement: str
    instructions: Instructions = field(name="brief")
    outputs: list[str]
    decimals: int
    seed: int
    public: list[Case]
    hidden: list[Case]
    generated: list[Test]
    generated_points: float
    hints: bool
    # Each condition on inputs, in words, with the visible tests that meet it as little-endian bits.
    traits: dict[str, bytes]
    mistakes: list[Mistake]
    has_checker: bool
    # A kit's suite: no hidden cases, and few of the inputs that decide the grade.
    practice: bool
    # The kind of each trait that is not `input`.
    trait_kinds: dict[str, TraitKind] = {}
    relative: float = 0
    order: Order | None = None
    # The least share of the points for a program that is one small edit from right.
    near_miss: float = 0
    # The names of the outputs, in place of `outputs`, if an answer is a dict of them.
    output_keys: list[str] = []
    # Of each output, if they are not equal.
    weights: list[float] = []
    part: Part | None = None
    # For a written answer.
    question: str = ""
    # The fingerprints of the lines of the instructor's own text, by which a student's stands out. A kit has none.
    known_lines: list[bytes] = []
    # What it is worth if no test here decides that: a written answer, or a hidden variable in a kit.
    unmarked_points: float = 0
    checker: Checker | None = None
    # The places of the generated inputs that a kit may have too.
    shareable: list[int] = []

    @property
    def arrangement(self) -> Arrangement:
        has_parts = self.has_several_outputs or self.instructions.interface is not None
        return Arrangement.of(self.order, has_parts, self.instructions.libraries)

    @property
    def visible(self) -> list[Test]:
        """The tests whose values a student may be shown."""
        return [case.test for case in self.public] + self.generated

    @property
    def all_tests(self) -> list[Test]:
        return self.visible + [case.test for case in self.hidden]

    @property
    def has_several_outputs(self) -> bool:
        """Then an answer is a list with an item for each output."""
        return are_several(self.outputs)

    def output_at(self, place: tuple[Any, ...]) -> tuple[Any, ...]:
        """The start of a place in an answer, as far as says which output it is in."""
        return place[:1] if self.has_several_outputs else ()

    @property
    def max_score(self) -> float:
        cases = sum(case.points for case in self.public + self.hidden)
        return round(cases + self.generated_points + self.unmarked_points, 2)


def dumps(suite: Suite) -> bytes:
    body = msgspec.msgpack.encode(suite)
    return _MAGIC + bytes([FORMAT]) + sha256(body) + body


def loads(data: bytes, *, name: str) -> tuple[Suite, str]:
    """The suite and its hash."""
    start = len(_MAGIC) + 1
    if data.startswith(_MAGIC) and data[start - 1 : start] > bytes([FORMAT]):
        raise GradeError(f"{name} was made by a newer version of grade; use the one that came with it")
    digest, body = data[start : start + 32], memoryview(data)[start + 32 :]
    try:
        if data.startswith(_MAGIC) and sha256(body) == digest:
            return msgspec.msgpack.decode(body, type=Suite), digest.hex()
    except msgspec.DecodeError:
        pass
    raise GradeError(f"{name} is damaged; get a fresh copy of it")
