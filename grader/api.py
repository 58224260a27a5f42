"""The whole job as one call."""

import os
import warnings
from collections.abc import Collection, Iterable, Sequence
from os import PathLike
from pathlib import Path
from threading import Event

from msgspec import Struct

from grader.classroom.scheduling import Classroom, Desk, Progress, cores, in_parallel
from grader.course import loading
from grader.course.loading import Exercise
from grader.errors import GradeError, in_words, suggestion
from grader.grading.grader import Grader
from grader.records.result import Result
from grader.sandbox.host import Host
from grader.submissions.roster import Roster, read_roster

_KIT_SUITE = f"{loading.KIT_FOLDER}/*{loading.KIT_SUFFIX}"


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
) -> list[Result]:
    """Grades the submissions, with one result for each student and problem. The options are the command's.

    `progress` is called with the numbers finished and in all. Raises GradeError if nothing can be graded.
    """
    host = Host(confined=sandbox)
    try:
        if not cluster:
            host.warm_up()
        plan = make_plan(spec, submissions, seed=seed, one_student=one_student, problems=problems, jobs=jobs)
        if plan.roster.unassigned:
            warnings.warn(f"not graded, as no student's work: {', '.join(plan.roster.unassigned)}", stacklevel=2)
        return carry_out(plan, host, jobs=jobs, sandbox=sandbox, cluster=cluster, progress=progress)
    except OSError as error:
        raise GradeError(in_words(error)) from None
    finally:
        host.close()


class Plan(Struct, frozen=True):
    """Who is to be graded on what."""

    specs: list[Path]
    course: list[Exercise]
    roster: Roster

    def inputs(self) -> set[str]:
        """The path of every file that the run reads, and of every folder whose files are all submissions or a kit."""
        kits = [path.absolute().parent.parent for path in self.specs if path.match(_KIT_SUITE)]
        sources = [path for each in self.course for path in (*each.sources, *each.secrets)]
        return {*map(str, self.specs + kits), *filter(os.path.isfile, sources), *self.roster.origins}


def make_plan(
    spec: str | PathLike[str] | Sequence[str | PathLike[str]],
    submissions: Sequence[str | PathLike[str]],
    *,
    seed: int,
    one_student: bool,
    problems: Iterable[str],
    jobs: int | None,
    reports: Collection[str] = (),
) -> Plan:
    """Reads the class and builds the suites, without running any student's code."""
    if not submissions:
        raise GradeError("no submission was given")
    if jobs is not None and jobs < 1:
        raise GradeError(f"jobs is {jobs}; it must be at least 1")
    paths = loading.find_specs(*([spec] if isinstance(spec, str | PathLike) else spec))
    roster = read_roster(list(map(Path, submissions)), one_student=one_student, reports=reports)
    return Plan(paths, load_course(paths, seed, jobs=jobs, only=list(problems)), roster)


def carry_out(
    plan: Plan, host: Host, *, jobs: int | None, sandbox: bool, cluster: str | None, progress: Progress | None
) -> list[Result]:
    """Grades everyone in the plan. `host` serves the first job."""
    course, entries = plan.course, plan.roster.entries
    classroom = Classroom(course, entries, confined=sandbox)
    if cluster:
        from grader.classroom.cluster import Cluster

        with Cluster(cluster, course, confined=sandbox) as remote:
            return classroom.grade(lambda number: remote, jobs or remote.slots, progress)

    def desk(number: int) -> Desk:
        return Grader(Host(confined=sandbox) if number else host, course)

    # One more than the cores, since each job sometimes waits on its worker's start or end.
    return classroom.grade(desk, jobs or cores() + (len(entries) > 1), progress)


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
            loaded[path] = loading.load(path, seed, practice=practice)

    in_parallel(min(jobs or cores(), len(paths)), work)
    by_id: dict[str, Path] = {}
    for path in paths:
        if (first := by_id.setdefault(loaded[path].suite.id, path)) != path:
            raise GradeError(f"{first} and {path} have the same id, {loaded[path].suite.id}; give one another `id`")
    for wanted in only or ():
        if wanted not in by_id:
            raise GradeError(f"there is no problem `{wanted}`; {suggestion(wanted, by_id)}")
    return [loaded[path] for name, path in by_id.items() if not only or name in only]
