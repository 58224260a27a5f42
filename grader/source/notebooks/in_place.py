"""Reads a notebook where it lies, as its own kernel would run it. A submission's files are in memory instead."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from grader.errors import GradeError
from grader.source.code_files import Unreadable, read_code
from grader.source.needs.steps import Step, steps_of
from grader.source.parsing import MAX_REPAIRS, Program, parse_file


class FilesBeside(Mapping[str, bytes]):
    """A folder for `%run`. Only a file that is asked for is read, and so becomes a dependency."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __getitem__(self, name: str) -> bytes:
        if not (self.folder / name).is_file():
            raise KeyError(name)
        return (self.folder / name).read_bytes()

    def __iter__(self) -> Iterator[str]:
        return iter(())

    def __len__(self) -> int:
        return 0


def read_program(path: Path) -> Program:
    data = path.read_bytes()
    try:
        cells = read_code(str(path), data)
    except Unreadable as error:
        raise GradeError(str(error)) from None
    return parse_file(path.name, data, cells, repairs=MAX_REPAIRS, files=FilesBeside(path.parent))


def notebook_steps(program: Program) -> list[Step]:
    """A notebook is the main program, so a `__main__` guard hides nothing."""
    steps = steps_of(program.statements)
    for step in steps:
        step.is_guarded = False
    return steps
