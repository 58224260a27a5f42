"""The reference's cells, with what the instructor has said of each; and the file that a handout's cells make."""

import json
import re
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from grader.errors import GradeError
from grader.values import clean

# A `solution` cell is for students to fill.
Mark = Literal["given", "private", "solution", ""]
MARK = re.compile(r"(?:#|<!--)\s*grade:\s*(\w*)\s*(?:-->)?[ \t]*$", re.MULTILINE | re.IGNORECASE)

_TAGS: dict[Mark, set[str]] = {
    "private": {"private", "hidden", "hide", "remove-cell", "remove_cell"},
    "solution": {"solution", "solutions", "answer"},
    "given": {"given"},
}
_OTTER_BLOCK = re.compile(
    r"(?:```otter\s*)?#\s+(?:(begin|end)\s+(question|prompt|solution|tests)|assignment\s+config)", re.I
)
_OTTER_PRIVATE = re.compile(r"#+ *(hidden( test)?|ignore) *#* *$|#+ *test *#+ *$|.*#\s*begin\s*test\s*config", re.I)


class Cell(Struct):
    kind: str = msgspec.field(name="cell_type")
    source: str | list[str] = ""
    metadata: dict[str, Any] = {}
    attachments: dict[str, Any] | None = None
    # Its place in the reference, from 1; 0 for one of ours.
    number: int = 0
    mark: Mark = ""

    @property
    def text(self) -> str:
        return "".join(self.source)

    @property
    def is_code(self) -> bool:
        return self.kind == "code"


class _Notebook(Struct):
    cells: list[Cell]


def read_cells(path: Path) -> list[Cell]:
    """Less those that only configure Otter."""
    try:
        cells = msgspec.convert(json.loads(path.read_bytes()), _Notebook).cells
    except (ValueError, msgspec.MsgspecError):
        raise GradeError(f"a handout is made from nbformat 4; open {path} in Jupyter and save it again") from None
    kept, blocks = [], set[str]()
    for number, cell in enumerate(cells, 1):
        cell.number, cell.source = number, re.sub(r"\r\n?", "\n", clean(cell.text))
        is_raw = cell.kind == "raw" or cell.text.startswith("```otter")
        if is_raw and (boundary := _OTTER_BLOCK.match(cell.text)):
            block = (boundary[2] or "").lower()
            blocks = blocks | {block} if (boundary[1] or "").lower() == "begin" else blocks - {block}
        else:
            cell.mark = _mark_of(cell, blocks)
            kept.append(cell)
    return kept


def _mark_of(cell: Cell, otter_blocks: set[str]) -> Mark:
    tags = {str(tag).lower() for tag in cell.metadata.get("tags") or ()}
    if not cell.is_code:
        tags.update(word.lower() for word in MARK.findall(cell.text))
    if mark := next((mark for mark, words in _TAGS.items() if tags & words), None):
        return mark
    if "tests" in otter_blocks or (cell.is_code and _OTTER_PRIVATE.match(cell.text.lstrip().partition("\n")[0])):
        return "private"
    if "solution" in otter_blocks or (cell.metadata.get("nbgrader") or {}).get("solution"):
        return "solution"
    return ""


def notebook_file(cells: list[Cell]) -> bytes:
    """Only the cells' text and the pictures that it shows are written, so no output or metadata can go with them."""
    written = []
    for index, cell in enumerate(cells, 1):
        entry: dict[str, Any] = {"cell_type": cell.kind, "id": f"cell-{index}", "metadata": {}}
        if cell.is_code:
            entry |= {"execution_count": None, "outputs": []}
        elif pictures := {name: each for name, each in (cell.attachments or {}).items() if _shows(cell, name)}:
            entry["attachments"] = pictures
        written.append(entry | {"source": cell.text.splitlines(keepends=True)})
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    notebook = {"cells": written, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"


def _shows(cell: Cell, attachment: str) -> bool:
    return f"attachment:{attachment}" in cell.text.replace("%20", " ")
