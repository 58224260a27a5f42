"""The few inputs of the instructor's run that a kit gets too, since it would otherwise lack the basic edge cases."""

from collections import Counter

from grader.records.suite import Test
from grader.search.recorder import EVENTS, FALSE, TRUE
from grader.suites.simplicity import empty_arguments

# Of the instructor's inputs, at most one in so many is shared; and one in so many for being the simplest.
ONE_SHARED_IN, ONE_SIMPLEST_IN = 10, 25
# By its arguments, what each input makes the reference's conditions do, as the recorder's goals.
Goals = dict[bytes, set[int]]


def shareable(own: list[Test], goals: Goals) -> list[int]:
    """The places of those that a kit may get. `own` has the simplest first.

    They depend on the instructor's suite alone, so that its scoring can allow for answers copied from a kit.
    """
    reached = [goals.get(test.arguments, set()) for test in own]
    counts = Counter(goal for each in reached for goal in each)
    first = {goal: place for place, each in reversed(list(enumerate(reached))) for goal in each}
    # Branches come before the edges of comparisons, and the rarest first, since a kit is likeliest to miss those.
    wanted = sorted(first, key=lambda goal: (goal % EVENTS not in (TRUE, FALSE), counts[goal], goal))
    return list(dict.fromkeys([*_simplest(own), *(first[goal] for goal in wanted)]))[: len(own) // ONE_SHARED_IN]


def shared_inputs(own: list[Test], own_goals: Goals, practice_goals: Goals) -> list[Test]:
    """The simplest, and those that do what no practice input does."""
    simplest, reached = _simplest(own), set[int]().union(*practice_goals.values())
    return [
        own[place]
        for place in shareable(own, own_goals)
        if place in simplest or own_goals[own[place].arguments] - reached
    ]


def _simplest(own: list[Test]) -> list[int]:
    empty = (place for place, test in enumerate(own) if test.by_hand and empty_arguments(test.arguments))
    return [next(empty, 0), *range(max(2, len(own) // ONE_SIMPLEST_IN))]
