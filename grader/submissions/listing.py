"""The files in a folder or an archive, less the clutter. No link is followed."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO

from msgspec import Struct

from grader.errors import GradeError
from grader.submissions import archives
from grader.submissions.clutter import ENVIRONMENT_MARKS, is_clutter, is_environment, is_hidden, is_part_of_environment

MAX_DEPTH = 20
_ARCHIVE_SUFFIX = re.compile(r"\.(zip|tgz|tar|tar\.(gz|bz2|xz))\Z", re.IGNORECASE)
# Also as a browser or an editor renames it: hw.py.txt, hw.ipynb.json, hw.py (1).
CODE_SUFFIX = re.compile(r"\.(pyw?|ipynb)(\.txt|\.json| ?\(\d+\))*\Z", re.IGNORECASE)
_LINK = "is a link, and links are not followed"
_SPECIAL = "is not an ordinary file"
_TOO_DEEP = f"is more than {MAX_DEPTH} folders deep, which is the limit"


class File(Struct, frozen=True):
    """`problem` says why it cannot be read, if that is already known."""

    size: int
    read: Callable[[], bytes]
    # The real path of the file, or of the archive that holds it.
    origin: str
    problem: str = ""


# By path, with / between the parts. An empty folder is a path that ends in /.
Listing = dict[str, File]
_FOLDER = File(0, bytes, "")


def as_text(path: str | Path) -> str:
    """A file's name, whatever the locale."""
    return os.fsencode(path).decode(errors="backslashreplace")


def of_file(path: str, size: int) -> File:
    return File(size, partial(_read, path), path)


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def without_hidden(listing: Listing) -> Listing:
    """One student's files, less what is hidden. A hidden file that is all they handed in is kept."""
    visible = {path: file for path, file in listing.items() if not any(map(is_hidden, path.split("/")))}
    if any(not path.endswith("/") for path in visible):
        return visible
    return visible | {path: file for path, file in listing.items() if "/" not in path}


def list_folder(folder: Path, *, hidden: bool = False) -> Listing:
    """With `hidden`, hidden names are listed too, unless they are known clutter."""
    found: Listing = {}
    _walk(os.path.realpath(folder), "", found)
    found.pop("", None)
    return found if hidden else without_hidden(found)


def _walk(path: str, prefix: str, found: Listing) -> None:
    entries = sorted((each for each in os.scandir(path) if not is_clutter(each.name)), key=lambda each: each.name)
    if is_environment([entry.name for entry in entries]):
        entries = [entry for entry in entries if not is_part_of_environment(entry.name)]
        if all(is_hidden(entry.name) for entry in entries):
            return
    found[prefix] = _FOLDER
    for entry in entries:
        name = prefix + as_text(entry.name)
        try:
            if entry.is_symlink():
                found[name] = File(0, bytes, "", _LINK)
            elif entry.is_file():
                found[name] = of_file(entry.path, entry.stat().st_size)
            elif not entry.is_dir():
                found[name] = File(0, bytes, "", _SPECIAL)
            elif prefix.count("/") >= MAX_DEPTH:
                found[name] = File(0, bytes, "", _TOO_DEEP)
            else:
                _walk(entry.path, name + "/", found)
        except OSError as error:
            found[name] = File(0, bytes, "", f"cannot be read: {error.strerror}")


def is_code(name: str) -> bool:
    """Whether the name is a script's or a notebook's."""
    return bool(CODE_SUFFIX.search(name))


def is_archive(name: str) -> bool:
    """Whether the name is that of a zip or tar file, which `list_archive` opens."""
    return bool(_ARCHIVE_SUFFIX.search(name))


def archive_stem(name: str) -> str:
    """The name less .zip, .tar.gz and the like."""
    return _ARCHIVE_SUFFIX.sub("", name)


def list_archive(source: str | IO[bytes], name: str, origin: str, *, hidden: bool = False) -> Listing:
    """The files in a zip or tar, by the suffix of `name`. Raises GradeError if it is damaged, unsafe or too large."""
    members = archives.zip_members if name.lower().endswith(".zip") else archives.tar_members
    found: Listing = {}
    for member in members(source, name):
        parts = _parts(member.path, name)
        kept = next((index for index, part in enumerate(parts) if is_clutter(part)), len(parts))
        path = "/".join(parts[:kept])
        if kept > MAX_DEPTH + 1:
            found["/".join(parts[: MAX_DEPTH + 1])] = File(0, bytes, origin, _TOO_DEEP)
        elif kept < len(parts) or member.kind == "folder":  # a folder of nothing but clutter is still someone's
            found[path + "/"] = _FOLDER
        elif member.kind != "file":
            found[path] = File(0, bytes, origin, _LINK if member.kind == "link" else _SPECIAL)
        elif path in found:
            found[path] = File(0, bytes, origin, "is in the archive twice")
        else:
            found[path] = File(member.size, member.read, origin)
    found = _without_environments({path: found[path] for path in sorted(found) if path not in ("", "/")})
    if hidden:
        return found
    from grader.submissions.spelling import original_encodings  # which needs this module

    found = without_hidden(found)
    moves = original_encodings(found)
    return {moves.get(path, path): file for path, file in found.items()}


def _parts(path: str, archive: str) -> list[str]:
    path = path.replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if ".." in parts or (parts and re.match(r"/|[A-Za-z]:/", path)):
        raise GradeError(f"{archive} holds the path {path}, which leads outside it")
    return parts


def _without_environments(listing: Listing) -> Listing:
    split = {path: path.split("/") for path in listing}
    roots = {
        tuple(parts[: parts.index(mark)]) for parts in split.values() for mark in ENVIRONMENT_MARKS if mark in parts
    }
    if not roots:
        return listing

    def belongs(parts: list[str]) -> bool:
        return any(
            tuple(parts[:index]) in roots and (not part or is_part_of_environment(part))
            for index, part in enumerate(parts)
        )

    return {path: file for path, file in listing.items() if not belongs(split[path])}
