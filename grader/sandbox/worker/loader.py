"""Runs a student's top-level code one statement at a time, so that one that fails costs only itself."""

import __future__

import ast
import errno
import inspect
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from types import ModuleType
from typing import Any

from grader.errors import nearest
from grader.sandbox.messages import MAX_FRAMES, MAX_TEXT, Job, Message, Rejected, Skipped, Spot, Step
from grader.sandbox.worker.importing import PACKAGE, OwnImports
from grader.source import definitions
from grader.source.layout import Layout
from grader.source.parsing import Program
from grader.values import clean

MODULE = "submission"
_IMPORT = re.compile(r"^[ \t]*(?:import|from)[ \t]+(\w[\w.]*)", re.MULTILINE)


class Loader:
    """Loads one submission in a worker, and describes its exceptions in terms of the student's own files."""

    def __init__(self, job: Job, program: Program, send: Callable[[Message], None]) -> None:
        self.job, self.program, self.send = job, program, send
        self.home = os.getcwd() + os.sep
        self.module = ModuleType(MODULE)
        # Each name that a failed statement should have defined, with the place where the trouble began.
        self.lost: dict[str, Spot] = {}
        self.reasons: dict[Spot, str] = {}

    def write_files(self) -> None:
        for name, data in (self.job.files | self.program.written).items():
            try:
                if folder := os.path.dirname(name):
                    os.makedirs(folder, exist_ok=True)
                with open(name, "wb") as file:
                    file.write(data)
            except OSError as error:  # a zip can hold names that no disk will take
                if error.errno not in (errno.ENAMETOOLONG, errno.ENOTDIR, errno.EISDIR, errno.EEXIST):
                    raise

    def run(self) -> None:
        """Runs the main file in the student's folder."""
        job = self.job
        if -1 not in job.skip:
            self._import_libraries()
        self.module.__file__ = self.home + job.main
        layout = Layout(job.main, [*job.files, *self.program.written], self.program)
        imports = OwnImports(layout, self.home, self.module)
        if layout.modules - {job.main.removesuffix(".py")}:
            imports.install()
        os.chdir(os.path.dirname(self.module.__file__))
        # Last, so that no library finds a student's random.py.
        sys.path += [os.path.join(self.home, root) for root in layout.roots]
        sys.modules[MODULE] = self.module
        sys.argv[:] = [job.main]
        self._run_statements()
        imports.main_has_run()

    def _run_statements(self) -> None:
        for skipped in self.program.skipped:
            self.send(skipped)
        flags = 0
        for index, (name, statement) in enumerate(self._statements()):
            if _postpones_annotations(statement):
                flags = __future__.annotations.compiler_flag
            spot = (name, statement.lineno)
            if index in self.job.skip:
                self._lose(statement, spot, "it did not finish")
                continue
            self.send(Step(index, spot))
            try:
                code = compile(ast.Module([statement], []), name, "exec", flags=flags, dont_inherit=True)
                exec(code, vars(self.module))
            except BaseException as error:
                if isinstance(error, SyntaxError) and error.filename == name:
                    spot = (name, error.lineno or statement.lineno)
                reason = self.describe(error)
                self._lose(statement, self.cause(error) or spot, reason)
                if not self.cause(error):
                    self.send(Skipped(reason, "statement", spot))

    def _import_libraries(self) -> None:
        """A large library takes seconds to import, which should not count against a call's limit."""
        helpers = [data.decode(errors="replace") for name, data in self.job.files.items() if name.endswith(".py")]
        for name in dict.fromkeys(_IMPORT.findall("\n".join([*self.program.sources.values(), *helpers]))):
            package = name.partition(".")[0]
            if name not in sys.modules and package not in sys.stdlib_module_names and PathFinder.find_spec(package):
                with suppress(BaseException):
                    __import__(name)

    def _statements(self) -> Iterator[tuple[str, ast.stmt]]:
        for name, statement in self.program.statements:
            if isinstance(statement, ast.Import):  # `import seaborn, numpy` must not lose numpy
                yield from ((name, ast.copy_location(ast.Import([alias]), statement)) for alias in statement.names)
            elif not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)):
                yield name, statement

    def _lose(self, statement: ast.stmt, spot: Spot, reason: str) -> None:
        self.reasons.setdefault(spot, reason)
        for name in definitions.bound_names(statement):
            self.lost[name] = spot
        # An earlier definition must not be graded in place of one that failed.
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            vars(self.module).pop(statement.name, None)

    def cause(self, error: BaseException) -> Spot | None:
        """The failed top-level line that should have defined the name that an error misses."""
        return self.lost.get(error.name or "") if isinstance(error, NameError) else None

    def describe(self, error: BaseException) -> str:
        return f"{type(error).__name__[:100]}: {self.message(error)}".removesuffix(": ")

    def message(self, error: BaseException) -> str:
        try:
            text = str(error.msg if isinstance(error, SyntaxError) else error)
        except BaseException:
            return ""
        if isinstance(error, SyntaxError) and (error.filename or "").startswith(self.home):
            text += f" ({error.filename}, line {error.lineno})"
        text = clean(text[: MAX_TEXT // 2].replace(self.home, "").replace(f"'{PACKAGE}.", "'"))
        return text if len(text) < MAX_TEXT // 4 else text[: MAX_TEXT // 4] + " [...]"

    def frames(self, error: BaseException) -> list[Spot]:
        """The student's own lines, outermost first, each once."""
        spots = []
        for frame, line in traceback.walk_tb(error.__traceback__):
            name = frame.f_code.co_filename
            if name in self.program.sources or name.startswith(self.home):
                spots.append((clean(name.removeprefix(self.home)), line or 0))
        return list(dict.fromkeys(reversed(spots)))[MAX_FRAMES - 1 :: -1]

    def place_of(self, name: str) -> Spot | None:
        places = [(file, s.lineno) for file, s in self.program.statements if getattr(s, "name", None) == name]
        return places[-1] if places else None

    def functions(self) -> list[Any] | Rejected:
        """The problem's functions, or why they cannot be called."""
        namespace, instructions = vars(self.module), self.job.instructions
        for name in instructions.functions:
            if name not in namespace:
                return self._missing(name)
            if not callable(namespace[name]):
                return Rejected(f"`{name}` is not a function by the end of the file; something else has taken its name")
        functions = [namespace[name] for name in instructions.functions]
        if not instructions.driver and not _takes(functions[0], len(instructions.parameters)):
            wanted = f"{instructions.functions[0]}({', '.join(instructions.parameters)})"
            has = clean(", ".join(inspect.signature(functions[0]).parameters))[:300]
            return Rejected(
                f"the function should be `{wanted}`, but yours takes ({has})", self.place_of(instructions.functions[0])
            )
        return functions

    def _missing(self, name: str) -> Rejected:
        if spot := self.lost.get(name):
            return Rejected(f"{self.reasons[spot]}, so `{name}` was never defined", spot)
        for skipped in self.program.skipped:
            source = self.program.sources[skipped.spot[0]]
            if re.search(rf"(def|class)\s+{name}\b", source):
                return Rejected(skipped.reason, skipped.spot)
        for file, statement in self.program.statements:
            for node in ast.walk(statement):
                if isinstance(node, ast.FunctionDef) and node.name == name:
                    return Rejected(
                        f"`{name}` is inside another block; define it at the left margin", (file, node.lineno)
                    )
        defined = {
            s.name.lower(): s.name for _, s in self.program.statements if isinstance(s, ast.FunctionDef | ast.ClassDef)
        }
        if near := nearest(name.lower(), defined):
            return Rejected(
                f"there is no `{name}`; the nearest name is `{defined[near]}`", self.place_of(defined[near])
            )
        if defined:
            return Rejected(f"there is no `{name}`; the file defines {', '.join(defined.values())[:300]}")
        return Rejected(f"there is no `{name}`")


def _postpones_annotations(statement: ast.stmt) -> bool:
    is_future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
    return is_future and "annotations" in definitions.bound_names(statement)


def _takes(function: Any, count: int) -> bool:
    """Other callables' signatures can mislead, so those are left to fail, or not, when called."""
    if not inspect.isfunction(function) or (function.__code__.co_argcount, function.__code__.co_kwonlyargcount) == (
        count,
        0,
    ):
        return True
    try:
        inspect.signature(function, follow_wrapped=False).bind(*range(count))
    except TypeError:
        return False
    return True
