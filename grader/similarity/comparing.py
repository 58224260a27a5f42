"""Compares a whole class, problem by problem and then assignment by assignment."""

from collections.abc import Callable, Collection, Iterator
from functools import partial

from msgspec import Struct

from grader.course.ids import by_assignment, names_of
from grader.records.comparison import Comparison, Coverage, Crowd, LeftOut, Pair, Person, Side
from grader.records.exercise import Exercise
from grader.records.result import Result
from grader.similarity.answers import AnswerReader
from grader.similarity.authors import authors_of, groups_of
from grader.similarity.evidence import ACROSS_PARTS, ALONE, WITH_SAME_WRONG_ANSWERS, Evidence, Work, joined
from grader.similarity.matching import Match
from grader.similarity.passages import passages_of
from grader.similarity.wording import wording_of
from grader.similarity.wrong_answers import with_same_rare_mistake
from grader.submissions.entry import Entry
from grader.system.parallel import Progress

# The code of so many of each problem's pairs is shown.
MAX_SHOWN = 200

# Gives these students' results for the problem with this id.
Grade = Callable[[str, list[Entry]], list[Result]]


def compare(
    course: list[Exercise], entries: list[Entry], grade: Grade, *, with_code: bool, progress: Progress | None = None
) -> Comparison:
    """The pairs come by problem, and the likeliest first."""
    reader, comparison = AnswerReader(course), Comparison([], [], [], [])
    students = _read_class(reader, entries, comparison.left_out, progress)
    for assignment in by_assignment(course):
        parts = [each.suite.id for each in assignment if each.suite.id in reader.course_code]
        scopes = [(part, [part]) for part in parts]
        if len(parts) > 1:
            scopes.append((names_of(assignment[0].suite)[-1], parts))
        listed = _Listed(set(), [])
        for name, some in scopes:
            problem = _Problem(name, some, reader, students, MAX_SHOWN if with_code else 0)
            problem.add_to(comparison, partial(grade, name), listed)
    return comparison


def compare_graded(course: list[Exercise], entries: list[Entry], results: list[Result]) -> Comparison:
    """For a class that has been graded."""
    known = {(result.problem, result.student_key): result for result in results}
    return compare(course, entries, lambda problem, some: [known[problem, each.key] for each in some], with_code=True)


class _Student(Struct, frozen=True):
    """Or a group. Only shapes are kept of a class: the few whose code is shown are read again."""

    entries: list[Entry]
    author: int
    # By the problem's id.
    paths: dict[str, str]
    works: dict[str, Work]


class _Listed(Struct, frozen=True):
    """The authors who are listed together for some part of an assignment, and so not again for the whole."""

    pairs: set[frozenset[int]]
    crowds: list[set[int]]


def _read_class(
    reader: AnswerReader, entries: list[Entry], left_out: list[LeftOut], progress: Progress | None
) -> list[_Student]:
    groups = groups_of(entries)
    students = [_Student(group, author, {}, {}) for group, author in zip(groups, authors_of(groups))]
    for done, student in enumerate(students, 1):
        for name, found in reader.read(student.entries[0], reader.course_code).items():
            if found.fault:
                left_out += [LeftOut(name, entry.student, found.path, found.fault) for entry in student.entries]
            if found.code:
                wording = wording_of(found.shapes, found.code, reader.course_code[name].given_texts)
                student.works[name] = Work({far: near for near, far in found.shapes.values()}, wording)
                student.paths[name] = found.path
        if progress:
            progress(done, len(students))
    return students


class _Problem:
    """One problem, or the `parts` of an assignment taken as one."""

    def __init__(self, name: str, parts: list[str], reader: AnswerReader, students: list[_Student], shown: int) -> None:
        self._name, self._parts, self._reader, self._most_shown = name, parts, reader, shown
        self._is_whole = len(parts) > 1
        self._students = [each for each in students if self._answered_by(each)]
        self._authors = [each.author for each in self._students]
        works = [joined([each.works[part] for part in self._answered_by(each)]) for each in self._students]
        obvious = {shape for part in parts for shape in reader.course_code[part].obvious}
        bar = ACROSS_PARTS if self._is_whole else ALONE
        self._evidence = Evidence(works, self._authors, obvious, bar)

    def add_to(self, comparison: Comparison, grade: Callable[[list[Entry]], list[Result]], listed: _Listed) -> None:
        comparison.pairs.extend(self._pairs(grade, listed.pairs))
        comparison.crowds.extend(self._crowds(listed.crowds))
        short = [self._side(place) for place in range(len(self._students)) if self._evidence.is_short(place)]
        comparison.coverage.append(Coverage(self._name, len(self._students), short, self._is_whole))

    def _pairs(self, grade: Callable[[list[Entry]], list[Result]], listed: set[frozenset[int]]) -> Iterator[Pair]:
        steps, same_text = self._evidence.steps, self._evidence.same_text()
        possible = {match.places: match for match in steps.matches(WITH_SAME_WRONG_ANSWERS)}
        wrong_alike: Collection[Match] = ()
        if not self._is_whole:
            wrong_alike = with_same_rare_mistake(
                list(possible.values()),
                self._authors,
                lambda places: grade([self._students[place].entries[0] for place in places]),
            )
        found = same_text | {
            places: match
            for places, match in possible.items()
            if self._evidence.is_enough(match) or match in wrong_alike
        }
        matches = [each for each in found.values() if not (self._is_whole and self._authors_in(each) in listed)]
        listed.update(map(self._authors_in, matches))
        for rank, match in enumerate(sorted(matches, key=lambda each: (-each.similarity, -each.steps, each.places))):
            first, second = match.places
            is_shown = rank < self._most_shown
            sides = self._side(first, second if is_shown else None), self._side(second, first if is_shown else None)
            shared = possible.get(match.places) or steps.match(first, second)
            lines = round(same_text[match.places].steps) if match.places in same_text else 0
            yield Pair(self._name, sides, round(match.similarity, 3), round(shared.steps), shared in wrong_alike, lines)

    def _crowds(self, listed: list[set[int]]) -> Iterator[Crowd]:
        start = 0 if self._is_whole else len(listed)
        for places in sorted(self._evidence.crowds(), key=len, reverse=True):
            authors = {self._authors[place] for place in places}
            if not any(authors <= earlier for earlier in listed[start:]):
                listed.append(authors)
                beside = {places[0]: places[1], places[1]: places[0]} if self._most_shown else {}
                yield Crowd(self._name, [self._side(place, beside.get(place)) for place in places])

    def _side(self, place: int, beside: int | None = None) -> Side:
        """It has code if it is to be shown `beside` another."""
        student, passages = self._students[place], []
        parts = self._answered_by(student)
        if beside is not None:
            found = self._reader.read(student.entries[0], parts).values()
            passages = passages_of(list(found), self._evidence.steps.alike(place, beside))
        paths = {student.paths[part] for part in parts}
        path = paths.pop() if len(paths) == 1 else student.entries[0].path
        return Side([Person(each.student, each.student_id) for each in student.entries], path, passages)

    def _answered_by(self, student: _Student) -> list[str]:
        return [part for part in self._parts if part in student.works]

    def _authors_in(self, match: Match) -> frozenset[int]:
        return frozenset(self._authors[place] for place in match.places)
