"""A student's script, notebook or export of a notebook as top-level statements."""

import re
from collections.abc import Mapping

from grader.records.submission import Submission
from grader.source.notebooks import colab, exports
from grader.source.notebooks.arguments import timed_code
from grader.source.notebooks.cells import CellReader
from grader.source.notebooks.magics import TIMERS
from grader.source.notebooks.scanning import end_of_command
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
    reader = CellReader(program, main, files or {})
    if cells is not None:
        for name, source in cells.items():
            reader.add_or_skip(source.split("\n"), (name, 1))
    elif colab.is_download(source := program.sources[main]):
        colab.Download(reader, main, source).read(repairs)
    elif starts := exports.cell_starts(source):
        exports.read(reader, main, source, starts)
    elif exports.has_magic_calls(source):
        colab.Download(reader, main, source).read(repairs)
    else:
        _add_script(program, main, repairs)
        return program
    reader.finish()
    return program


def _add_script(program: Program, name: str, repairs: int) -> None:
    """A script may have a pasted `!pip` or `%time` line, but anything more is a slip in its Python."""
    lines = program.sources[name].split("\n")
    for _ in range(repairs):
        try:
            program.statements += [(name, statement) for statement in parse_python(lines, (name, 1))]
            return
        except Unparsable as error:
            at = error.spot[1] - 1
            if not re.match(r"![^=]|%%?[a-z]", lines[at]):
                raise
        magic, _, arguments = lines[at][1:].partition(" ")
        if lines[at].startswith("%") and magic in TIMERS:
            lines[at] = timed_code(magic, arguments)
        else:
            end = end_of_command(lines, at)
            lines[at:end] = ["pass"] + [""] * (end - at - 1)
    raise Unparsable("the file has too many shell lines", (name, 1))
