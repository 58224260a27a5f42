"""`grade similar SPEC CLASS...`"""

from argparse import ArgumentParser, Namespace
from contextlib import closing

from msgspec.structs import replace

from grader.api import Plan, carry_out, make_plan
from grader.cli.options import add_running, add_seed
from grader.course.ids import selected
from grader.errors import GradeError
from grader.records.result import Result
from grader.reports import screen, similar
from grader.reports.base import ReportOptions
from grader.reports.destinations import check_inputs_are_safe, check_paths
from grader.reports.progress import progress_bar
from grader.sandbox.host import Unavailable
from grader.sandbox.hosts import host_kind
from grader.similarity.comparing import compare
from grader.submissions.entry import Entry


def main(arguments: list[str]) -> int:
    options = _parse(arguments)
    kinds = (("--json", options.json, similar.JsonWriter), ("--html", options.html, similar.PageWriter))
    reports = [kind(option, path, ReportOptions(None, [], False)) for option, path, kind in kinds if path]
    earlier_reports = check_paths(reports, [])
    with progress_bar("Building tests") as progress:
        plan = make_plan(
            options.spec,
            options.submissions,
            seed=options.seed,
            one_student=options.one_student,
            problems=options.problem,
            jobs=options.jobs,
            reports=earlier_reports,
            progress=progress,
        )
    if len(plan.roster.entries) < 2:
        raise GradeError("there is only one student's work, so nothing to compare it with")
    check_inputs_are_safe(reports, plan.inputs, earlier_reports)
    notes: set[str] = set()
    with progress_bar("Comparing", with_count=True) as progress:
        comparison = compare(
            plan.course,
            plan.roster.entries,
            lambda problem, entries: _graded(plan, problem, entries, options, notes),
            with_code=bool(options.html),
            progress=progress,
        )
    similar.show(comparison, plan.roster.unassigned)
    screen.remark("Note", sorted(notes))
    for report in reports:
        report.write_comparison(comparison, plan.roster.unassigned)
    return 0


def _parse(arguments: list[str]) -> Namespace:
    about = "List the pairs of students who share unusual code, for a person to read. No score changes."
    parser = ArgumentParser("grade similar", description=about, allow_abbrev=False)
    add = parser.add_argument
    add("spec", metavar="SPEC", help="a YAML file, a folder of them, or a kit")
    add("submissions", metavar="CLASS", nargs="+", help="a class as a folder or zip, or single files")
    add("--json", metavar="PATH", help="write the pairs as JSON")
    add("--html", metavar="DIR", help="write a page for staff, with each pair side by side")
    add("--problem", action="append", default=[], metavar="ID", help="compare only this problem (may be repeated)")
    add("--one-student", action="store_true", help="each folder or zip is one student's work, not a class")
    add_seed(parser)
    add_running(parser)
    return parser.parse_intermixed_args(arguments)


def _graded(plan: Plan, problem: str, entries: list[Entry], options: Namespace, notes: set[str]) -> list[Result]:
    """An ordinary run of a few students. Where there is no sandbox, there are no results and a note says so."""
    some = Plan(plan.specs, selected(plan.course, [problem]), replace(plan.roster, entries=entries))
    try:
        with closing(host_kind(sandbox=not options.no_sandbox)()) as host:
            return carry_out(some, host, jobs=options.jobs, cluster=None, progress=None)
    except Unavailable as error:
        notes.add(f"Wrong answers were not compared: {error}")
        return []
