"""Tells a script from a notebook by what is in it, and both from files that are not code."""

import re

import msgspec

from grader.source.notebooks import ipynb
from grader.source.notebooks.ipynb import Notebook

MAX_CODE_BYTES = 1_000_000
# Stored outputs make a notebook far larger than its code.
MAX_NOTEBOOK_BYTES = 50_000_000

_NOT_PYTHON = {
    b"%PDF": "a PDF, not Python code",
    b"PK\x03\x04": "a zip or Word file, not Python code",
    b"\xd0\xcf\x11\xe0": "a Word file, not Python code",
    b"{\\rtf": "rich text; save it as plain text",
    b"\xff\xfe": "saved as UTF-16, which Python cannot run; save it as UTF-8",
    b"\xfe\xff": "saved as UTF-16, which Python cannot run; save it as UTF-8",
    b"<!DOCTYPE": "a web page, not Python code",
}


class Unreadable(Exception):
    """The student's file holds no code that could be run. The message says why."""


def is_lfs_pointer(data: bytes) -> bool:
    """Whether Git LFS left this in the place of a file that it did not fetch."""
    return data.startswith(b"version https://git-lfs.")


def looks_like_code(data: bytes) -> bool:
    """For a file whose name says nothing: whether it is a notebook, or text with a definition."""
    if data.lstrip().startswith(b"{"):
        return b'"cell_type"' in data
    is_text = b"\0" not in data and not data.startswith(tuple(_NOT_PYTHON))
    return is_text and bool(re.search(rb"^(\xef\xbb\xbf)?(def \w+ ?\(|class \w+[(:])", data, re.MULTILINE))


def read_code(name: str, data: bytes) -> dict[str, str] | None:
    """A notebook's code cells, or None for a script. Raises Unreadable if it is neither."""
    notebook = read_notebook(name, data)
    return notebook.code if notebook else None


def read_notebook(name: str, data: bytes) -> Notebook | None:
    """None for a script. Raises Unreadable if the file is neither."""
    data = data.removeprefix(b"\xef\xbb\xbf")
    for start, kind in _NOT_PYTHON.items():
        if data.startswith(start):
            raise Unreadable(f"{name} is {kind}")
    if b"\0" in data:
        raise Unreadable(f"{name} holds zero bytes, as UTF-16 or a binary file does; save it as UTF-8 text")
    notebook, size = None, len(data)
    # People rename notebooks to .py, and scripts to .ipynb; what is inside decides.
    is_json = data.lstrip().startswith(b"{")
    if is_json + name.lower().endswith(".ipynb") + (b'"cell_type"' in data) >= 2:
        try:
            notebook = ipynb.decode(data)
        except (msgspec.MsgspecError, ValueError, RecursionError) as error:
            raise Unreadable(f"{name} is not a whole notebook ({error}); save it again") from None
        size = sum(map(len, notebook.code.values()))
    if size > MAX_CODE_BYTES:
        raise Unreadable(f"{name} has more than {MAX_CODE_BYTES:,} bytes of code, which is the limit")
    return notebook
