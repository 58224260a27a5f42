from argparse import ArgumentParser

from grader.authoring.show import show


def main(arguments: list[str]) -> int:
    parser = ArgumentParser("grade show", description="Print a problem's statement, examples and starter.")
    parser.add_argument("spec", metavar="SPEC", help="a YAML file, a folder of them, or a kit")
    parser.add_argument("--starter", metavar="PATH", help="write the starter to this new file")
    options = parser.parse_args(arguments)
    show(options.spec, starter=options.starter)
    return 0
