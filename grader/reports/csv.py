"""A gradebook: an LMS's own filled in, or else ours, with a row for each student, which Excel opens as it is."""

import csv
import hashlib
import io
import os
from pathlib import Path

from grader.errors import GradeError
from grader.records.result import Result
from grader.reports.base import Report, ReportOptions, is_gradebook
from grader.reports.gradebooks.filling import Filler
from grader.reports.text import adjustments, as_cell, by_student, lateness, look_alikes, points, total_of
from grader.system import cache
from grader.system.files import write_whole


class Writer(Report):
    opening = b'\xef\xbb\xbf"student","id",'
    label = "Gradebook"

    def __init__(self, option: str, path: str, options: ReportOptions) -> None:
        super().__init__(option, path, options)
        self.filler = None
        if options.gradebook:
            self.filler = Filler(Path(options.gradebook), options.columns, overwrite=options.overwrite)

    def is_earlier_report(self, path: str) -> bool:
        return super().is_earlier_report(path) or (self.filler is not None and is_gradebook(path))

    def prepare(self, titles: dict[str, str]) -> None:
        if self.filler:
            self.filler.choose_columns(titles)
            for path in filter(is_gradebook, self.existing_files()):
                if not self.filler.is_filled_copy(Path(path)) or self._is_edited():
                    raise GradeError(
                        f"--csv would replace {path}, which is another gradebook than {self.options.gradebook} "
                        "or has been edited; remove it, or give another name"
                    )

    def _record(self) -> Path:
        """Holds the hash of the gradebook that we last wrote here, by which an edited score is told from an old one."""
        return cache.entry("uploads", os.path.realpath(self.path))

    def _is_edited(self) -> bool:
        written = cache.read(self._record())
        return bool(written) and written != hashlib.sha256(Path(self.path).read_bytes()).digest()

    def write(self, results: list[Result], unassigned: list[str]) -> list[str]:
        data, remarks = self.filler.filled(results) if self.filler else (_as_csv(results), [])
        write_whole(Path(self.path), data)
        if self.filler:
            cache.write(self._record(), hashlib.sha256(data).digest())
        return remarks


def _as_csv(results: list[Result]) -> bytes:
    students = by_student(results)
    header = ["student", "id"]
    for result in students[0]:
        header += [f"{as_cell(result.problem)} score", f"{as_cell(result.problem)} status"]
    rows = [[*header, "total", "out of", "remarks"]]
    repeated = {id(own) for group in look_alikes(students) for own in group}
    for own in students:
        row = [as_cell(own[0].student), as_cell(own[0].student_id)]
        for result in own:
            row += [points(result.score), result.status]
        notes = [f"problem {result.problem}: {result.message}" for result in own if result.message]
        notes += [
            f"problem {result.problem}: {line}" for result in own for line in adjustments(result, with_lateness=False)
        ]
        notes += filter(None, [lateness(own)])
        if id(own) in repeated:
            notes.append(f"another row has this name or id; this one is {own[0].submission}")
        remarks = "; ".join(note.removesuffix(".") for note in notes)
        rows.append([*row, points(total_of(own)), points(sum(result.max_score for result in own)), as_cell(remarks)])
    buffer = io.StringIO()
    # Quoted throughout, so that a semicolon in a name starts no new cell where that is the separator.
    csv.writer(buffer, quoting=csv.QUOTE_ALL).writerows(rows)
    return buffer.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents
