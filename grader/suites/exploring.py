"""Searches for inputs that make the reference do new things, by varying those that have come nearest."""

import math
from collections import Counter
from collections.abc import Callable, Hashable
from typing import Any

from msgspec import Struct, field

from grader.inputs.hypothesis_randomness import HypothesisRandomness
from grader.inputs.randomness import SearchRandomness
from grader.search.cost import OVERHEAD
from grader.search.recorder import EQUAL, with_event
from grader.search.variation import Candidate, Variation
from grader.suites.forking import forked_map
from grader.suites.observing import Feature, Observation, Observer

# For a suite of 200; see search/cost.py.
BUDGET = 2_800_000
# The goals are shared out among this many searches whatever the number of cores, and they meet after each round.
SHARES, ROUNDS = 4, 3
# The fewest inputs to keep of each size and outcome, beyond the best, for filling a suite.
LEAST_SPARES = 12
# A `custom` strategy is slow to draw from.
STRATEGY_COST = 1500
# A round that finds only these sorts of feature is the last.
_MINOR = ("answer", "count", "skew", "size", "near", "almost valid")


class Archive(Struct):
    """The inputs that are worth keeping."""

    # The smallest that shows each feature, and the one with the best of each score.
    showing: dict[Feature, Observation] = {}
    best: dict[Feature, Observation] = {}
    spares: dict[Hashable, list[Observation]] = {}
    most_spares: int = LEAST_SPARES
    # How often a search has bettered each score. Most are as good as they can be from the start.
    advances: Counter[Feature] = field(default_factory=Counter)

    def add(self, seen: Observation) -> list[Feature]:
        """Gives the features that are new, and the scores that are clearly better."""
        gains, size = [], len(seen.candidate.packed)
        for feature in seen.features:
            if (holder := self.showing.get(feature)) is None:
                gains.append(feature)
            if holder is None or size < len(holder.candidate.packed):
                self.showing[feature] = seen
        for goal, score in seen.scores.items():
            holder = self.best.get(goal)
            record = holder.scores[goal] if holder else math.inf
            if score < record or (holder and score == record and size < len(holder.candidate.packed)):
                self.best[goal] = seen
                if not holder or record - score > 0.02 * abs(record):
                    gains.append(goal)
        if seen.answer:
            key = next((each for each in seen.features if each[0] == "size"), None)
            if len(spares := self.spares.setdefault(key, [])) < self.most_spares:
                spares.append(seen)
        return gains

    def all(self) -> list[Observation]:
        kept = [
            *self.showing.values(),
            *self.best.values(),
            *(each for group in self.spares.values() for each in group),
        ]
        unique = {each.candidate.packed: each for each in kept}
        return [unique[packed] for packed in sorted(unique, key=lambda packed: (len(packed), packed))]


def explore(
    observer: Observer, starts: list[Observation], taken: set[bytes], label: str, advance: Callable[[float], None]
) -> Archive:
    """No input in `taken` is tried. `advance` is told each share of the work as it is done."""
    archive, reference = Archive(), observer.reference
    for seen in starts:
        archive.add(seen)
    count = reference.problem.generated.count
    budget = BUDGET * min(count / 200, 2) / (SHARES * ROUNDS)
    if not any(goal[0] == "reach" for goal in archive.best):  # with no decisions, there is little to find
        budget /= 5
    for number in range(ROUNDS if archive.best else 0):
        archive.most_spares = max(LEAST_SPARES, 2 * count // (len(archive.spares) + 2))

        def search(share: int, number: int = number) -> tuple[list[Observation], bytes]:
            with reference.watched(patience=20):
                found = _Search(observer, archive, taken, f"{label} {number} {share}", share).run(budget)
            return found, observer.failing_input

        gains = []
        for found, failing_input in list(forked_map(reference, search, range(SHARES))):
            for seen in found:
                gains += archive.add(seen)
            observer.failing_input = observer.failing_input or failing_input
        archive.advances.update(gains)
        advance(1 / ROUNDS)
        if all(gain[0] in _MINOR for gain in gains) and sum(map(len, archive.spares.values())) > count / 2:
            break
    return archive


def variation_for(observer: Observer, label: str, spend: Callable[[int], None]) -> Variation:
    hypothesis = HypothesisRandomness(label)

    def from_strategy(strategy: Any) -> Any:
        spend(STRATEGY_COST)
        return hypothesis.example(lambda: hypothesis.from_strategy(strategy))

    return Variation(observer.reference.signature, observer.clues, SearchRandomness(label, from_strategy), set())


class _Search:
    def __init__(self, observer: Observer, shared: Archive, taken: set[bytes], label: str, share: int) -> None:
        self.observer, self.variation = observer, variation_for(observer, label, self._spend)
        self.archive = Archive(dict(shared.showing), dict(shared.best), {}, shared.most_spares, shared.advances.copy())
        self.pool = shared.all()
        self.tried = {each.candidate.packed for each in self.pool} | taken
        self._known = set(self.tried)
        # For each goal of this share, how many tries there have been since it last came nearer.
        goals = sorted((goal for goal, holder in shared.best.items() if holder.scores[goal] > -math.inf), key=repr)
        # Every share works on the size of the answer while that is still growing.
        growing = [goal for goal in goals if goal[0] == "peak" and type(goal[2]) is tuple and shared.advances[goal]]
        self.failures = dict.fromkeys(goals[share::SHARES] + growing, 0)
        self._level: dict[Feature, Observation] = {}
        self.spent = 0

    def _spend(self, cost: int) -> None:
        self.spent += cost

    def _pick(self, items: list[Any]) -> Any:
        return items[self.variation.randomness.integer(0, len(items) - 1)]

    def run(self, budget: float) -> list[Observation]:
        """What it has found that is worth keeping."""
        while self.spent < budget:
            self._spend(OVERHEAD // 4)
            if self.failures and self._pick([True, True, True, False]):
                goals = list(self.failures)
                self._work_on(min((self._pick(goals) for _ in range(6)), key=self._staleness))
            elif child := self.variation.varied(self._pick(self.pool).candidate, self._pick(self.pool).candidate):
                self._try(child)
        return [each for each in self.archive.all() if each.candidate.packed not in self._known]

    def _staleness(self, goal: Feature) -> float:
        return self.failures[goal] / (1 + 3 * min(self.archive.advances[goal], 5))

    def _work_on(self, goal: Feature) -> None:
        parent = self.archive.best[goal]
        if parent.scores[goal] == -math.inf:
            del self.failures[goal]
            return
        self.failures[goal] += 1

        def gap_in(seen: Observation | None) -> float | None:
            key: Any = goal[1]
            return seen.gaps.get(key, seen.gaps.get(with_event(key, EQUAL))) if seen and goal[0] == "reach" else None

        if (gap := gap_in(parent)) is not None and self._pick([True, False]):
            self.variation.close_gap(parent.candidate, gap, lambda child: gap_in(self._try(child)))
            return
        # A change that makes no difference yet may be the first of two that do. Many would only pad the input.
        level = self._level.pop(goal, parent)
        start = level if level.scores[goal] == parent.scores[goal] and self._pick([True] * 4 + [False]) else parent
        child = self.variation.varied(start.candidate, self._pick(self.pool).candidate)
        seen = child and self._try(child)
        self._level[goal] = seen if seen and seen.scores.get(goal) == parent.scores[goal] else start

    def _try(self, child: Candidate) -> Observation | None:
        if child.packed in self.tried:
            return None
        self.tried.add(child.packed)
        seen = self.observer.observe(child)
        self._spend(seen.cost)
        was_known = self.archive.best.keys() & seen.scores.keys()
        if gains := self.archive.add(seen):
            self.pool.append(seen)
            self.archive.advances.update(gains)
        for goal in gains:
            if goal in seen.scores and (goal in self.failures or goal not in was_known):
                self.failures[goal] = 0
        return seen
