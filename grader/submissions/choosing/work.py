"""All that one student handed in, with archives opened and code read."""

import io
import re
from contextlib import suppress

from msgspec import Struct

from grader.errors import GradeError
from grader.source.code_files import MAX_NOTEBOOK_BYTES, Unreadable, is_lfs_pointer, looks_like_code, read_notebook
from grader.submissions.entry import Entry
from grader.submissions.listing import File, Listing, archive_stem, is_archive, is_code, list_archive

MAX_ARCHIVE_BYTES = 64_000_000
MAX_ARCHIVE_DEPTH = 4
MAX_CODE_FILES = 20_000
# For all of one student's archives together, and again for all of their code.
MAX_TOTAL_BYTES = 200_000_000
_KIT_FILES = (".suite", ".whl")
# A name with no suffix, or with more after .zip.
_SAYS_NOTHING = re.compile(r"(^|/)[^./]+\Z|\.zip(\.txt| ?\(\d+\))\Z", re.IGNORECASE)
_OTHER_ARCHIVE = re.compile(
    r"""
    \.(rar|7z|zipx|sitx?|cab|arj|lzh|dmg|iso|tbz2?|txz|tzst|z01)$
    | \.(7z|zip|tar|tgz)\.(?!py$|ipynb$)\w+$                  # one part of an archive, or an unfinished download
    | (\.py|\.ipynb|(^|/)[^./]+)\.(gz|bz2|xz|zst|lz|z)$      # but not compressed data, such as rides.csv.gz
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Code(Struct, frozen=True):
    """A script's `data` or a notebook's `cells`, and the `text` of either."""

    data: bytes = b""
    cells: dict[str, str] | None = None
    text: str = ""
    # Why the student's file holds nothing that could be run.
    fault: str = ""
    text_cells: dict[str, str] = {}

    @property
    def prose(self) -> str:
        """The text cells that could hold code."""
        return "\n".join(self.text_cells.values())


def _may_hold_code(listing: Listing) -> bool:
    return any(is_code(p) or is_archive(p) or _OTHER_ARCHIVE.search(p) or f.problem for p, f in listing.items())


class Work:
    """`unopened` says of each thing that we could not look into why that was."""

    def __init__(self, entry: Entry) -> None:
        self.files: Listing = {}
        self.code: dict[str, Code] = {}
        self.unopened: dict[str, str] = {}
        # The files of each archive where unpacking might put them, by the folder that we give the archive.
        self.unpacked: dict[str, Listing] = {}
        self.is_folder = not entry.lone
        self._archive_room = self._code_room = self._peeking_room = MAX_TOTAL_BYTES
        self._add(entry.files, "", 0)
        for name, file in self.files.items():
            is_named = entry.named and name in entry.files and not is_archive(name)
            if name not in self.unopened and (is_code(name) or is_named or self._is_unnamed_code(name, file)):
                self._read(name, file)

    def _add(self, listing: Listing, folder: str, depth: int) -> None:
        taken = {name.rpartition("/")[0] for name in listing}
        for short, file in listing.items():
            name = folder + short
            if name.endswith(("/", *_KIT_FILES)):
                continue
            is_packed = is_archive(name) or self._is_misnamed_zip(name, file)
            if file.problem:
                self.unopened[name] = file.problem
            elif name.endswith(".icloud"):
                self.unopened[name] = "only stands for a file that is in iCloud"
            elif _OTHER_ARCHIVE.search(name) and not is_packed:
                self.unopened[name] = "cannot be opened: only zip and tar archives are"
            elif is_packed and (inner := self._opened(name, file, depth)):
                # hw.zip is the folder hw, unless there is one already.
                stem = archive_stem(short)
                is_taken = stem in listing or any(f"{other}/".startswith(f"{stem}/") for other in taken)
                home = f"{name}/" if is_taken else f"{folder}{stem}/"
                places = name[: name.rfind("/") + 1], f"{folder}{stem}/"
                self.unpacked[home] = {place + path: each for place in places for path, each in inner.items()}
                # One that holds only data stays whole, since the student's code may open it for itself.
                if _may_hold_code(inner):
                    self.is_folder = True
                    taken.add(stem)
                    self._add(inner, home, depth + 1)
                if any(map(is_code, inner)):
                    continue
            self.files[name] = file

    def _is_misnamed_zip(self, name: str, file: File) -> bool:
        return bool(is_code(name) or _SAYS_NOTHING.search(name)) and self._peek(file).startswith(b"PK\x03\x04")

    def _is_unnamed_code(self, name: str, file: File) -> bool:
        return bool(_SAYS_NOTHING.search(name)) and looks_like_code(self._peek(file))

    def _peek(self, file: File) -> bytes:
        """The contents, or none if they are past a limit or cannot be read."""
        if file.size <= min(MAX_ARCHIVE_BYTES, self._peeking_room):
            self._peeking_room -= file.size
            with suppress(OSError):
                return file.read()
        return b""

    def _opened(self, name: str, file: File, depth: int) -> Listing:
        """An archive's files, or none if it cannot be opened."""
        self._archive_room -= min(file.size, MAX_ARCHIVE_BYTES)
        if depth >= MAX_ARCHIVE_DEPTH:
            self.unopened[name] = f"is inside {MAX_ARCHIVE_DEPTH} other archives, which is the limit"
        elif file.size > MAX_ARCHIVE_BYTES:
            self.unopened[name] = f"is larger than {MAX_ARCHIVE_BYTES:,} bytes, which is the limit"
        elif self._archive_room < 0:
            self.unopened[name] = f"is past the limit of {MAX_TOTAL_BYTES:,} bytes of archives"
        else:
            try:
                inner = list_archive(io.BytesIO(file.read()), name if is_archive(name) else f"{name}.zip", file.origin)
            except (GradeError, OSError) as error:
                self.unopened[name] = f"is refused: {getattr(error, 'strerror', None) or error}"
                return {}
            self._archive_room -= 1000 * len(inner)  # listing a file takes about this much memory
            return inner
        return {}

    def _read(self, name: str, file: File) -> None:
        if file.size > MAX_NOTEBOOK_BYTES:
            self.unopened[name] = f"is larger than {MAX_NOTEBOOK_BYTES:,} bytes, which is the limit"
            return
        self._code_room -= file.size
        if self._code_room < 0 or len(self.code) >= MAX_CODE_FILES:
            self.unopened[name] = f"is past the limit of {MAX_CODE_FILES:,} files or {MAX_TOTAL_BYTES:,} bytes of code"
            return
        try:
            data = file.read()
            notebook = read_notebook(name, data)
        except OSError as error:
            self.unopened[name] = f"cannot be read: {error.strerror}"
        except Unreadable as error:
            self.code[name] = Code(fault=str(error))
        else:
            if is_lfs_pointer(data):
                self.unopened[name] = "is a Git LFS pointer, not the file itself; fetch it with `git lfs pull`"
            elif notebook is None:
                self.code[name] = Code(data, None, data.decode("utf-8-sig", "replace").replace("\r", "\n"))
            else:
                self.code[name] = Code(b"", notebook.code, "\n".join(notebook.code.values()), text_cells=notebook.text)
