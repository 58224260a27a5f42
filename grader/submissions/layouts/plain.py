"""A file or a folder for each student, named after them."""

import os
import re

from grader.submissions.clutter import is_hidden
from grader.submissions.layouts.common import Claim, Division, Owner, gather, top_of, tops
from grader.submissions.listing import CODE_SUFFIX, Listing, archive_stem, is_archive, is_code

# What lies in a class folder and is nobody's work. Any other file gets a row, so that no one is lost.
_NOT_WORK = (".md", ".csv", ".tsv", ".xlsx", ".json", ".xml", ".yml", ".yaml", ".toml", ".cfg", ".ini", ".log", ".sh")
_NOT_STUDENTS = ("readme", "requirements", "license", "makefile", "__init__")
# Any other ending may be part of the name, as in ann.lee and ann.kim.
_SUFFIX = re.compile(r"\.(pyc|pdf|docx?|odt|rtf|pages|txt|html?|png|jpe?g|rar|7z|gz)\Z", re.IGNORECASE)


def read(path: str, listing: Listing) -> Division:
    return _gathered(path, listing, [top for top in tops(listing) if could_be_work(top)])


def read_beside_download(path: str, listing: Listing) -> Division:
    """Among the files of a download, only code is taken for the work of one more student."""
    with_code = {top_of(name) for name in listing if is_code(name) or is_archive(name)}
    return _gathered(path, listing, [top for top in with_code if could_be_work(top)])


def could_be_work(top: str) -> bool:
    """Whether a file or folder at the top of a class may be a student's."""
    name = top.removesuffix("/")
    # Someone with one name may be enrolled with a dot for the other.
    if is_hidden(name) and " " not in name and not name.endswith(".pyc"):
        return False
    stem, suffix = os.path.splitext(name.lower())
    return top.endswith("/") or ((is_code(name) or suffix not in _NOT_WORK) and stem not in _NOT_STUDENTS)


def _gathered(path: str, listing: Listing, work: list[str]) -> Division:
    """Files with one stem are one student's. A folder of that name may be another's, so it is kept apart."""
    claims = {}
    for top in work:
        if top.endswith("/"):
            claims[top] = Claim(Owner(top[:-1], place="folder"))
        else:
            claims[top] = Claim(Owner(_stem(top)), top)
    reading = gather(path, listing, claims)
    loose = {os.path.join(path, top) for top in work if not top.endswith("/")}
    has_single_files = any(map(is_code, work))
    for entry in reading.entries:
        entry.lone = entry.path in loose and not any(map(is_archive, entry.files))
        entry.among_files = has_single_files and entry.path not in loose
    return reading


def _stem(name: str) -> str:
    if is_archive(name):
        return archive_stem(name)
    return (CODE_SUFFIX if is_code(name) else _SUFFIX).sub("", name)
