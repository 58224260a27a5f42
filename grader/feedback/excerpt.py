"""The part of a student's code that staff are shown."""

import re

from grader.records.failure import Excerpt, Location
from grader.records.submission import Submission

MOST_LINES, MOST_BEFORE, MOST_CHARACTERS = 40, 25, 160


def excerpt(submission: Submission, place: Location | None) -> Excerpt | None:
    """The function or class that the line is in, or as much around the line as there is room for."""
    if place is None:
        return None
    if place.cell:
        text = (submission.cells or {}).get(f"cell {place.cell}", "")
    else:
        text = submission.files.get(place.file, b"").decode("utf-8-sig", "replace")
    lines, index = re.split(r"\r\n?|\n", text), place.line - 1
    if not text or index >= len(lines):
        return None
    earliest = max(0, index - MOST_BEFORE)
    start = next((each for each in range(index, earliest, -1) if _begins_a_block(lines[each])), earliest)
    is_definition = lines[start].startswith(("def ", "async def ", "class "))
    start = start if is_definition else earliest
    end = min(len(lines), start + MOST_LINES)
    if is_definition:
        end = next((each for each in range(index + 1, end) if _begins_a_block(lines[each])), end)
    while end > index + 1 and not lines[end - 1].strip():
        end -= 1
    return Excerpt(place.file, place.cell, start + 1, [line[:MOST_CHARACTERS].rstrip() for line in lines[start:end]])


def _begins_a_block(line: str) -> bool:
    return line[:1].isidentifier()
