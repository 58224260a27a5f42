"""Self-contained pages: one for the instructor, and one for each student that holds nothing of a classmate."""

import hashlib
import os
import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from grader.errors import GradeError
from grader.records.comparison import Comparison
from grader.records.pages import MARK, SIMILAR_MARK
from grader.records.result import Result
from grader.reports import change, groups, similar
from grader.reports import text as words
from grader.reports.base import Report, start_of
from grader.system.files import write_whole

BINS = 10
# The last line of each page has a hash of its name and contents, which shows whether anyone has changed it.
_SEAL = b"\n<!-- grade "


def _shown(value: Any) -> Any:
    return value if isinstance(value, Markup) or not isinstance(value, str) else words.printable(value)


def _prose(text: str) -> Markup:
    parts = re.split(r"`([^`\n]+)`", words.printable(text))
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else part for index, part in enumerate(parts)
    )


def _sealed(name: str, page: bytes) -> bytes:
    digest = hashlib.sha256(unicodedata.normalize("NFC", name).casefold().encode(errors="replace") + page).hexdigest()
    return page + _SEAL + f"{digest} -->\n".encode()


def _is_untouched(path: Path) -> bool:
    """Whether the file is a page just as we wrote it."""
    if path.is_symlink() or not path.is_file():
        return False
    data = path.read_bytes()
    return data == _sealed(path.name, data.rpartition(_SEAL)[0])


def may_replace(path: Path) -> bool:
    """The pages of earlier releases have our mark and no seal."""
    if not os.path.lexists(path) or _is_untouched(path):
        return True
    data = path.read_bytes() if path.is_file() and not path.is_symlink() else b""
    return MARK.encode() in data and _SEAL.strip() not in data


class Writer(Report):
    label = "Pages"
    _comparison: Comparison | None = None

    def places(self) -> list[str]:
        return [os.path.join(self.path, name) for name in ("index.html", "students")]

    def existing_files(self) -> list[str]:
        pages = [Path(self.path, "index.html"), *Path(self.path, "students").glob("*.html")]
        return [str(page) for page in pages if page.is_file()]

    def is_earlier_report(self, path: str) -> bool:
        return MARK.encode() in start_of(path)

    def check_path(self) -> None:
        folder = Path(self.path)
        for path in (folder, folder / "students"):
            if path.is_file():
                raise GradeError(f"{path} was not written by grade; give --html another folder")
        if not may_replace(index := folder / "index.html"):
            raise GradeError(f"{index} was not written by grade, or has been edited; give --html another folder")

    def include(self, comparison: Comparison) -> None:
        self._comparison = comparison

    def write(self, results: list[Result], unassigned: list[str]) -> list[str]:
        """It also removes the pages of earlier runs that nobody has changed."""
        folder = Path(self.path)
        left = _remove_stale(folder / "students", _write_pages(results, self._comparison, folder))
        return [
            f"{path} is not from this run. It is someone's own or has been edited, so it was kept." for path in left
        ]


def environment() -> Environment:
    templates = Environment(
        loader=PackageLoader("grader.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(points=words.points, prose=_prose)
    templates.globals.update(words=words, change=change, grouping=groups, mark=Markup(MARK))
    templates.globals.update(similar=similar, similar_mark=Markup(SIMILAR_MARK))
    return templates


def write_page(path: Path, text: str) -> None:
    write_whole(path, _sealed(path.name, text.encode()))


def _write_pages(results: list[Result], comparison: Comparison | None, folder: Path) -> list[Path]:
    """Gives the students' pages."""
    templates = environment()
    students = words.by_student(results)
    pages, template = _page_names(students, folder), templates.get_template("student.html")
    for own, page in zip(students, pages):
        write_page(folder / page, template.render(results=own))
    page_of = {id(result): page for own, page in zip(students, pages) for result in own}
    overview = templates.get_template("class.html").render(
        students=list(zip(students, pages)),
        statuses=Counter(result.status for result in results),
        comparison=comparison,
        bins=_distribution(students),
        problems=[(first, _pass_rates([own[place] for own in students])) for place, first in enumerate(students[0])],
        groups=[(group, [page_of[id(result)] for result in group]) for group in groups.groups_of(results)],
    )
    write_page(folder / "index.html", overview)
    return [folder / page for page in pages]


def _remove_stale(folder: Path, current: list[Path]) -> list[Path]:
    """Gives the other pages in the folder that are not ours to remove."""
    # By inode, since a disk may spell a name otherwise than we did.
    written = {path.stat().st_ino for path in current} - {0}
    left = []
    for path in sorted(set(folder.glob("*.html")) - set(current)):
        if path.lstat().st_ino in written:
            continue
        if _is_untouched(path):
            path.unlink()
        else:
            left.append(path)
    return left


def _page_names(students: list[list[Result]], folder: Path) -> list[str]:
    names, taken = [], set()
    for first, *_ in students:
        stem = (
            "-".join(re.findall(r"\w+", unicodedata.normalize("NFC", f"{first.student} {first.student_id}")))[:50]
            or "student"
        )
        name, number = stem, 1
        while name.casefold() in taken or not may_replace(folder / f"students/{name}.html"):
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.casefold())
        names.append(f"students/{name}.html")
    return names


def _distribution(students: list[list[Result]]) -> list[tuple[str, int]]:
    """Full marks have a bar of their own. A problem counts only once nobody awaits a mark in it."""
    waiting = {result.problem for own in students for result in own if result.status == "unmarked"}
    students = [[result for result in own if result.problem not in waiting] for own in students]
    most = sum(result.max_score for result in students[0]) or 1
    totals = [total for own in students if (total := words.total_of(own)) is not None]
    counts = Counter(int(total / most * BINS + 1e-9) for total in totals)
    return [(f"{step * 100 // BINS}{'%' if step == BINS else '+'}", counts[step]) for step in range(BINS + 1)]


def _pass_rates(results: list[Result]) -> list[tuple[str, int, int]]:
    """For each case, how many passed it, of those whose code ran."""
    ran = [result.cases for result in results if result.cases]
    return [(words.name_of(cases[0]), sum(case.ok for case in cases), len(cases)) for cases in zip(*ran)]
