"""Whether two students give the same wrong answers, and hardly anyone else does."""

from collections import defaultdict
from collections.abc import Callable

from grader.feedback.behaviour import is_particular
from grader.records.result import Result
from grader.similarity.matching import Match

# How rare a mistake is, is judged from at most so many of the class.
SAMPLE = 200
RARE_SHARE = 0.02

# Gives the results of the answers at these places, or none if code cannot be run here.
Grade = Callable[[list[int]], list[Result]]


def with_same_rare_mistake(matches: list[Match], authors: list[int], grade: Grade) -> set[Match]:
    """`authors` has each answer's. Only those in a match are graded, unless some of them are wrong alike."""
    mistakes = defaultdict[int, str](str)

    def look_at(places: set[int]) -> None:
        if new := sorted(places - mistakes.keys()):
            mistakes.update(zip(new, (each.behaviour if is_particular(each) else "" for each in grade(new))))

    look_at({match.first for match in matches})
    look_at({match.second for match in matches if mistakes[match.first]})
    alike = [match for match in matches if mistakes[match.first] and mistakes[match.first] == mistakes[match.second]]
    if not alike:
        return set()
    sample = set(range(0, len(authors), 1 + (len(authors) - 1) // SAMPLE))
    look_at(sample)
    makers, ring = defaultdict[str, set[int]](set), defaultdict[int, set[int]](set)
    for place in sample:
        makers[mistakes[place]].add(authors[place])
    for match in matches:
        ring[match.first].update((authors[match.first], authors[match.second]))
        ring[match.second].update((authors[match.first], authors[match.second]))
    return {
        match
        for match in alike
        if len(makers[mistakes[match.first]] - ring[match.first] - ring[match.second]) <= RARE_SHARE * len(sample)
    }
