"""Remembers which version of a submission each mark was given to, since the marks file's rows never change."""

from pathlib import Path

import msgspec
from msgspec import Struct

from grader.errors import GradeError
from grader.records.result import Result
from grader.reports.text import folded
from grader.system.digest import sha256
from grader.system.files import write_whole
from grader.term.identity import keys_of

FORMAT = 1
_DIGITS = 16


class _Sighting(Struct, frozen=True, array_like=True):
    """The starts of hashes: of the submission at the last run, of the mark with its comment, and of what was marked."""

    latest: str
    mark: str
    marked: str


class _Stored(Struct):
    format: int
    results: dict[str, _Sighting]
    # The id of the student that each name in the marks file has stood for.
    ids: dict[str, str] = {}


class Seen:
    def __init__(self, marks: Path) -> None:
        self.path = marks.with_suffix(".seen.json")
        try:
            stored = msgspec.json.decode(self.path.read_bytes(), type=_Stored) if self.path.exists() else None
        except (msgspec.MsgspecError, RecursionError):
            raise GradeError(f"{self.path} is damaged; delete it, which loses no mark") from None
        if stored and stored.format > FORMAT:
            raise GradeError(f"{self.path} was written by a newer version of grade")
        self._sightings, self._ids = (stored.results, stored.ids) if stored else ({}, {})

    def first_id(self, name: str, student_id: str) -> str:
        """Whom a name stood for when it was first seen. A later download may hold only a namesake."""
        return self._ids.setdefault(folded(name), student_id) if student_id else ""

    def changed_since_marked(self, results: list[Result]) -> list[int]:
        """Their indices. A new mark was given to what the run before showed, since that is what its marker saw."""
        changed = []
        for index, (key, result) in enumerate(zip(keys_of(results), results)):
            now = result.submission_hash[:_DIGITS]
            mark = "" if result.mark is None else sha256(repr((result.mark, result.comment)).encode()).hex()[:_DIGITS]
            last = self._sightings.get(key, _Sighting(now, "", ""))
            marked = last.marked if mark == last.mark else last.latest
            self._sightings[key] = _Sighting(now, mark, marked if mark else "")
            if mark and marked != now:
                changed.append(index)
        return changed

    def save(self) -> None:
        write_whole(self.path, msgspec.json.encode(_Stored(FORMAT, self._sightings, self._ids)) + b"\n")
