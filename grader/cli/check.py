from argparse import ArgumentParser

from grader.authoring.check import check
from grader.cli.options import add_running, add_seed
from grader.sandbox.hosts import host_kind


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        "grade check", description="Say whether problems are ready, and how strong their tests are."
    )
    parser.add_argument("specs", metavar="SPEC", nargs="+", help="a YAML file or a folder of them")
    add_seed(parser)
    add_running(parser)
    options = parser.parse_intermixed_args(arguments)
    return check(options.specs, host_kind(sandbox=not options.no_sandbox), seed=options.seed, jobs=options.jobs)
