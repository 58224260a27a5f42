"""Reads "Grade can be changed" in a Moodle worksheet, in any language."""

import re

from grader.errors import GradeError
from grader.reports.gradebooks.sheet import Row, Sheet
from grader.reports.text import folded

_YES_AND_NO = (
    "yes/no ja/nein oui/non sí/no sì/no si/no sim/não ja/nee ja/nej ja/nei já/nei kyllä/ei jah/ei tak/nie ano/ne "
    "áno/nie igen/nem da/nu da/ne taip/ne jā/nē po/jo bai/ez evet/hayır bəli/xeyr ya/tidak oo/hindi ndiyo/hapana "
    "có/không да/нет так/ні да/не ναι/όχι иә/жоқ כן/לא نعم/لا بله/خیر بله/نه हाँ/नहीं হ্যাঁ/না ใช่/ไม่ ใช่/ไม่ใช่ "
    "是/否 はい/いいえ 예/아니오 예/아니요 네/아니요 true/false"
)
_YES, _NO = (set(words) for words in zip(*(folded(pair).split("/") for pair in _YES_AND_NO.split())))


def read_locks(sheet: Sheet, rows: list[Row], grade: int, *, is_english: bool) -> tuple[set[Row], list[str]]:
    """The rows that are locked, and any remark. Raises GradeError if some are and it cannot be told which."""
    column = next(iter(sheet.find("grade can be changed")), None) if is_english else _position(rows, grade)
    if column is None:
        return set(), []
    answers = {row: folded(row[column]) for row in rows if row[column]}
    words = set(answers.values())
    unknown = words - _YES - _NO
    if words & _YES:
        return {row for row, word in answers.items() if word not in _YES}, []
    if len(unknown) > 1:
        raise GradeError(
            f"`{sheet.titles[column]}` in {sheet.path} seems to say which grades are locked, but which of "
            f"{', '.join(sorted(unknown)[:5])} means so is not known; download the worksheet with Moodle set to English"
        )
    if unknown and not words & _NO:
        return set(), [
            f"Every row has `{min(unknown)}` under `{sheet.titles[column]}`, which was taken to mean not locked."
        ]
    return {row for row, word in answers.items() if word in _NO}, []


def _position(rows: list[Row], grade: int) -> int | None:
    """After the maximum there may be a workflow state. Then comes this column, and then a date or a dash."""
    of_words = []
    for column in (grade + 2, grade + 3):
        cells = {folded(row[column]) for row in rows} - {""}
        if not cells or any(re.search(r"\d|^-$", cell) for cell in cells):
            break
        of_words.append(column)
        if cells & (_YES | _NO):
            break
    return of_words[-1] if of_words else None
