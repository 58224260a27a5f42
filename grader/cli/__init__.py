"""The command line. Each command is a module here with `main(arguments)`, imported only when it is used."""

import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from grader.errors import in_words

# Besides grading itself, which needs no word.
COMMANDS = ("check", "show", "new", "kit", "similar", "schema")


def _command_in(arguments: list[str]) -> tuple[str, list[str]]:
    first = arguments[0] if arguments else ""
    # A kit is quite likely to be in a folder called kit.
    asks_for_a_kit = any(word.startswith(("--out", "-h", "--help")) for word in arguments)
    if first not in COMMANDS or (first == "kit" and os.path.isdir("kit") and not asks_for_a_kit):
        return "grade", arguments
    return first, arguments[1:]


def main(arguments: list[str]) -> int:
    """The exit status. Every error is turned into words."""
    try:
        command, arguments = _command_in(arguments)
        return import_module(f"grader.cli.{command}").main(arguments)  # type: ignore[no-any-return]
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
