"""`grade SPEC SUBMISSION...`

The sandbox's server takes as long to load NumPy as we take to load all the rest. So it is started first, before the
options are read, and everything else is imported afterwards.
"""

from contextlib import closing
from typing import TYPE_CHECKING

from grader import __version__
from grader.sandbox.host import Host
from grader.sandbox.hosts import host_kind

if TYPE_CHECKING:
    from argparse import Namespace

_EPILOG = """other commands, each with its own --help:
  grade check SPEC...          is this problem sound, and how strong are its tests?
  grade show SPEC              the statement and starter
  grade new SPEC [--from FILE] start a problem
  grade kit SPEC... --out DIR  what goes to students or to a platform
  grade similar SPEC CLASS     which students share unusual code?
  grade schema                 the JSON Schema of a spec

exit status: 0 everything passed, 1 something did not, 2 something could not be graded"""


def main(arguments: list[str]) -> int:
    with closing(host_kind(sandbox=True)()) as sandbox:
        sandbox.warm_up()
        options = _parse(arguments)
        return _grade(options, host_kind(sandbox=False)() if options.no_sandbox else sandbox)


def _parse(arguments: list[str]) -> "Namespace":
    from argparse import ArgumentParser, RawDescriptionHelpFormatter

    from grader.cli.options import Once, add_running, add_seed
    from grader.reports import REPORTS

    about = "Grade Python submissions against a problem's reference."
    parser = ArgumentParser("grade", None, about, _EPILOG, formatter_class=RawDescriptionHelpFormatter)
    parser.allow_abbrev = False
    add = parser.add_argument
    add("spec", metavar="SPEC", help="a YAML file, a folder of them, or a kit")
    add("submissions", metavar="SUBMISSION", nargs="+", help="a .py or .ipynb file, or a class as a folder or zip")
    add_seed(parser)
    add_running(parser)
    add("--one-student", action="store_true", help="each folder or zip is one student's work, not a class")
    add("--problem", action="append", default=[], metavar="ID", help="grade only this problem (may be repeated)")
    for name, (metavar, purpose) in REPORTS.items():
        add(f"--{name}", metavar=metavar, help=purpose)
    add("--gradebook", metavar="PATH", action=Once, help="for --csv: a Canvas export or Moodle worksheet to fill in")
    add("--column", action="append", default=[], metavar="[ID=]NAME", help="its column for the total, or for a problem")
    add("--overwrite", action="store_true", help="for --gradebook: replace grades that are already there")
    add("--marks", metavar="PATH", action=Once, help="a CSV file of marks given by hand; it is written if need be")
    add(
        "--policy", metavar="PATH", action=Once, help="a YAML file of the due time, extensions and what late work costs"
    )
    add("--since", metavar="PATH", help="list the scores that have moved since this --json file")
    add("--cluster", metavar="ADDRESS", help="run on the Dask scheduler at this address")
    add("--version", action="version", version=f"grade {__version__}")
    return parser.parse_intermixed_args(arguments)


def _grade(options: "Namespace", host: Host) -> int:
    from grader.api import carry_out, make_plan
    from grader.records.result import exit_status
    from grader.reports import REPORTS
    from grader.reports.base import ReportOptions
    from grader.reports.outputs import Outputs
    from grader.reports.progress import progress_bar

    paths = {name: path for name in REPORTS if (path := getattr(options, name))}
    outputs = Outputs(paths, ReportOptions(options.gradebook, options.column, options.overwrite))
    term = None
    if options.marks or options.policy or options.since:
        from grader.term.stage import Term

        term = Term(
            options.marks, options.policy, options.gradebook, options.since, is_whole_course=not options.problem
        )
    own_files = term.own_files() if term else set()
    with progress_bar("Building tests") as progress:
        plan = make_plan(
            options.spec,
            options.submissions,
            seed=options.seed,
            one_student=options.one_student,
            problems=options.problem,
            jobs=options.jobs,
            reports=outputs.earlier_reports | own_files,
            progress=progress,
        )
    outputs.prepare({each.suite.id: each.suite.title for each in plan.course if each.is_wanted}, plan.inputs, own_files)
    with progress_bar("Grading", with_count=True) as progress:
        graded = carry_out(plan, host, jobs=options.jobs, cluster=options.cluster, progress=progress)
    results = term.final(graded) if term else graded
    if options.html and len(plan.roster.entries) > 1:
        from grader.similarity.comparing import compare_graded

        outputs.include(compare_graded(plan.course, plan.roster.entries, graded))
    outputs.write(results, plan.roster.unassigned, term.remarks if term else {})
    return exit_status(results)
