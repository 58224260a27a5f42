"""The instructor's module: its solution, and the hooks that the spec names."""

import ast
import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.calling import way_of_calling
from grader.calling.base import as_answer
from grader.errors import GradeError, LocatedError, suggestion
from grader.inputs.drawing import Drawing
from grader.inputs.expressions import Outside
from grader.inputs.profiles import Profile
from grader.inputs.randomness import Randomness
from grader.inputs.signature import Signature
from grader.records.hooks import Checker, Driver
from grader.records.suite import Instructions, Limits, Test
from grader.reference.checker import approves, ended_if_stuck, hook_arguments
from grader.reference.checks import check_defaults, check_exceptions, check_signature
from grader.reference.class_outline import class_outline
from grader.reference.classes import GradedClass
from grader.reference.driver import Role, UnfitCopy, cut_out
from grader.reference.jitter import Jitter
from grader.reference.modules import MODULE, SourceFile
from grader.reference.notebook_givens import maybe_given
from grader.reference.numbering import Numbering, is_numbered, leftovers, with_other_labels
from grader.reference.program import program_tree, starter_for
from grader.reference.provided import Provided
from grader.reference.rounding_ties import TiePushing, rounds_or_formats
from grader.reference.row_ties import UnsettledSorts, has_unsettled_sorts
from grader.reference.unrounding import ROUNDING_NAMES, Unrounding
from grader.reference.workspace import Workspace
from grader.search.variation import SearchSpace
from grader.source import definitions
from grader.source.clues import clues
from grader.source.reference_lines import is_notebook, place_name
from grader.source.rewriting import Rewriter
from grader.spec.model import as_list
from grader.spec.reader import Spec
from grader.system.last_input import LastInput
from grader.system.signatures import signature_of
from grader.values import Opaque, Raises, bands, compare, leaves, pack_arguments, plain, unpack
from grader.values.arranging import Arrangement
from grader.values.arrays import unpack_arguments
from grader.values.literals import abridged
from grader.values.tables import tables_in, with_tables, without_labels


class Reference:
    def __init__(self, spec: Spec, scratch: str, *, alarm: int) -> None:
        """`alarm` is a descriptor on which to say where the reference hung, before this process ends."""
        problem = self.problem = spec.problem
        self.spec, self.alarm = spec, alarm
        self.path = os.path.abspath(spec.reference)
        self.solution_paths = [os.path.abspath(spec.beside(name)) for name in problem.solutions]
        self.seconds: dict[int, float] = {}  # the CPU time of each answer, by the hash of its arguments
        self.reload_error = ""
        self.last_input = LastInput(scratch)
        self.provided = Provided(spec)
        self.source, self.module = self._load(scratch)
        self.tree = self.source.tree
        self.jitter, self.unrounding = Jitter(), Unrounding(problem.decimals)
        self.statements = definitions.needed(self.tree.body, as_list(problem.function))
        kind = problem.class_ and self.named(problem.class_, "class")
        self.graded_class = GradedClass(spec, kind, self.statements) if problem.class_ else None
        self.instructions = self._instructions()
        has_parts = problem.has_several_outputs or bool(problem.class_)
        self.arrangement = Arrangement.of(problem.order, has_parts, self.instructions.libraries)
        self.way = way_of_calling(self.instructions)
        self.solution = self._afresh(None) or self.entry(problem.function, "function")
        # The same without our wrappers, for its signature.
        self.written = self.way.entry(
            [self.named(name, problem.subject) for name in self.instructions.functions], vars(self.module)
        )
        self.precondition = problem.precondition and self.as_precondition(
            self.named(problem.precondition, "precondition")
        )
        self.checker = problem.checker and self.named(problem.checker, "checker")
        hooks = {
            hook: self.named(hook, "inputs", name)
            for name, declared in problem.inputs.items()
            for hook in declared.hook_names()
        }
        self.signature = Signature(problem.dimensions, (self.graded_class or problem).inputs, hooks)
        self.lines = {line for each in self.statements for line in range(each.lineno, (each.end_lineno or 0) + 1)}
        self.hidden = [plain(list(case.args.values())) for case in problem.cases if case.hidden]
        self.clues = clues(self.statements)
        self.provided.refuse_solution_in(list(map(self.named, self.instructions.functions)))
        if not self.graded_class:
            check_signature(spec, self.written)
            check_defaults(spec, self.written)
        check_exceptions(spec)

    def _load(self, scratch: str) -> tuple[SourceFile, ModuleType]:
        if not os.path.isfile(self.path):
            advice = "the path is read from the spec's own folder"
            raise self.spec.error(f"there is no reference at {self.spec.reference}; {advice}", "reference")
        spec_path, folder = os.path.abspath(self.spec.path), os.path.dirname(self.path)
        workspace = Workspace(scratch, folder)
        for path in (spec_path, self.path):
            workspace.depend_on(path, "source")
        self.provided.register(workspace)
        sys.dont_write_bytecode = True
        sys.path += [folder, *self.provided.import_folders()]
        with self.guarded("importing the reference", patience=5):
            source = self._source(workspace)
            return source, source.load()

    def _source(self, workspace: Workspace) -> SourceFile:
        if is_notebook(self.path):
            from grader.reference.notebook import NotebookFile

            return NotebookFile(self.path, workspace, self.provided)
        tree = ast.parse(Path(self.path).read_bytes(), self.path)
        if self.problem.program:
            tree = program_tree(tree.body, self.path, self.problem)
        return SourceFile(self.path, tree, workspace, self.provided)

    def rewritten(self, rewriter: Rewriter) -> Callable[..., Any]:
        """The solution from such a module."""
        module = self.rewritten_module(rewriter)
        return self.entry_in(module, vars(module))

    def rewritten_module(self, rewriter: Rewriter) -> ModuleType:
        """A second copy of the module, changed by the rewriter; the module itself if there can be none."""
        try:
            with self.guarded("importing the reference a second time", patience=20):
                module = self.source.load(rewriter)
        except GradeError as error:
            self.reload_error, module = str(error), self.module
        sys.modules[MODULE] = self.module
        return module

    @cached_property
    def jittered(self) -> Callable[..., Any]:
        return self._afresh(self.jitter) or self.rewritten(self.jitter)

    def _afresh(self, rewriter: Rewriter | None) -> Callable[[], Any] | None:
        """A variable is worked out again for each answer, so that its time, rounding and randomness all show."""
        name = self.problem.variable
        return (lambda: getattr(self.source.load(rewriter), name)) if name else None

    @cached_property
    def unrounded(self) -> Callable[..., Any]:
        return self.solution if self.source.names.isdisjoint(ROUNDING_NAMES) else self.rewritten(self.unrounding)

    @cached_property
    def tie_pushed(self) -> tuple[TiePushing, Callable[..., Any]] | None:
        """The solution with its rounding and formatting of numbers in our hands, if it has any."""
        if not rounds_or_formats(self.statements):
            return None
        pushing = TiePushing(self.problem.decimals)
        return pushing, self._afresh(pushing) or self.rewritten(pushing)

    @cached_property
    def resorted(self) -> tuple[UnsettledSorts, Callable[..., Any]] | None:
        """The solution with its sorts of rows in our hands, if it has any that leave ties unsettled."""
        sorts = UnsettledSorts()
        return (sorts, self.rewritten(sorts)) if has_unsettled_sorts(self.statements) else None

    @cached_property
    def renumbered(self) -> Callable[..., Any] | None:
        """Only where the inputs have labels of their own. Elsewhere the numbering may stand for places in a list."""
        return self.rewritten(Numbering()) if "pandas" in self.instructions.libraries and self.problem.order else None

    def named(self, name: str, *place: Any) -> Any:
        """A function of the module, which the spec names at that place."""
        defined = [key for key, value in vars(self.module).items() if callable(value) or name == self.problem.variable]
        if name not in defined:
            raise self.spec.error(
                f"{self.spec.reference} defines no `{name}`; {suggestion(name, self._names(defined))}", *place
            )
        return getattr(self.module, name)

    def _names(self, defined: list[str]) -> list[str]:
        """Those to suggest. Of a notebook, only what the problem needs has been run."""
        return [name for name in self.source.unloaded_names or defined if not name.startswith("_")]

    def entry(self, names: str | list[str], *place: Any) -> Callable[..., Any]:
        """What to call for the solution or a known mistake: the function itself, or the driver given it."""
        return self.way.callable([self.named(name, *place) for name in as_list(names)], vars(self.module))

    def entry_in(self, module: ModuleType, helpers: dict[str, Any]) -> Callable[..., Any]:
        """The same for the problem's functions in any module, with the driver that is among the helpers."""
        return self.way.callable([getattr(module, name) for name in self.instructions.functions], helpers)

    def _instructions(self) -> Instructions:
        problem, limits = self.problem, self.problem.limits
        functions = as_list(problem.function)
        if len(functions) > 1 and not problem.driver:
            raise self.spec.error("several functions need a `driver` that calls them", "function")
        return Instructions(
            functions=functions,
            parameters=list(problem.inputs),
            starter=problem.starter or self._outline(functions),
            driver=self._copy_of(problem.driver, "driver") if problem.driver else None,
            forbid=problem.forbid,
            limits=Limits(limits.seconds, max(limits.total_seconds, limits.seconds), limits.memory_mb),
            seeded=problem.seeded,
            requires=problem.requires,
            files=self.provided.files,
            given=self.provided.given,
            libraries=self.provided.libraries,
            subject=problem.subject,
            require=problem.require,
            earlier_parts=self._earlier_parts(),
            maybe_given=maybe_given(self.spec, Path(self.path)),
            program=problem.program or "",
            numbers_as_written=problem.numbers == "as_written",
            interface=self.graded_class.interface if self.graded_class else None,
            max_values=0,  # it is set once the answers are known
        )

    def _earlier_parts(self) -> list[str]:
        parts = takewhile(lambda part: part.id != self.problem.id, self.spec.parts)
        return [name for part in parts if not part.program for name in as_list(part.function) if name]

    def _outline(self, functions: list[str]) -> str:
        if self.problem.program:
            return starter_for(self.problem)
        if self.graded_class:
            return class_outline(self.graded_class, vars(self.module), self.provided.given_tree)
        if self.problem.variable:
            return f"{self.problem.variable} = ...\n"
        outline = self.source.outline(functions)
        if len(functions) > 1 and self.problem.has_several_outputs:
            # A function that is not yet written must not end the driver, and so cost the others their credit.
            return outline.replace("raise NotImplementedError", "pass")
        return outline

    def _copy_of(self, name: str, role: Role) -> Driver:
        """For students to get. No part's solution may be in it."""
        self.named(name, role)
        problems = self.spec.parts or [self.problem]
        holders = [each.function for each in problems] + [
            known.function for each in problems for known in each.mistakes
        ]
        secret = [name for names in holders for name in as_list(names)]
        try:
            return cut_out(self.tree, vars(self.module), name, secret, self.source.folder, self.provided, role)
        except UnfitCopy as error:
            raise self.spec.error(str(error), role) from None

    def checker_for_a_kit(self) -> Checker | None:
        if not self.problem.checker:
            return None
        copy = self._copy_of(self.problem.checker, "checker")
        try:
            return Checker(copy.name, copy.source, pack_arguments([self.defaults]))
        except GradeError:
            message = "a kit cannot have this checker, since an optional input's default is not plain data"
            raise self.spec.error(message, "checker") from None

    @contextmanager
    def watched(self, arguments: bytes = b"", *, patience: int = 1) -> Iterator[None]:
        """Ends this process if the code inside hangs, leaving word of where, and on which input."""
        self.last_input.write(arguments)
        with ended_if_stuck(self.problem.limits.seconds, self.alarm, patience):
            yield

    @contextmanager
    def guarded(self, doing: str, arguments: bytes = b"", *, patience: int = 1) -> Iterator[None]:
        """Turns whatever the instructor's code raises into a message with its line."""
        try:
            with self.watched(arguments, patience=patience):
                yield
        except (GradeError, Outside):
            raise
        except (Exception, SystemExit) as error:
            raise self.failure(error, doing, arguments) from None

    def _where(self, error: BaseException) -> str:
        """The last line of the reference, or else of the given code, that the error went through."""
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == self.path]
        if line := error.lineno if isinstance(error, SyntaxError) else lines[-1] if lines else None:
            return place_name(self.spec.reference, line)
        given = [frame.lineno for frame in frames if frame.filename == self.provided.given_path]
        return f"{self.spec.beside(self.problem.given or '')}:{given[-1]}" if given else str(self.spec.reference)

    def failure(self, error: BaseException, doing: str, arguments: bytes = b"", advice: str = "") -> GradeError:
        message = f"{doing} raised {type(error).__name__}: {error}{self.quoted(arguments)}{advice}"
        return LocatedError(self._where(error), message)

    def quoted(self, arguments: bytes) -> str:
        """An input, to follow a message."""
        return self.signature.show(unpack_arguments(arguments)) if arguments else ""

    def run(self, function: Callable[..., Any], arguments: list[Any]) -> Any:
        """The plain answer; an exception is an answer too."""
        try:
            return plain(function(*arguments))
        except GradeError:
            raise
        except (Exception, SystemExit) as error:
            self.last_error = error
            return as_answer(error)

    def answer(self, arguments: bytes, *, may_raise: list[str]) -> Any:
        """The solution's answer, which must be one that students can be held to."""
        value = self._timed(arguments)
        if isinstance(value, Raises):
            if kind := next((kind for kind in value.kinds if kind in may_raise), None):
                return Raises((kind,))
            advice = "\nMend the reference or `inputs`; or, if raising is the right answer, name it under `raises`."
            raise self.failure(self.last_error, "the reference", arguments, advice)
        if opaque := next((leaf for leaf in leaves(value) if isinstance(leaf, Opaque)), None):
            how = "name the class as `function`, and add" if self.graded_class else "add"
            raise self.spec.error(
                f"the reference returns a {opaque.kind}, which is not plain data; {how} a `driver` that turns it "
                "into numbers, strings, lists or dicts",
                self.problem.subject,
            )
        if not self.problem.order and tables_in(value):
            raise self.spec.error(
                "the reference returns a Series or DataFrame, so the spec must say whether the order of its rows "
                "counts: add `order: exact` if the statement gives an order, and `order: any` if it does not",
                "function",
            )
        if self.problem.has_several_outputs:
            self._check_outputs(value, arguments)
        return self._without_leftover_labels(value, arguments)

    def _check_outputs(self, value: Any, arguments: bytes) -> None:
        outputs = self.problem.outputs
        if isinstance(value, dict):
            fits, named = value.keys() == set(outputs), f"the keys {', '.join(outputs)}"
        else:
            fits, named = isinstance(value, list) and len(value) == len(outputs), f"{len(outputs)} values"
        if not fits:
            message = f"`outputs` names {named}, but the reference returns {abridged(value)}"
            raise self.spec.error(message + self.quoted(arguments), "outputs")

    def _without_leftover_labels(self, answer: Any, arguments: bytes) -> Any:
        if not any(is_numbered(table) for _, table in tables_in(answer)) or not self.renumbered:
            return answer
        found = leftovers(answer, self.run(self.renumbered, with_other_labels(unpack_arguments(arguments))))
        return with_tables(answer, lambda table: without_labels(table) if table in found else table)

    def _timed(self, arguments: bytes) -> Any:
        """Students must have time to spare. A first call may be slow from imports, so it gets a second try."""
        for _ in range(2):
            values, start = unpack_arguments(arguments), time.process_time()
            value = self.run(self.solution, values)
            seconds = self.seconds[hash(arguments)] = time.process_time() - start
            if seconds < self.problem.limits.seconds / 2:
                return value
        message = (
            f"the reference takes {seconds:.2g} s, over half of what students get; raise `limits: {{seconds: ...}}`"
        )
        raise self.spec.error(message + self.quoted(arguments), "limits")

    def drawing(self, randomness: Randomness, profile: Profile, turn: int = 0) -> Drawing:
        """Begins one input. Call it within an example of the randomness."""
        return Drawing(randomness, profile, self.clues, self.signature.hooks, turn)

    def needed_by(self, name: str | None) -> list[ast.stmt]:
        return definitions.needed(self.tree.body, [name] if name else [])

    def search_space(self) -> SearchSpace:
        """What a search in a worker may know. It cannot draw a `custom` input, so keeps that and what it rests on."""
        signature = self.signature
        fixed = signature.unchecked_needs() | {name for name, each in signature.inputs.items() if each.hook_names()}
        return SearchSpace(Signature(signature.dimensions, signature.inputs, {}), fixed, self.clues.letters)

    def as_precondition(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return self.graded_class.for_each_object(function) if self.graded_class else function

    @cached_property
    def defaults(self) -> dict[int, Any]:
        """The reference's own default for each optional input, by its place. A class sees to its own."""
        places = [place for place, declared in enumerate(self.problem.inputs.values()) if declared.optional]
        if self.graded_class or not places:
            return {}
        parameters = enumerate(signature_of(self.written).parameters.values())
        return {place: parameter.default for place, parameter in parameters if place in places}

    def for_a_hook(self, arguments: bytes) -> list[Any]:
        return hook_arguments(arguments, self.defaults, self.instructions)

    def is_hidden(self, values: list[Any]) -> bool:
        """By value, since [1] is as much a hidden case as [1.0]."""
        return bool(self.hidden) and plain(values) in self.hidden

    def admits(self, arguments: bytes) -> bool:
        """Whether the precondition holds."""
        if not self.precondition:
            return True
        with self.guarded("the precondition", arguments):
            return bool(self.precondition(*self.for_a_hook(arguments)))

    def is_right(self, test: Test, got: Any) -> bool:
        def checker(got: Any) -> bool:
            return self.checker_approves(test.arguments, unpack(test.expected), got)

        band = unpack(test.band)
        return compare.is_right(self.arrangement.arranged(got, band), band, checker if self.checker else None)

    def agrees(self, got: Any, answer: Any, decimals: int) -> bool:
        """The rule around one exact answer, with no checker."""
        band = bands.bounds([answer], decimals)
        return compare.accepts(self.arrangement.arranged(got, band), *band)

    def arranged_like(self, run: Any, answer: Any) -> Any:
        """Another answer of the same function, whose rows may have come in another order."""
        if not self.problem.order:
            return run
        return self.arrangement.arranged(run, bands.bounds([answer], self.problem.decimals, self.problem.relative))

    def checker_approves(self, arguments: bytes, expected: Any, got: Any) -> bool:
        assert self.checker
        try:
            with self.watched(arguments):
                return approves(self.checker, got, expected, self.for_a_hook(arguments))
        except Exception as error:
            # Without its message, which goes in the student's report and might quote a hidden case.
            raise LocatedError(self._where(error), f"the checker raised {type(error).__name__}") from None
