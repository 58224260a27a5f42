from argparse import ArgumentParser

from grader.cli.options import add_seed
from grader.kits.kit import make_kit


def main(arguments: list[str]) -> int:
    about = "Write a template repository for students, or a platform's autograder."
    parser = ArgumentParser("grade kit", description=about)
    parser.add_argument("specs", metavar="SPEC", nargs="+", help="a YAML file or a folder of them")
    parser.add_argument("--out", metavar="DIR", required=True, help="the folder to write")
    parser.add_argument("--for", dest="platform", choices=["students", "gradescope", "classroom50"], default="students")
    add_seed(parser)
    options = parser.parse_intermixed_args(arguments)
    make_kit(options.specs, out=options.out, platform=options.platform, seed=options.seed)
    return 0
