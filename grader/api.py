"""The whole job as one call."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from threading import Event

from grader import exercise
from grader.classroom import Classroom, Desk, Progress, cores, in_parallel
from grader.errors import GradeError, in_words, mend
from grader.exercise import Exercise
from grader.grading import Grader
from grader.result import Result
from grader.sandbox.host import Host
from grader.submissions.roster import read_roster


def grade(
    spec: str | PathLike[str] | Sequence[str | PathLike[str]],
    *submissions: str | PathLike[str],
    seed: int = 0,
    one_student: bool = False,
    problems: Iterable[str] = (),
    jobs: int | None = None,
    sandbox: bool = True,
    cluster: str | None = None,
    progress: Progress | None = None,
    _host: Host | None = None,
) -> list[Result]:
    """Grades the submissions, with one result for each student and problem. The options are the command's.

    `progress` is called with the numbers finished and in all. Raises GradeError if nothing can be graded.
    """
    if not submissions:
        raise GradeError("no submission was given")
    if jobs is not None and jobs < 1:
        raise GradeError(f"jobs is {jobs}; it must be at least 1")
    host = _host or Host(confined=sandbox)
    try:
        if not cluster:
            host.warm_up()
        paths = exercise.find_specs(*([spec] if isinstance(spec, str | PathLike) else spec))
        entries = read_roster(list(map(Path, submissions)), one_student=one_student)
        course = load_course(paths, seed, jobs=jobs, only=list(problems))
        classroom = Classroom(course, entries, confined=sandbox)
        if cluster:
            from grader.cluster import Cluster

            with Cluster(cluster, course, confined=sandbox) as remote:
                return classroom.grade(lambda number: remote, jobs or remote.slots, progress)

        def desk(number: int) -> Desk:
            return Grader(Host(confined=sandbox) if number else host, course)

        # One more than the cores, since each job sometimes waits on its worker's start or end.
        return classroom.grade(desk, jobs or cores() + (len(entries) > 1), progress)
    except OSError as error:
        raise GradeError(in_words(error)) from None
    finally:
        host.close()


def load_course(
    paths: list[Path], seed: int, *, jobs: int | None = None, only: list[str] | None = None, practice: bool = False
) -> list[Exercise]:
    """Every suite, so that a bad spec is found before anyone is graded."""
    if not 0 <= seed < 2**63:
        raise GradeError(f"the seed is {seed}; it must be from 0 to 2**63 - 1")
    # An id is usually its file's stem, and then no other problem's suite need be built.
    likely = [path for path in paths if path.stem in (only or ())]
    if likely and likely != paths:
        course = load_course(likely, seed, jobs=jobs, practice=practice)
        if {each.suite.id for each in course} == set(only or ()):
            return course
    loaded: dict[Path, Exercise] = {}
    waiting = iter(paths)

    def work(number: int, stop: Event) -> None:
        while not stop.is_set() and (path := next(waiting, None)):
            loaded[path] = exercise.load(path, seed, practice=practice)

    in_parallel(min(jobs or cores(), len(paths)), work)
    by_id: dict[str, Path] = {}
    for path in paths:
        if (first := by_id.setdefault(loaded[path].suite.id, path)) != path:
            raise GradeError(f"{first} and {path} have the same id, {loaded[path].suite.id}; give one another `id`")
    for wanted in only or ():
        if wanted not in by_id:
            raise GradeError(f"there is no problem `{wanted}`; {mend(wanted, by_id)}")
    return [loaded[path] for name, path in by_id.items() if not only or name in only]
