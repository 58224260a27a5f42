"""Compares a whole class, problem by problem."""

from collections.abc import Callable

from grader.records.comparison import Comparison, Coverage, LeftOut, Pair, Person, Side
from grader.records.exercise import Exercise
from grader.records.result import Result
from grader.similarity.answers import AnswerReader
from grader.similarity.authors import authors_of, groups_of
from grader.similarity.matching import ALONE, WITH_SAME_WRONG_ANSWERS, Answer, Index, Match
from grader.similarity.passages import passages_of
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
    reader, groups, left_out = AnswerReader(course), groups_of(entries), []
    problems = {name: _Problem(name, reader) for name in reader.course_code}
    for done, (group, author) in enumerate(zip(groups, authors_of(groups)), 1):
        for name, found in reader.read(group[0], problems).items():
            if found.fault:
                left_out += [LeftOut(name, entry.student, found.path, found.fault) for entry in group]
            if found.code:
                problems[name].add(
                    group, found.path, Answer(author, {far: near for near, far in found.shapes.values()})
                )
        if progress:
            progress(done, len(groups))
    outcomes = [problem.compared(grade, MAX_SHOWN if with_code else 0) for problem in problems.values()]
    return Comparison([pair for pairs, _ in outcomes for pair in pairs], left_out, [each for _, each in outcomes])


def compare_graded(course: list[Exercise], entries: list[Entry], results: list[Result]) -> Comparison:
    """For a class that has been graded."""
    known = {(result.problem, result.student_key): result for result in results}
    return compare(course, entries, lambda problem, some: [known[problem, each.key] for each in some], with_code=True)


class _Problem:
    """Only shapes are kept of a class. The few whose code is shown are read again."""

    def __init__(self, name: str, reader: AnswerReader) -> None:
        self._name, self._reader = name, reader
        self._groups: list[list[Entry]] = []
        self._paths: list[str] = []
        self._answers: list[Answer] = []

    def add(self, group: list[Entry], path: str, answer: Answer) -> None:
        self._groups.append(group)
        self._paths.append(path)
        self._answers.append(answer)

    def compared(self, grade: Grade, most_shown: int) -> tuple[list[Pair], Coverage]:
        index = Index(self._answers, self._reader.course_code[self._name].obvious)
        matches = list(index.matches(WITH_SAME_WRONG_ANSWERS))
        wrong_alike = with_same_rare_mistake(
            matches,
            [answer.author for answer in self._answers],
            lambda places: grade(self._name, [self._groups[place][0] for place in places]),
        )
        matches = [match for match in matches if match.clears(ALONE) or match in wrong_alike]
        matches.sort(key=lambda match: (-match.similarity, -match.steps, match.first, match.second))
        pairs = [
            self._pair(match, index, is_shown=rank < most_shown, is_wrong_alike=match in wrong_alike)
            for rank, match in enumerate(matches)
        ]
        return pairs, Coverage(self._name, len(self._answers), index.too_short(), index.all_alike())

    def _pair(self, match: Match, index: Index, *, is_shown: bool, is_wrong_alike: bool) -> Pair:
        def side(mine: int, theirs: int) -> Side:
            group, passages = self._groups[mine], []
            if is_shown:
                passages = passages_of(self._reader.read(group[0], [self._name])[self._name], index.alike(mine, theirs))
            return Side([Person(each.student, each.student_id) for each in group], self._paths[mine], passages)

        sides = side(match.first, match.second), side(match.second, match.first)
        return Pair(self._name, sides, round(match.similarity, 3), round(match.steps), is_wrong_alike)
