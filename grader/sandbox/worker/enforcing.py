"""Holds a submission to `forbid` and `require`: by reading it, and by hooks in its code where only a run can tell."""

import ast
import builtins
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.machinery import SourceFileLoader
from itertools import chain, cycle, repeat
from types import CodeType
from typing import Any

from msgspec.structs import replace

from grader.records.constructs import RECURSION
from grader.sandbox.messages import Job, Rejected, WorkerMessage
from grader.sandbox.worker.recognising import Recogniser
from grader.sandbox.worker.rules import Rules
from grader.sandbox.worker.watch import Site, Watch
from grader.source.forbidden.disguises import Way
from grader.source.forbidden.hooks import WATCH, Hooks
from grader.source.forbidden.names import reason_for
from grader.source.forbidden.reading import Reading
from grader.source.forbidden.uses import Use
from grader.source.parsing import Program
from grader.source.programs import as_top_level

# A function that must not recurse has its stack looked at in so many calls, and then in one of every so many.
FIRST_CALLS, LATER_CALLS = 2000, 61
# Where one earlier call of a function leaves a doubt, so many show recursion. The doubt goes to the student.
REPEATS_TO_BREAK, REPEATS_TO_MEET = 4, 2


class Enforced(Rules):
    def __init__(self, job: Job, program: Program, given: list[tuple[str, ast.stmt]]) -> None:
        self.instructions, self.hooks = job.instructions, Hooks()
        if job.instructions.program:
            program = replace(program, statements=as_top_level(program.statements))
        self.reading = Reading(job.submission, job.instructions, program, given)
        self._own_files = {*program.sources, *(file for file, _ in given), "<driver>", "<reference>"}

    def broken(self) -> Rejected | None:
        for use in self.reading.broken[:1]:
            return Rejected(reason_for(use.name, self.instructions.forbid), use.module.spot(use.node))
        return None

    def start(self, home: str, send: Callable[[WorkerMessage], None]) -> None:
        is_own_file = cache(lambda file: file in self._own_files or file.startswith(home))
        self.watch = vars(builtins)[WATCH] = Watch(self.reading, Recogniser(self.reading.banned, is_own_file), send)
        self._hook_disguises()
        self._hook_forbidden()
        self._hook_required()
        self._hook_modules(home)

    @contextmanager
    def running(self, statement: ast.stmt) -> Iterator[None]:
        self.watch.is_armed = statement in self.reading.reached
        with self.hooks.planted(statement):
            yield

    def loaded(self) -> None:
        self.watch.is_armed = True

    def _site(self, use: Use, **fields: Any) -> int:
        return self.watch.add(Site(use.module.spot(use.node), use.name, **fields))

    def _hook_disguises(self) -> None:
        for node, way in self.reading.disguises.places() if self.reading.banned else ():
            index = self._site(Use("", self.reading.possible[node], node), way=way)
            if way is Way.SPELLED:
                self.hooks.before(node, f"{WATCH}.open[{index}] and {WATCH}.spelled({index})", given_value=True)
            else:
                self.hooks.around(node, f"{WATCH}.checked({index})", unless=f"{WATCH}.allowed[{index}]")

    def _hook_forbidden(self) -> None:
        for use in self.reading.suspected:
            node = use.module.parent[use.node] if isinstance(use.node, ast.alias) else use.node
            if isinstance(node, ast.expr | ast.stmt):
                self.hooks.before(node, f"{WATCH}.forbidden({self._site(use)})")
        if RECURSION not in self.instructions.forbid:
            return
        for use, is_in_doubt in self.reading.possibly_recursive(self.reading.possible):
            if not use.module.is_given(use.node):
                index = self._site(use, repeats=REPEATS_TO_BREAK if is_in_doubt else 1)
                sampled = cycle([True, *repeat(False, LATER_CALLS - 1)])
                self.watch.due[index] = chain(repeat(True, FIRST_CALLS), sampled).__next__
                self.hooks.inside(use.node, f"{WATCH}.due[{index}]() and {WATCH}.forbidden({index})")

    def _hook_required(self) -> None:
        reading, required = self.reading, self.instructions.require
        if not required:
            return
        signs = [(use, 0) for use in reading.constructs(required, reading.working)]
        if RECURSION in required:
            possible = reading.possibly_recursive(reading.working)
            signs += [(use, REPEATS_TO_MEET if is_in_doubt else 1) for use, is_in_doubt in possible]
        for use, repeats in signs:
            if reading.may_be_own(use):
                index = self._site(use, repeats=repeats, is_reached=use.node in reading.reached)
                hook = f"{WATCH}.open[{index}] and {WATCH}.required({index})"
                # A call is itself the evidence, since a cache may answer it without the function being entered.
                if isinstance(use.node, ast.Call):
                    self.hooks.before(use.node, hook)
                elif isinstance(use.node, ast.For | ast.AsyncFor | ast.While):
                    self._hook_loop(use.node, index)
                else:
                    self.hooks.inside(use.node, hook)

    def _hook_loop(self, loop: ast.For | ast.AsyncFor | ast.While, index: int) -> None:
        """It must repeat. A `while` need only come back to its condition, as one that asks again for an input does."""
        self.hooks.before(loop, f"{WATCH}.open[{index}] and {WATCH}.loop_begins({index})")
        turn = f"{WATCH}.open[{index}] and {WATCH}.loop_turns({index})"
        if isinstance(loop, ast.While):
            self.hooks.before(loop.test, turn)
        else:
            self.hooks.inside(loop, turn)

    def _hook_modules(self, home: str) -> None:
        """Has the student's other modules compiled from the trees that were read."""
        meanings, get_code = self.reading.meanings, SourceFileLoader.get_code
        modules = {os.path.normpath(home + each.file): each for each in meanings.known_modules()[1:]}

        @cache
        def compiled(path: str) -> CodeType:
            tree = ast.Module(modules[path].statements, [])
            with self.hooks.planted(tree):
                return compile(tree, path, "exec", dont_inherit=True)

        def get_hooked_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            path = os.path.normpath(loader.path)
            return compiled(path) if path in modules else get_code(loader, name)

        if modules:
            setattr(SourceFileLoader, "get_code", get_hooked_code)  # noqa: B010
