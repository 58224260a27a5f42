"""Runs a student's top-level code one statement at a time, so that one that fails costs only itself."""

import __future__

import ast
import errno
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from types import ModuleType

from grader.records.places import Skipped, Spot
from grader.sandbox.messages import Job, Step, WorkerMessage
from grader.sandbox.worker import shell
from grader.sandbox.worker.exceptions import ExceptionReader
from grader.sandbox.worker.importing import OwnImports
from grader.source import definitions
from grader.source.layout import Layout
from grader.source.parsing import Program

MODULE = "submission"
_IMPORT = re.compile(r"^[ \t]*(?:import|from)[ \t]+(\w[\w.]*)", re.MULTILINE)


class Loader:
    def __init__(self, job: Job, program: Program, send: Callable[[WorkerMessage], None]) -> None:
        self.job, self.program, self.send = job, program, send
        self.home = os.getcwd() + os.sep
        self.submission, self.exceptions = job.submission, ExceptionReader(self.home, program.sources)
        self.module = ModuleType(MODULE)
        # Each name that a failed statement should have defined, with the place where the trouble began.
        self.lost: dict[str, Spot] = {}
        self.reasons: dict[Spot, str] = {}

    def write_files(self) -> None:
        for name, data in (self.submission.files | self.program.written).items():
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
        submission = self.submission
        shell.install(self.module, self.program)
        if -1 not in self.job.skip:
            self._import_libraries()
        self.module.__file__ = self.home + submission.main
        layout = Layout(submission.main, [*submission.files, *self.program.written], self.program)
        imports = OwnImports(layout, self.home, self.module)
        if layout.modules - {submission.main.removesuffix(".py")}:
            imports.install()
        os.chdir(os.path.dirname(self.module.__file__))
        # Last, so that no library finds a student's random.py.
        sys.path += [os.path.join(self.home, root) for root in layout.roots]
        sys.modules[MODULE] = self.module
        sys.argv[:] = [submission.main]
        self._run_statements()
        imports.main_has_run()

    def _run_statements(self) -> None:
        for skipped in self.program.skipped:
            self.send(skipped)
        flags = shell.compiler_flags(self.program)
        for index, (name, statement) in enumerate(self._statements()):
            if _postpones_annotations(statement):
                flags |= __future__.annotations.compiler_flag
            spot = (name, statement.lineno)
            if index in self.job.skip:
                self._lose(statement, spot, "it did not finish")
                continue
            self.send(Step(index, spot))
            try:
                shell.run_statement(statement, name, vars(self.module), flags)
            except BaseException as error:
                if isinstance(error, SyntaxError) and error.filename == name:
                    spot = (name, error.lineno or statement.lineno)
                reason = self.exceptions.describe(error)
                self._lose(statement, self.cause(error) or spot, reason)
                if not self.cause(error):
                    self.send(Skipped(reason, "statement", spot, self.exceptions.lacks(error)))

    def _import_libraries(self) -> None:
        """A large library takes seconds to import, which should not count against a call's limit."""
        helpers = [
            data.decode(errors="replace") for name, data in self.submission.files.items() if name.endswith(".py")
        ]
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


def _postpones_annotations(statement: ast.stmt) -> bool:
    is_future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
    return is_future and "annotations" in definitions.bound_names(statement)
