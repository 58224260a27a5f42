"""`grade check`: is a problem sound, and how strong are its tests?"""

import ast
import os
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace
from rich.text import Text

from grader.authoring.class_remarks import unseen_calls
from grader.authoring.programs import remarks_on_program
from grader.authoring.reference_code import ReferenceCode
from grader.authoring.rows import remarks_on_rows
from grader.authoring.rules import remarks_on_rules
from grader.authoring.variety import variety_of
from grader.course.finding import KIT_SUFFIX, find_specs
from grader.course.loading import load
from grader.errors import GradeError
from grader.grading.grader import Grader
from grader.judging.judge import judge
from grader.oracle import messages
from grader.oracle.client import Oracle
from grader.records.constructs import CONSTRUCTS
from grader.records.exercise import Exercise
from grader.records.result import Result
from grader.records.submission import Submission
from grader.reports import screen
from grader.reports.text import located, one_line, points
from grader.sandbox.host import Host, Unavailable
from grader.source.code_files import Unreadable, read_code
from grader.source.mutants import mutants
from grader.spec.model import NoAnswer, as_list
from grader.spec.reader import Spec, read_spec
from grader.suites.answers import IMPRECISE, UNSTABLE
from grader.system.parallel import cores, parallel_map

SHOWN = 12
_SIGNS = {"prompt": Text("?", "bold yellow"), "tie": Text("!", "bold yellow")}


class Finding(Struct, frozen=True):
    """A `fault` makes a problem not ready; a `prompt` is worth a look; a `tie` is for the statement to settle."""

    kind: Literal["fine", "prompt", "tie", "fault"]
    text: str


def _verdict(fine: bool, if_fine: str, if_not: str) -> Finding:
    return Finding("fine", if_fine) if fine else Finding("fault", if_not)


class ProblemCheck:
    def __init__(self, grader: Grader, exercise: Exercise, spec: Spec) -> None:
        self.grader, self.exercise, self.spec = grader, exercise, spec
        self.suite, self.problem = exercise.suite, spec.problem
        self.tests = self.suite.all_tests
        self.code = ReferenceCode(spec, self.suite.instructions)
        home = os.path.dirname(os.path.abspath(spec.reference))
        beside = [path for path in exercise.sources if path.startswith(home + os.sep)]
        self.files = {Path(os.path.relpath(path, home)).as_posix(): Path(path).read_bytes() for path in beside}
        known = {*self.suite.instructions.files, *(each.name for each in (spec.path, spec.reference))}
        solutions = {os.path.abspath(spec.beside(name)) for name in self.problem.solutions}
        # What the reference uses and students do not get.
        self.private_files = [
            name for name, path in zip(self.files, beside) if name not in known and path not in solutions
        ]

    def findings(self) -> Iterator[Finding]:
        stated = sum(not isinstance(case.answer, NoAnswer) for case in self.problem.cases)
        cases = len(self.problem.cases)
        yield Finding("fine", f"the spec is valid; cases: {cases}, all stable; stated answers: {stated}, all agree")
        if not self.problem.statement.strip() and not self.spec.part:
            yield Finding("prompt", "there is no `statement` for students to read")
        if not self.problem.variable:
            yield self._inputs()
        yield from (Finding("tie", remark) for remark in remarks_on_rows(self.exercise))
        yield from (Finding("prompt", remark) for remark in unseen_calls(self.suite))
        yield from self._variety()
        yield from self._audit()
        yield from self._data_files()
        yield from self._program()
        yield from (Finding("prompt", remark) for remark in remarks_on_rules(self.suite.instructions))
        # The reference may call what students must write for themselves, but shows that the constructs can be kept to.
        constructs = [rule for rule in self.suite.instructions.forbid if rule in CONSTRUCTS]
        result = self._graded(self.code.whole(self.files), forbid=constructs)
        if result.status == "passed" and constructs and self.suite.instructions.maybe_given:
            yield from self._helpers_that_break(constructs)
        private = ", ".join(self.private_files[:SHOWN])
        beside = f", given {private}, which students do not get" if private else ""
        yield _verdict(
            result.status == "passed",
            f"the reference passes as a submission{beside}",
            f"the reference fails as a submission: {_why(result)}",
        )
        starter = self._graded(
            Submission("starter.py", None, {"starter.py": self.suite.instructions.starter.encode()}),
            starter="",
            require=[],
        )
        yield _verdict(
            not starter.score, "the starter scores nothing", f"the starter's code scores {points(starter.score)}"
        )
        if starter.message and not starter.cases and not self.problem.variable:
            yield Finding("prompt", f"students who keep the starter's outline will be told: {located(starter)}")
        yield from self._whole_notebook()
        yield from self._mistakes()
        yield from self._solutions()
        if result.status == "passed":
            yield self._strength()

    def _helpers_that_break(self, constructs: list[str]) -> Iterator[Finding]:
        result = self._graded(self.code.whole(self.files), forbid=constructs, maybe_given=[])
        if result.status != "passed":
            yield Finding("prompt", f"{located(result)}. That is in order only if the handout gives students that code")

    def _inputs(self) -> Finding:
        count, dropped = len(self.suite.generated), self.exercise.dropped
        text = f"{count} generated inputs"
        if count < self.problem.generated.count:
            text += f", of {self.problem.generated.count} asked for"
        text += "; dropped: " + (", ".join(f"{times} {why}" for why, times in dropped.items()) or "none")
        if dropped.get(UNSTABLE, 0) > count / 4:
            advice = "If they are exact boundaries or ties that should be tested, mark the input `exact: true`"
            return Finding("prompt", f"{text}. {advice}")
        if dropped.get(IMPRECISE, 0) > count / 20:
            return Finding("prompt", f"{text}. To test those too, give the reference a more accurate formula")
        return Finding("fine", text)

    def _variety(self) -> Iterator[Finding]:
        if self.suite.generated and self.problem.inputs:
            variety = variety_of(self.problem, self.suite.generated)
            yield Finding("fine", variety.description)
            if variety.fault:
                yield Finding("fault", variety.fault)
        if example := self.exercise.failing_input:
            advice = "No one is graded on such inputs. Mend the reference, or narrow `inputs`"
            yield Finding("prompt", f"the reference raises on a valid input that a search found{example}\n{advice}")

    def _audit(self) -> Iterator[Finding]:
        # Another process with another hash seed, so that a dependence on the order of a set shows too.
        with closing(Oracle(self.spec.path, self.suite.id, hash_seed=1)) as oracle:
            audited = oracle.ask(messages.Audit(self.tests), messages.Audited)
        changed = f"the reference is not deterministic: {audited.changed} answers changed when it was run again"
        yield _verdict(not audited.changed, "the reference is deterministic", changed)
        if lines := audited.lines_not_run:
            yield Finding("prompt", f"lines of {self.spec.reference.name} that never ran: {self.code.listed(lines)}")
        else:
            yield Finding("fine", "every line of the solution ran")
        if ways := [f"{self.code.line(line)}: `{text}` is never {truth}" for line, text, truth in audited.not_taken]:
            yield Finding("fine" if not lines else "prompt", "\n".join(["branches never taken:", *ways[:SHOWN]]))
        if audited.reload_error:
            yield Finding("prompt", f"its rounding error and ties are not looked for, since {audited.reload_error}")
        for tie in audited.ties:
            yield Finding(
                "tie",
                f"{self.code.line(tie.line)}: {tie.choice}, and that choice is graded on {tie.tests} of the inputs, "
                f"such as{tie.example}\nThe statement must settle this kink or tie. To allow either way, leave such "
                "inputs out with a `precondition`, or accept both with a `checker`",
            )

    def _data_files(self) -> Iterator[Finding]:
        if not (names := [name for name in self.private_files if not name.endswith(".py")]):
            return
        text = f"the reference reads {', '.join(names[:SHOWN])}, which students do not get"
        files = {name: data for name, data in self.files.items() if name not in names}
        if self._graded(self.code.whole(files), forbid=[]).status == "passed":
            yield Finding("prompt", f"{text}. If students need that too, list it under `files`")
        else:
            yield Finding("fault", f"{text}, and without that it fails as a submission. List it under `files`")

    def _program(self) -> Iterator[Finding]:
        if self.problem.program:
            exercise = self._with_instructions(forbid=[], require=[])
            with self.grader.running(exercise, self.code.whole(self.files)) as (runner, _):
                yield from (Finding("prompt", remark) for remark in remarks_on_program(self.suite, runner))

    def _with_instructions(self, **changes: object) -> Exercise:
        return replace(
            self.exercise, suite=replace(self.suite, instructions=replace(self.suite.instructions, **changes))
        )

    def _graded(self, submission: Submission, **changes: object) -> Result:
        return self.grader.grade(self._with_instructions(**changes), submission)

    def _whole_notebook(self) -> Iterator[Finding]:
        """Reading code cannot find every way of setting something up."""
        if not self.code.is_certain and self._fails(self.code.whole(self.files), self.suite.instructions.functions):
            yield Finding(
                "prompt",
                f"{self.spec.reference.name} gives other answers when all of its cells are run, less any slow ones. If "
                "a cell sets up the solution in a roundabout way, assign what it needs by name",
            )

    def _is_caught(self, source: str, functions: list[str]) -> bool:
        return self._fails(self.code.changed_to(source, self.files), functions)

    def _fails(self, submission: Submission, functions: list[str]) -> bool:
        limits = replace(self.suite.instructions.limits, seconds=self.suite.instructions.limits.seconds / 4)
        exercise = self._with_instructions(functions=functions, forbid=[], require=[], starter="", limits=limits)
        with self.grader.running(exercise, submission) as (runner, oracle):
            replies = runner.run([test.arguments for test in self.tests])
            return not all(
                judge(self.suite, oracle, [test], [reply])[0].passed for reply, test in zip(replies, self.tests)
            )

    def _mistakes(self) -> Iterator[Finding]:
        known = [as_list(mistake.function) for mistake in self.problem.mistakes]
        missed = [names[0] for names in known if not self._is_caught(ast.unparse(self.code.tree), names)]
        if known:
            yield _verdict(
                not missed,
                f"all {len(known)} known mistakes are caught",
                f"known mistakes that pass every test: {', '.join(missed)}",
            )
        for names, mistake in zip(known, self.suite.mistakes):
            if not mistake.bands and names[0] not in missed:
                yield Finding(
                    "prompt", f"`{names[0]}` returns no wrong answer to a visible input, so its hint is never given"
                )

    def _solutions(self) -> Iterator[Finding]:
        for name in self.problem.solutions:
            path = self.spec.beside(name)
            try:
                data = path.read_bytes()
                result = self._graded(Submission(path.name, read_code(path.name, data), {path.name: data}))
            except (OSError, Unreadable) as error:
                yield Finding("fault", f"the solution {name} cannot be read: {error}")
            else:
                yield _verdict(
                    result.status == "passed",
                    f"the solution {name} passes",
                    f"the solution {name} fails: {_why(result)}",
                )

    def _strength(self) -> Finding:
        functions = self.suite.instructions.functions
        made = mutants(self.code.solution(), functions)
        survivors = [mutant for mutant in made if not self._is_caught(mutant.source, functions)]
        text = f"{len(made) - len(survivors)} of {len(made)} mutants of the reference are caught"
        if not made:
            return Finding("prompt", "the reference has nothing to mutate, so the tests' strength is unknown")
        if not survivors:
            return Finding("fine", text)
        lines = [f"{self.code.line(each.line)}: `{each.before}` as `{each.after}`" for each in survivors[:SHOWN]]
        if len(survivors) > len(lines):
            lines.append(f"and {len(survivors) - len(lines)} more")
        advice = "Add a case for any of these that is really wrong:"
        if self.problem.variable:
            advice = "These give the same value, within the tolerance. If one is really wrong, change the data:"
        return Finding("prompt", "\n".join([f"{text}. {advice}", *lines]))


def _why(result: Result) -> str:
    if example := result.counterexample:
        return f"{example.reason}, on\n{example.call}"
    return located(result) or "; ".join(f"{case.name}: {case.reason}" for case in result.cases if not case.ok)


def _findings(path: Path, part: str, seed: int, kind: type[Host]) -> list[Finding]:
    findings: list[Finding] = []
    try:
        with closing(kind()) as host:
            host.warm_up()
            exercise = load(path, seed, part=part)
            if exercise.spec is None:
                raise GradeError("a kit has no reference to check; check the specs that it was made from")
            if exercise.suite.question:
                return [Finding("fine", "the spec is valid"), Finding("fine", "its answers are marked by hand")]
            with closing(Grader(host, [exercise])) as grader:
                findings.extend(ProblemCheck(grader, exercise, read_spec(path, part)).findings())
    except Unavailable:
        raise
    except GradeError as error:
        findings.append(Finding("fault", str(error)))
    return findings


def _part_ids(path: Path) -> list[str]:
    """One empty id for a lone problem, and for a file whose fault is about to be reported."""
    with suppress(GradeError, OSError):
        if path.suffix != KIT_SUFFIX and (part := read_spec(path).part):
            return part.ids
    return [""]


def check(specs: list[str], kind: type[Host], *, seed: int, jobs: int | None) -> int:
    """Prints what it finds, and gives the exit status."""
    problems = [(path, part) for path in find_specs(*specs) for part in _part_ids(path)]
    found = dict(zip(problems, parallel_map(lambda each: _findings(*each, seed, kind), problems, jobs or cores())))
    unready = [each for each in problems if any(finding.kind == "fault" for finding in found[each])]
    for (path, part), findings in found.items():
        table = screen.grid("", "")
        for finding in findings:
            table.add_row(_SIGNS.get(finding.kind) or screen.mark(finding.kind == "fine"), screen.prose(finding.text))
        verdict = (" NOT READY ", "bold reverse red") if (path, part) in unready else (" READY ", "bold reverse green")
        name = one_line(f"{path}: {part}" if part else str(path))
        screen.display([Text.assemble(verdict, (f" {name}", "bold")), screen.indented(table), ""])
    screen.display([Text(f"{len(problems) - len(unready)} of {len(problems)} ready", "bold")])
    # A spec that cannot even be built has only the one finding.
    return 2 if any(len(found[each]) == 1 for each in unready) else int(bool(unready))
