"""Finds a problem's function among a student's files, without running them."""

import io
import re
from functools import cached_property
from pathlib import PurePosixPath

from msgspec import Struct

from grader.errors import GradeError, nearest
from grader.result import Status
from grader.submissions.listing import File, Listing, list_zip
from grader.submissions.roster import Entry
from grader.submissions.submission import MAX_NOTEBOOK_BYTES, Submission, Unreadable, read_code
from grader.suite import Suite

MAX_DATA_BYTES = 64_000_000
MAX_FILES = 2000
_CODE = (".py", ".ipynb")
_KIT_FILES = (".suite", ".whl")


class Chosen(Struct, frozen=True):
    path: str
    submission: Submission
    notes: list[str]


class NoChoice(Struct, frozen=True):
    path: str
    status: Status
    reason: str


class Code(Struct, frozen=True):
    data: bytes = b""
    cells: dict[str, str] | None = None
    text: str = ""
    # Why it cannot be run, and whose fault that is.
    trouble: tuple[Status, str] | None = None


class Chooser:
    def __init__(self, entry: Entry, suites: list[Suite]) -> None:
        self.entry, self.suites = entry, suites

    @cached_property
    def files(self) -> Listing:
        """With each zip of code that the student uploaded opened."""
        files = {name: file for name, file in self.entry.files.items() if not name.endswith(("/", *_KIT_FILES))}
        for name, file in list(files.items()):
            if name.lower().endswith(".zip") and not file.problem:
                try:
                    if file.size > MAX_DATA_BYTES:
                        raise GradeError(f"{name} is larger than {MAX_DATA_BYTES:,} bytes")
                    inner = list_zip(io.BytesIO(file.read()), name, file.origin)
                except (GradeError, OSError) as error:
                    files[name] = File(0, bytes, file.origin, f"is refused: {error}")
                    continue
                if any(path.lower().endswith(_CODE) for path in inner):
                    files |= {f"{name[:-4]}/{path}": each for path, each in inner.items() if path[-1] != "/"}
                    del files[name]
        return files

    @cached_property
    def code(self) -> dict[str, Code]:
        names = [name for name in self.files if name.lower().endswith(_CODE) or self.entry.named]
        room, code = 4 * MAX_NOTEBOOK_BYTES, {}
        for name in names[:MAX_FILES]:
            room -= min(self.files[name].size, MAX_NOTEBOOK_BYTES)
            code[name] = (
                _code(name, self.files[name]) if room > 0 else Code(trouble=("not_graded", "there is too much code"))
            )
        return code

    def choose(self, suite: Suite) -> Chosen | NoChoice:
        names = self._candidates(suite)
        if len({(self.code[name].text, self.code[name].trouble) for name in names}) > 1:
            function = suite.brief.functions[0]
            return NoChoice(
                self.entry.path, "not_graded", f"`{function}` could be in any of {', '.join(names[:10])}; keep one"
            )
        if not names:
            return self._nothing(suite)
        name = names[0]
        if trouble := self.code[name].trouble:
            return NoChoice(self.entry.where(name), *trouble)
        return self._gathered(name)

    def _candidates(self, suite: Suite) -> list[str]:
        """The files that are likeliest to hold the function, by the best evidence that there is."""
        function = suite.brief.functions[0]
        others = [other for other in self.suites if other is not suite]
        if len(self.code) == 1 and not others:
            return list(self.code)
        theirs = [other.brief.functions[0] for other in others]
        patterns = (r"^(def|class)\s+{}\b", r"^{}\s*(:.*)?=", r"^[ \t#]*(def|class)\s+{}\b", r"^from\s.*\b{}\b")
        for pattern in patterns:
            names = [name for name, code in self.code.items() if re.search(pattern.format(function), code.text, re.M)]
            if function in theirs:  # then only the files' names can tell the problems apart
                unclaimed = [name for name in names if not any(_named_for(other, name) for other in others)]
                names = [name for name in names if _named_for(suite, name)] or unclaimed
            if names:
                return names
        misspelt = [name for name, code in self.code.items() if _misspells(code.text, function, theirs)]
        free = [name for name, code in self.code.items() if not any(other in code.text for other in theirs)]
        # A file that cannot be read may well be the one.
        unread = [name for name in free if self.code[name].trouble and not any(_named_for(o, name) for o in others)]
        return misspelt or [name for name in free if _named_for(suite, name)] or unread[:1]

    def _nothing(self, suite: Suite) -> NoChoice:
        for name, file in self.files.items():
            if file.problem:
                return NoChoice(self.entry.path, "not_graded", f"{name} {file.problem}")
        if self.code:
            return NoChoice(self.entry.path, "missing", f"no file defines `{suite.brief.functions[0]}`")
        found = f"there is no .py or .ipynb file, only {', '.join(list(self.files)[:5])}"
        return NoChoice(self.entry.path, "missing", found if self.files else "nothing was handed in")

    def _gathered(self, main: str) -> Chosen:
        """The file, with the modules that it might import and the student's data."""
        code, notes = self.code[main], []
        files = {main: code.data if code.cells is None else b""}
        if not self.entry.lone:
            words = set(re.findall(r"\w+", code.text))
            modules = {
                name: each for name, each in self.code.items() if name.endswith(".py") and name != main and each.data
            }
            while found := [name for name in modules if _importable_as(name) in words]:
                for name in found:
                    files[name] = modules[name].data
                    words.update(re.findall(r"\w+", modules.pop(name).text))
            room, left_out = MAX_DATA_BYTES, []
            for name, file in sorted(self.files.items(), key=lambda item: item[1].size):
                if name.lower().endswith(_CODE):
                    continue
                try:
                    if file.problem or file.size > room or len(files) >= MAX_FILES:
                        raise OSError
                    files[name] = file.read()
                    room -= file.size
                except OSError:
                    left_out.append(name)
            if left_out:
                limits = f"links, unreadable files and data past {MAX_DATA_BYTES // 10**6} MB or {MAX_FILES} files are"
                notes.append(f"{', '.join(left_out[:5])} was left out, as {limits}")
        submission = Submission(main, code.cells, files, not self.entry.lone, [self.files[main].origin])
        return Chosen(self.entry.where(main), submission, notes)


def _named_for(suite: Suite, name: str) -> bool:
    return bool(re.search(rf"(?<![a-z\d]){re.escape(suite.id)}(?![a-z\d])", name, re.IGNORECASE))


def _misspells(text: str, function: str, others: list[str]) -> bool:
    defined = set(re.findall(r"^(?:def|class)\s+(\w+)", text, re.MULTILINE)) - {function, *others}
    wanted = [name.lower() for name in (function, *others)]
    return any(nearest(name.lower(), wanted) == wanted[0] for name in defined)


def _importable_as(name: str) -> str:
    path = PurePosixPath(name)
    return path.parent.name if path.stem == "__init__" else path.stem


def _code(name: str, file: File) -> Code:
    if file.problem:
        return Code(trouble=("not_graded", f"{name} {file.problem}"))
    if file.size > MAX_NOTEBOOK_BYTES:
        return Code(trouble=("failed", f"{name} is larger than {MAX_NOTEBOOK_BYTES:,} bytes, which is the limit"))
    try:
        data = file.read()
        cells = read_code(name, data)
    except OSError as error:
        return Code(trouble=("not_graded", f"{name} cannot be read: {error.strerror}"))
    except Unreadable as error:
        return Code(trouble=("failed", str(error)))
    if cells is None:
        return Code(data, None, data.decode("utf-8-sig", "replace").replace("\r", "\n"))
    return Code(b"", cells, "\n".join(cells.values()))
