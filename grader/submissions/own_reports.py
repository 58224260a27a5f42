"""Takes an earlier run's reports out of a class's files, since they are no one's work."""

from collections.abc import Collection

from grader.records.pages import MARK, SIMILAR_MARK
from grader.submissions.listing import File, Listing

_MAX_PAGE_BYTES = 50_000_000


def _folders_above(paths: Collection[str]) -> set[str]:
    return {path[: index + 1] for path in paths for index, letter in enumerate(path[:-1]) if letter == "/"}


def leaves_of(listing: Listing) -> list[str]:
    """The files and the empty folders."""
    above = _folders_above(listing)
    return [path for path in listing if path not in above]


def without_reports(listing: Listing, reports: Collection[str]) -> Listing:
    """Less the reports, and the folders that hold nothing else."""
    ours = {path for path, file in listing.items() if file.origin in reports} | _earlier_pages(listing)
    if not ours:
        return listing
    gone = ours | (_folders_above(ours) - _folders_above(set(leaves_of(listing)) - ours))
    return {path: file for path, file in listing.items() if path not in gone}


def _earlier_pages(listing: Listing) -> set[str]:
    """What --html wrote in any run. Without its index, a page may be one that was handed back to a student."""
    pages = {path for path in listing if path.endswith(".html")}
    indexes = {path for path in pages if path.rpartition("/")[2] == "index.html" and _is_our_page(listing[path])}
    homes = tuple(index.removesuffix("index.html") + "students/" for index in indexes)
    ours = {path for path in pages if path.startswith(homes) and _is_our_page(listing[path])}
    used = {page.rpartition("students/")[0] + "index.html" for page in ours}
    named = {path for path in pages if path.rpartition("/")[2] in ("index.html", "similar.html")}
    return ours | (indexes & used) | {path for path in named if _is_our_page(listing[path], SIMILAR_MARK)}


def _is_our_page(file: File, mark: str = MARK) -> bool:
    try:
        return file.size <= _MAX_PAGE_BYTES and mark.encode() in file.read()[:2000]
    except OSError:
        return False
