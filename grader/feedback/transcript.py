"""Lays out one run of a program: what was typed, and each printed line beside the right one."""

from itertools import takewhile, zip_longest
from operator import eq

from msgspec.structs import replace

from grader.calling.typed_lines import typed_lines
from grader.judging.judge import Outcome
from grader.records.failure import Transcript, TranscriptRow
from grader.records.session import MAX_PRINTED, Read, Session
from grader.values import unpack
from grader.values.printed import Printed, lines_of, wrong_lines

# A longer transcript keeps its first rows, and those around the marked one.
MOST_ROWS, FIRST_ROWS, ROWS_AROUND = 18, 8, 4
# In characters: a line that is shown, and how much of a longer one comes before its difference.
LONGEST, LEAD = 100, 30


def session_of(outcome: Outcome) -> Session | None:
    """None for a run that was stopped."""
    return getattr(outcome.reply, "session", None)


def printed_lines(outcome: Outcome) -> list[str]:
    """As far as they are known."""
    if isinstance(outcome.got, Printed):
        return lines_of(outcome.got)
    session = session_of(outcome)
    return lines_of(Printed.of(session.printed)) if session else []


def first_wrong_line(outcome: Outcome, lines: list[str]) -> int | None:
    """Its index, if the lines are not the answer. None too if the answer is to raise an exception."""
    low, high = unpack(outcome.test.band)
    return next(wrong_lines(lines, low, high), None) if isinstance(low, list) else None


def transcript(outcome: Outcome, *, has_checker: bool) -> Transcript:
    typed, session = typed_lines(unpack(outcome.test.arguments)), session_of(outcome)
    answer, got = unpack(outcome.test.expected), printed_lines(outcome)
    wrong = first_wrong_line(outcome, got) if session and not has_checker else None
    if session and len(session.printed) == MAX_PRINTED and wrong is not None and wrong >= len(got) - 1:
        wrong = None  # that is only where its record ends
    printed = [
        TranscriptRow("printed", *pair, number=index + 1, marked=index == wrong)
        for index, pair in enumerate(zip_longest(lines_of(answer) if isinstance(answer, Printed) else [], got))
    ]
    if session:
        rows = _interleaved(typed, session, printed, len(got))
    else:
        rows = [*(TranscriptRow("typed", line) for line in typed), *printed]
    return Transcript(typed, list(map(_clipped, _shortened(rows))))


def _interleaved(typed: list[str], session: Session, printed: list[TranscriptRow], count: int) -> list[TranscriptRow]:
    """`count` of the printed rows are the program's own. Reads past those that were recorded go with the last."""
    last = Read("", session.reads[-1].line if session.reads else 0, 0)
    placed = [(row.number, row) for row in printed]
    for index, line in enumerate(typed):
        read = session.reads[index] if index < len(session.reads) else last
        row = TranscriptRow("typed", line, line, read.prompt) if index < session.read_count else None
        placed.append((min(read.line, count), row or TranscriptRow("unread", line)))
    for read in session.reads[len(typed) : len(typed) + 1]:
        if session.has_run_out or read.prompt:
            placed.append((min(read.line, count), TranscriptRow("no_input", prompt=read.prompt)))
    return [row for _, row in sorted(placed, key=lambda pair: pair[0])]


def _shortened(rows: list[TranscriptRow]) -> list[TranscriptRow]:
    if len(rows) <= MOST_ROWS:
        return rows
    centres = [index for index, row in enumerate(rows) if row.marked or row.kind == "no_input"] or [len(rows) - 1]
    kept: list[TranscriptRow] = []
    for index, row in enumerate(rows):
        if index < FIRST_ROWS or any(abs(index - centre) <= ROWS_AROUND for centre in centres):
            kept.append(row)
        elif kept[-1].kind != "gap":
            kept.append(TranscriptRow("gap"))
    return kept


def _clipped(row: TranscriptRow) -> TranscriptRow:
    sides = [row.expected or "", row.got or ""]
    same = sum(takewhile(bool, map(eq, *sides))) if row.marked else 0
    start = same - LEAD if same > LONGEST - LEAD and max(map(len, sides)) > LONGEST else 0

    def part(line: str | None) -> str | None:
        if line is None:
            return None
        return ("…" if start else "") + line[start : start + LONGEST] + ("…" if len(line) > start + LONGEST else "")

    return replace(row, expected=part(row.expected), got=part(row.got))
