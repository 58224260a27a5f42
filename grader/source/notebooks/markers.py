"""The comments with which Otter and nbgrader mark solutions and hidden tests, and what students get in their place."""

import ast
import re

_REGION = r"(BEGIN|END)[ _]+(SOLUTION|HIDDEN[ _]+TESTS?|IGNORE|MARK[ _]+SCHEME)\b"
_IN_CODE = re.compile(rf"#[#\s]*{_REGION}", re.IGNORECASE)
_IN_TEXT = re.compile(rf"^\W*{_REGION}(?: NO PROMPT)?\W*$", re.IGNORECASE)
_DROPPED_LINE = re.compile(r"# ?(SOLUTION NO PROMPT|BEGIN PROMPT|END PROMPT|SEED|IGNORE)\s*$")
_SOLUTION_LINE = re.compile(r"# ?SOLUTION\s*$")
_ASSIGNED = re.compile(r"\s*[\w.]+(\[[^=]*\])*(\s*,\s*[\w.]+)*\s*=(?!=)")


class UnmatchedEnd(Exception):
    """A region ends on this line, and nothing says where it begins."""

    def __init__(self, line: int) -> None:
        self.line = line


def code_for_students(lines: list[str]) -> list[str | None]:
    """Each line as students get it, or None. A region that is never ended runs to the end of the cell."""
    shown: list[str | None] = []
    for line, outside in zip(lines, _outside_regions(lines, _IN_CODE)):
        margin = line[: len(line) - len(line.lstrip())]
        if outside is None or _DROPPED_LINE.search(line):
            shown.append(None)
        elif not outside:
            shown.append(f"{margin}raise NotImplementedError" if margin else "# Write your code here.")
        elif _SOLUTION_LINE.search(line):
            assigned = _ASSIGNED.match(line)
            shown.append(f"{assigned[0]} ..." if assigned else f"{margin}...")
        else:
            shown.append(line)
    return shown


def solution_lines(lines: list[str]) -> list[bool]:
    """Whether each line is marked as a solution, and not as a seed, a hidden test or the like."""
    found, regions = [], list[str]()
    for line in lines:
        if marker := _IN_CODE.search(line):
            regions = [*regions, marker[2].upper()] if marker[1].upper() == "BEGIN" else regions[:-1]
        found.append("SOLUTION" in regions or bool(_SOLUTION_LINE.search(line.replace(" NO PROMPT", ""))))
    return found


def text_for_students(text: str, placeholder: str) -> str:
    lines = text.split("\n")
    places = zip(lines, _outside_regions(lines, _IN_TEXT))
    return "\n".join(line if outside else placeholder for line, outside in places if outside is not None)


def _outside_regions(lines: list[str], marker: re.Pattern[str]) -> list[bool | None]:
    """True outside a region, False where one begins that students are to fill, and None for the rest of any."""
    places: list[bool | None] = []
    depth = 0
    for number, line in enumerate(lines, 1):
        if not (found := marker.search(line)):
            places.append(None if depth else True)
        elif found[1].upper() == "BEGIN":
            is_gap = not depth and found[2].upper() == "SOLUTION" and "NO PROMPT" not in line.upper()
            places.append(False if is_gap else None)
            depth += 1
        elif depth:
            places.append(None)
            depth -= 1
        else:
            raise UnmatchedEnd(number)
    return places


def first_line(statement: ast.stmt) -> int:
    return min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])


def scaffold(cell: str, definition: ast.stmt) -> str | None:
    """A definition less the solution that is marked inside it. None unless that leaves a definition with gaps."""
    lines = cell.split("\n")
    try:
        shown = code_for_students(lines)
    except UnmatchedEnd:
        return None
    start, end = first_line(definition) - 1, definition.end_lineno or 0
    while end < len(lines) and lines[end].startswith((" ", "\t")):
        end += 1
    text = "".join(f"{line}\n" for line in shown[start:end] if line is not None)
    if shown[start] != lines[start] or not any(re.search(r"#.*SOLUTION", line, re.I) for line in lines[start:end]):
        return None
    try:
        (parsed,) = ast.parse(text).body
    except (SyntaxError, ValueError):
        return None
    return None if ast.dump(parsed) == ast.dump(definition) else text
