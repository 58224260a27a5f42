"""Self-contained pages: one for the instructor, and one for each student that holds nothing of a classmate."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from grader.errors import GradeError
from grader.files import write_whole
from grader.reports import text as words
from grader.result import Result

MARK = '<meta name="generator" content="grade">'
BINS = 10


def _shown(value: Any) -> Any:
    return value if isinstance(value, Markup) or not isinstance(value, str) else words.printable(value)


def _prose(text: str) -> Markup:
    parts = re.split(r"`([^`\n]+)`", words.printable(text))
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else part for index, part in enumerate(parts)
    )


def refuse_if_taken(folder: Path) -> None:
    index = folder / "index.html"
    if folder.is_file() or (index.exists() and MARK.encode() not in index.read_bytes()):
        raise GradeError(f"{index if index.exists() else folder} was not written by grade; give --html another folder")


def write_pages(results: list[Result], folder: Path) -> None:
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
    templates.globals.update(words=words, mark=Markup(MARK))
    students = words.by_student(results)
    pages, template = _page_names(students), templates.get_template("student.html")
    for own, page in zip(students, pages):
        write_whole(folder / page, template.render(results=own).encode())
    page_of = {id(result): page for own, page in zip(students, pages) for result in own}
    overview = templates.get_template("class.html").render(
        students=list(zip(students, pages)),
        statuses=Counter(result.status for result in results),
        bins=_distribution(students),
        problems=[(first, _pass_rates([own[place] for own in students])) for place, first in enumerate(students[0])],
        groups=[[(result, page_of[id(result)]) for result in group] for group in words.by_behaviour(results)],
    )
    write_whole(folder / "index.html", overview.encode())


def _page_names(students: list[list[Result]]) -> list[str]:
    names, taken = [], set()
    for first, *_ in students:
        stem = "-".join(re.findall(r"\w+", f"{first.student} {first.student_id}"))[:50] or "student"
        name, number = stem, 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.casefold())
        names.append(f"students/{name}.html")
    return names


def _distribution(students: list[list[Result]]) -> list[tuple[str, int]]:
    """Full marks have a bar of their own."""
    most = sum(result.max_score for result in students[0]) or 1
    totals = [total for own in students if (total := words.total_of(own)) is not None]
    counts = Counter(int(total / most * BINS + 1e-9) for total in totals)
    return [(f"{step * 100 // BINS}{'%' if step == BINS else '+'}", counts[step]) for step in range(BINS + 1)]


def _pass_rates(results: list[Result]) -> list[tuple[str, int, int]]:
    """For each case, how many passed it, of those whose code ran."""
    ran = [result.cases for result in results if result.cases]
    return [(words.name_of(cases[0]), sum(case.ok for case in cases), len(cases)) for cases in zip(*ran)]
