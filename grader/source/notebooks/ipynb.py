"""The cells of an .ipynb file, in nbformat 4 or 3."""

import re

import msgspec
from msgspec import Struct

from grader.values import clean

# For all the text cells of one notebook together.
MAX_TEXT_CHARACTERS = 200_000


class Notebook(Struct, frozen=True):
    """Cells by name. "cell 3" is the third, counting cells of every kind."""

    code: dict[str, str]
    # Only the Markdown and raw cells that could hold code.
    text: dict[str, str]


class _Cell(Struct):
    cell_type: str
    source: str | list[str] = ""
    # Where version 3 has a code cell's source.
    input: str | list[str] = ""


class _Sheet(Struct):
    """A version 4 notebook, or one worksheet of version 3."""

    cells: list[_Cell]


class _Version3(Struct):
    worksheets: list[_Sheet]


def cells_of(data: bytes) -> list[tuple[str, str]]:
    """Each cell's kind and text. Raises what json and msgspec do for a file that is not a notebook."""
    import json  # which, unlike msgspec, reads the NaN that plots leave in a notebook's outputs

    document = json.loads(data)
    if isinstance(document, dict) and "worksheets" in document and "cells" not in document:
        cells = [cell for sheet in msgspec.convert(document, _Version3).worksheets for cell in sheet.cells]
    else:
        cells = msgspec.convert(document, _Sheet).cells
    return [(cell.cell_type, re.sub(r"\r\n?", "\n", clean("".join(cell.source or cell.input)))) for cell in cells]


def decode(data: bytes) -> Notebook:
    """Raises as `cells_of` does."""
    notebook, room = Notebook({}, {}), MAX_TEXT_CHARACTERS
    for number, (kind, source) in enumerate(cells_of(data), 1):
        if kind == "code":
            notebook.code[f"cell {number}"] = source
        elif len(source) <= room and could_hold_code(source):
            notebook.text[f"cell {number}"] = source
            room -= len(source)
    return notebook


def encode(cells: dict[str, str]) -> bytes:
    """A notebook with only these code cells."""
    return msgspec.json.encode(_Sheet([_Cell("code", source) for source in cells.values()]))


def could_hold_code(text: str) -> bool:
    """Whether a text cell has something like a definition in it."""
    return bool(re.search(r"\b(def|class)\s+\w+\s*[(:]|=\s*lambda\b", text))
