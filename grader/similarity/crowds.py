"""Long code that too many have for it to be unusual. What tells it from common idioms is that it comes all together."""

from collections import Counter
from collections.abc import Iterator

from grader.similarity.matching import Index

# What those who have a shape have in common is judged from so many of them.
SAMPLE = 12
# A shape is a crowd's own if this share of the crowd has it, and they are this share of all who do.
TOGETHER = 0.7
# A member has this share of the crowd's own shapes.
MEMBER = 0.6


def crowds_in(index: Index, least: int) -> Iterator[list[int]]:
    """The places of the answers in each crowd that has `least` shapes of its own, none of them the reference's."""
    explained: set[int] = set()
    for shape, places in index.holders.items():
        if index.is_rare(shape) or shape in explained:
            continue
        own = _own_shapes(index, places)
        if len(own) >= least:
            explained.update(own, own.values())
            counts = Counter(place for near in own.values() for place in index.holders[near])
            members = sorted(place for place, count in counts.items() if count >= MEMBER * len(own))
            if index.are_many(members):
                yield members


def _own_shapes(index: Index, places: list[int]) -> dict[int, int]:
    sample = places[:: 1 + (len(places) - 1) // SAMPLE]
    counts = Counter[tuple[int, int]]()
    for place in sample:
        counts.update(index.answers[place].shapes.items())
    return {
        far: near
        for (far, near), count in counts.items()
        if count >= TOGETHER * len(sample)
        and len(places) >= TOGETHER * len(index.holders[far])
        and near not in index.obvious
    }
