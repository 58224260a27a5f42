"""A script or notebook as top-level statements."""

import ast
from importlib.util import decode_source

from msgspec import Struct

from grader.records.places import Skipped, Spot

# What the parser calls a student's file in its warnings.
FILE_NAME = "<submission>"
# Empty lines in front are the quickest way to number a cell's lines, but only while they are few.
_MAX_PADDING = 2000


class Unparsable(Exception):
    """Python cannot read the source at `spot`."""

    def __init__(self, reason: str, spot: Spot) -> None:
        self.reason, self.spot = reason, spot


class Program(Struct):
    """What could be parsed of a script or notebook, and what could not."""

    # Each statement with the name of its file or cell.
    statements: list[tuple[str, ast.stmt]]
    skipped: list[Skipped]
    sources: dict[str, str]
    # The files that `%%writefile` cells make, by path from the student's folder.
    written: dict[str, bytes] = {}
    # Whether it is a notebook or the export of one.
    is_ipython: bool = False
    # The text cells that could hold code, each with the place where its text begins.
    prose: list[tuple[Spot, str]] = []
    # The source of each cell that was skipped.
    broken_cells: list[str] = []
    # Whether it or one of the student's other files imports from IPython.
    imports_ipython: bool = False
    # The folder in which a notebook starts, from the student's own.
    folder: str = ""
    # The statements of the files that `%run` runs in a namespace of their own, each on the line of its `%run`.
    run_apart: list[tuple[str, ast.stmt]] = []


def decoded(name: str, data: bytes) -> str:
    try:
        return decode_source(data)
    except (SyntaxError, UnicodeError, LookupError) as error:
        line = data[: getattr(error, "start", 0)].count(b"\n") + 1
        raise Unparsable("Python cannot read this file's encoding; save it as UTF-8", (name, line)) from None


def parse_python(lines: list[str], start: Spot) -> list[ast.stmt]:
    """Plain Python, whose first line is at `start`. Raises Unparsable."""
    name, first = start
    padding = min(first - 1, _MAX_PADDING)
    rest = first - 1 - padding
    try:
        tree = ast.parse("\n" * padding + "\n".join(lines), FILE_NAME)
    except SyntaxError as error:
        line = min(max((error.lineno or 1) + rest, first), first + len(lines) - 1)
        raise Unparsable(f"{type(error).__name__}: {error.msg}", (name, line)) from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise Unparsable(f"Python cannot read this file ({error or type(error).__name__})", start) from None
    return ast.increment_lineno(tree, rest).body if rest else tree.body


def on_line(statements: list[ast.stmt], line: int) -> list[ast.stmt]:
    """Moves statements to the line of the student's that stands for them."""
    for statement in statements:
        for node in ast.walk(statement):
            if hasattr(node, "lineno"):
                vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    return statements
