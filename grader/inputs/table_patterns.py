"""The patterns in a table that mistakes depend on, such as one group, ties, duplicates and missing values."""

from collections.abc import Callable
from typing import Any

from grader.inputs.base import Input
from grader.inputs.bounded import Bounded
from grader.inputs.container import topped_up
from grader.inputs.drawing import Drawing
from grader.inputs.profiles import Profile
from grader.values.data import TableArgument

Columns = dict[str, list[Any]]
# In each of these, a kind that is listed twice turns up twice as often.
_KINDS = ("plain", "plain", "few groups", "few groups", "distinct", "distinct", "distinct", "ties", "ties")
_KINDS_OF_ALL = (*_KINDS, "one group", "duplicates", "duplicates", "boundaries", "boundaries")
_MISSING = ("none",) * 8 + ("some", "some", "some", "one", "one", "first", "last", "run", "group", "all")


def drawn_columns(declared: dict[str, Input], rows: int, drawing: Drawing) -> Columns:
    """With the pattern that is due. `declared` is as the spec has it, with each column's `missing`."""
    if not rows:
        return {name: [] for name in declared}
    is_ordinary = drawing.profile is Profile.ORDINARY
    kind = drawing.in_turn(("table", is_ordinary), _KINDS if is_ordinary else _KINDS_OF_ALL)
    columns = {name: _column(name, each, kind, rows, drawing.for_items(name)) for name, each in declared.items()}
    for name in (name for name, each in declared.items() if each.missing):
        for place in missing_places(columns, name, declared, drawing.at(name)):
            columns[name][place] = None
    if kind == "duplicates":
        places = drawing.resampled(range(max(1, rows * 2 // 3)), rows)
        columns = {name: [cells[place] for place in places] for name, cells in columns.items()}
    return columns


def _column(name: str, declared: Input, kind: str, rows: int, drawing: Drawing) -> list[Any]:
    cells = declared.draw_many(rows, drawing)
    if (shared := _namesake(name, declared, drawing)) and not drawing.one_in(4):
        cells = _mixed(cells, shared, drawing.one_of((0.5, 0.8, 1)), drawing)
    is_group = not declared.has_reals()
    if kind == "distinct":
        different = topped_up(cells, rows, declared, drawing)
        return different + cells[len(different) :]
    if kind == "one group" and is_group and (not isinstance(declared, Bounded) or drawing.one_in(2)):
        return cells[:1] * rows
    if (kind == "few groups" and is_group) or (kind == "ties" and isinstance(declared, Bounded)):
        return drawing.resampled(drawing.resampled(cells, max(2, rows // 3)), rows)
    if kind == "boundaries" and isinstance(declared, Bounded):
        low, high = declared.limits(drawing.known)
        edges = [type(low)(each) for each in drawing.clues.thresholds_within(low, high)]
        return _mixed(cells, edges or [low, high], 0.4, drawing)
    return cells


def _mixed(cells: list[Any], others: list[Any], share: float, drawing: Drawing) -> list[Any]:
    chances = drawing.randomness.filler().random_sample(len(cells))
    picks = drawing.resampled(others, len(cells))
    return [pick if chance < share else cell for cell, pick, chance in zip(cells, picks, chances)]


def _namesake(name: str, declared: Input, drawing: Drawing) -> list[Any]:
    """The values in an earlier table's column of this name, so that the two have keys to merge on."""
    tables = [each for each in drawing.known.values() if isinstance(each, TableArgument) and name in each.contents]
    cells = [cell for table in tables for cell in table.contents[name] if cell is not None]
    is_alike = cells and type(cells[0]) is type(declared.draw(drawing))
    return [declared.fit(cell, drawing) for cell in cells[:100]] if is_alike else []


def missing_places(columns: Columns, name: str, declared: dict[str, Input], drawing: Drawing) -> list[int]:
    rows, groups = len(columns[name]), [key for key, each in declared.items() if not each.has_reals() and key != name]
    row = drawing.integer(0, rows - 1)

    def of_one_group() -> list[int]:
        keys = columns[drawing.one_of(groups) if groups else name]
        return [place for place, key in enumerate(keys) if key == keys[row]]

    makers: dict[str, Callable[[], list[int]]] = {
        "none": list,
        "some": lambda: drawing.resampled(range(rows), rows // 3 + 1),
        "one": lambda: [row],
        "first": lambda: [0],
        "last": lambda: [rows - 1],
        "run": lambda: list(range(row, min(rows, row + 3))),
        "group": of_one_group,
        "all": lambda: list(range(rows)),
    }
    return makers[drawing.in_turn("missing", _MISSING)]()
