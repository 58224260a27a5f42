"""Line numbers in a reference. A notebook is compiled as one file, so there a line's number includes its cell's."""

import os

LINES_PER_CELL = 100_000


def is_notebook(path: str | os.PathLike[str]) -> bool:
    return os.fspath(path).lower().endswith(".ipynb")


def line_name(path: str | os.PathLike[str], number: int) -> str:
    """As in "line 7" or "cell 3, line 2"."""
    cell, line = divmod(number, LINES_PER_CELL)
    return f"cell {cell}, line {line}" if is_notebook(path) and cell else f"line {number}"


def place_name(path: str | os.PathLike[str], number: int) -> str:
    """As in "hw1.py:7" or "hw1.ipynb, cell 3, line 2"."""
    return f"{path}, {line_name(path, number)}" if is_notebook(path) else f"{path}:{number}"
