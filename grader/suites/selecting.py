"""Chooses a suite's inputs: those that cover the most, with no one answer or trivial size dominating."""

import heapq
from collections import Counter
from collections.abc import Hashable, Iterable

from grader.suites.observing import Feature, Observation
from grader.suites.sizes import TRIVIAL_SIZE

# This share of a suite is drawn by kind, whatever the search finds: it catches mistakes that no code points to.
DRAWN_SHARE = 0.5
# The most that may be of a trivial size, and that may have one answer. Each is given up only if the suite is not full.
LIMITS = ((0.33, 0.15), (0.33, 0.3), (0.33, 0.5), (0.5, 0.7), (1.0, 1.0))
# Only inputs up to this size make room for the simplest ones.
SMALL_SIZE = 6
# For each sort of feature: what it is worth to show it, and how many inputs should.
_WORTH = {
    "kill": (8, 2),
    "event": (8, 3),
    "outcome": (6, 8),
    "peak": (5, 1),
    "entry": (4, 1),
    "texts": (1, 1),
    "alone": (3, 1),
    "near": (2, 1),
    "prefix": (1, 1),
    "skew": (2, 1),
    "ending": (3, 1),
    "size": (4, 6),
    "answer": (2, 1),
    "count": (1, 1),
}


class Selection:
    def __init__(self, count: int, *, can_be_large: bool) -> None:
        self.count, self.can_be_large = count, can_be_large
        self.chosen: dict[bytes, Observation] = {}
        self._shown: Counter[Feature] = Counter()
        self._answers: Counter[Hashable] = Counter()
        self._trivial = 0

    def choose(self, kept: list[Observation], drawn: list[Observation], found: list[Observation]) -> list[Observation]:
        """All of `kept` is taken. `drawn` is in the order in which it should be used."""
        for seen in kept:
            self._take(seen)
        self._fill(drawn, LIMITS[0], int(self.count * DRAWN_SHARE))
        self._cover([*drawn, *found])
        for limits in LIMITS:
            self._fill([*drawn, *_interleaved(found)], limits, self.count)
        return list(self.chosen.values())

    def exchange(self, simplest: list[Observation], drawn: list[Observation]) -> None:
        """Takes the simplest inputs, as far as small drawn ones that show nothing of their own can make room."""
        new = [seen for seen in simplest if seen.candidate.packed not in self.chosen]
        staying = {seen.candidate.packed for seen in simplest}
        small = [
            seen
            for seen in drawn
            if seen.size <= SMALL_SIZE and seen.candidate.packed in self.chosen and seen.candidate.packed not in staying
        ]
        small.sort(key=lambda seen: seen.size)
        # At least one in four stays, since zeros and ones hide many a mistake.
        spare = (seen for seen in small[::2] + small[3::4] if self._is_spare(seen))
        for seen in new:
            if len(self.chosen) >= self.count:
                if (leaving := next(spare, None)) is None:
                    return
                del self.chosen[leaving.candidate.packed]
                self._shown.subtract(leaving.features)
            self._take(seen)

    def _is_spare(self, seen: Observation) -> bool:
        """Whether another input shows each thing that it does, but for its particular answer."""
        return all(self._shown[each] > 1 or each[0] == "answer" for each in seen.features)

    def _is_trivial(self, seen: Observation) -> bool:
        return self.can_be_large and seen.size <= TRIVIAL_SIZE

    def _take(self, seen: Observation) -> None:
        if seen.candidate.packed not in self.chosen:
            self.chosen[seen.candidate.packed] = seen
            self._shown.update(seen.features)
            self._answers[seen.answer_class] += 1
            self._trivial += self._is_trivial(seen)

    def _fits(self, seen: Observation, limits: tuple[float, float]) -> bool:
        has_room = not self._is_trivial(seen) or self._trivial < limits[0] * self.count
        return has_room and self._answers[seen.answer_class] < limits[1] * self.count

    def _fill(self, candidates: Iterable[Observation], limits: tuple[float, float], until: int) -> None:
        for seen in candidates:
            if len(self.chosen) < until and self._fits(seen, limits):
                self._take(seen)

    def _gain(self, seen: Observation) -> float:
        gain = 0.0
        for feature in seen.features:
            worth, wanted = _WORTH[feature[0]]  # type: ignore[index]
            if (times := self._shown[feature]) < wanted:
                gain += worth / (1 + times)
        return gain

    def _cover(self, candidates: list[Observation]) -> None:
        """Takes the input that adds most, the smallest first. A gain can only fall, so few need working out again."""
        waiting = [(-self._gain(seen), len(seen.candidate.packed), index) for index, seen in enumerate(candidates)]
        heapq.heapify(waiting)
        while waiting and len(self.chosen) < self.count:
            old_gain, size, index = heapq.heappop(waiting)
            seen = candidates[index]
            if (
                seen.candidate.packed in self.chosen
                or not (gain := self._gain(seen))
                or not self._fits(seen, LIMITS[3])
            ):
                continue
            if gain < -old_gain:
                heapq.heappush(waiting, (-gain, size, index))
            else:
                self._take(seen)


def _interleaved(found: list[Observation]) -> list[Observation]:
    """One of each size in turn."""
    turns: Counter[int] = Counter()
    ranked = []
    for index, seen in enumerate(found):
        turns[seen.size] += 1
        ranked.append((turns[seen.size], index))
    return [found[index] for _, index in sorted(ranked)]
