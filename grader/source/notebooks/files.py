"""Reads a notebook, any export of one, or a script with a pasted magic."""

import re
from collections.abc import Mapping

from grader.source.notebooks import colab, exports
from grader.source.notebooks.arguments import timed_code
from grader.source.notebooks.cells import CellReader
from grader.source.notebooks.magics import TIMERS
from grader.source.notebooks.scanning import end_of_command
from grader.source.program import Program, Unparsable, parse_python


def read_into(
    program: Program, main: str, cells: dict[str, str] | None, *, repairs: int, files: Mapping[str, bytes]
) -> None:
    reader = CellReader(program, main, files)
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
        return
    reader.finish()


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
