"""Who handed in what: files, folders and LMS downloads as one entry for each student."""

import os
import stat
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from msgspec import Struct

from grader.errors import GradeError
from grader.submissions.entry import Entry
from grader.submissions.listing import (
    archive_stem,
    as_text,
    is_archive,
    list_archive,
    list_folder,
    of_file,
    without_hidden,
)
from grader.submissions.own_reports import leaves_of, without_reports
from grader.submissions.spelling import original_encodings


class Roster(Struct):
    entries: list[Entry] = []
    # The files in a class that are no student's.
    unassigned: list[str] = []
    # The real path of every file that was given or found.
    origins: set[str] = set()


def read_roster(paths: list[Path], *, one_student: bool, reports: Collection[str] = ()) -> Roster:
    """`reports` are the real paths of an earlier run's reports, which are no one's work wherever they lie."""
    roster, seen = Roster(), set()
    for path in paths:
        if not path.exists():
            raise GradeError(f"there is no submission at {path}")
        # A link under another name is another student.
        place = os.path.realpath(path) if path.is_dir() and not one_student else os.path.abspath(path)
        if place not in seen:
            seen.add(place)
            _add(roster, path, one_student=one_student, reports=reports)
    uses = Counter[str]()
    for entry in roster.entries:
        key = "/".join((entry.id_system, entry.student_id, entry.student))
        uses[key] += 1
        entry.key = f"{key}/{uses[key]}"
    return roster


def _add(roster: Roster, path: Path, *, one_student: bool, reports: Collection[str]) -> None:
    shown, real = as_text(path), os.path.realpath(path)
    roster.origins.add(real)
    if path.is_dir():
        listing = list_folder(path, hidden=not one_student)
    elif is_archive(path.name):
        listing = list_archive(real, shown, real, hidden=not one_student)
    else:
        roster.entries.append(_named_file(path, real))
        return
    listing = without_reports(listing, reports)
    roster.origins.update(file.origin for file in listing.values() if file.origin)
    from grader.submissions.classes import divide, is_kit

    if one_student or is_kit(listing):
        student = os.path.basename(os.path.abspath(path)) if path.is_dir() else archive_stem(path.name)
        roster.entries.append(_tidied(Entry(as_text(student), "", shown, listing)))
        return
    reading = divide(shown, listing, archived=not path.is_dir())
    strays = [os.path.join(shown, name) for name in leaves_of(reading.rest)]
    if not reading.entries:
        raise GradeError(f"{path} holds no submissions" + (f", only {', '.join(strays[:5])}" if strays else ""))
    roster.entries += map(_tidied, reading.entries)
    roster.unassigned += strays


def _named_file(path: Path, real: str) -> Entry:
    details = os.stat(real)
    if not stat.S_ISREG(details.st_mode):
        raise GradeError(f"{path} is not an ordinary file")
    name, shown = as_text(path.name), as_text(path)
    files = {name: of_file(real, details.st_size)}
    return Entry(as_text(path.stem), "", shown, files, lone=True, named=True, shown={name: shown})


def _tidied(entry: Entry) -> Entry:
    entry.files = without_hidden(entry.files)
    for old, new in original_encodings(entry.files).items():
        entry.shown[new] = entry.where(old)
        entry.files[new] = entry.files.pop(old)
    return entry
