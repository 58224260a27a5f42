"""Grades every student on every problem, in parallel, reusing what an earlier run finished."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from threading import Event, Lock, Thread
from typing import Protocol

import msgspec
from msgspec.structs import replace

from grader.course.loading import Exercise
from grader.errors import in_words
from grader.grading.grader import bare_result
from grader.records.result import Result
from grader.sandbox.host import Unavailable
from grader.submissions.choosing import Chooser, NoChoice
from grader.submissions.entry import Entry
from grader.submissions.submission import Submission
from grader.system import cache

Progress = Callable[[int, int], None]


class Desk(Protocol):
    """Grades one submission at a time, on this machine or another."""

    def grade(self, exercise: Exercise, submission: Submission) -> Result: ...
    def close(self) -> None: ...


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(jobs: int, work: Callable[[int, Event], None]) -> None:
    """Runs `work(number, stop)` in threads: the real work is in other processes. The first error stops all."""
    stop, errors = Event(), list[BaseException]()

    def guarded(number: int) -> None:
        try:
            work(number, stop)
        except BaseException as error:
            errors.append(error)
            stop.set()

    # Daemons, so that Ctrl-C need not wait for a slow student; our helpers end when we do.
    threads = [Thread(target=guarded, args=(number,), daemon=True) for number in range(1, jobs)]
    for thread in threads:
        thread.start()
    try:
        work(0, stop)
        for thread in threads:
            thread.join()
    finally:
        stop.set()
    if errors:
        raise errors[0]


class Classroom:
    def __init__(self, course: list[Exercise], entries: list[Entry], *, confined: bool) -> None:
        self.course, self.entries, self.confined = course, entries, confined
        # One student's run is quick, and should always be a real one.
        self.remembers = len(entries) > 1

    def grade(self, open_desk: Callable[[int], Desk], jobs: int, progress: Progress | None) -> list[Result]:
        results: dict[int, Result] = {}
        total, lock = len(self.entries) * len(self.course), Lock()
        tasks = enumerate(self._tasks())

        def work(number: int, stop: Event) -> None:
            with closing(open_desk(number)) as desk:
                while not stop.is_set():
                    with lock:
                        index, task = next(tasks, (0, None))
                    if task is None:
                        return
                    results[index] = self._result(desk, *task)
                    if progress:
                        progress(len(results), total)

        in_parallel(min(jobs, total), work)
        return [results[index] for index in range(total)]

    def _tasks(self) -> Iterator[tuple[Chooser, Exercise]]:
        suites = [exercise.suite for exercise in self.course]
        for entry in self.entries:
            chooser = Chooser(entry, suites)
            yield from ((chooser, exercise) for exercise in self.course)

    def _result(self, desk: Desk, chooser: Chooser, exercise: Exercise) -> Result:
        entry, path, notes = chooser.entry, chooser.entry.path, []
        try:
            choice = chooser.choose(exercise.suite)
            path = choice.path
            if isinstance(choice, NoChoice):
                result = bare_result(exercise, choice.status, confined=self.confined, message=choice.reason)
            else:
                result, notes = self._graded(desk, exercise, choice.submission), choice.notes
                if choice.doubt and result.status == "failed":
                    message = f"{choice.submission.main} fails, but {choice.doubt}"
                    result, notes = bare_result(exercise, "not_graded", confined=self.confined, message=message), []
        except Unavailable:
            raise
        except Exception as error:  # our fault is never a student's zero, nor the end of the class's run
            result = bare_result(exercise, "not_graded", confined=self.confined, message=in_words(error))
        return replace(
            result,
            student=entry.student,
            student_id=entry.student_id,
            id_system=entry.id_system,
            email=entry.email,
            student_key=entry.key,
            submission=path,
            notes=notes + result.notes,
        )

    def _graded(self, desk: Desk, exercise: Exercise, submission: Submission) -> Result:
        if not self.remembers:
            return desk.grade(exercise, submission)
        # The reference matters beyond the suite, since it also checks and shrinks.
        problem = (exercise.suite_hash, sorted(exercise.sources.values()))
        entry = cache.entry("results", problem, submission.hash(), submission.main, submission.is_folder, self.confined)
        if stored := cache.read(entry):
            return msgspec.json.decode(stored, type=Result)
        result = desk.grade(exercise, submission)
        cache.write(entry, msgspec.json.encode(result))
        return result
