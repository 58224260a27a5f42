"""The reference notebook as a handout is made from it: where its solutions and questions are, and what they need."""

import ast
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from grader.kits.handout.blocks import Block, CodeCell, code_cells
from grader.kits.handout.cells import Cell, read_cells
from grader.kits.handout.mentions import Mentions
from grader.kits.handout.omissions import Omission
from grader.kits.handout.scaffolds import Scaffold
from grader.kits.handout.text import public_text
from grader.records.suite import Suite
from grader.reference.notebook import hook_names
from grader.source import definitions
from grader.source.needs.plan import Plan
from grader.source.notebooks.in_place import read_program
from grader.source.notebooks.running import files_run_by
from grader.spec.model import Problem, as_list


class Master:
    def __init__(self, path: Path, problems: list[Problem], suites: list[Suite]) -> None:
        """`problems` are all that the notebook holds answers to, and `suites` those that go in its handout."""
        self.path, self.suites = path, suites
        self.graded = [name for each in problems for name in as_list(each.function)]
        self.variables = {each.variable for each in problems if each.variable}
        self.hooks = {name for each in problems for name in hook_names(each)}
        self.omissions: list[Omission] = []
        questions = [each.written.strip() for each in problems if each.written]
        self.cells = public_text(read_cells(path), questions, self.graded, self.omissions, str(path))
        self.program = read_program(path)
        self.code = code_cells(self.cells, self.program, str(path))
        self.blocks = [block for cell in self.code for block in cell.blocks]
        self.libraries = {name for block in self.blocks if block.only_imports for name in block.binds}
        self.own_names = {name for block in self.blocks for name in block.binds} - self.libraries
        texts = [cell.text for cell in self.cells if not cell.is_code]
        self.mentions = Mentions([*texts, *(text for suite in suites for text in _statements(suite))])
        # The blocks that make each graded name, drafts included; and the one that its starter replaces.
        self.makers = {
            name: [each for each in self.blocks if name in each.binds | each.changes] for name in self.graded
        }
        self.homes = {name: home for name in self.graded if (home := self._home(name))}
        self.solutions = {block for makers in self.makers.values() for block in makers}
        self.needed = self._needed_by([*self.graded, *sorted(self.hooks)])
        stated = {each.variable for each in problems if each.starter}
        names = (self.variables - stated) & self.homes.keys()
        self.scaffolds = {name: found for name in names if (found := self._scaffold(name))}
        # The makers of graded names that go out, less their marked lines.
        self.scaffolding = {block for each in self.scaffolds.values() for block in each.blocks} - {
            block for name in self.graded if name not in self.scaffolds for block in self.makers[name]
        }
        self.only_for_hooks = self.needed - self._needed_by(self.graded) - self._used_by_others()
        self.answer_cells = {number for name in self.homes for number in self._answer_cells(name)}
        self.first_section = self._first_section()
        self.files = {name for suite in suites for name in suite.instructions.files}

    def _home(self, name: str) -> Block | None:
        return next((block for block in reversed(self.makers[name]) if name in block.binds), None)

    def _scaffold(self, name: str) -> Scaffold | None:
        """None unless a solution is marked in what makes the variable, or in a step towards it in the same cell."""
        home, makers = self.homes[name], self.makers[name]
        steps = [block for block in home.cell.blocks if block not in self.solutions]
        marked = {block for block in [*makers, *steps] if block.has_marked_solution}
        needed = self._needed_by([name]) if marked else set()
        return Scaffold(name, home, makers, needed, marked) if marked & needed else None

    def _needed_by(self, names: list[str]) -> set[Block]:
        """Those that plainly make the names, and are not replaced before they are used."""
        owners = [block for block in self.blocks for _ in block.steps]
        steps = [step for block in self.blocks for step in block.steps]
        plain = set(definitions.needed([step.statement for step in steps], names))
        plan = Plan(steps, names, is_notebook=True, has_modules=False)
        return {owners[place] for place in plan.needed if steps[place].statement in plain}

    def _used_by_others(self) -> set[Block]:
        """What the text names, and what is used by code that no solution or hook needs."""
        others = (block for block in self.blocks if block not in self.needed and self.hooks.isdisjoint(block.reads))
        names = self.mentions.offered.union(*(block.reads for block in others))
        return self._needed_by(sorted(names - self.hooks))

    def _first_section(self) -> int:
        """The number of the cell with the last heading that leads up to the first question."""
        first = min(self.answer_cells, default=0)
        texts = (cell for cell in self.cells if not cell.is_code and cell.number <= first)
        return max((cell.number for cell in texts if re.search(r"(?m)^#+ ", cell.text)), default=0)

    def _answer_cells(self, name: str) -> range:
        """The numbers of the cells from a part's question to its solution."""
        last = self.homes[name].cell.number
        before = [cell for cell in self.cells if not cell.is_code and cell.number < last]
        asking = [cell for cell in before if re.search(rf"\b{name}\b", cell.text)]
        question: Cell | None = next(reversed(asking or before), None)
        return range(question.number if question else 0, last + 1)

    @cached_property
    def unmarked(self) -> list[str]:
        """The graded names whose solutions have no marker of Otter's or nbgrader's."""
        others = ((name, home) for name, home in self.homes.items() if name not in self.scaffolds)
        return [name for name, home in others if not home.has_markers and home.mark != "solution"]

    @cached_property
    def has_markers(self) -> bool:
        return bool(self.scaffolds) or any(home.has_markers for home in self.homes.values())

    @property
    def is_marked_up(self) -> bool:
        """Whether the instructor has marked every solution for Otter or nbgrader, and so meant the rest to go out."""
        return self.has_markers and not self.unmarked

    def gives_the_rest_of(self, cell: CodeCell) -> bool:
        """The same for one cell."""
        if self.is_marked_up:
            return True
        return any(cell.is_solution) and not any(self.homes[name].cell is cell for name in self.unmarked)

    def starter_names(self) -> set[str]:
        """What the starters use, such as the default of a parameter."""
        return {name for each in self._starter_statements for name in definitions.used_names(each)}

    def outlined_names(self) -> set[str]:
        """What the starters define, such as a class's own exception."""
        return {name for each in self._starter_statements for name in definitions.bound_names(each)}

    @cached_property
    def _starter_statements(self) -> list[ast.stmt]:
        statements = []
        for suite in self.suites:
            with suppress(SyntaxError):
                statements += ast.parse(suite.instructions.starter).body
        return statements

    def needs_private_file(self, block: Block, withheld: set[str]) -> bool:
        """`withheld` are the files that the notebook writes in cells that were left out."""
        names = files_run_by(block.text) if "%run" in block.text else set()
        for step in block.steps:
            names |= {text for usage in step.usage.now_and_later() for text in usage.texts if len(text) < 200}
            names |= {f"{path.partition('.')[0]}{end}" for path in step.imports() for end in (".py", "/__init__.py")}
        written = self.program.written.keys() - withheld
        return any(
            (name in withheld or _is_file(self.path.parent / name)) and name not in self.files and name not in written
            for name in (each.removeprefix("./") for each in names)
        )


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except (OSError, ValueError):  # a string that cannot be a path
        return False


def _statements(suite: Suite) -> list[str]:
    return [suite.statement, suite.part.statement] if suite.part else [suite.statement]
