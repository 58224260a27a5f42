"""One student's code for one problem, held in memory."""

import re

import msgspec
from msgspec import Struct

from grader.system.digest import sha256


class Submission(Struct, frozen=True):
    main: str
    # The code cells of a notebook, by name; None for a .py file.
    cells: dict[str, str] | None
    files: dict[str, bytes]
    is_folder: bool = False
    # Where it was read from, which its own code must not be able to reach: classmates are there too.
    origins: list[str] = []
    # Those of a notebook's Markdown and raw cells that could hold code, by name.
    text_cells: dict[str, str] = {}

    @property
    def code_size(self) -> int:
        return len(self.files[self.main]) if self.cells is None else sum(map(len, self.cells.values()))

    def hash(self) -> str:
        """Of a lone script, the SHA-256 of the file."""
        if self.cells is None and len(self.files) == 1:
            return sha256(self.files[self.main]).hex()
        parts: list[object] = [self.cells, sorted(self.files.items())]
        if self.text_cells:
            parts.append(self.text_cells)
        return sha256(msgspec.msgpack.encode(parts)).hex()

    def line(self, name: str, number: int) -> tuple[str, str] | None:
        """The file's true name and the line's text, if a worker's name for a file is one of the student's."""
        cells = (self.cells or {}) | self.text_cells
        for known in (*cells, *self.files):
            if name.replace("\\", "/") == known or name == known.encode("ascii", "backslashreplace").decode():
                text = cells[known] if known in cells else self.files[known].decode("utf-8-sig", "replace")
                return known, "".join(re.split(r"\r\n?|\n", text)[max(number - 1, 0) : number]).strip()[:300]
        return None
