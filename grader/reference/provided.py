"""What a course hands to every solution, the reference included: `requires`, `files` and `given`."""

import ast
import inspect
import os
from pathlib import Path, PurePosixPath
from typing import Any

from grader.errors import GradeError, LocatedError
from grader.reference.workspace import Workspace
from grader.source import definitions
from grader.spec.model import as_list
from grader.spec.reader import Spec
from grader.system.requirements import check_installed, check_integers, parsed

MAX_BYTES, MAX_FILES = 64_000_000, 2000


def _check_requirements(spec: Spec, libraries: list[str]) -> None:
    """`libraries` are those that the inputs need."""
    check_integers(path.read_bytes() for path in [spec.reference] if path.is_file())
    for index, text in enumerate(spec.problem.requires):
        try:
            parsed(text)
        except ValueError as error:
            raise spec.error(str(error), "requires", index) from None
    try:
        check_installed("this problem", [*spec.problem.requires, *libraries])
    except GradeError as error:
        raise spec.error(str(error), "requires" if spec.problem.requires else "inputs") from None


class Provided:
    """`paths` and `files` have each file's own path and its contents, by its name in the working folder."""

    def __init__(self, spec: Spec) -> None:
        self.spec, problem = spec, spec.problem
        # What it takes to hand over the inputs.
        self.libraries = sorted({name for declared in problem.inputs.values() for name in declared.libraries()})
        _check_requirements(spec, self.libraries)
        self.paths: dict[str, str] = {}
        # A change to the names in one of these changes what is provided.
        self._folders: list[str] = []
        self._size = 0
        secrets = [spec.path, spec.reference, *map(spec.beside, problem.solutions)]
        self._secrets = set(map(os.path.realpath, secrets))
        for index, written in enumerate(problem.files):
            self._add(_working_name(written), spec.beside(written), "files", index)
        self.given = spec.beside(problem.given).name if problem.given else None
        if problem.given and self.given:
            if spec.beside(problem.given).is_dir() or not self.given.endswith(".py"):
                raise spec.error("`given` should name one .py file", "given")
            self._add(self.given, spec.beside(problem.given), "given")
        self.files = {name: Path(path).read_bytes() for name, path in self.paths.items()}
        self.given_path = self.paths.get(self.given or "")
        self.given_tree = self._parsed_given(self.given) if self.given else ast.Module([], [])

    def _add(self, name: str, path: Path, *place: object) -> None:
        spec = self.spec
        if path.is_dir():
            self._folders.append(os.path.abspath(path))
            for inner in sorted(path.iterdir()):
                if not inner.name.startswith((".", "__pycache__")) and not (inner.is_symlink() and inner.is_dir()):
                    self._add(f"{name}/{inner.name}".lstrip("/"), inner, *place)
            return
        if not path.is_file():
            raise spec.error(f"there is no file at {path}; the path is read from the spec's own folder", *place)
        if os.path.realpath(path) in self._secrets:
            raise spec.error(f"{path} is the spec or a solution, and students get what is named here", *place)
        if self.paths.get(name, os.path.abspath(path)) != os.path.abspath(path):
            raise spec.error(f"{path} and {self.paths[name]} would both be named {name}", *place)
        self.paths[name] = os.path.abspath(path)
        self._size += path.stat().st_size
        if self._size > MAX_BYTES or len(self.paths) > MAX_FILES:
            raise spec.error(f"the files pass the limit of {MAX_BYTES // 10**6} MB or {MAX_FILES:,} files", *place)

    def _parsed_given(self, name: str) -> ast.Module:
        path = self.paths[name]
        try:
            tree = ast.parse(self.files[name], path)
        except (SyntaxError, ValueError) as error:
            place = f"{self.spec.beside(self.spec.problem.given or '')}:{getattr(error, 'lineno', None) or 1}"
            raise LocatedError(place, f"Python cannot read this: {getattr(error, 'msg', error)}") from None
        defined = {bound for statement in tree.body for bound in definitions.bound_names(statement)}
        for function in defined.intersection(as_list(self.spec.problem.function)):
            message = f"{name} defines `{function}`, which is for students to write; put an outline under `starter`"
            raise self.spec.error(message, "given")
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and self._is_withheld(node.value):
                message = f"{name} names {node.value}, which students would not have; add it to `files`"
                raise self.spec.error(message, "given")
        return tree

    def _is_withheld(self, name: str) -> bool:
        """Whether the reference would find a file by that name, and a student would not."""
        is_there = os.path.isfile(os.path.join(self.spec.reference.parent, name))
        return is_there and not os.path.isabs(name) and os.path.normpath(name).replace(os.sep, "/") not in self.paths

    def register(self, workspace: Workspace) -> None:
        """So that a change to a file rebuilds the suite, and so that the files travel with the spec."""
        for path in self.paths.values():
            workspace.depend_on(path, "source")
        for folder in self._folders:
            workspace.depend_on(folder, "names")

    def import_folders(self) -> list[str]:
        """From which the reference can import the provided modules by the names that students use."""
        return sorted(
            {str(Path(path).parents[name.count("/")]) for name, path in self.paths.items() if name.endswith(".py")}
        )

    def refuse_solution_in(self, functions: list[Any]) -> None:
        """A reference may import its functions from another file, which must then not be handed out."""
        members = [
            member for each in functions for member in (vars(each).values() if inspect.isclass(each) else [each])
        ]
        files = {code.co_filename for each in members if (code := getattr(inspect.unwrap(each), "__code__", None))}
        for name, path in self.paths.items():
            if os.path.realpath(path) in map(os.path.realpath, files):
                raise self.spec.error(f"{name} holds the solution, and students get a copy of it", "files")


def _working_name(written: str) -> str:
    """The path as it is written, less any start that leads out of the spec's folder."""
    path = PurePosixPath(os.path.normpath(written.replace("\\", "/")).replace(os.sep, "/"))
    if path.is_absolute() or os.path.isabs(written):
        return path.name
    return "/".join(part for part in path.parts if part != "..")
