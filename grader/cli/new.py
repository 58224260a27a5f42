from argparse import ArgumentParser

from grader.authoring.new import new


def main(arguments: list[str]) -> int:
    about = "Write a spec to edit: for your solution, or else with a small example."
    parser = ArgumentParser("grade new", description=about)
    parser.add_argument("path", metavar="PATH", nargs="?", help="the spec to write, or a solution to write one beside")
    parser.add_argument(
        "--from",
        dest="solution",
        metavar="FILE",
        help="your solution, a script or notebook, which becomes the reference",
    )
    parser.add_argument("--function", metavar="NAME", help="which of its functions or classes is the exercise")
    options = parser.parse_args(arguments)
    new(options.path, solution=options.solution, function=options.function)
    return 0
