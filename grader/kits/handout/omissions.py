"""What was left out of a handout, and how the instructor is told."""

from enum import Enum

from msgspec import Struct


class Why(Enum):
    """The instructor is told of all but the first two, which they have asked for."""

    MARKED = "marked as private"
    IN_SPEC = "a solution, or a function that the spec names"
    ONLY_SOLUTION = "used by a solution, and nothing says that students get it"
    DRAFT = "may be a draft of a solution"
    REPEATS = "repeats code of a solution"
    HIDDEN_CASE = "holds a hidden case"
    VALUE = "may tell a variable's value"
    PRIVATE_FILE = "needs a file that is not under `files`"
    UNUSED = "neither used nor named in the text"
    DEPENDS = "needs something else that was left out"
    UNREAD = "could not be read as code or Markdown"
    BROKEN = "is not Python without its marked lines"
    COMMENT = "a remark that may give something away"
    ANSWER = "taken for a model answer"
    OTHER_GRADER = "sets up another grader"


class Omission(Struct, frozen=True):
    cell: int
    line: int
    why: Why
    # The start of what was left out.
    text: str


def told(notebook: str, omissions: list[Omission]) -> list[str]:
    shown = sorted(
        (each for each in omissions if each.why not in (Why.MARKED, Why.IN_SPEC)),
        key=lambda each: (each.cell, each.line),
    )
    if not shown:
        return []
    return [
        f"Left out of {notebook}:",
        *(f"  cell {each.cell}, line {each.line}, `{_start(each.text)}`: {each.why.value}" for each in shown),
        "To settle one, tag its cell `given` or `private` or end its line with `# grade: given` or `# grade: private`.",
    ]


def _start(text: str) -> str:
    line = text.strip().partition("\n")[0].replace("`", "")
    return line if len(line) <= 40 else f"{line[:37]}..."
