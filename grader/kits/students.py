"""What students work in: for each assignment or problem, a statement and either a notebook or a starter file."""

import re
from pathlib import Path

from grader.authoring.limits import shared_limits
from grader.authoring.show import handout
from grader.course.finding import KIT_FOLDER, KIT_SUFFIX
from grader.course.ids import by_assignment
from grader.errors import GradeError
from grader.kits import proof
from grader.kits.folder import Files
from grader.kits.handout.handout import make_handout
from grader.kits.secrets import Answers, Code, spelt
from grader.records.exercise import Exercise
from grader.records.suite import Suite
from grader.source.reference_lines import is_notebook
from grader.source.written_answers import PLACEHOLDER
from grader.spec.model import Problem
from grader.spec.reader import Spec

# A copy of `checks/` and the course's files, for a notebook that is opened away from its kit.
ARCHIVE = "checks.zip"


def file_stem(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name)


class StudentFiles:
    """`specs` has each problem's by its id, and `set_up` is the template of a notebook's first cell."""

    def __init__(
        self, course: list[Exercise], specs: dict[str, Spec], solutions: list[Code], answers: Answers, set_up: str
    ) -> None:
        self.specs, self.solutions, self.answers, self.set_up = specs, solutions, answers, set_up
        self.files: Files = {}
        # The README's table, and what the instructor is to be told.
        self.rows: list[str] = []
        self.remarks: list[str] = []
        self.has_notebooks = False
        for group in by_assignment(course):
            self._add([each.suite for each in group])

    def _add(self, suites: list[Suite]) -> None:
        part = suites[0].part
        stem = file_stem(part.assignment) if part else f"problem_{file_stem(suites[0].id)}"
        work = {each.instructions.program: each.instructions.starter.encode() for each in suites}
        work.pop("", None)
        others = [each for each in suites if not each.instructions.program]
        if notebook := self._notebook(others):
            work = {f"{stem}.ipynb": self._handout(f"{stem}.ipynb", notebook, suites)} | work
        elif others:
            name = f"{stem}_parts.py" if f"{stem}.py" in work else f"{stem}.py"
            work = {name: (_starter_file(others) if part else others[0].instructions.starter).encode()} | work
        statement = _statement(suites, next(iter(work))) if part else handout(suites[0], with_starter=False)
        for name, data in (work | {f"{stem}.md": statement.encode()}).items():
            if name.casefold() in {"check.py", "readme.md", *map(str.casefold, self.files)}:
                raise GradeError(f"the kit would have two files named {name}; give {suites[0].id} another name")
            self.files[name] = data
        title = re.sub(r"[][|]", r"\\\g<0>", " ".join((part or suites[0]).title.split()))
        self.rows.append(f"| [{title}]({stem}.md) | {', '.join(f'`{name}`' for name in work)} |")

    def _notebook(self, suites: list[Suite]) -> Path | None:
        paths = [self.specs[each.id].reference for each in suites]
        notebooks = list({path.resolve(): path for path in paths if is_notebook(path) and path.is_file()}.values())
        if len(notebooks) > 1:
            self.remarks.append(
                f"The handout is made from {notebooks[0]}; of {notebooks[1]}, it has only the starters."
            )
        return notebooks[0] if notebooks else None

    def _handout(self, name: str, notebook: Path, suites: list[Suite]) -> bytes:
        needed = f"{KIT_FOLDER}/{file_stem(suites[0].id)}{KIT_SUFFIX}"
        set_up = self.set_up.replace("ARCHIVE", repr(ARCHIVE)).replace("NEEDED", repr(needed)).rstrip()
        made = make_handout(notebook, self._answered_in(notebook, suites), suites, self.answers, set_up)
        allowed = "\n".join([made.allowed, *(text for each in suites for text in _from_spec(each))])
        proof.refuse_parts_of_solutions(name, made.data, self.solutions + made.secret, self.answers, allowed)
        # Where only a step towards a variable is marked, its own statements are given code.
        given = spelt(made.allowed)
        self.solutions = [
            code
            for code in self.solutions
            if code.name not in made.scaffolded or not all(line in given for line in code.lines)
        ]
        self.remarks += made.remarks
        self.has_notebooks = True
        return made.data

    def _answered_in(self, notebook: Path, suites: list[Suite]) -> list[Problem]:
        """Several specs may share one notebook."""
        own = {each.id for each in suites if each.question}
        return [
            spec.problem
            for name, spec in self.specs.items()
            if name in own or (spec.reference.resolve() == notebook.resolve() and not spec.problem.program)
        ]


def _from_spec(suite: Suite) -> list[str]:
    return [suite.instructions.starter, suite.statement]


def _a_level_down(page: str) -> str:
    """Makes each heading, but no comment in a block of code, one level lower."""
    return re.sub(r"(?ms)^(```+).*?^\1|^(#+ )", lambda found: f"#{found[0]}" if found[2] else found[0], page)


def _starter_file(suites: list[Suite]) -> str:
    pieces: list[str] = []
    for suite in suites:
        starter = suite.instructions.starter.strip("\n")
        if suite.question:
            lines = [f"# {suite.id}", "", *suite.question.split("\n"), "", PLACEHOLDER]
            pieces.append("\n".join(f"# {line}".rstrip() for line in lines))
        elif starter not in pieces:  # two parts may test one class
            pieces.append(starter)
    return "\n\n\n".join(pieces) + "\n"


def _statement(suites: list[Suite], work: str) -> str:
    part = suites[0].part
    assert part
    sections = ["# " + ": ".join(dict.fromkeys([part.assignment, part.title])), part.statement.strip()]
    for suite in suites:
        if suite.question:
            # The question comes last, so that no text here is taken for a student's answer to it.
            sections += [f"## {suite.id}", suite.statement.strip(), f"Answer in words, in `{work}`:", suite.question]
        else:
            sections.append(_a_level_down(handout(suite, with_starter=False, with_limits=False).strip()))
    sections += shared_limits([suite for suite in suites if not suite.question])
    return "\n\n".join(filter(None, sections)) + "\n"
