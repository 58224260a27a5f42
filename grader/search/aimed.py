"""The search aimed at one submission. It runs in the worker, and never sees an answer.

The suite has tested a decision in the code only if making it the other way would have changed some answer. For each
decision that it has not tested, the search looks for an input on which that is so, and proposes it.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from msgspec import Struct

from grader.search import recorder as events
from grader.search.cost import cost_of
from grader.search.gaps import gap_between
from grader.search.probes import Probes, Site
from grader.search.recorder import EVENTS, Recording, TooLong, goal_of, site_of, with_event
from grader.search.variation import Candidate, Variation
from grader.values import bands, unpack

BUDGET = 400_000
MAX_STEPS = 10_000
# How many inputs are tried for a goal without its coming any nearer.
PATIENCE = 120
# How many inputs must show that a branch matters, and how many may fail to before it is taken not to.
EVIDENCE, CHANCES, CHANCES_AT_AN_EDGE = 3, 250, 8
FREE_CHANCES = 25
# How many inputs are proposed for a goal, and how many of those may turn out to be invalid.
PROPOSALS, REFUSALS = 10, 20

_EDGES = (events.EQUAL, events.NEAR)

# Runs the solution on packed arguments, giving its packed answer and whether that is an exception.
Run = Callable[[bytes], tuple[bytes, bool]]
# Offers an input, the suite's input that it came from, and the answer to it. It gives whether the input is valid.
Propose = Callable[[bytes, bytes, bytes], bool]


class _Parent(Struct):
    candidate: Candidate
    origin: bytes
    gap: float | None
    distance: float


class _Goal(Struct):
    evidence_wanted: int
    chances: int
    patience: int = PATIENCE
    refusals: int = 0
    is_partly_tested: bool = False
    spent: int = 0
    # The inputs that have come nearest, the latest last.
    parents: list[_Parent] = []


class AimedSearch:
    def __init__(self, probes: Probes, variation: Variation, run: Run, propose: Propose, decimals: int) -> None:
        self.probes, self.variation, self.run, self.propose, self.decimals = (
            probes,
            variation,
            run,
            cache(propose),
            decimals,
        )
        self.library_cost = 0
        self._budget = BUDGET
        self._open: dict[int, _Goal] = {}
        self._seen_places: set[int] = set()
        self._unseen_sites = {index for index, site in enumerate(probes.sites) if [*_events_at(site)]}
        self._unseen_sites |= {index for index, site in enumerate(probes.sites) if site.kind == "table"}
        self._tried: set[bytes] = set()
        self._crashes, self._aim = 0, -1

    def search(self, suite: list[bytes]) -> None:
        self._tried.update(suite)
        for packed in suite:
            if self._budget < BUDGET / 2 or not (self._open or self._unseen_sites):
                break
            self._try(Candidate([], {}, packed), packed, is_new=False)
        for key, goal in self._open.items():
            goal.evidence_wanted, goal.chances = PROPOSALS // (3 if goal.is_partly_tested else 1), _chances(key)
        while self._budget > 0 and (waiting := [key for key, goal in self._open.items() if goal.patience > 0]):
            key = self._aim = min(waiting, key=lambda key: self._open[key].spent)
            goal = self._open[key]
            goal.patience -= 1
            before, self._budget = self._budget, self._budget - 20
            self._step(key, suite)
            # A goal that the suite has partly tested is less suspect, and gets less of the budget.
            goal.spent += (before - self._budget) * (4 if goal.is_partly_tested else 1)

    def _step(self, key: int, suite: list[bytes]) -> None:
        variation, parents = self.variation, self._open[key].parents
        pick = variation.randomness.integer
        parent = parents[-1 if parents[-1].distance and pick(0, 1) else pick(0, len(parents) - 1)]
        if not pick(0, 4):  # the nearest inputs may all be dead ends
            parent = _Parent(Candidate([], {}, packed := suite[pick(0, len(suite) - 1)]), packed, None, 1e9)
        if not parent.candidate.values:
            parent.candidate = variation.candidate(parent.candidate.packed)

        def gap_of(child: Candidate) -> float | None:
            recording = self._try(child, parent.origin, is_new=True)
            return self._gap(key, recording) if recording else None

        if parent.gap and pick(0, 2 if parent.distance else 7) == 0:
            variation.close_gap(parent.candidate, parent.gap, gap_of)
            return
        is_nudged = parent.gap == 0 and not pick(0, 3)
        if child := variation.nudged(parent.candidate) if is_nudged else variation.varied(*[parent.candidate] * 2):
            gap_of(child)

    def _call(self, packed: bytes, altered: int = -1) -> tuple[Recording, bytes | None, bool]:
        """The answer is None if the call was cut short."""
        recording = self.probes.recorder.begin(MAX_STEPS, altered)
        try:
            answer, raised = self.run(packed)
        except TooLong:
            return recording, None, False
        finally:
            # A step is cheaper here than in a reference, whose probes also measure.
            self._budget -= cost_of(recording.steps // 3, packed, self.library_cost)
        return recording, answer, raised

    def _try(self, candidate: Candidate, origin: bytes, *, is_new: bool) -> Recording | None:
        if is_new and candidate.packed in self._tried:
            return None
        self._tried.add(candidate.packed)
        recording, answer, raised = self._call(candidate.packed)
        self._add_goals(recording)
        if is_new and answer is not None and raised and self._crashes < REFUSALS:
            self._crashes += REFUSALS // 3 if self.propose(candidate.packed, origin, answer) else 1
        for key, goal in list(self._open.items()):
            gap, is_reached = self._gap(key, recording), self._is_reached(key, recording)
            is_valid = True
            # A branch that has often made no difference, such as a short cut, must not use up the others' budget.
            if is_reached and answer is not None and (key == self._aim or goal.chances > _chances(key) - FREE_CHANCES):
                is_valid = self._weigh(key, candidate.packed, origin if is_new else None, answer)
            if is_valid and (is_reached or gap is not None or self._has_been_at(key, recording)):
                distance = 0 if is_reached else 1e9 if gap is None else abs(gap) + 1e-12
                _keep_if_near(goal, _Parent(candidate, origin, gap, distance))
        return recording

    def _weigh(self, key: int, packed: bytes, origin: bytes | None, answer: bytes) -> bool:
        """For an input that reaches a goal; one of the suite's has no origin. Gives False if it proves invalid."""
        goal, is_valid = self._open[key], True
        if self._matters(key, packed, answer, is_suites=origin is None):
            is_valid = origin is None or self.propose(packed, origin, answer)
            goal.evidence_wanted -= is_valid
            goal.refusals += not is_valid
            goal.is_partly_tested |= origin is None
        else:
            goal.chances -= 1
        if goal.evidence_wanted <= 0 or goal.chances <= 0 or goal.refusals >= REFUSALS:
            del self._open[key]
        return is_valid

    def _matters(self, key: int, packed: bytes, answer: bytes, *, is_suites: bool) -> bool:
        if self.probes.sites[site_of(key)].kind == "table":
            return True
        _, other, raised = self._call(packed, altered=key)
        if raised and is_suites and self.probes.sites[site_of(key)].kind == "cap":
            return False  # the rest of the code relies on the cap, which says nothing of the answer
        return other is None or (other != answer and not bands.agrees(unpack(other), unpack(answer), self.decimals))

    def _add_goals(self, recording: Recording) -> None:
        for place in {hit - hit % EVENTS for hit in recording.hits} - self._seen_places:
            self._seen_places.add(place)
            self._unseen_sites.discard(site_of(place))
            probed, is_real = self.probes.sites[site_of(place)], site_of(place) in self.probes.recorder.real_sites
            # Real numbers that are equal on paper may differ by rounding error.
            for event in [*_events_at(probed), *[events.NEAR] * (is_real and probed.operator in ("==", "!="))]:
                self._open[place + event] = _Goal(1 if event in _EDGES else EVIDENCE, _chances(event))
        for site in self._unseen_sites.intersection(recording.keys):
            self._unseen_sites.discard(site)
            for entry in range(len(self.probes.recorder.tables.get(site, ()))):
                self._open[goal_of(site, entry + 1, events.TRUE)] = _Goal(1, 1, PATIENCE // 2)

    def _table_key(self, key: int) -> Any:
        return self.probes.recorder.tables[site_of(key)][key // EVENTS // events.MAX_SITES - 1]

    def _is_reached(self, key: int, recording: Recording) -> bool:
        site = site_of(key)
        return self._table_key(key) in recording.keys[site] if site in recording.keys else key in recording.hits

    def _has_been_at(self, key: int, recording: Recording) -> bool:
        hits = recording.hits
        return (
            with_event(key, events.TRUE) in hits
            or with_event(key, events.FALSE) in hits
            or site_of(key) in recording.keys
        )

    def _gap(self, key: int, recording: Recording) -> float | None:
        if site_of(key) not in recording.keys:
            return recording.gap(key)
        gaps = (gap_between(each, self._table_key(key)) for each in recording.keys[site_of(key)][:20])
        return min((gap for gap in gaps if gap is not None), key=abs, default=None)


def _chances(key: int) -> int:
    """Few where the two sides are equal, since right code often gives the same answer either way."""
    return CHANCES_AT_AN_EDGE if key % EVENTS in _EDGES else CHANCES


def _keep_if_near(goal: _Goal, parent: _Parent) -> None:
    best = goal.parents[-1].distance if goal.parents else float("inf")
    if parent.distance <= best * 0.9:
        goal.patience = max(goal.patience, PATIENCE)
    if parent.distance < best:
        goal.parents = [*goal.parents[-2:], parent]
    elif parent.distance == best:  # the latest are all much alike, so the earliest stay too
        goal.parents = [*goal.parents[:8], *goal.parents[8:][-3:], parent]


def _events_at(site: Site) -> Iterator[int]:
    """Those that a suite ought to have tested."""
    if site.only_validates or site.kind in ("measure", "table"):
        return
    yield events.TRUE
    if site.kind in ("cap", "limit"):
        return
    yield events.FALSE
    if site.gathered_by:
        yield events.ALL_TRUE if site.gathered_by == "all" else events.ALL_FALSE
    elif site.operator in ("<", "<=", ">", ">=") and not site.has_a_tolerance:
        yield events.EQUAL
        if site.has_a_threshold:  # the first whole number that is on the other side
            yield events.JUST_ABOVE if site.operator in (">", "<=") else events.JUST_BELOW
