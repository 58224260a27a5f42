"""A student's script, notebook or export of a notebook as top-level statements."""

from collections.abc import Mapping

from grader.records.submission import Submission
from grader.source.notebooks.signs import may_be_ipython
from grader.source.program import FILE_NAME, Program, Unparsable, decoded, parse_python

__all__ = ["FILE_NAME", "MAX_REPAIRS", "Program", "Unparsable", "parse", "parse_file"]

MAX_REPAIRS = 500


def parse(submission: Submission) -> Program:
    """Its main file. Raises Unparsable for a script that Python would refuse."""
    main, files = submission.main, submission.files
    program = parse_file(main, files[main], submission.cells, repairs=MAX_REPAIRS, files=files)
    program.prose += [((name, 1), text) for name, text in submission.text_cells.items()]
    return program


def parse_file(
    main: str, data: bytes, cells: dict[str, str] | None, *, repairs: int, files: Mapping[str, bytes] | None = None
) -> Program:
    """A script's `data`, or a notebook's `cells`. `repairs` is how many times a script may be mended and read again."""
    program = Program([], [], {main: decoded(main, data)} if cells is None else cells)
    if may_be_ipython(data, cells):
        from grader.source.notebooks.files import read_into

        read_into(program, main, cells, repairs=repairs, files=files or {})
    else:
        program.statements += [(main, each) for each in parse_python(program.sources[main].split("\n"), (main, 1))]
    return program
