"""Divides the files of one class among its students, by the layout that they have."""

import io
import os
from collections.abc import Callable
from functools import partial

from grader.errors import GradeError
from grader.records.result import IdSystem
from grader.submissions.layouts import DOWNLOADS, moodle, plain
from grader.submissions.layouts.common import Division, folders, tops, without
from grader.submissions.listing import File, Listing, is_archive, is_code, list_archive

_MAX_INNER_ZIP_BYTES = 500_000_000


def divide(path: str, listing: Listing, *, archived: bool) -> Division:
    """Every file goes to a student or stays in `rest`. `archived` says that the listing is of a zip or tar."""
    open_zip = partial(_zipped, on_disk=not archived)
    wrapper = _wrapper(listing) if archived else None
    if wrapper is None or is_kit(folders(listing)[wrapper]) or _download(path, listing).entries:
        return _divide(path, listing, open_zip)
    inner = _divide(os.path.join(path, wrapper[:-1]), folders(listing)[wrapper], open_zip)
    return Division(inner.entries, without(listing, [wrapper]) | _under(wrapper, inner.rest))


def _wrapper(listing: Listing) -> str | None:
    """The folder that holds the class, as it does when the folder itself was archived."""
    work, inside = [top for top in tops(listing) if plain.could_be_work(top)], folders(listing)
    wrappers = [top for top in work if top in inside]
    if len(wrappers) != 1 or any(is_code(top) or is_archive(top) for top in work):
        return None
    # Beside a PDF, a folder with one file is more likely a classmate's.
    return wrappers[0] if len(work) == 1 or len(tops(inside[wrappers[0]])) > 1 else None


def _divide(path: str, listing: Listing, open_zip: Callable[[str, File], Listing]) -> Division:
    """A download, then any download in a folder or zip beside it, and then plain files and folders."""
    found = _download(path, listing)
    entries = found.entries
    work = [top for top in tops(found.rest) if plain.could_be_work(top)]
    only_one = len(work) == 1 and not entries
    inside, taken, strays = folders(found.rest), [], Listing()

    def files_in(top: str) -> Listing:
        return inside[top] if top in inside else open_zip(top, found.rest[top])

    held = {top: _id_systems(files_in(top), strict=only_one) for top in work}
    known = {entry.id_system for entry in entries} | {each for ids in held.values() if len(ids) > 1 for each in ids}
    for top, systems in held.items():
        # One person's numbered files are a download only beside another from that platform, as a resubmission is.
        if systems and (only_one or systems[0] in known):
            name = top.removesuffix("/")
            inner = _divide(os.path.join(path, name), files_in(top), lambda name, file: {})  # a zip can hold itself
            entries += inner.entries
            taken.append(top)
            strays |= _under(f"{name}/", inner.rest)
    short = moodle.read_short(path, without(found.rest, taken))
    others = (plain.read_beside_download if entries else plain.read)(path, short.rest)
    return Division(entries + short.entries + others.entries, others.rest | strays)


def _under(folder: str, listing: Listing) -> Listing:
    return {folder + name: file for name, file in listing.items()}


def _download(path: str, listing: Listing) -> Division:
    """The students of any platform's download."""
    entries = []
    for layout in DOWNLOADS:
        reading = layout(path, listing)
        entries += reading.entries
        listing = reading.rest
    return Division(entries, listing)


def _id_systems(files: Listing, *, strict: bool) -> list[IdSystem]:
    """That of each student in a folder or zip, if half of its code is in a download's layout."""
    try:
        found = _download("", files)
    except GradeError:
        return [""] if strict else []  # a student's stray file must not stop the class
    if not found.entries:
        inside = list(folders(files).values())
        is_wrapped = len(inside) == 1 and _work_in(inside[0]) == _work_in(files)
        return _id_systems(inside[0], strict=strict) if is_wrapped else []
    if sum(_work_in(entry.files) for entry in found.entries) < max(_work_in(found.rest), 1):
        return []
    return [entry.id_system for entry in found.entries]


def is_kit(listing: Listing) -> bool:
    """Whether the files are one copy of a kit, with no other copy and no download among them."""
    homes = {name.rpartition("/")[0] for name in listing if name.endswith(".suite")}
    if homes != {"checks"} or "check.py" not in listing:
        return False
    inside = [listing, *folders(listing).values()]
    return not any(len(_id_systems(files, strict=False)) > 1 for files in inside)


def _work_in(files: Listing) -> int:
    return sum(is_code(name) or is_archive(name) for name in files)


def _zipped(name: str, file: File, *, on_disk: bool) -> Listing:
    """What a zip holds. If it cannot be opened it is left to be a student's, whose result then says so."""
    if not name.lower().endswith(".zip") or file.problem or (not on_disk and file.size > _MAX_INNER_ZIP_BYTES):
        return {}
    try:
        return list_archive(file.origin if on_disk else io.BytesIO(file.read()), name, file.origin, hidden=True)
    except (GradeError, OSError):
        return {}
