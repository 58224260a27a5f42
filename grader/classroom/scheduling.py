"""Grades every student on every problem, in parallel, reusing what an earlier run finished."""

from itertools import count
from typing import Protocol

import msgspec
from msgspec.structs import replace

from grader.classroom.parts import wrong_helpers
from grader.course.ids import by_assignment
from grader.errors import in_words
from grader.grading.pipeline import new_result
from grader.records.exercise import Exercise
from grader.records.helper import Helper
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

    def grade(self, exercise: Exercise, submission: Submission, wrong: list[Helper]) -> Result: ...
    def close(self) -> None: ...


class Classroom:
    def __init__(self, course: list[Exercise], entries: list[Entry], grader: AnyGrader) -> None:
        self.course, self.entries, self.grader = course, entries, grader

    def grade(self, jobs: int, progress: Progress | None) -> list[Result]:
        """A result for each student and problem, student by student."""
        suites = [exercise.suite for exercise in self.course if not exercise.suite.question]
        choosers, finished = [Chooser(entry, suites) for entry in self.entries], count(1)
        assignments = by_assignment(self.course)

        def do(task: tuple[Chooser, list[Exercise]]) -> list[Result]:
            """An assignment's parts go in order, since each may use those before it."""
            (chooser, parts), results = task, list[Result]()
            for exercise in parts:
                results.append(self._result(chooser, exercise, wrong_helpers(exercise, parts, results)))
                if progress:
                    progress(next(finished), len(choosers) * len(self.course))
            return [result for result, exercise in zip(results, parts) if exercise.is_wanted]

        tasks = [(chooser, parts) for chooser in choosers for parts in assignments]
        return [result for results in parallel_map(do, tasks, jobs) for result in results]

    def _result(self, chooser: Chooser, exercise: Exercise, wrong: list[Helper]) -> Result:
        entry = chooser.entry

        def ungraded(status: Status, message: str, **fields: str) -> Result:
            return new_result(exercise, status, confined=self.grader.confined, message=message, **fields)

        path = entry.path
        try:
            if exercise.suite.question:
                from grader.classroom.written import WrittenAnswers

                found = WrittenAnswers(entry).to(exercise.suite)
                path = found.path
                result = ungraded(found.status, found.remark, answer=found.text, submission_hash=found.hash)
            elif isinstance(choice := chooser.choose(exercise.suite), NoChoice):
                path, result = choice.path, replace(ungraded(choice.status, choice.reason), notes=choice.notes)
            else:
                path, result = choice.path, self._graded(exercise, choice.submission, wrong)
                if result.status == "failed" and choice.doubt:
                    result = ungraded("not_graded", f"{choice.submission.main} fails, but {choice.doubt}")
                else:
                    message = "; ".join(filter(None, [result.message, choice.caveat]))
                    result = replace(result, message=message, notes=choice.notes + result.notes)
        except Unavailable:
            raise
        except Exception as error:  # our fault is never a student's zero, nor the end of the class's run
            result = ungraded("not_graded", in_words(error))
        identity = {"student_id": entry.student_id, "id_system": entry.id_system, "email": entry.email}
        result = replace(
            result, automatic_score=result.score, submitted=entry.submitted, flagged_late=entry.flagged_late
        )
        return replace(result, student=entry.student, student_key=entry.key, submission=path, **identity)

    def _graded(self, exercise: Exercise, submission: Submission, wrong: list[Helper]) -> Result:
        if len(self.entries) == 1:  # one student's run is quick, and should always be a real one
            return self.grader.grade(exercise, submission, wrong)
        key = exercise.version, submission.hash(), submission.main, submission.is_folder, self.grader.confined
        entry = cache.entry("results", *key, [helper.problem for helper in wrong])
        if stored := cache.read(entry):
            return msgspec.json.decode(stored, type=Result)
        result = self.grader.grade(exercise, submission, wrong)
        cache.write(entry, msgspec.json.encode(result))
        return result
