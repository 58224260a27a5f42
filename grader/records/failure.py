"""The parts of a Result that tell of a failure. They are part of the JSON format too."""

from typing import Any, Literal

from msgspec import Struct

FailureKind = Literal[
    "wrong_value", "wrong_shape", "refused_by_checker", "did_not_raise", "prints", "raises", "too_large", "stopped"
]


class Failure(Struct, frozen=True):
    """Why a call failed: its kind, a few words for a table, and the whole reason."""

    kind: FailureKind
    summary: str
    reason: str

    @classmethod
    def of(cls, kind: FailureKind, summary: str, detail: str = "") -> "Failure":
        """One whose reason is the summary followed by the detail."""
        return cls(kind, summary, summary + detail)


class Location(Struct, frozen=True):
    """A line of the student's code. `file` is a path within the submission; `cell` is set in a notebook."""

    file: str
    line: int
    cell: int | None
    source: str

    def __str__(self) -> str:
        return f"cell {self.cell}, line {self.line}" if self.cell else f"{self.file}, line {self.line}"


class Excerpt(Struct, frozen=True):
    """Some lines of the student's code, from one file or cell."""

    file: str
    cell: int | None
    first_line: int
    lines: list[str]


class OutputRow(Struct, frozen=True):
    """One output, expected beside got, as pieces of text that are marked where they differ."""

    name: str
    expected: list[tuple[str, bool]]
    got: list[tuple[str, bool]]
    right: bool


class ShownTable(Struct, frozen=True):
    """An input or an answer as cells of text, which are marked where the answers differ. Labels come first."""

    name: str
    role: Literal["input", "expected", "got"]
    heading: list[tuple[str, bool]]
    rows: list[list[tuple[str, bool]]]
    # How many there was no room for.
    more_rows: int
    more_columns: int
    # For each place at which rows are left out, how many of `rows` come before it.
    gaps: list[int] = []


class TranscriptRow(Struct, frozen=True):
    """A line that is typed or printed. A `gap` stands for rows that are left out."""

    # An `unread` line was there to be read, and the program never asked. At `no_input` it asked, and there was none.
    kind: Literal["typed", "unread", "no_input", "printed", "gap"]
    # The line as it should be and as it was; None where there is no such line. A very long one is cut, with `…`.
    expected: str | None = None
    got: str | None = None
    # What the program gave to `input`, which is not judged.
    prompt: str = ""
    # Of a printed line, from 1.
    number: int = 0
    # Whether this is the first printed line that is wrong.
    marked: bool = False


class Transcript(Struct, frozen=True):
    """One run of a program, in the order in which it read and printed."""

    typed: list[str]
    rows: list[TranscriptRow]


class Counterexample(Struct, frozen=True):
    arguments: dict[str, Any]
    expected: Any
    got: Any
    # Python that makes the call. `complete` is false if values too long to show were left out of it.
    call: str
    complete: bool
    reason: str
    rows: list[OutputRow]
    traceback: list[Location]
    printed: str
    # True if the same call passes when it is the first.
    depends_on_earlier_calls: bool
    failure: FailureKind
    summary: str
    tables: list[ShownTable] = []
    # For each table or Series among the arguments that has other than the default index.
    row_labels: dict[str, list[int]] = {}
    # For a program. `printed` is then what it wrote to stderr.
    transcript: Transcript | None = None
