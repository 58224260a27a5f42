"""The code to show for one side of a pair, with the shared lines marked."""

from collections.abc import Collection

from grader.records.comparison import Passage
from grader.similarity.answers import Found
from grader.source.notebooks.markers import first_line

MAX_LINES = 600
MAX_WIDTH = 300


def passages_of(found: Found, shared: Collection[int]) -> list[Passage]:
    """Each top-level statement that has a step of the answer. `shared` are the far shapes to mark."""
    if not found.code:
        return []
    used, marked = set[tuple[str, int]](), set[tuple[str, int]]()
    for step, (_, far) in found.shapes.items():
        lines = [*step.lines, *(line for each in step.inputs if not each.inputs for line in each.lines)]
        used.update(lines)
        if far in shared:
            marked.update(lines)
    shown: dict[str, set[int]] = {}
    for file, statement in found.code.statements:
        numbers = range(first_line(statement), (statement.end_lineno or statement.lineno) + 1)
        if any((file, number) in used for number in numbers):
            shown.setdefault(file, set()).update(numbers)
    passages, room = [], MAX_LINES
    for file, wanted in shown.items():
        texts = {number: found.code.text_at((file, number)) for number in sorted(wanted)[:room]}
        rows = [(number, _cut(text), (file, number) in marked) for number, text in texts.items()]
        room -= len(rows)
        if rows:
            passages.append(Passage(file, rows, left_off=len(wanted) - len(rows)))
    return passages


def _cut(text: str) -> str:
    return text.rstrip() if len(text) <= MAX_WIDTH else f"{text[:MAX_WIDTH]}…"
