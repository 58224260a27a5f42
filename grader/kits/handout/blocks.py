"""A notebook's code as blocks: the lines of one top-level statement, which go to students or stay behind together."""

import ast
import re
from functools import cached_property

from grader.errors import LocatedError
from grader.kits.handout.cells import MARK, Cell, Mark
from grader.source.needs.steps import DEFINITIONS, IMPORTS, Step
from grader.source.notebooks import markers
from grader.source.program import Program

_SAYS_GIVEN = re.compile(
    r"#.*\b(do not|don't) (edit|modify|change)\b|#.*\brun this cell\b|#\W*(given|provided)\W*$"
    r"|#.*\b(given|provided) (code|helpers?|to you|for you)\b",
    re.IGNORECASE,
)


class CodeCell:
    """For each of its `lines`, `shown` has what Otter's and nbgrader's markers leave, and `marks` has ours."""

    def __init__(self, cell: Cell, statements: list[ast.stmt], notebook: str) -> None:
        self.cell, self.number, self.lines = cell, cell.number, cell.text.split("\n")
        try:
            self.shown = markers.code_for_students(self.lines)
        except markers.UnmatchedEnd as error:
            place = f"{notebook}, cell {cell.number}, line {error.line}"
            raise LocatedError(place, "this ends a region that was not begun in this cell") from None
        self.has_markers = self.shown != self.lines
        self.is_solution = markers.solution_lines(self.lines)
        self.marks = self._marks(notebook)
        self.says_given = any(_SAYS_GIVEN.match(line) for line in self.lines)
        self.blocks: list[Block] = []
        for statement in sorted(statements, key=markers.first_line):
            if self.blocks and markers.first_line(statement) <= self.blocks[-1].last:
                self.blocks[-1].add(statement)
            else:
                self.blocks.append(Block(self, statement))

    def _marks(self, notebook: str) -> list[Mark]:
        """A comment on a line of its own speaks for the rest of the cell."""
        rest: Mark = "" if self.cell.mark == "solution" and self.has_markers else self.cell.mark
        marks = []
        for number, line in enumerate(self.lines, 1):
            mark = rest
            if found := MARK.search(line):
                if found[1].lower() not in ("given", "private"):
                    place = f"{notebook}, cell {self.number}, line {number}"
                    raise LocatedError(place, "write `# grade: given` or `# grade: private`")
                mark = "given" if found[1].lower() == "given" else "private"
                rest = mark if found.start() == 0 else rest
            marks.append(mark)
        return marks


class Block:
    """From line `first` to line `last` of its cell. Statements that share a line are one block."""

    def __init__(self, cell: CodeCell, statement: ast.stmt) -> None:
        self.cell, self.statement = cell, statement
        self.first = self.last = markers.first_line(statement)
        self.steps: list[Step] = []
        self.binds: set[str] = set()
        self.changes: set[str] = set()
        # As it runs, and with what its functions read when they are called.
        self.reads_now: set[str] = set()
        self.reads: set[str] = set()
        self.add(statement)

    def add(self, statement: ast.stmt) -> None:
        step = Step(f"cell {self.cell.number}", statement, is_given=False, is_guarded=False)
        self.steps.append(step)
        self.last = max(self.last, statement.end_lineno or 0)
        self.reads_now |= step.usage.reads - self.binds
        self.reads |= {name for usage in step.usage.now_and_later() for name in usage.reads}
        self.binds |= step.usage.binds
        self.changes |= step.usage.plain_changes() | step.usage.stores_in

    @property
    def place(self) -> tuple[int, int]:
        return self.cell.number, self.first

    @property
    def span(self) -> slice:
        return slice(self.first - 1, self.last)

    @property
    def text(self) -> str:
        return "\n".join(self.cell.lines[self.span])

    @property
    def shown(self) -> str:
        return "\n".join(line for line in self.cell.shown[self.span] if line is not None)

    @property
    def has_markers(self) -> bool:
        return self.shown != self.text

    @property
    def has_marked_solution(self) -> bool:
        return any(self.cell.is_solution[self.span])

    @property
    def shown_reads(self) -> set[str]:
        """What it reads outside its marked lines."""
        return self.reads.intersection(re.findall(r"\w+", self.shown)) if self.has_markers else self.reads

    @property
    def mark(self) -> Mark:
        marks = self.cell.marks[self.span]
        if "private" in marks:
            return "private"
        return "given" if "given" in marks else marks[0]

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [node for step in self.steps for node in ast.walk(step.statement)]

    @property
    def is_definition(self) -> bool:
        return any(isinstance(node, DEFINITIONS) for node in self.nodes) or isinstance(
            getattr(self.statement, "value", None), ast.Lambda
        )

    @property
    def only_imports(self) -> bool:
        kinds = (*IMPORTS, ast.Try, ast.Pass)
        return all(isinstance(node, kinds) for node in self.nodes if isinstance(node, ast.stmt))


def code_cells(cells: list[Cell], program: Program, notebook: str) -> list[CodeCell]:
    statements: dict[str, list[ast.stmt]] = {}
    for name, statement in program.statements:
        statements.setdefault(name, []).append(statement)
    return [CodeCell(cell, statements.get(f"cell {cell.number}", []), notebook) for cell in cells if cell.is_code]
