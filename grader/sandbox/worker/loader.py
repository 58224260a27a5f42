"""Runs a student's top-level code one statement at a time, so that one that fails costs only itself."""

import __future__

import ast
import errno
import os
import posixpath
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import PathFinder
from types import ModuleType

from grader.records.places import Skipped, Spot
from grader.sandbox.messages import SetUpFailed, Starting, WorkerMessage
from grader.sandbox.worker.exceptions import ExceptionReader
from grader.sandbox.worker.importing import OwnImports
from grader.sandbox.worker.script import Script
from grader.source.layout import Layout
from grader.source.needs.steps import Step
from grader.source.statements import compiler_flags, run_statement

MODULE = "submission"


class Loader:
    def __init__(self, script: Script, send: Callable[[WorkerMessage], None]) -> None:
        self.script, self.job, self.program, self.send = script, script.job, script.program, send
        self.home = os.getcwd() + os.sep
        self.submission, self.exceptions = self.job.submission, ExceptionReader(self.home, self.program.sources)
        self.module = ModuleType(MODULE)
        self.module.__file__ = self.home + self.submission.main
        # The course's files go beside the main one, where the student's code runs.
        folder = posixpath.dirname(self.submission.main)
        self._provided = {posixpath.join(folder, name): data for name, data in self.job.instructions.files.items()}
        self._given = posixpath.join(folder, self.job.instructions.given or "")
        names = [*self.submission.files, *self.program.written, *self._provided]
        self._layout, self._library_path = Layout(self.submission.main, names, self.program), list(sys.path)
        self.flags = 0
        # Each name that a failed statement should have defined, with the place where the trouble began.
        self.lost: dict[str, Spot] = {}
        self.reasons: dict[Spot, str] = {}

    def prepare(self) -> SetUpFailed | None:
        """Runs the course's given code, before the student's files are there to affect it."""
        os.makedirs(folder := os.path.dirname(self.home + self.submission.main), exist_ok=True)
        os.chdir(folder)
        # Last, so that no library finds a student's random.py.
        sys.path += [os.path.join(self.home, root) for root in self._layout.roots]
        sys.modules[MODULE] = self.module
        sys.argv[:] = [self.submission.main]
        self._write(self._provided)
        self.script.rules.start(self.home, self.send)
        for index, step in self.script.running:
            try:
                if step.is_given:
                    self._run(step)
            except BaseException as error:
                if index in self.script.plan.needed:
                    given, reason = self.job.instructions.given, self.exceptions.describe(error)
                    return SetUpFailed(f"{given}, line {step.spot[1]}: {reason}")
        return None

    def write_files(self) -> None:
        """A student may have added to their copy of the given module. Their copy of the data does not count."""
        kept = self._provided.keys() - {self._given, self.submission.main}
        self._write(
            {name: data for name, data in (self.submission.files | self.program.written).items() if name not in kept}
        )
        for root in self._layout.roots:  # the course's imports may have listed these while they were emptier
            sys.path_importer_cache.pop(os.path.join(self.home, root), None)

    def _write(self, files: dict[str, bytes]) -> None:
        for name, data in files.items():
            try:
                if "/" in name:
                    os.makedirs(os.path.dirname(self.home + name), exist_ok=True)
                with open(self.home + name, "wb") as file:
                    file.write(data)
            except OSError as error:  # a zip can hold names that no disk will take
                if error.errno not in (errno.ENAMETOOLONG, errno.ENOTDIR, errno.EISDIR, errno.EEXIST):
                    raise

    def run(self, libraries: list[str]) -> None:
        """Runs the student's part of the script. `libraries` are the dotted names that it imports."""
        if self.program.is_ipython:
            from grader.source.notebooks import shell

            shell.install(self.module, self.program)
        self.flags = compiler_flags(self.program)
        if -1 not in self.job.skip:
            self._import_early(libraries)
        imports = OwnImports(self._layout, self.home, self.module)
        if self._layout.modules - {self.submission.main.removesuffix(".py")}:
            imports.install(is_program=bool(self.job.instructions.program))
        for skipped in self.program.skipped:
            self.send(skipped)
        for index, step in self.script.running:
            if index in self.job.skip:
                self._lose(step, step.spot, "it did not finish")
            elif not step.is_given:
                self.send(Starting(index, step.spot))
                self._try(step)
        imports.main_has_run()
        self.script.rules.loaded()

    def _import_early(self, libraries: list[str]) -> None:
        """A large library takes seconds to import, which should not count against a statement's or a call's limit."""
        for name in libraries:
            package = name.partition(".")[0]
            is_missing = name not in sys.modules and package not in sys.stdlib_module_names
            if is_missing and PathFinder.find_spec(package, self._library_path):
                module, _, member = name.rpartition(".")
                with suppress(BaseException):
                    __import__(module or name, fromlist=[member] if module else [])

    def _run(self, step: Step) -> None:
        if "__future__.annotations" in step.usage.imports:
            self.flags |= __future__.annotations.compiler_flag
        run_statement(step.statement, step.file, vars(self.module), self.flags)

    def _try(self, step: Step) -> None:
        try:
            with self.script.rules.running(step.statement):
                self._run(step)
        except BaseException as error:
            spot = step.spot
            if isinstance(error, SyntaxError) and error.filename == step.file:
                spot = (step.file, error.lineno or spot[1])
            reason = self.exceptions.describe(error)
            self._lose(step, self.cause(error) or spot, reason)
            if not self.cause(error):
                self.send(Skipped(reason, "statement", spot, self.exceptions.lacks(error)))

    def _lose(self, step: Step, spot: Spot, reason: str) -> None:
        self.reasons.setdefault(spot, reason)
        for name in step.usage.binds | step.usage.stores_in:
            self.lost[name] = spot
        # An earlier definition must not be graded in place of one that failed.
        if isinstance(step.statement, ast.FunctionDef | ast.ClassDef):
            vars(self.module).pop(step.statement.name, None)

    def cause(self, error: BaseException) -> Spot | None:
        """The failed top-level line that should have defined the name that an error misses."""
        return self.lost.get(error.name or "") if isinstance(error, NameError) else None
