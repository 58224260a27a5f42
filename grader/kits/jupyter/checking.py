"""The process behind `%check`: it hands in what the kernel has run, and grades that as the command would."""

import os
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.api import grade
from grader.course.finding import find_specs
from grader.course.loading import load_course
from grader.errors import in_words
from grader.kits.jupyter.history import as_it_stands
from grader.records.result import Result
from grader.reports import screen, terminal
from grader.reports.text import emit, printable
from grader.sandbox.host import Unavailable
from grader.source.notebooks import ipynb
from grader.source.notebooks.running import files_run_by
from grader.submissions.choosing.gathering import MAX_DATA_BYTES

WORK = Path("kernel")


class Request(Struct, frozen=True):
    kit: str
    part: str
    # The kernel's current folder, and the modules that it has imported from there.
    folder: str
    modules: list[str]
    # Every cell that has been run, in order, and the line at which some stopped, by execution count.
    cells: list[str]
    failures: dict[int, int]


def main() -> None:
    """The current folder is a scratch one."""
    try:
        _check(msgspec.json.decode(sys.stdin.read(), type=Request))
    except Exception as error:
        emit(f"grade: {printable(in_words(error))}\n", sys.stdout)


def _check(request: Request) -> None:
    parts, folder = [request.part] if request.part else [], Path(request.folder)
    course = load_course(find_specs(request.kit), 0, only=parts)
    wanted = [each.suite.instructions for each in course if each.is_wanted]
    names = [name for each in wanted if not each.program for name in each.functions]
    cells = as_it_stands(request.cells, request.failures, names, folder)
    WORK.mkdir()
    programs = [each.program for each in wanted if each.program]
    _copy_own_files([*programs, *request.modules], "\n".join(cells.values()), folder)
    if not any(cells.values()) and not programs:
        missing = ", ".join(f"`{name}`" for name in names)
        screen.display([screen.prose(f"Nothing to check yet: run the cell that defines {missing}, then this one.")])
        return
    if names:
        (WORK / "cells.ipynb").write_bytes(ipynb.encode(cells))
    results = _graded(request.kit, parts)
    terminal.show(results, [])
    if names and any(result.status == "failed" for result in results):
        screen.display([screen.prose("A cell is named here by the number in brackets beside it.", "dim")])


def _graded(kit: str, parts: list[str]) -> list[Result]:
    """In the sandbox where there can be one. The code is the student's own, and has run in their kernel."""
    if sys.platform == "linux":
        with suppress(Unavailable):
            results = grade(kit, WORK, one_student=True, problems=parts)
            if all(result.status != "not_graded" for result in results):
                return results
    return grade(kit, WORK, one_student=True, problems=parts, sandbox=False)


def _copy_own_files(modules: list[str], code: str, folder: Path) -> None:
    """The student's modules, and the files that the code or those name."""
    modules = [name for name in [*modules, *files_run_by(code)] if os.path.isfile(folder / name)]
    code += "".join((folder / name).read_text(errors="replace") for name in modules)
    texts = set(re.findall(r"""(?<=["'])[^"'\n\0]{1,200}(?=["'])""", code))
    folders = ["", *(text for text in texts if os.path.isdir(folder / text))]
    for name in {*modules, *(os.path.normpath(os.path.join(inner, text)) for inner in folders for text in texts)}:
        is_inside = not os.path.isabs(name) and not name.startswith("..")
        is_data = name in modules or not name.endswith((".py", ".ipynb"))
        if is_inside and is_data and os.path.isfile(folder / name) and os.path.getsize(folder / name) <= MAX_DATA_BYTES:
            (WORK / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / name, WORK / name)
