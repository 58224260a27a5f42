"""Where statements begin, in text that Python's own tokenizer would refuse."""

import re

_MARKS = r"""\\.?|"{3}|'{3}|["'#()\[\]{}]|(?<![-=!<>+*/%&|^@:])=\s*(?=%\s*\w|!)"""


class Scanner:
    """Is fed one line after another."""

    def __init__(self) -> None:
        # What would close the string that is open, if one is.
        self.quote = ""
        self.depth = 0
        self.is_continued = False
        # Whether the last line ended in a comment.
        self.has_comment = False

    @property
    def is_open(self) -> bool:
        """Whether the next line is more of the same statement."""
        return bool(self.quote or self.depth or self.is_continued)

    def feed(self, line: str) -> int | None:
        """Stops at a magic or shell command that is assigned, as in `x = !ls`, and returns its column."""
        self.is_continued = self.has_comment = False
        for found in re.finditer(_MARKS, line):
            mark = found[0]
            if mark == "\\":
                self.is_continued = True
            elif self.quote:
                if mark.startswith(self.quote):
                    self.quote = ""
            elif mark == "#":
                self.has_comment = True
                break
            elif mark[0] == "=" and not self.depth:
                return found.end()
            else:
                self._open_or_close(mark)
        if len(self.quote) == 1 and not self.is_continued:
            self.quote = ""
        return None

    def _open_or_close(self, mark: str) -> None:
        if mark[0] in "\"'":
            self.quote = mark
        elif mark in "([{":
            self.depth += 1
        elif mark in ")]}":
            self.depth = max(self.depth - 1, 0)


def margin_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def first_code_line(lines: list[str]) -> int | None:
    """The index of the first line that is neither empty nor a comment."""
    return next((index for index, line in enumerate(lines) if line.lstrip()[:1] not in ("", "#")), None)


def end_of_command(lines: list[str], start: int) -> int:
    """The index after a magic or shell command, which only a backslash continues."""
    end = start + 1
    while end < len(lines) and lines[end - 1].endswith("\\"):
        end += 1
    return end
