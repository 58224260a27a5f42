"""Reads cells into a program, with each magic replaced by the statements that it stands for."""

import ast
from collections.abc import Mapping
from contextlib import suppress

from grader.records.places import Skipped, Spot
from grader.source import definitions
from grader.source.code_files import Unreadable, read_code
from grader.source.notebooks import calls, magics, resets, syntax
from grader.source.notebooks.arguments import split_options, timed_code, words
from grader.source.notebooks.calls import Magic
from grader.source.notebooks.disk import Disk
from grader.source.notebooks.magics import TIMERS, WRAPPERS
from grader.source.notebooks.running import read_run
from grader.source.notebooks.scanning import first_code_line
from grader.source.notebooks.set_up_cell import is_set_up
from grader.source.program import Program, Unparsable, decoded, on_line, parse_python

# How many magics may be inside each other.
MAX_NESTING = 10
MAX_MAGICS = 10_000
# For all the files that one notebook runs, counting each time.
MAX_RUN_BYTES = 2_000_000


class CellReader:
    """Is given the cells of one notebook or export in order. `files` were handed in with `main`."""

    def __init__(self, program: Program, main: str, files: Mapping[str, bytes]) -> None:
        self.program, self.disk = program, Disk(main, files)
        self._depth, self._magics, self._run_room = 0, 0, MAX_RUN_BYTES
        # The names of the statements so far are worked out only if a magic asks.
        self._defined: set[str] = set()
        self._unnamed: list[ast.stmt] = []

    def add(self, lines: list[str], start: Spot) -> None:
        """Raises Unparsable, having added no statement, if IPython would refuse the cell."""
        try:
            statements = self._cell(lines, start)
        except RecursionError:
            raise Unparsable("Python cannot read this cell (it is nested too deeply)", start) from None
        self.program.statements += [(start[0], statement) for statement in statements]

    def add_or_skip(self, lines: list[str], start: Spot) -> None:
        try:
            self.add(lines, start)
        except Unparsable as error:
            self.program.skipped.append(Skipped(error.reason, "cell", error.spot))
            self.program.broken_cells.append("\n".join(lines))

    def finish(self) -> None:
        self.program.is_ipython = True
        self.program.written, self.program.folder = self.disk.written, self.disk.start
        helpers = [data for name, data in self.disk.files.items() if name.endswith((".py", ".ipynb"))]
        texts = [*helpers, *(text.encode(errors="replace") for text in self.program.sources.values())]
        self.program.imports_ipython = any(b"import IPython" in text or b"from IPython" in text for text in texts)
        self.program.statements = [each for each in self.program.statements if not is_set_up(each[1])]
        with suppress(RecursionError):
            self.program.statements = resets.applied(self.program.statements)

    def _cell(self, lines: list[str], start: Spot) -> list[ast.stmt]:
        first = first_code_line(lines)
        if first is None:
            return []
        if self._is_lone_automagic(lines, first):
            lines = [*lines[:first], f"%{lines[first]}"]
        try:
            statements = parse_python(lines, start)
        except Unparsable:
            lines = syntax.cleaned(lines)
            # IPython refuses a comment above a cell magic, but Colab, whose `# @title` is one, does not.
            first = first_code_line(lines) or 0
            if lines[first].startswith("%%") and not lines[first].rstrip().endswith("?"):
                name, _, arguments = lines[first][2:].replace("\t", " ").partition(" ")
                magic = Magic(name, arguments, start[1] + first, body="\n".join(lines[first + 1 :]))
                return self._cell_magic(magic, start[0])
            lines = syntax.translated(lines)
            self._count_magics(lines, start)
            statements = parse_python(lines, start)
        self._unnamed += statements
        if not any("get_ipython" in line for line in lines):
            return statements
        # Under a comment, Jupyter exports `%%timeit` as a line magic, and its body as code.
        opening = calls.magic_in(statements[0]) if statements else None
        if opening and opening.name.startswith("%") and opening.name[1:] not in WRAPPERS:
            return []
        return calls.expanded(statements, lambda magic: self._expansion(magic, start[0]))

    def _count_magics(self, lines: list[str], start: Spot) -> None:
        count = sum("get_ipython" in line for line in lines)
        if self._magics + count > MAX_MAGICS:
            raise Unparsable(f"there are more than {MAX_MAGICS:,} magics and shell lines, which is the limit", start)
        self._magics += count

    def _is_lone_automagic(self, lines: list[str], first: int) -> bool:
        """`ls` and `reset -f` are Python too, but alone in a cell they are magics unless the name is taken."""
        name = syntax.automagic(lines[first])
        return name is not None and not "".join(lines[first + 1 :]).strip() and not self._is_defined(name)

    def _is_defined(self, name: str) -> bool:
        while self._unnamed:
            self._defined.update(definitions.bound_names(self._unnamed.pop()))
        return name in self._defined

    def _inner(self, code: str, start: Spot) -> list[ast.stmt]:
        """The code that a magic runs."""
        if self._depth >= MAX_NESTING:
            raise Unparsable(f"more than {MAX_NESTING} magics are inside each other, which is the limit", start)
        self._depth += 1
        try:
            return self._cell(code.split("\n"), start)
        finally:
            self._depth -= 1

    def _cell_magic(self, magic: Magic, source: str) -> list[ast.stmt]:
        """The body begins on the line after the magic's."""
        spot, body = (source, magic.line), magic.body or ""
        if magic.name in ("writefile", "file"):
            self.disk.write(magic.arguments, body.removesuffix("\n") + "\n" if body else "")
        statements = self._inner(timed_code(magic.name, magic.arguments), spot) if magic.name in TIMERS else []
        if magic.name in WRAPPERS:
            statements += self._inner(body, (source, magic.line + 1))
        if magic.name in ("capture", "timeit"):
            statements += _python(magics.python_for(magic, self._is_defined), spot)
        return statements

    def _expansion(self, magic: Magic, source: str) -> list[ast.stmt]:
        """All on the line of the call, where an export has a whole cell."""
        spot = (source, magic.line)
        try:
            statements = self._line_magic(magic, spot) if magic.body is None else self._cell_magic(magic, source)
        except Unparsable as error:
            if magic.body is not None:
                raise Unparsable(error.reason, spot) from None
            # IPython finds a slip after `%time` only when it comes to run it, so the rest of the cell is not lost.
            return _python(f"raise SyntaxError({error.reason.removeprefix('SyntaxError: ')!r})", spot)
        return on_line(statements, magic.line)

    def _line_magic(self, magic: Magic, spot: Spot) -> list[ast.stmt]:
        if magic.name in TIMERS:
            statements = self._inner(timed_code(magic.name, magic.arguments), spot)
            return statements + _python("None", spot) if magic.is_assigned and magic.name == "prun" else statements
        if magic.name == "reset":
            is_partial = words(split_options("reset", magic.arguments)[1])  # as in `%reset -f out`
            return [] if is_partial else [resets.Reset(lineno=magic.line)]
        if magic.name == "run" and (shared := self._run(magic.arguments, spot)) is not None:
            return shared
        if magic.name == "cd":
            self.disk.change_folder(magic.arguments)
        return _python(magics.python_for(magic, self._is_defined), spot)

    def _run(self, arguments: str, spot: Spot) -> list[ast.stmt] | None:
        """The statements of a file that runs as if it were a cell. None leaves the file to the worker's shell."""
        run = read_run(arguments)
        if not (found := self.disk.read(run.paths)):
            return None
        path, data = found
        self._run_room -= len(data) + 1000
        if self._run_room < 0:
            raise Unparsable(f"the files that are run come to more than {MAX_RUN_BYTES:,} bytes, the limit", spot)
        try:
            cells = read_code(path, data)
            statements = self._inner(decoded(path, data), spot) if cells is None else self._other_notebook(cells, spot)
        except (Unreadable, Unparsable) as error:
            raise Unparsable(f"in {path}: {getattr(error, 'reason', error)}", spot) from None
        if run.shares_names:
            return statements
        self.program.run_apart += [(spot[0], each) for each in on_line(statements, spot[1])]
        return None

    def _other_notebook(self, cells: dict[str, str], spot: Spot) -> list[ast.stmt]:
        statements = []
        for code in cells.values():
            with suppress(Unparsable):  # there too, a broken cell costs only itself
                statements += self._inner(code, spot)
        return statements


def _python(code: str, spot: Spot) -> list[ast.stmt]:
    """Our own code, in the place of a magic."""
    try:
        return on_line(parse_python([code], ("", 1)), spot[1]) if code else []
    except Unparsable as error:
        raise Unparsable(error.reason, spot) from None
