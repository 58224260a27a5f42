"""The course's own code: what students were given, and what the reference shows to be the obvious way."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from grader.records.exercise import Exercise
from grader.similarity.code import Code, program_in
from grader.similarity.graph import NotComparable, Step, shapes_of
from grader.similarity.wording import code_in, texts_in
from grader.source import definitions
from grader.source.parsing import Program
from grader.source.reference_lines import is_notebook


class CourseCode:
    """For one problem. `graded` are the names that any problem of the course asks for."""

    def __init__(self, exercise: Exercise, graded: Collection[str]) -> None:
        self._graded = graded
        self.given_texts: set[str] = set()
        self.given: set[int] = set()
        self.obvious: set[int] = set()
        instructions = exercise.suite.instructions
        for path in exercise.sources:
            self._read_reference(path)
        texts = [instructions.starter]
        texts += [data.decode(errors="replace") for name, data in instructions.files.items() if name.endswith(".py")]
        for text in texts:
            self.given_texts |= texts_in(text.split("\n"))
            self.given |= self._shapes(program_in("given.py", text.encode()))

    def has(self, step: Step, far_shape: int, code: Code) -> bool:
        """A given line has a new shape once the gap above it is filled, so its text counts too."""
        return far_shape in self.given or code_in(code.text_at(step.lines[0])) in self.given_texts

    def _read_reference(self, path: str) -> None:
        is_code = path.endswith(".py") or is_notebook(path)
        if is_code and (program := program_in(path, Path(path).read_bytes())):
            self.obvious |= self._shapes(program)
            self.obvious.update(hash(each) for text in program.sources.values() for each in texts_in(text.split("\n")))
            if is_notebook(path):
                self._read_handout(program)

    def _read_handout(self, notebook: Program) -> None:
        """A handout may have all that makes no graded name. The lines around a marked solution are in the starter."""
        given = Program([], [], {})
        for cell, statement in notebook.statements:
            if (definitions.bound_names(statement) | definitions.changed_names(statement)).isdisjoint(self._graded):
                lines = notebook.sources.get(cell, "").split("\n")[statement.lineno - 1 : statement.end_lineno]
                self.given_texts |= texts_in(lines)
                given.statements.append((cell, statement))
        self.given |= self._shapes(given)

    def _shapes(self, program: Program | None) -> set[int]:
        with suppress(NotComparable):
            if program:
                shapes = shapes_of(Code({"": program}, self._graded, ()).all_steps())
                return {shape for both in shapes.values() for shape in both}
        return set()
