"""Grades every student on every problem, in parallel, reusing what an earlier run finished."""

from itertools import count
from typing import Protocol

import msgspec
from msgspec.structs import replace

from grader.errors import in_words
from grader.grading.pipeline import new_result
from grader.records.exercise import Exercise
from grader.records.result import Result, Status
from grader.records.submission import Submission
from grader.sandbox.host import Unavailable
from grader.submissions.choosing import Chooser, NoChoice
from grader.submissions.entry import Entry
from grader.system import cache
from grader.system.parallel import Progress, parallel_map


class AnyGrader(Protocol):
    """Grades submissions for any number of threads, on this machine or others."""

    confined: bool

    def grade(self, exercise: Exercise, submission: Submission) -> Result: ...
    def close(self) -> None: ...


class Classroom:
    def __init__(self, course: list[Exercise], entries: list[Entry], grader: AnyGrader) -> None:
        self.course, self.entries, self.grader = course, entries, grader

    def grade(self, jobs: int, progress: Progress | None) -> list[Result]:
        """A result for each student and problem, student by student."""
        suites, finished = [exercise.suite for exercise in self.course], count(1)
        choosers = [Chooser(entry, suites) for entry in self.entries]
        tasks = [(chooser, exercise) for chooser in choosers for exercise in self.course]

        def do(task: tuple[Chooser, Exercise]) -> Result:
            result = self._result(*task)
            if progress:
                progress(next(finished), len(tasks))
            return result

        return parallel_map(do, tasks, jobs)

    def _result(self, chooser: Chooser, exercise: Exercise) -> Result:
        entry, path = chooser.entry, chooser.entry.path

        def ungraded(status: Status, message: str) -> Result:
            return new_result(exercise, status, confined=self.grader.confined, message=message)

        try:
            choice = chooser.choose(exercise.suite)
            path = choice.path
            if isinstance(choice, NoChoice):
                result = replace(ungraded(choice.status, choice.reason), notes=choice.notes)
            elif (result := self._graded(exercise, choice.submission)).status == "failed" and choice.doubt:
                result = ungraded("not_graded", f"{choice.submission.main} fails, but {choice.doubt}")
            else:
                message = "; ".join(filter(None, [result.message, choice.caveat]))
                result = replace(result, message=message, notes=choice.notes + result.notes)
        except Unavailable:
            raise
        except Exception as error:  # our fault is never a student's zero, nor the end of the class's run
            result = ungraded("not_graded", in_words(error))
        identity = {"student_id": entry.student_id, "id_system": entry.id_system, "email": entry.email}
        return replace(result, student=entry.student, student_key=entry.key, submission=path, **identity)

    def _graded(self, exercise: Exercise, submission: Submission) -> Result:
        if len(self.entries) == 1:  # one student's run is quick, and should always be a real one
            return self.grader.grade(exercise, submission)
        key = exercise.version, submission.hash(), submission.main, submission.is_folder, self.grader.confined
        entry = cache.entry("results", *key)
        if stored := cache.read(entry):
            return msgspec.json.decode(stored, type=Result)
        result = self.grader.grade(exercise, submission)
        cache.write(entry, msgspec.json.encode(result))
        return result
