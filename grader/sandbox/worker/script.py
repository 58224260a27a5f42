"""What a worker is going to run of the course's given code and the student's, and the libraries that this imports."""

import ast
import re
import sys
from functools import cached_property
from importlib.machinery import PathFinder

from grader.records.places import Spot
from grader.sandbox.messages import Job, Parsed, Rejected
from grader.sandbox.worker.rules import Rules, lack_of_work, rules_for
from grader.source.needs.certainty import is_inert
from grader.source.needs.misplaced import misplaced_names
from grader.source.needs.plan import Plan
from grader.source.needs.steps import Step, copied, steps_of
from grader.source.parsing import Program

# No more places than this are reported, of each kind.
MAX_PLACES = 200
MAX_USES, MAX_NAME = 500, 100
_IMPORT = r"^[ \t]*(?:import[ \t]+(\w[\w.]*)|from[ \t]+(\w[\w.]*)[ \t]+import[ \t(]+(\w*))"


class Script:
    """`running` has each step that is to be run, with its index among all of them."""

    def __init__(self, job: Job, program: Program, given: list[tuple[str, ast.stmt]]) -> None:
        self.job, self.program, self._given = job, program, given
        self.edits_made: list[tuple[Spot, str]] = []
        files = job.submission.files | program.written | job.instructions.files
        self._modules = {
            name: data for name, data in files.items() if name.endswith(".py") and name != job.submission.main
        }
        self._own_names = {part for name in self._modules for part in name.removesuffix(".py").split("/")}
        steps = self.steps = steps_of(given, is_given=True) + steps_of(program.statements)
        has_modules = any(self._is_own(path) for step in steps for path in step.imports())
        plan = self.plan = Plan(
            steps, job.instructions.functions, is_notebook=program.is_ipython, has_modules=has_modules
        )
        self.running = [(index, steps[index]) for index in sorted(plan.whole if job.is_whole else plan.needed)]
        self.left_out = [] if job.is_whole else [steps[index] for index in sorted(plan.whole - plan.needed)]
        self.unbound = {name for step in self.left_out for name in step.usage.binds}
        self.misplaced = list(misplaced_names(plan.selection, program.prose))[:MAX_PLACES]
        if job.is_whole and any(step.is_guarded for _, step in self.running):
            self.misplaced = [each for each in self.misplaced if each.kind != "guarded"]

    @cached_property
    def rules(self) -> Rules:
        return rules_for(self.job, self.program, self._given)

    def rejection(self) -> Rejected | None:
        """Why it is not to be run, if there is a reason."""
        rejected = lack_of_work(self.job, self.program) or self.rules.broken()
        return rejected and Rejected(rejected.reason, rejected.spot, self.uses())

    def needed_steps(self) -> dict[int, Step]:
        return {index: self.steps[index] for index in sorted(self.plan.needed)}

    def _is_own(self, path: str) -> bool:
        return path.startswith(".") or path.partition(".")[0] in self._own_names

    def report(self) -> Parsed:
        missed = [step.spot for step in self.left_out if not step.is_given and self._would_be_missed(step)]
        left_out = list(dict.fromkeys(missed))[:MAX_PLACES]
        spots, words = [spot for spot, _ in self.edits_made], [words for _, words in self.edits_made]
        return Parsed(bool(self.left_out), self.plan.is_certain, left_out, self.misplaced, spots, words, self.uses())

    def uses(self) -> list[str]:
        """With each name that is plainly given the value of one of them, as by `w_fit = w`."""
        wanted = self.plan.selection.wanted
        copies = {pair[0] for step in self.steps if (pair := copied(step.statement)) and pair[1] in wanted}
        return sorted(name for name in wanted | copies if len(name) < MAX_NAME)[:MAX_USES]

    def _would_be_missed(self, step: Step) -> bool:
        """Whether running it would have done something, if only to fail."""
        packages = {path.partition(".")[0] for path in step.usage.imports if not self._is_own(path)}
        return not is_inert(step.statement) or any(
            package not in sys.stdlib_module_names and not PathFinder.find_spec(package) for package in packages
        )

    def imports(self, set_up: str) -> list[str]:
        """The dotted names that the running steps and the driver import, directly or through the student's modules."""
        found = dict.fromkeys(path for _, step in self.running for path in sorted(step.imports()))
        found |= dict.fromkeys([*self.job.instructions.libraries, *_imports_in(set_up)])
        unread = dict(self._modules)
        while True:
            words = (
                {"__init__", *(part for path in found for part in path.split("."))}
                if any(map(self._is_own, found))
                else ()
            )
            reached = [name for name in unread if name.removesuffix(".py").rpartition("/")[2] in words]
            if not reached:
                return [path for path in found if not path.startswith(".")]
            for name in reached:
                found |= dict.fromkeys(_imports_in(unread.pop(name).decode(errors="replace")))


def _imports_in(source: str) -> list[str]:
    """A guess that needs no parsing. A library that it misses is only slower to load."""
    matches = re.findall(_IMPORT, source, re.MULTILINE) if source else []
    return [".".join(filter(None, parts)) for parts in matches]
