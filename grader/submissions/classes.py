"""Divides the files of one class among its students, by the layout that they have."""

import io
import os

from grader.errors import GradeError
from grader.submissions.layouts import DOWNLOADS, moodle, plain
from grader.submissions.layouts.common import Reading, folders, tops, without
from grader.submissions.listing import File, Listing, is_archive, is_code, list_archive

_MAX_INNER_ZIP_BYTES = 500_000_000


def divide(path: str, listing: Listing, *, wrapped: bool = False) -> Reading:
    """Every file goes to a student or stays in `rest`. Archiving a folder wraps it, which `wrapped` allows for."""
    found = _download(path, listing)
    entries = found.entries
    work = [top for top in tops(found.rest) if plain.could_be_work(top)]
    only_one = len(work) == 1 and not entries
    inside, taken, strays = folders(found.rest), [], Listing()
    for top in work:
        name = top.removesuffix("/")
        files = inside[top] if top in inside else _zipped(top, found.rest[top])
        if (wrapped and only_one and top in inside) or _holds_download(files, only_one=only_one):
            inner = divide(os.path.join(path, name), files)
            entries += inner.entries
            taken.append(top)
            strays |= {f"{name}/{each}": file for each, file in inner.rest.items()}
    short = moodle.read_short(path, without(found.rest, taken))
    others = (plain.read_beside_download if entries else plain.read)(path, short.rest)
    return Reading(entries + short.entries + others.entries, others.rest | strays)


def _download(path: str, listing: Listing) -> Reading:
    """The students of any platform's download."""
    entries = []
    for layout in DOWNLOADS:
        reading = layout(path, listing)
        entries += reading.entries
        listing = reading.rest
    return Reading(entries, listing)


def _holds_download(files: Listing, *, only_one: bool) -> bool:
    """A folder or zip is a download, and not one student's work, if half of its code is in a download's layout."""
    try:
        found = _download("", files)
    except GradeError:
        return only_one  # a student's stray file must not stop the class
    if not found.entries:
        inside = list(folders(files).values())
        return (
            len(inside) == 1
            and _work_in(inside[0]) == _work_in(files)
            and _holds_download(inside[0], only_one=only_one)
        )
    # Among other students' folders, a few numbered files are no sign of a class.
    if not only_one and len(found.entries) < 2:
        return False
    return sum(_work_in(entry.files) for entry in found.entries) >= max(_work_in(found.rest), 1)


def _work_in(files: Listing) -> int:
    return sum(is_code(name) or is_archive(name) for name in files)


def _zipped(name: str, file: File) -> Listing:
    """What a zip holds. If it cannot be opened it is left to be a student's, whose result then says so."""
    if not name.lower().endswith(".zip") or file.size > _MAX_INNER_ZIP_BYTES:
        return {}
    try:
        return list_archive(io.BytesIO(file.read()), name, file.origin, hidden=True)
    except (GradeError, OSError):
        return {}
