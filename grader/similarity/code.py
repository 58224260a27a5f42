"""A student's files, or the course's, as one graph. They are parsed within bounds, and never run."""

import ast
from collections.abc import Collection, Mapping

from grader.records.submission import Submission
from grader.records.suite import Instructions
from grader.similarity.graph import Line, NotComparable, Step, used_by
from grader.similarity.names import Names
from grader.similarity.statements import StatementReader
from grader.source import parsing
from grader.source.code_files import Unreadable, read_code
from grader.submissions.choosing.gathering import importable_as
from grader.submissions.choosing.reading import MAX_REPAIRS, is_too_large


class Code:
    """`graded` are the names that the problems ask for, and `called` the methods that their tests call."""

    def __init__(self, programs: Mapping[str, parsing.Program], graded: Collection[str], called: Collection[str]):
        self._names = Names(graded)
        self.statements = [each for program in programs.values() for each in program.statements]
        self.sources = {
            name: text.split("\n") for program in programs.values() for name, text in program.sources.items()
        }
        self.has_broken_cells = any(program.broken_cells for program in programs.values())
        reader = StatementReader(self._names, set(map(importable_as, list(programs)[:-1])), called)
        # Imports come first, so that moving one changes nothing.
        imports = [each for each in self.statements if isinstance(each[1], ast.Import | ast.ImportFrom)]
        try:
            for reader.file, statement in imports + self.statements:
                reader.read([statement])
        except RecursionError:
            raise NotComparable("it is nested too deeply") from None
        self._names.settle()
        self._steps = reader.steps

    def all_steps(self) -> list[Step]:
        return used_by(self._steps)

    def steps_for(self, instructions: Instructions) -> list[Step]:
        """Those that the problem's answer needs."""
        module = self._names.module
        return used_by(
            module.effects if instructions.program else filter(None, map(module.get, instructions.functions))
        )

    def text_at(self, line: Line) -> str:
        file, number = line
        return "".join(self.sources.get(file, [])[number - 1 : number])


def programs_of(submission: Submission, course_files: Mapping[str, bytes]) -> dict[str, parsing.Program]:
    """The student's own modules and then their main file, by name. Raises NotComparable."""
    main, files = submission.main, submission.files
    modules = {
        name: data
        for name, data in files.items()
        if name != main and name.endswith(".py") and data not in course_files.values()
    }
    own = "\n".join(submission.cells.values()) if submission.cells is not None else files[main].decode(errors="replace")
    if is_too_large("\n".join([own, *(data.decode(errors="replace") for data in modules.values())])):
        raise NotComparable("it is too large")
    try:
        program = parsing.parse_file(main, files[main], submission.cells, repairs=MAX_REPAIRS)
    except parsing.Unparsable as error:
        raise NotComparable(f"line {error.spot[1]}: {error.reason}") from None
    # A broken module may only be named in a comment. If it is needed, grading says so.
    parsed = {name: module for name, data in modules.items() if (module := program_in(name, data))}
    return parsed | {main: program}


def program_in(name: str, data: bytes) -> parsing.Program | None:
    """A script or notebook, if it can be parsed."""
    try:
        return parsing.parse_file(name, data, read_code(name, data), repairs=MAX_REPAIRS)
    except (Unreadable, parsing.Unparsable):
        return None
