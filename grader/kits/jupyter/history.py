"""Turns the cells that a kernel has run into a notebook that gives one part as it now stands there."""

from pathlib import Path

from grader.source.needs.certainty import is_beyond_reach
from grader.source.needs.plan import Plan
from grader.source.needs.steps import Step
from grader.source.notebooks.in_place import FilesBeside, notebook_steps
from grader.source.notebooks.magics import WRAPPERS
from grader.source.notebooks.markers import first_line
from grader.source.parsing import MAX_REPAIRS, parse_file


def as_it_stands(cells: list[str], failures: dict[int, int], names: list[str], folder: Path) -> dict[str, str]:
    """Cells by execution count, with blank lines for earlier drafts, demonstrations and all that did not run."""
    sources = {f"cell {count}": text.replace("\r\n", "\n") for count, text in enumerate(cells, 1)}
    program = parse_file("", b"", sources, repairs=MAX_REPAIRS, files=FilesBeside(folder))
    stops = {f"cell {count}": line for count, line in failures.items()}
    program.statements = [
        (cell, statement)
        for cell, statement in program.statements
        if cell not in stops or (statement.end_lineno or 0) < stops[cell]
    ]
    kept: dict[str, set[int]] = {name: set() for name in sources}
    whole = {
        (cell, line): each for cell, each in program.statements for line in _lines(first_line(each), each.end_lineno)
    }
    for step in _bearing_on(notebook_steps(program), names):
        statement = whole[step.spot]  # which is the guard, for a step under one
        kept[step.file].update(_lines(first_line(statement), statement.end_lineno))
    return {name: _only(sources[name], lines) for name, lines in kept.items()}


def _lines(first: int, last: int | None) -> range:
    return range(first, (last or first) + 1)


def _bearing_on(steps: list[Step], names: list[str]) -> list[Step]:
    """The steps that are needed, and those that the grader would try on a failure since they reach the same data."""
    plan = Plan(steps, names, is_notebook=True, has_modules=False)
    selection, doubtful = plan.selection, []
    if not plan.is_certain:
        users = selection.with_callers(set(names))
        for place in sorted(plan.whole - plan.needed):
            step = steps[place]
            is_call = not step.usage.binds and users.isdisjoint(step.usage.reads)
            if is_call and not is_beyond_reach(selection, [step]):
                doubtful.append(place)
    selection.add(doubtful)
    return selection.chosen_steps()


def _only(cell: str, numbers: set[int]) -> str:
    if not numbers:
        return ""
    lines = cell.split("\n")[: max(numbers)]
    magics = tuple(f"%%{name}" for name in WRAPPERS)
    return "\n".join(
        line if number in numbers or line.startswith(magics) else "" for number, line in enumerate(lines, 1)
    )
