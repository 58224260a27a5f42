"""Reads the members of a zip or tar file. Their paths are checked in listing.py."""

import re
import stat
from collections.abc import Callable
from functools import partial
from threading import Lock
from typing import IO, Any, Literal

from msgspec import Struct

from grader.errors import GradeError

MAX_ARCHIVE_BYTES = 2_000_000_000
MAX_ARCHIVE_ENTRIES = 200_000
_MAX_TAR_HEADER_BYTES = 100_000
_TAR_BYTES_IN_MEMORY = 64_000_000
_UTF8_FLAG = 0x800


class Member(Struct, frozen=True):
    path: str
    kind: Literal["file", "folder", "link", "special"]
    size: int = 0
    read: Callable[[], bytes] = bytes


def _check_limits(name: str, entries: int, size: int) -> None:
    if entries > MAX_ARCHIVE_ENTRIES or size > MAX_ARCHIVE_BYTES:
        raise GradeError(f"{name} is too large: the limit is {MAX_ARCHIVE_ENTRIES:,} files and 2 GB unpacked")


def _unlabelled_path(path: bytes) -> str:
    """The text of a path whose encoding the archive does not state. Different bytes stay different."""
    return "/".join(map(_unlabelled_name, path.split(b"/")))


def _unlabelled_name(name: bytes) -> str:
    try:
        return name.decode()  # macOS and Canvas write UTF-8 without saying so
    except UnicodeDecodeError:
        # The zip format's own default. In Asian code pages, a backslash can be the second half of a character.
        return re.sub(r"(?<=[^\0-\x7f])\\", "＼", name.decode("cp437"))


def zip_members(source: str | IO[bytes], name: str) -> list[Member]:
    import zipfile

    def read(info: zipfile.ZipInfo) -> bytes:
        try:
            with archive.open(info) as file:
                return file.read(info.file_size)  # never more than it declared
        except Exception as error:  # zipfile and its decompressors raise many kinds
            raise OSError(0, f"it cannot be unpacked ({error})") from None

    def member(info: zipfile.ZipInfo) -> Member:
        path = info.filename
        # The two names differ where zipfile has found the Unicode name in an extra field.
        if not info.flag_bits & _UTF8_FLAG and path == info.orig_filename:
            path = _unlabelled_path(path.encode("cp437"))
        if path.endswith(("/", "\\")):
            return Member(path, "folder")
        if stat.S_ISLNK(info.external_attr >> 16):
            return Member(path, "link")
        return Member(path, "file", info.file_size, partial(read, info))

    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise GradeError(f"{name} is not a whole zip file ({error})") from None
    infos = archive.infolist()
    _check_limits(name, len(infos), sum(info.file_size for info in infos))
    return list(map(member, infos))


class _Spool:
    """The contents of a tar's files. A compressed tar can only be read quickly from start to end."""

    def __init__(self) -> None:
        import tempfile
        import weakref

        self._file = tempfile.SpooledTemporaryFile(_TAR_BYTES_IN_MEMORY)  # noqa: SIM115
        self._lock = Lock()
        weakref.finalize(self, self._file.close)

    def keep(self, content: IO[bytes]) -> Callable[[], bytes]:
        start = self._file.tell()
        while block := content.read(2**20):
            self._file.write(block)
        return partial(self._read, start, self._file.tell() - start)

    def _read(self, start: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)


def tar_members(source: str | IO[bytes], name: str) -> list[Member]:
    import tarfile

    class Header(tarfile.TarInfo):
        def _proc_member(self, archive: tarfile.TarFile) -> Any:
            # tarfile reads a long name or an extended header into memory, whatever size it claims.
            if self.type in b"xXgLK" and self.size > _MAX_TAR_HEADER_BYTES:
                raise tarfile.ReadError("a header is too long")
            return super()._proc_member(archive)  # type: ignore[misc]

    path, stream = (source, None) if isinstance(source, str) else (None, source)
    try:
        with tarfile.open(path, "r:*", stream, tarinfo=Header, encoding="utf-8") as archive:
            return _read_tar(archive, name)
    except GradeError:
        raise
    except Exception as error:  # tarfile and its decompressors raise many kinds
        reason = str(error).partition(":\n")[0]
        raise GradeError(f"{name} cannot be read as a whole tar file ({reason})") from None


def _read_tar(archive: Any, name: str) -> list[Member]:
    spool, members, size = _Spool(), list[Member](), 0
    files: dict[str, Member] = {}
    for info in archive:
        size += max(info.size, 0)
        _check_limits(name, len(members) + 1, size)
        path = _unlabelled_path(info.name.encode(errors="surrogateescape"))
        if info.isfile():
            files[info.name] = Member(path, "file", info.size, spool.keep(archive.extractfile(info)))
            members.append(files[info.name])
        elif info.islnk() and info.linkname in files:  # how tar stores a second name for the same file
            members.append(Member(path, "file", files[info.linkname].size, files[info.linkname].read))
        elif info.isdir():
            members.append(Member(path, "folder"))
        else:
            members.append(Member(path, "link" if info.issym() or info.islnk() else "special"))
    # tarfile takes a damaged or absent header for the end, which would lose the files after it.
    archive.fileobj.seek(archive.offset)
    if archive.fileobj.read(512) != bytes(512):
        raise EOFError("it is cut short or damaged")
    return members
