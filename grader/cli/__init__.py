"""The command line: it parses, calls, and turns errors into words. Each command imports only what it needs."""

import argparse
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from grader import __version__
from grader.errors import in_words

_OTHER_COMMANDS = """other commands, each with its own --help:
  grade check SPEC...          is this problem sound, and how strong are its tests?
  grade show SPEC              the statement and starter
  grade new SPEC [--from FILE] start a problem
  grade kit SPEC... --out DIR  what goes to students or to a platform
  grade schema                 the JSON Schema of a spec

exit status: 0 everything passed, 1 something did not, 2 something could not be graded"""


def _parser(name: str, description: str, *, runs_code: bool = False, seeded: bool = False) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=f"grade {name}".strip(),
        description=description,
        epilog=None if name else _OTHER_COMMANDS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    if seeded:
        parser.add_argument(
            "--seed", type=int, default=0, metavar="N", help="which generated inputs to use (default 0)"
        )
    if runs_code:
        parser.add_argument(
            "-j", "--jobs", type=int, metavar="N", help="how many at once (default: enough to use every core)"
        )
        parser.add_argument("--no-sandbox", action="store_true", help="run code that you trust without confinement")
    return parser


def _grade(argv: list[str]) -> int:
    from grader.sandbox.host import Host

    # The server takes as long to load NumPy as we take to load all the rest, so it starts first.
    host = Host(confined="--no-sandbox" not in argv)
    host.warm_up()
    try:
        parser = _parser("", "Grade Python submissions against a problem's reference.", runs_code=True, seeded=True)
        add = parser.add_argument
        add("spec", metavar="SPEC", help="a YAML file, a folder of them, or a kit")
        add("submissions", metavar="SUBMISSION", nargs="+", help="a .py or .ipynb file, or a class as a folder or zip")
        add("--one-student", action="store_true", help="each folder or zip is one student's work, not a class")
        add("--problem", action="append", default=[], metavar="ID", help="grade only this problem (may be repeated)")
        add("--json", metavar="PATH", help="write the results as JSON")
        add("--junit", metavar="PATH", help="write JUnit XML")
        add("--csv", metavar="PATH", help="write a gradebook")
        add("--gradebook", metavar="PATH", help="for --csv: a Canvas export or Moodle worksheet to fill in")
        add(
            "--column",
            action="append",
            default=[],
            metavar="[ID=]NAME",
            help="the gradebook's column for the total, or for a problem",
        )
        add("--overwrite", action="store_true", help="for --gradebook: replace grades that are already there")
        add("--html", metavar="DIR", help="write pages for the instructor and for each student")
        add("--cluster", metavar="ADDRESS", help="run on the Dask scheduler at this address")
        add("--version", action="version", version=f"grade {__version__}")
        parser.allow_abbrev = False
        options = parser.parse_intermixed_args(argv)

        from grader.api import carry_out, make_plan
        from grader.records.result import exit_status
        from grader.reports.destinations import Destinations
        from grader.reports.outputs import Outputs

        destinations = Destinations(options.json, options.junit, options.csv, options.html, options.gradebook)
        outputs = Outputs(destinations, options.column, overwrite=options.overwrite)
        plan = make_plan(
            options.spec,
            options.submissions,
            seed=options.seed,
            one_student=options.one_student,
            problems=options.problem,
            jobs=options.jobs,
            reports=destinations.earlier_reports,
        )
        destinations.refuse_to_replace(plan.inputs)
        outputs.choose_columns({each.suite.id: each.suite.title for each in plan.course})
        with outputs.progress() as progress:
            sandbox = not options.no_sandbox
            results = carry_out(
                plan, host, jobs=options.jobs, sandbox=sandbox, cluster=options.cluster, progress=progress
            )
    finally:
        host.close()
    outputs.write(results, plan.roster.unassigned)
    return exit_status(results)


def _check(argv: list[str]) -> int:
    parser = _parser(
        "check", "Say whether problems are ready, and how strong their tests are.", runs_code=True, seeded=True
    )
    parser.add_argument("specs", metavar="SPEC", nargs="+", help="a YAML file or a folder of them")
    options = parser.parse_intermixed_args(argv)
    from grader.authoring.check import check

    return check(options.specs, seed=options.seed, jobs=options.jobs, sandbox=not options.no_sandbox)


def _show(argv: list[str]) -> int:
    parser = _parser("show", "Print a problem's statement, examples and starter.")
    parser.add_argument("spec", metavar="SPEC", help="a YAML file, a folder of them, or a kit")
    parser.add_argument("--starter", metavar="PATH", help="write the starter to this new file")
    options = parser.parse_args(argv)
    from grader.authoring.show import show

    show(options.spec, starter=options.starter)
    return 0


def _new(argv: list[str]) -> int:
    parser = _parser("new", "Write a spec to edit: for your solution, or else with a small example.")
    parser.add_argument("path", metavar="PATH", nargs="?", help="the spec to write, or a solution to write one beside")
    parser.add_argument("--from", dest="solution", metavar="FILE", help="your solution, which becomes the reference")
    parser.add_argument("--function", metavar="NAME", help="which of its functions is the exercise")
    options = parser.parse_args(argv)
    from grader.authoring.new import new

    new(options.path, solution=options.solution, function=options.function)
    return 0


def _kit(argv: list[str]) -> int:
    parser = _parser("kit", "Write a template repository for students, or a platform's autograder.", seeded=True)
    parser.add_argument("specs", metavar="SPEC", nargs="+", help="a YAML file or a folder of them")
    parser.add_argument("--out", metavar="DIR", required=True, help="the folder to write")
    parser.add_argument("--for", dest="platform", choices=["students", "gradescope", "classroom50"], default="students")
    options = parser.parse_intermixed_args(argv)
    from grader.kits.kit import make_kit

    make_kit(options.specs, out=options.out, platform=options.platform, seed=options.seed)
    return 0


def _schema(argv: list[str]) -> int:
    _parser("schema", "Print the JSON Schema of a spec, for an editor's completion.").parse_args(argv)
    from grader.spec.model import json_schema

    print(json_schema())
    return 0


_COMMANDS: dict[str, Callable[[list[str]], int]] = {
    "check": _check,
    "show": _show,
    "new": _new,
    "kit": _kit,
    "schema": _schema,
}


def main(argv: list[str]) -> int:
    try:
        # A kit is quite likely to be in a folder called kit.
        names_a_kit = (
            argv[:1] == ["kit"]
            and os.path.isdir("kit")
            and not any(word.startswith(("--out", "-h", "--help")) for word in argv)
        )
        return _COMMANDS[argv[0]](argv[1:]) if argv and argv[0] in _COMMANDS and not names_a_kit else _grade(argv)
    except KeyboardInterrupt:
        message, status = "interrupted; a class carries on from here when run again", 130
    except Exception as error:
        message, status = in_words(error), 2
    from grader.reports.text import emit, printable

    emit(f"grade: {printable(message)}\n", sys.stderr)
    return status


def run() -> NoReturn:
    status = main(sys.argv[1:])
    with suppress(OSError):
        sys.stdout.flush()
    os._exit(status)  # all is written and closed, and tearing down Python would take a tenth of a run
