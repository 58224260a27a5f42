"""A notebook as a reference: only the statements that the solution and the spec's hooks need."""

import ast
import os
import re
import sys
from pathlib import Path
from types import ModuleType

from grader.errors import LocatedError
from grader.reference.modules import SourceFile
from grader.reference.provided import Provided
from grader.reference.workspace import Workspace, unobserved
from grader.source import definitions
from grader.source.needs.plan import Plan
from grader.source.needs.steps import Step, steps_of
from grader.source.notebooks import shell
from grader.source.notebooks.in_place import notebook_steps, read_program
from grader.source.notebooks.markers import scaffold
from grader.source.notebooks.written import import_written
from grader.source.parsing import Program
from grader.source.reference_lines import LINES_PER_CELL
from grader.spec.model import Problem, as_list

# A name that is being defined, assigned or changed, in code that Python cannot parse.
_TOUCHED = r"(?m)\b(?:def|class|import|as|for)\s+(\w+)|(?:^|[,;])\s*(\w+)\s*(?:[.\[,:]|[-+*/@|&%]{0,2}=)"


def hook_names(problem: Problem) -> list[str]:
    """The reference's functions, other than the solution, that the spec names."""
    named = [problem.driver, problem.precondition, problem.checker]
    named += [name for mistake in problem.mistakes for name in as_list(mistake.function)]
    named += [name for declared in problem.inputs.values() for name in declared.hook_names()]
    return [name for name in named if name]


class NotebookCode:
    """`tree` has the needed statements, numbered as `reference_lines` reads them. `shown` names the file in errors."""

    def __init__(self, path: Path, shown: Path, problem: Problem, given: ast.Module) -> None:
        program = self.program = read_program(path)
        functions = as_list(problem.function)
        import_written(program, functions)
        steps = steps_of([("", statement) for statement in given.body], is_given=True) + notebook_steps(program)
        plan = Plan(steps, [*functions, *hook_names(problem)], is_notebook=True, has_modules=False)
        _refuse_broken_cells(program, plan.selection.wanted, shown)
        needed = [steps[place] for place in sorted(plan.needed) if not steps[place].is_given]
        needed.sort(key=lambda step: not any(name.startswith("__future__.") for name in step.usage.imports))
        self.tree = ast.Module(list(map(_numbered, needed)), [])
        # Whether the rest surely changes nothing.
        self.is_certain = plan.is_certain


class NotebookFile(SourceFile):
    def __init__(self, path: str, workspace: Workspace, provided: Provided) -> None:
        spec = provided.spec
        code = NotebookCode(Path(path), spec.reference, spec.problem, provided.given_tree)
        super().__init__(path, code.tree, workspace, provided)
        self.program = code.program
        self.unloaded_names = [name for _, each in self.program.statements for name in definitions.bound_names(each)]

    def text_of(self, node: ast.AST) -> str:
        return next((ast.unparse(each) for each in ast.walk(self.tree) if _span(each) == _span(node)), "")

    def outline(self, functions: list[str]) -> str:
        """Where a solution is marked inside a definition, students get the rest of that definition."""
        found = {
            each.name: (self.program.sources[cell], each)
            for cell, each in read_program(Path(self.path)).statements
            if isinstance(each, ast.FunctionDef | ast.ClassDef) and each.name in functions
        }
        return "\n\n".join(scaffold(*pair) or definitions.outline(self.tree, [name]) for name, pair in found.items())

    def set_up(self, module: ModuleType) -> None:
        """IPython's names, and the files of `%%writefile` cells."""
        shell.install(module, self.program)
        with unobserved():
            for name, data in self.program.written.items():
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_bytes(data)
        if self.program.written:  # ahead of any older copy that running the notebook has left beside it
            sys.path.insert(sys.path.index(self.folder), os.getcwd())


def _span(node: ast.AST) -> list[object]:
    return [type(node), *(getattr(node, end, None) for end in ("lineno", "col_offset", "end_lineno", "end_col_offset"))]


def _numbered(step: Step) -> ast.stmt:
    cell = int(step.file.removeprefix("cell ")) if step.file.startswith("cell ") else 0
    return ast.increment_lineno(step.statement, cell * LINES_PER_CELL)


def _refuse_broken_cells(program: Program, wanted: set[str], shown: Path) -> None:
    """A cell that cannot be parsed is an error if it looks as if it defines or changes something that is needed."""
    for skipped, text in zip(program.skipped, program.broken_cells):
        if not wanted.isdisjoint(name for pair in re.findall(_TOUCHED, text) for name in pair):
            raise LocatedError(f"{shown}, {skipped.spot[0]}, line {skipped.spot[1]}", skipped.reason)
