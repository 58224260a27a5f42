"""Puts a handout together: the set-up cell, the instructor's cells with starters, and a check after each part."""

from pathlib import Path

from msgspec import Struct

from grader.kits.handout.blocks import Block
from grader.kits.handout.cells import Cell, notebook_file
from grader.kits.handout.code import CellWriter, is_unread
from grader.kits.handout.master import Master
from grader.kits.handout.omissions import told
from grader.kits.handout.sorting import Sorting
from grader.kits.handout.starters import starters_of
from grader.kits.handout.text import texts_of
from grader.kits.secrets import Answers, Code, code_of, spelt
from grader.records.suite import Suite
from grader.source.written_answers import PLACEHOLDER, find_question
from grader.spec.model import Problem


class Handout(Struct, frozen=True):
    data: bytes
    # For the instructor.
    remarks: list[str]
    # The code that was kept back, and the text that the instructor has said that students get.
    secret: list[Code]
    allowed: str
    # The variables whose unmarked code goes out.
    scaffolded: list[str]


def make_handout(path: Path, problems: list[Problem], suites: list[Suite], answers: Answers, set_up: str) -> Handout:
    """`problems` are all that the notebook holds answers to, and `suites` those of this handout."""
    master = Master(path, problems, suites)
    unread = "\n".join(cell.cell.text for cell in master.code if is_unread(cell, master) or "private" in cell.marks)
    sorting = Sorting(master, answers, {name for name in master.program.written if name in unread})
    stated = {problem.id for problem in problems if problem.starter}
    places = {suite.id: starters_of(suite, sorting, answers, is_stated=suite.id in stated) for suite in suites}
    starters: dict[Block, str] = {}
    for home, text in (pair for found in places.values() for pair in found.items()):
        if text not in starters.get(home, ""):
            starters[home] = f"{starters[home]}\n{text}" if home in starters else text
    cells = _cells(master, CellWriter(sorting, starters), places)
    cells += [cell for suite in suites if not places[suite.id] for cell in _added(suite, cells)]
    cells.insert(_after_title(cells), Cell("code", set_up))
    _import_given(cells, suites)
    secret = [code_of(min(block.binds), [block.statement]) for block in sorting.secret_blocks() if block.binds]
    remarks = told(str(path), master.omissions)
    if remarks and master.has_markers and master.unmarked:
        names = ", ".join(f"`{name}`" for name in master.unmarked)
        remarks.append(f"No solution is marked for {names}. Once every one is, the unmarked code goes out.")
    return Handout(notebook_file(cells), remarks, secret, _allowed(master, sorting), sorted(master.scaffolds))


def _cells(master: Master, writer: CellWriter, places: dict[str, dict[Block, str]]) -> list[Cell]:
    code = {cell.number: cell for cell in master.code}
    numbers = {part: [home.cell.number for home in homes] for part, homes in places.items() if homes}
    prose = spelt("\n".join(filter(None, texts_of(master.cells))))
    cells: list[Cell] = []
    for cell in master.cells:
        for suite in master.suites:
            if cell.number == min(numbers.get(suite.id, [0])) and spelt(suite.statement).strip() not in prose:
                cells.append(_statement(suite))
        if not cell.is_code:
            cells.append(cell)
        elif text := writer.text_of(code[cell.number]):
            cells.append(Cell("code", text))
        cells += [_check(part) for part, found in numbers.items() if cell.number == max(found)]
    return cells


def _statement(suite: Suite) -> Cell:
    """The heading also ends any written answer above it."""
    return Cell("markdown", f"### {' '.join(suite.title.split())}\n\n{suite.statement.strip()}".strip())


def _check(part: str) -> Cell:
    return Cell("code", f"%check {part}")


def _added(suite: Suite, cells: list[Cell]) -> list[Cell]:
    """For a part that the reference notebook does not have."""
    instructions = suite.instructions
    if suite.question:
        text = "\n\n".join(filter(None, [f"### {suite.id}", suite.statement.strip(), suite.question, PLACEHOLDER]))
        return [] if find_question(texts_of(cells), suite.question) else [Cell("markdown", text)]
    if instructions.program:
        advice = f"Write this program in `{instructions.program}`, beside the notebook."
        return [Cell("markdown", f"{_statement(suite).text}\n\n{advice}"), _check(suite.id)]
    return [_statement(suite), Cell("code", instructions.starter.strip("\n")), _check(suite.id)]


def _after_title(cells: list[Cell]) -> int:
    return 1 if cells and not cells[0].is_code and cells[0].text.startswith("# ") else 0


def _import_given(cells: list[Cell], suites: list[Suite]) -> None:
    """A grader runs the `given` file before a student's code, and so must their kernel."""
    for given in sorted({suite.instructions.given for suite in suites if suite.instructions.given}):
        line = f"from {given.removesuffix('.py')} import *"
        if not any(line in cell.text for cell in cells if cell.is_code):
            cells.insert(_after_title(cells) + 1, Cell("code", line))


def _allowed(master: Master, sorting: Sorting) -> str:
    blocks = [block for block in master.blocks if block not in sorting.left_out]
    code = [block.shown for block in blocks if block.mark == "given" or master.gives_the_rest_of(block.cell)]
    code += [home.shown for home in master.homes.values() if home.has_marked_solution and home.is_definition]
    data = [block.shown for block in blocks if block in master.needed and not block.is_definition]
    return "\n".join([*code, *data, *(cell.text for cell in master.cells if cell.mark == "given")])
