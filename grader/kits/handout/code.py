"""Writes out each code cell: the blocks that students get, the starters, and the comments and magics that are safe."""

import ast
import re
from itertools import groupby

from grader.kits.handout.blocks import Block, CodeCell
from grader.kits.handout.cells import MARK
from grader.kits.handout.master import Master
from grader.kits.handout.omissions import Omission, Why
from grader.kits.handout.sorting import Sorting
from grader.kits.secrets import Answers, spelt
from grader.source.notebooks.magics import WRAPPERS
from grader.source.sameness import does_nothing

_LIKE_CODE = re.compile(
    r"^[#\s]*((def|class) \w+ ?[(:]|return\b.*[-+*/(\[]|return \w+$|assert |(for|if|while) .*:$"
    r"|[\w.\[\]]+(, *\w+)* *[-+*/]?=[^=]|[\w.]+\(.*\)$)",
    re.MULTILINE,
)
_TELLS = re.compile(r"\b(solutions?|rubric|hidden (test|case)s?|secret)\b|\banswers? *(:|=|is\b)", re.IGNORECASE)
_GAP = "# Write your code here."


def is_unread(cell: CodeCell, master: Master) -> bool:
    """Whether it holds Python that is not among its blocks: a syntax error, `%%timeit` or a module that it writes."""
    if "given" in cell.marks:
        return False
    magic = re.search(r"^%%(\w+)(.*)", cell.cell.text, re.MULTILINE)
    if magic and magic[1] not in WRAPPERS:
        is_python = magic[1].startswith(("timeit", "python", "script")) or magic[2].strip().endswith(".py")
        return is_python and not (master.is_marked_up and not re.search(_any_of(master.graded), cell.cell.text))
    return any(skipped.spot[0] == f"cell {cell.number}" for skipped in master.program.skipped)


def _any_of(names: list[str] | set[str]) -> str:
    return rf"\b({'|'.join(sorted(names))})\b" if names else r"(?!)"


def is_telling(text: str, answers: Answers) -> bool:
    """For a comment or a docstring."""
    return bool(_LIKE_CODE.search(text) or _TELLS.search(text) or answers.first_in(text))


class CellWriter:
    def __init__(self, sorting: Sorting, starters: dict[Block, str]) -> None:
        self.sorting, self.starters = sorting, starters
        self.master, self.answers = sorting.master, sorting.telling.answers
        self._absent = _any_of(sorting.absent_names())

    def text_of(self, cell: CodeCell) -> str:
        """Empty if nothing of it goes out."""
        if is_unread(cell, self.master):
            self._omit(cell, 0, Why.MARKED if "private" in cell.marks else Why.UNREAD)
            return "\n".join(self.starters[block] for block in cell.blocks if block in self.starters)
        lines = [None if mark in ("private", "solution") else line for line, mark in zip(cell.shown, cell.marks)]
        for block in cell.blocks:
            self._write_block(block, lines)
        self._sift_comments(cell, lines)
        self._sift_magics(cell, lines)
        for block in cell.blocks:
            if starter := self.starters.get(block):
                lines[block.first - 1] = starter if starter not in lines else None
                lines = [None if line == _GAP else line for line in lines]
        kept = [MARK.sub("", line).rstrip() if MARK.search(line) else line for line in lines if line is not None]
        text = re.sub(r"\n{4,}", "\n\n\n", "\n".join(kept)).strip("\n")
        if not text.strip() or re.fullmatch(r"%%.*", text):
            return _GAP if cell.cell.mark == "solution" else ""
        return text

    def _omit(self, cell: CodeCell, index: int, why: Why) -> None:
        self.master.omissions.append(Omission(cell.number, index + 1, why, "\n".join(cell.lines[index:])))

    def _write_block(self, block: Block, lines: list[str | None]) -> None:
        why = self.sorting.left_out.get(block)
        if not why and block.mark != "given" and not block.has_markers:
            if does_nothing(block.statement) and is_telling(block.text, self.answers):
                why = Why.COMMENT
            else:
                self._sift_last_comment(block, lines)
        if why:
            self._omit(block.cell, block.first - 1, why)
            end = block.last
            while end < len(lines) and block.cell.lines[end].startswith((" ", "\t")):  # comments that end its body
                end += 1
            lines[block.first - 1 : end] = [None] * (end - block.first + 1)

    def _sift_last_comment(self, block: Block, lines: list[str | None]) -> None:
        line = block.cell.lines[block.last - 1].encode()
        end = max(step.statement.end_col_offset or 0 for step in block.steps)
        comment = line[end:].decode(errors="replace").strip()
        if end and comment.startswith("#") and self._is_unsafe(comment, block.cell):
            lines[block.last - 1] = line[:end].decode()
            self.master.omissions.append(Omission(block.cell.number, block.last, Why.COMMENT, comment))

    def _is_unsafe(self, comment: str, cell: CodeCell) -> bool:
        if self.master.is_marked_up:
            return bool(
                self.answers.first_in(comment) or re.search(rf"(def|class) {_any_of(self.master.graded)}", comment)
            )
        if any(map(self.sorting.telling.is_about_value, cell.blocks)):
            return True
        return is_telling(comment, self.answers) or bool(re.search(self._absent, comment) and "_" in comment)

    def _sift_comments(self, cell: CodeCell, lines: list[str | None]) -> None:
        """Each run of comment lines goes or stays whole."""
        in_text = {
            line
            for block in cell.blocks
            for node in block.nodes
            if isinstance(node, ast.Constant | ast.JoinedStr)
            for line in range(node.lineno, node.end_lineno or 0)
        }

        def is_comment(index: int) -> bool:
            line = lines[index]
            is_ours = line != cell.lines[index] or cell.marks[index] == "given"
            return line is not None and not is_ours and line.lstrip().startswith("#") and index not in in_text

        for run in [list(run) for found, run in groupby(range(len(lines)), is_comment) if found]:
            comment = "\n".join(cell.lines[index] for index in run)
            is_attached = self._describes_what_stays(cell, run[-1] + 1)
            if is_attached or self._is_unsafe(comment, cell):
                lines[run[0] : run[-1] + 1] = [None] * len(run)
                if not is_attached or not cell.blocks:
                    self._omit(cell, run[0], Why.COMMENT)

    def _describes_what_stays(self, cell: CodeCell, line: int) -> bool:
        """A comment goes with the code that follows it or, at the end of a cell, with the code before it."""
        if not cell.blocks:
            return not self.master.is_marked_up and not any(text.startswith(("%", "!")) for text in cell.lines)
        block = next((each for each in cell.blocks if each.last > line), cell.blocks[-1])
        if self.master.is_marked_up and (block in self.master.solutions or block.mark or block.has_markers):
            return False  # it tells students what to write
        return block in self.sorting.left_out

    def _sift_magics(self, cell: CodeCell, lines: list[str | None]) -> None:
        """The lines that are neither statements nor comments, such as `%timeit f(x)` and the body of `%%bash`."""
        in_blocks = {index for block in cell.blocks for index in range(block.first - 1, block.last)}
        for index, line in enumerate(lines):
            if index in in_blocks or not line or cell.marks[index] == "given" or line.lstrip().startswith("#"):
                continue
            if why := self._magic_tells(line):
                self._omit(cell, index, why)
                lines[index] = None

    def _magic_tells(self, line: str) -> Why | None:
        if self.answers.first_in(line):
            return Why.HIDDEN_CASE
        if not line.startswith("%timeit"):
            return None
        if re.search(self._absent, line):
            return Why.DEPENDS
        return None if any(f" {name} " in spelt(line) for name in self.master.graded) else Why.UNREAD
