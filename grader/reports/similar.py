"""A comparison of a class's code, for the terminal, as JSON and as a page."""

import os
from pathlib import Path

import msgspec
from rich.text import Text

from grader.errors import GradeError
from grader.records.comparison import Comparison, Coverage, Crowd, Pair, Side
from grader.records.pages import SIMILAR_MARK
from grader.reports import screen
from grader.reports.base import Report, start_of
from grader.reports.text import one_line
from grader.system.files import write_whole

FORMAT = 1
CAUTION = (
    "Similar code is a reason to read both, and proves nothing: a shared tutorial, a tutor's hint or permitted "
    "teamwork looks the same."
)


def evidence_of(pair: Pair) -> str:
    wrong = "; the same rare wrong answers" if pair.same_wrong_answers else ""
    shared = f"{pair.same_lines} lines of the same text" if pair.same_lines else f"{pair.shared_steps} unusual steps"
    return f"{pair.similarity:.0%} alike, in {shared}{wrong}"


def members_of(crowd: Crowd) -> str:
    return f"{len(crowd.sides)} share long code that is not the course's: {names_in(crowd.sides)}"


def names_in(sides: list[Side]) -> str:
    return ", ".join(side.label for side in sides)


def summary_of(coverage: Coverage, comparison: Comparison) -> str:
    count = sum(pair.problem == coverage.problem for pair in comparison.pairs)
    more = "more " if coverage.is_whole else ""
    words = f"{count or 'no'} {more}similar pair{'' if count == 1 else 's'} among {coverage.compared} compared"
    if crowds := sum(crowd.problem == coverage.problem for crowd in comparison.crowds):
        words += f", and {crowds} group{'' if crowds == 1 else 's'}"
    if coverage.too_short:
        words += f"; {len(coverage.too_short)} had too little code of their own to tell"
    return f"{coverage.problem}{', all parts together' if coverage.is_whole else ''}: {words}"


def show(comparison: Comparison, unassigned: list[str]) -> None:
    for coverage in comparison.coverage:
        pairs = [pair for pair in comparison.pairs if pair.problem == coverage.problem]
        lines = [one_line(f"  {pair.sides[0].label} and {pair.sides[1].label}: {evidence_of(pair)}") for pair in pairs]
        screen.display([Text(one_line(summary_of(coverage, comparison)), "bold")])
        if lines:
            screen.display([Text("\n".join(lines), no_wrap=True)])
        for crowd in comparison.crowds:
            if crowd.problem == coverage.problem:
                screen.display([Text(f"  {one_line(members_of(crowd))}")])
    if comparison.pairs or comparison.crowds:
        screen.display(["", Text(CAUTION, "dim")])
    faults = [f"{each.submission}, for {each.problem}: {each.reason}" for each in comparison.left_out]
    faults += [f"{path} is no student's work" for path in unassigned]
    screen.remark("Not compared", list(map(one_line, dict.fromkeys(faults))))


class JsonWriter(Report):
    opening = b'{"format":%d,"pairs":' % FORMAT

    def write_comparison(self, comparison: Comparison, unassigned: list[str]) -> None:
        """Each member of a group is paired with each student on the other side."""
        pairs = [
            {
                "problem": pair.problem,
                "students": [one.name, other.name],
                "similarity": pair.similarity,
                "student_ids": [one.id, other.id],
                "submissions": [side.submission for side in pair.sides],
                "shared_steps": pair.shared_steps,
                "same_wrong_answers": pair.same_wrong_answers,
                "same_lines": pair.same_lines,
            }
            for pair in comparison.pairs
            for one in pair.sides[0].people
            for other in pair.sides[1].people
        ]
        whole = {
            "format": FORMAT,
            "pairs": pairs,
            "groups": [_listing(crowd.problem, crowd.sides) for crowd in comparison.crowds],
            "too_short": [_listing(each.problem, each.too_short) for each in comparison.coverage if each.too_short],
            "not_compared": comparison.left_out,
            "unassigned": unassigned,
        }
        write_whole(Path(self.path), msgspec.json.encode(whole) + b"\n")


def _listing(problem: str, sides: list[Side]) -> dict[str, object]:
    return {
        "problem": problem,
        "students": [person.name for side in sides for person in side.people],
        "student_ids": [person.id for side in sides for person in side.people],
        "submissions": [side.submission for side in sides for _ in side.people],
    }


class PageWriter(Report):
    """It writes index.html, or similar.html beside an index that is not its own."""

    def page(self) -> Path:
        index = Path(self.path, "index.html")
        is_free = not os.path.lexists(index) or (index.is_file() and self.is_earlier_report(str(index)))
        return index if is_free else index.with_name("similar.html")

    def places(self) -> list[str]:
        return [str(self.page())]

    def is_earlier_report(self, path: str) -> bool:
        return SIMILAR_MARK.encode() in start_of(path)

    def check_path(self) -> None:
        from grader.reports.html import may_replace

        if os.path.isfile(self.path):
            raise GradeError(f"{self.path} is a file; give --html a folder")
        if not may_replace(self.page()):
            raise GradeError(f"{self.page()} was not written by grade, or has been edited; give --html another folder")

    def write_comparison(self, comparison: Comparison, unassigned: list[str]) -> None:
        from grader.reports.html import environment, write_page

        page = self.page()
        write_page(page, environment().get_template("similar.html").render(comparison=comparison))
        screen.remark("Page", [str(page)])
