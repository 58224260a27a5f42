"""The options that several commands have."""

from argparse import ArgumentParser


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="which generated inputs to use (default 0)")


def add_running(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-j", "--jobs", type=int, metavar="N", help="how many at once (default: enough to use every core)")
    add("--no-sandbox", action="store_true", help="run code that you trust without confinement")
