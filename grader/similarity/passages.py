"""The code to show for one side of a pair, with the shared lines marked."""

from collections.abc import Collection

from grader.records.comparison import Passage
from grader.similarity.answers import Found
from grader.similarity.code import Code
from grader.similarity.graph import Step
from grader.similarity.wording import lines_of
from grader.source.notebooks.markers import first_line

MAX_LINES = 600
MAX_WIDTH = 300


def passages_of(parts: list[Found], shared: Collection[int]) -> list[Passage]:
    """Each top-level statement that has a step of these answers. `shared` are the far shapes to mark."""
    by_code: dict[Code, dict[Step, tuple[int, int]]] = {}
    for found in parts:
        if found.code:
            by_code.setdefault(found.code, {}).update(found.shapes)
    return [passage for code, shapes in by_code.items() for passage in _passages(code, shapes, shared)]


def _passages(code: Code, shapes: dict[Step, tuple[int, int]], shared: Collection[int]) -> list[Passage]:
    used, marked = set[tuple[str, int]](), set[tuple[str, int]]()
    for step, (_, far) in shapes.items():
        lines = lines_of(step)
        used.update(lines)
        if far in shared:
            marked.update(lines)
    shown: dict[str, set[int]] = {}
    for file, statement in code.statements:
        numbers = range(first_line(statement), (statement.end_lineno or statement.lineno) + 1)
        if any((file, number) in used for number in numbers):
            shown.setdefault(file, set()).update(numbers)
    passages, room = [], MAX_LINES
    for file, wanted in shown.items():
        texts = {number: code.text_at((file, number)) for number in sorted(wanted)[:room]}
        rows = [(number, _cut(text), (file, number) in marked) for number, text in texts.items()]
        room -= len(rows)
        if rows:
            passages.append(Passage(file, rows, left_off=len(wanted) - len(rows)))
    return passages


def _cut(text: str) -> str:
    return text.rstrip() if len(text) <= MAX_WIDTH else f"{text[:MAX_WIDTH]}…"
