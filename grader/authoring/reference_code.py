"""The reference, a script or a notebook, as `grade check` reads it and hands it in."""

import ast

from grader.records.program_names import PROGRAM
from grader.records.submission import Submission
from grader.records.suite import Instructions
from grader.reference.notebook import NotebookCode
from grader.reference.program import program_tree
from grader.source.code_files import read_code
from grader.source.notebooks import ipynb
from grader.source.reference_lines import is_notebook, line_name
from grader.spec.reader import Spec


class ReferenceCode:
    """Of a notebook, `tree` has only the statements that are needed."""

    def __init__(self, spec: Spec, instructions: Instructions) -> None:
        self.path, self.data = spec.reference, spec.reference.read_bytes()
        self.written: dict[str, bytes] = {}
        # Whether what is left out of `tree` surely changes nothing.
        self.is_certain = True
        if is_notebook(self.path):
            given = ast.parse(instructions.files.get(instructions.given or "", b""))
            code = NotebookCode(self.path, self.path, spec.problem, given)
            self.tree, self.written, self.is_certain = code.tree, code.program.written, code.is_certain
        elif spec.problem.program:
            self.tree = program_tree(ast.parse(self.data).body, str(self.path), spec.problem)
        else:
            self.tree = ast.parse(self.data)

    def solution(self) -> ast.Module:
        """The tree, less what follows a program: copies of its statements, which only the spec's hooks use."""
        names = [getattr(each, "name", "") for each in self.tree.body]
        return ast.Module(self.tree.body[: names.index(PROGRAM) + 1], []) if PROGRAM in names else self.tree

    def line(self, number: int) -> str:
        return line_name(self.path, number)

    def listed(self, numbers: list[int]) -> str:
        return "; ".join(map(self.line, numbers)) if is_notebook(self.path) else ", ".join(map(str, numbers))

    def whole(self, files: dict[str, bytes]) -> Submission:
        """The file as it is, with those that it uses."""
        return self._submission(self.data, files)

    def changed_to(self, source: str, files: dict[str, bytes]) -> Submission:
        """The same with other code in the place of `tree`."""
        data = ipynb.encode({"cell 1": source}) if is_notebook(self.path) else source.encode()
        return self._submission(data, files | self.written)

    def _submission(self, data: bytes, files: dict[str, bytes]) -> Submission:
        name = self.path.name
        cells = read_code(name, data) if is_notebook(name) else None
        return Submission(name, cells, files | {name: data}, is_folder=True)
