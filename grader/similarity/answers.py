"""Finds a student's answer to each problem, in the file that grading would choose."""

from collections.abc import Collection

from msgspec import Struct

from grader.errors import in_words
from grader.records.exercise import Exercise
from grader.records.suite import Suite
from grader.similarity.code import Code, programs_of
from grader.similarity.course_code import CourseCode
from grader.similarity.graph import NotComparable, Step, shapes_of
from grader.submissions.choosing import Chooser, NoChoice
from grader.submissions.entry import Entry


class Found(Struct, frozen=True):
    """An answer's own steps, with their near and far shapes. `fault` is why some or all of it was not read."""

    path: str
    fault: str = ""
    code: Code | None = None
    shapes: dict[Step, tuple[int, int]] = {}


class AnswerReader:
    def __init__(self, course: list[Exercise]) -> None:
        self._suites = [each.suite for each in course if not each.suite.question]
        given = [suite.instructions for suite in self._suites]
        self._graded = {name for each in given if not each.program for name in each.functions}
        self._methods = {name for each in given if each.interface for name in each.interface.methods}
        if any(each.driver for each in given):  # which may call any method
            self._methods.clear()
        # For the problems that are compared, by id.
        self.course_code = {
            each.suite.id: CourseCode(each, self._graded_beside(each.suite))
            for each in course
            if each.is_wanted and not each.suite.question
        }

    def read(self, entry: Entry, problems: Collection[str]) -> dict[str, Found]:
        """By the problem's id."""
        chooser, found = Chooser(entry, self._suites), {}
        parsed: dict[tuple[str, bool], Code] = {}
        for suite in self._suites:
            if suite.id in problems:
                try:
                    found[suite.id] = self._answer(chooser, suite, parsed)
                except Exception as error:  # one student's file must not end the run, which may be a grading run
                    found[suite.id] = Found(entry.path, in_words(error))
        return found

    def _answer(self, chooser: Chooser, suite: Suite, parsed: dict[tuple[str, bool], Code]) -> Found:
        choice, instructions = chooser.choose(suite), suite.instructions
        if isinstance(choice, NoChoice):
            return Found(choice.path, "" if choice.status == "missing" else choice.reason)
        key = choice.submission.main, bool(instructions.program)
        try:
            if key not in parsed:
                programs = programs_of(choice.submission, instructions.files)
                parsed[key] = Code(programs, self._graded_beside(suite), self._methods)
        except NotComparable as error:
            return Found(choice.path, str(error))
        code, course = parsed[key], self.course_code[suite.id]
        steps = code.steps_for(instructions)
        fault = "a cell that Python cannot read was left out" if code.has_broken_cells else ""
        if not steps:
            return Found(choice.path, fault or "no code for it was found in the file")
        own = {step: both for step, both in shapes_of(steps).items() if not course.has(step, both[1], code)}
        return Found(choice.path, fault, code, own)

    def _graded_beside(self, suite: Suite) -> Collection[str]:
        """A program's names are all its own."""
        return () if suite.instructions.program else self._graded
