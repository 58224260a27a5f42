"""The options that several commands have."""

from argparse import Action, ArgumentParser, Namespace


class Once(Action):
    """For a file that must not be dropped without a word when another is given."""

    def __call__(self, parser: ArgumentParser, namespace: Namespace, values: object, option: str | None = None) -> None:
        if getattr(namespace, self.dest) is not None:
            parser.error(f"{option} takes one file, and was given twice; join the two")
        setattr(namespace, self.dest, values)


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="which generated inputs to use (default 0)")


def add_running(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-j", "--jobs", type=int, metavar="N", help="how many at once (default: enough to use every core)")
    add("--no-sandbox", action="store_true", help="run code that you trust without confinement")
