"""The whole job as one call."""

import os
import warnings
from collections.abc import Collection, Iterable, Sequence
from contextlib import closing
from os import PathLike
from pathlib import Path

from msgspec import Struct

from grader.classroom.scheduling import Classroom
from grader.course.finding import find_specs, kit_of
from grader.course.loading import load_course
from grader.errors import GradeError, in_words
from grader.grading.grader import Grader
from grader.records.exercise import Exercise
from grader.records.result import Result
from grader.sandbox.host import Host
from grader.sandbox.hosts import host_kind
from grader.submissions.roster import Roster, read_roster
from grader.system.parallel import Progress, cores

AnyPath = str | PathLike[str]


def grade(
    spec: AnyPath | Sequence[AnyPath],
    *submissions: AnyPath,
    seed: int = 0,
    one_student: bool = False,
    problems: Iterable[str] = (),
    jobs: int | None = None,
    sandbox: bool = True,
    cluster: str | None = None,
    progress: Progress | None = None,
    marks: AnyPath | None = None,
    policy: AnyPath | None = None,
    gradebook: AnyPath | None = None,
) -> list[Result]:
    """Grades the submissions, with one result for each student and problem. The options are the command's.

    `progress` is called with the numbers finished and in all. Raises GradeError if nothing can be graded.
    """
    try:
        term, ids = None, list(problems)
        if marks or policy:
            from grader.term.stage import Term

            term = Term(marks, policy, gradebook, is_whole_course=not ids)
        with closing(host_kind(sandbox=sandbox)()) as host:
            if not cluster:
                host.warm_up()
            own = term.own_files() if term else set()
            plan = make_plan(spec, submissions, seed, one_student=one_student, problems=ids, jobs=jobs, reports=own)
            if plan.roster.unassigned:
                warnings.warn(f"not graded, as no student's work: {', '.join(plan.roster.unassigned)}", stacklevel=2)
            results = carry_out(plan, host, jobs=jobs, cluster=cluster, progress=progress)
        return term.final_with_warnings(results) if term else results
    except OSError as error:
        raise GradeError(in_words(error)) from None


class Plan(Struct, frozen=True):
    """Who is to be graded on what."""

    specs: list[Path]
    course: list[Exercise]
    roster: Roster

    def inputs(self) -> set[str]:
        """The path of every file that the run reads, and of every folder whose files are all submissions or a kit."""
        kits = filter(None, map(kit_of, self.specs))
        sources = [path for each in self.course for path in (*each.sources, *each.secrets)]
        return {*map(str, [*self.specs, *kits]), *filter(os.path.isfile, sources), *self.roster.origins}


def make_plan(
    spec: AnyPath | Sequence[AnyPath],
    submissions: Sequence[AnyPath],
    seed: int,
    *,
    one_student: bool,
    problems: Iterable[str],
    jobs: int | None,
    reports: Collection[str] = (),
    progress: Progress | None = None,
) -> Plan:
    """Reads the class and builds the suites, without running any student's code. `reports` are no one's work."""
    if not submissions:
        raise GradeError("no submission was given")
    if jobs is not None and jobs < 1:
        raise GradeError(f"jobs is {jobs}; it must be at least 1")
    paths = find_specs(*([spec] if isinstance(spec, str | PathLike) else spec))
    paths = [path for path in paths if os.path.realpath(path) not in reports] or paths  # a policy is YAML too
    roster = read_roster(list(map(Path, submissions)), one_student=one_student, reports=reports)
    return Plan(paths, load_course(paths, seed, jobs=jobs, only=list(problems), progress=progress), roster)


def carry_out(
    plan: Plan, host: Host, *, jobs: int | None, cluster: str | None, progress: Progress | None
) -> list[Result]:
    """Grades everyone in the plan, on hosts of this one's kind."""
    course, entries = plan.course, plan.roster.entries
    if cluster:
        from grader.classroom.cluster import Cluster

        with closing(Cluster(cluster, course, confined=host.confined)) as remote:
            return Classroom(course, entries, remote).grade(jobs or remote.slots, progress)
    # A class gets one more than the cores, since each job sometimes waits on its worker's start or end.
    jobs = jobs or (cores() if len(entries) == 1 else cores() + 1)
    with closing(Grader(host, course)) as grader:
        return Classroom(course, entries, grader).grade(jobs, progress)
