"""Words that several reports share, and the means to keep students' text as text."""

import re
import unicodedata
from collections import Counter
from contextlib import suppress
from typing import TextIO

from grader.records.failure import Counterexample, ShownTable
from grader.records.result import CaseResult, Result
from grader.reports.change import change_sentence, changed_sources
from grader.reports.transcript import transcript_lines

VERDICTS = {
    "passed": "PASSED",
    "failed": "FAILED",
    "missing": "MISSING",
    "not_graded": "NOT GRADED",
    "unmarked": "UNMARKED",
}
PUBLIC_ONLY = (
    "This covered public cases and practice inputs only, so the points leave out any hidden cases. "
    "Your grade comes from your instructor's own run."
)
# Follows a cell that differs, for where there is no colour.
MARK = "*"
UNCONFINED = "Run without a sandbox."

# Control characters, what reorders or breaks a line, and what XML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: "    " if match[0] == "\t" else ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def as_cell(text: str) -> str:
    """What no spreadsheet takes for a formula."""
    text = one_line(text)
    return "'" + text if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text


def defused(text: str) -> str:
    """Finished lines, in which a CI runner can find no command."""
    text = re.sub(r"(?m)^((?:\s|\x1b\[[\d;]*m)*):(?=:)", r"\1: ", text)
    return text.replace("##[", "## [").replace("##vso[", "## vso[")


def emit(text: str, stream: TextIO, *, raw: bool = False) -> None:
    """Writes what the stream's encoding can hold, spells out the rest, and does not mind a closed pipe."""
    encoding = stream.encoding or "utf-8"
    with suppress(BrokenPipeError):
        stream.write((text if raw else defused(text)).encode(encoding, "backslashreplace").decode(encoding))
        stream.flush()


def points(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def verdict_of(result: Result) -> str:
    """A written answer with less than full marks has not failed anything."""
    return "MARKED" if result.question and result.mark is not None else VERDICTS[result.status]


def score_of(result: Result) -> str:
    return f"{points(result.score) or '-'}/{points(result.max_score)}"


def cell_of(result: Result) -> str:
    """The score, or why there is none to speak of."""
    is_earned = result.status in ("passed", "failed") or result.mark is not None
    return points(result.score) if is_earned and result.score is not None else result.status.replace("_", " ")


def name_of(case: CaseResult) -> str:
    if case.kind == "generated":
        return f"{case.total} {case.name}"
    return f"{case.name} (hidden)" if case.kind == "hidden" else case.name


def heading_of(example: Counterexample) -> str:
    return "Smallest failing input" + ("" if example.complete else " (too long to show in full; --json has all of it)")


def caption_of(table: ShownTable) -> str:
    """Its name, and what is left out of it."""
    caption = table.name if table.role == "input" else f"{table.name}, {table.role}"
    left_out = [
        f"{count:,} more {what}"
        for count, what in ((table.more_rows, "rows"), (table.more_columns, "columns"))
        if count
    ]
    remarks = [f"{' and '.join(left_out)} not shown"] if left_out else [] if table.rows else ["no rows"]
    if any(marked for row in (table.heading, *table.rows) for _, marked in row):
        remarks.append(f"{MARK} differs")
    return f"{caption} ({'; '.join(remarks)})" if remarks else caption


def rows_with_gaps(table: ShownTable) -> list[list[tuple[str, bool]]]:
    """The heading and the rows, with a row of `…` wherever some are left out."""
    rows = list(table.rows)
    for place in reversed(table.gaps):
        rows.insert(place, [("…", False)] * len(table.heading))
    return [table.heading, *rows]


def table_lines(table: ShownTable) -> list[list[tuple[str, bool]]]:
    """The heading and the rows, with each cell padded to its column's width, and starred if it is marked."""
    rows = [[(one_line(text), marked) for text, marked in row] for row in rows_with_gaps(table)]
    rows = rows if any(text for text, _ in table.heading) else rows[1:]
    widths = [max(len(text) for text, _ in column) for column in zip(*rows)]
    return [
        [(f" {text:>{width}}{MARK if marked else ' '}", marked) for (text, marked), width in zip(row, widths)]
        for row in rows
    ]


def _table_text(table: ShownTable) -> list[str]:
    return [one_line(caption_of(table)), *("".join(text for text, _ in row).rstrip() for row in table_lines(table))]


def located(result: Result) -> str:
    """The result's message, with its line if it is about one."""
    return f"{result.location}: {result.message}" if result.location and not result.cases else result.message


def adjustments(result: Result, *, with_lateness: bool = True) -> list[str]:
    """How its score came to differ from what the tests gave, and its marker's comment."""
    lines = []
    if result.mark is not None and result.automatic_score is not None:
        lines.append(
            f"Marked {points(result.mark)} by hand, in place of the automatic {points(result.automatic_score)}."
        )
    if result.changed_since_marked:
        lines.append("The submission has changed since it was marked.")
    if with_lateness and (late := lateness([result])):
        lines.append(late)
    if result.comment:
        lines.append(f"Comment: {result.comment}")
    return lines


def lateness(results: list[Result]) -> str:
    """How late one student's work was, and the sum of these results before and after; empty if it was not."""
    first = results[0]
    if first.flagged_late:
        return "Canvas says LATE; nothing was taken here."
    if not first.days_late or not first.submitted:
        return ""
    days = "1 day" if first.days_late == 1 else f"{first.days_late} days"
    when = f"Handed in {days} late, at {first.submitted[:16].replace('T', ' ')}"
    scored = [each for each in results if each.score is not None]
    if not (taken := sum(each.late_penalty for each in scored)):
        return f"{when}."
    after, most = total_of(scored) or 0, points(sum(each.max_score for each in scored))
    scores = f"{points(after + taken)}/{most} before, {points(after)}/{most} after"
    return f"{when}, which costs {points(first.late_percent)}%: {scores}{' so far' if scored != results else ''}."


def explanation(result: Result, *, hidden: bool = True) -> str:
    """Why a result is not a pass, in plain text."""
    lines = adjustments(result) + ([located(result)] if result.message else [])
    if change := change_sentence(result):
        lines += [f"{change}:", *(f"    {line}" for line in changed_sources(result))]
    if example := result.counterexample:
        lines += [f"{heading_of(example)}:", *(f"    {line}" for line in example.call.split("\n")), example.reason]
        for row in example.rows:
            expected, got = ("".join(text for text, _ in pieces) for pieces in (row.expected, row.got))
            lines += [] if row.right else [f"    {row.name}: expected {expected}, got {got}"]
        if example.transcript:
            shown = transcript_lines(example.transcript, one_line)
            lines += [f"  {''.join(text for text, _ in line)}".rstrip() for line in shown]
        lines += [f"    {line}" for table in example.tables for line in _table_text(table)]
        lines += [f"    {place}: {place.source}" for place in example.traceback]
    elif hidden:
        lines += [f"{case.name}: {case.reason}" for case in result.cases if not case.ok]
    lines += [f"Hint: {hint}" for hint in result.hints] + [f"Note: {note}" for note in result.notes]
    return printable("\n".join(lines))


def by_student(results: list[Result]) -> list[list[Result]]:
    """Each student's results, in the order of their first."""
    students: dict[tuple[str, str, str], list[Result]] = {}
    for result in results:
        students.setdefault((result.student_key, result.student, result.student_id), []).append(result)
    return list(students.values())


def folded(text: str) -> str:
    """The same for texts that differ only in case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def labels_of(students: list[list[Result]]) -> list[str]:
    """Each student's name, with their id or else their submission if a classmate's name is the same."""
    names = Counter(folded(own[0].student) for own in students)
    repeated = {id(own) for group in look_alikes(students) for own in group}

    def label(own: list[Result]) -> str:
        first = own[0]
        if names[folded(first.student)] == 1:
            return first.student
        return f"{first.student} ({first.submission if id(own) in repeated else first.student_id or first.submission})"

    return list(map(label, students))


def person_key(name: str, student_id: str, id_system: str) -> tuple[str, str]:
    """The same for two submissions that may be one person's."""
    return (id_system, student_id) if student_id else ("", folded(name))


def look_alikes(students: list[list[Result]]) -> list[list[list[Result]]]:
    """Groups of submissions with one id, or with one name and no id. Each may be one person's or several people's."""
    groups: dict[tuple[str, str], list[list[Result]]] = {}
    for own in students:
        first = own[0]
        groups.setdefault(person_key(first.student, first.student_id, first.id_system), []).append(own)
    return [group for group in groups.values() if len(group) > 1]


def total_of(results: list[Result]) -> float | None:
    """None if any part was not graded, since a partial sum would pass for a grade."""
    scores = [result.score for result in results]
    return None if None in scores else round(sum(score or 0 for score in scores), 2)


def so_far(results: list[Result]) -> str:
    """What can be said in place of a total, if marks are all that it lacks."""
    marked = [result for result in results if result.status != "unmarked"]
    if len(marked) == len(results) or (total := total_of(marked)) is None:
        return ""
    most, waiting = (sum(each.max_score for each in group) for group in (marked, results))
    return f"{points(total)} of {points(most)} so far, with {points(waiting - most)} more to be marked"


def is_fine(result: Result) -> bool:
    """Whether it has nothing for its student to mend."""
    return result.status in ("passed", "unmarked") or bool(result.question and result.mark is not None)


def is_missing_despite_files(result: Result) -> bool:
    """Only then has a missing result a note, which names the files."""
    return result.status == "missing" and bool(result.notes)
