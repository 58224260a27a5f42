"""Scripts in which a comment marks each cell: Jupyter's export, and the `# %%` files of VS Code and jupytext."""

import re
from contextlib import suppress
from itertools import pairwise

from grader.records.places import Skipped, Spot
from grader.source.notebooks.cells import CellReader
from grader.source.notebooks.scanning import Scanner, first_code_line
from grader.source.program import Unparsable, parse_python

_MAX_RAW_PARAGRAPHS = 20
_MARKER = r"# ?(?:In ?\[[\d *]*\]:|%%(?: .*)?|<codecell>)\s*$"
_COMMENTED_MAGIC = r"(\s*)# ((?:\w[\w, ]*= *)?(?:%%?[a-z]|!\w).*)"


def cell_starts(source: str) -> list[int]:
    """The index of each line that marks a cell."""
    if not any(sign in source for sign in ("In[", "In [", "%%", "<codecell>")):
        return []
    lines = source.split("\n")
    starts = [index for index, line in enumerate(lines) if line.startswith("#") and re.match(_MARKER, line)]
    if starts:
        with suppress(Unparsable):
            # A comment in the middle of a function or string divides nothing.
            inside = {
                index for each in parse_python(lines, ("", 1)) for index in range(each.lineno, each.end_lineno or 0)
            }
            return [index for index in starts if index not in inside]
    return starts


def has_magic_calls(source: str) -> bool:
    """Whether it is an export that was made without markers."""
    return "\nget_ipython()." in f"\n{source}"


def read(reader: CellReader, name: str, source: str, starts: list[int]) -> None:
    lines = source.split("\n")
    is_jupytext = any(line.lstrip("# ").startswith("jupytext:") for line in lines[: starts[0]])
    for start, end in pairwise([0, *starts, len(lines)]):
        cell = lines[start:end]
        if is_jupytext and cell and not re.search(r"\[(markdown|md|raw)\]|language=", cell[0]):
            cell = _with_magics(cell)
        elif cell and cell[0].startswith("# In["):
            cell, skipped = _without_raw_cells(cell, (name, start + 1))
            reader.program.skipped += skipped
        reader.add_or_skip(cell, (name, start + 1))


def _without_raw_cells(cell: list[str], start: Spot) -> tuple[list[str], list[Skipped]]:
    """Jupyter puts a raw cell's text one empty line under the cell above, without the two empty lines that end code."""
    tail = "\n".join([*cell[3:], ""]).rpartition("\n\n\n")[2].split("\n")
    if first_code_line(tail) is None:
        return cell, []
    kept, skipped = cell, list[Skipped]()
    for _ in range(_MAX_RAW_PARAGRAPHS):
        try:
            parse_python(kept, start)
            return kept, skipped
        except Unparsable as error:
            cuts = range(error.spot[1] - start[1], max(len(cell) - len(tail), 3), -1)
            cut = next((index for index in cuts if not kept[index - 1] and kept[index][:1].strip()), None)
            # A definition with a slip in it is the student's code.
            if cut is None or any(line.startswith(("def ", "class ")) for line in kept[cut:]):
                break
            kept, skipped = kept[:cut], [Skipped(error.reason, "block", error.spot)]
    return cell, []


def _with_magics(cell: list[str]) -> list[str]:
    """jupytext comments out magics, and puts a second # before a comment that looks like one."""
    scanner, result = Scanner(), []
    for line in cell:
        if not scanner.is_open and (magic := re.match(_COMMENTED_MAGIC, line)):
            result.append(magic[1] + magic[2])
        else:
            scanner.feed(line)
            result.append(line)
    return result
