"""The files in a folder or a zip, less the clutter. Nothing is unpacked to disk, and no link is followed."""

import os
import re
import stat
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any

from msgspec import Struct

from grader.errors import GradeError
from grader.values import clean

MAX_ZIP_BYTES = 2_000_000_000
MAX_ZIP_ENTRIES = 200_000
MAX_DEPTH = 20
_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "Thumbs.db", "desktop.ini"}
# A student may have made their own folder a virtual environment, so only these parts of one are skipped.
_ENVIRONMENT = {"pyvenv.cfg", "conda-meta", "bin", "scripts", "lib", "lib64", "include", "share", "etc", "cachedir.tag"}


class File(Struct, frozen=True):
    """`problem` says why it cannot be read, if that is already known."""

    size: int
    read: Callable[[], bytes]
    # The real path of the file, or of the zip that holds it.
    origin: str
    problem: str = ""


# By path, with / between the parts. An empty folder is a path that ends in /.
Listing = dict[str, File]
_NOTHING = File(0, bytes, "")


def as_text(path: str | Path) -> str:
    """A file's name, whatever the locale."""
    return os.fsencode(path).decode(errors="backslashreplace")


def is_clutter(name: str) -> bool:
    return name in _CLUTTER or name.startswith((".", "~$")) or name.endswith((".pyc", "~"))


def of_file(path: str, size: int) -> File:
    return File(size, partial(_read, path), path)


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def list_folder(folder: Path) -> Listing:
    found: Listing = {}

    def walk(path: str, prefix: str) -> None:
        entries = sorted(os.scandir(path), key=lambda entry: entry.name)
        if any(entry.name in ("pyvenv.cfg", "conda-meta") for entry in entries):
            entries = [entry for entry in entries if entry.name.lower() not in _ENVIRONMENT]
            if all(is_clutter(entry.name) for entry in entries):
                return
        found[prefix] = _NOTHING
        for entry in entries:
            name = prefix + as_text(entry.name)
            if is_clutter(entry.name):
                continue
            if entry.is_symlink():
                found[name] = File(0, bytes, "", "is a link, and links are not followed")
            elif entry.is_file():
                found[name] = of_file(entry.path, entry.stat().st_size)
            elif entry.is_dir() and prefix.count("/") < MAX_DEPTH:
                try:
                    walk(entry.path, name + "/")
                except OSError as error:
                    found[name] = File(0, bytes, "", f"cannot be read: {error.strerror}")

    walk(os.path.realpath(folder), "")
    found.pop("", None)
    return found


def list_zip(source: str | IO[bytes], name: str, origin: str) -> Listing:
    import zipfile

    def read(member: Any) -> bytes:
        try:
            with archive.open(member) as file:
                return file.read(member.file_size)  # never more than it declared
        except Exception as error:  # zipfile and its decompressors raise many kinds
            raise OSError(0, f"it cannot be unpacked ({error})") from None

    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise GradeError(f"{name} is not a whole zip file ({error})") from None
    members = archive.infolist()
    if len(members) > MAX_ZIP_ENTRIES or sum(member.file_size for member in members) > MAX_ZIP_BYTES:
        raise GradeError(f"{name} is too large: the limit is {MAX_ZIP_ENTRIES:,} files and 2 GB unpacked")
    found: Listing = {}
    for member in members:
        path = clean(member.filename).replace("\\", "/")
        if not member.flag_bits & 0x800:  # macOS and Canvas write UTF-8 names without saying so
            path = path.encode("cp437", "replace").decode(errors="replace")
        parts = [part for part in path.split("/") if part not in ("", ".")]
        if ".." in parts or re.match(r"/|[A-Za-z]:/", path):
            raise GradeError(f"{name} holds the path {path}, which leads outside it")
        if not parts or any(map(is_clutter, parts)) or len(parts) > MAX_DEPTH:
            continue
        key = "/".join(parts) + "/" * path.endswith("/")
        if stat.S_ISLNK(member.external_attr >> 16):
            found[key] = File(0, bytes, origin, "is a link, and links are not followed")
        elif key in found and not key.endswith("/"):
            found[key] = File(0, bytes, origin, "is in the zip twice")
        else:
            found[key] = File(member.file_size, partial(read, member), origin)
    return dict(sorted(found.items()))
