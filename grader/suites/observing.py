"""Runs the probed reference on an input, and says what that input shows of it."""

import math
import statistics
from collections.abc import Hashable, Iterator
from typing import Any

from msgspec import Struct

from grader.errors import GradeError
from grader.records.suite import Test
from grader.reference.reference import Reference
from grader.search import recorder as events
from grader.search.cost import cost_of, library_cost
from grader.search.probes import Probes
from grader.search.recorder import EVENTS, Recording, TooLong
from grader.search.variation import Candidate
from grader.source.clues import Clues, clues
from grader.source.rewriting import Endless
from grader.suites.sizes import answer_class, lengths_of
from grader.suites.stability import is_finite
from grader.suites.time_limit import time_limit
from grader.values import Opaque, Raises, Table, is_number, leaves, pack_answer, plain, unpack
from grader.values.arrays import unpack_arguments

MAX_STEPS = 4000
# A reference that takes this long on its smallest inputs, mostly where we cannot count, is given a fixed cost.
SLOW_SECONDS, SLOW_COST = 0.01, 50_000
# With no more decisions than this, each way in which they can end up together is sought.
FEW_DECISIONS = 8
# Something that an input makes the reference do. Its first item says what sort of thing.
Feature = tuple[Hashable, ...]


class Observation(Struct):
    candidate: Candidate
    cost: int
    # The packed answer; nothing if the precondition refuses the input.
    answer: bytes = b""
    answer_class: Hashable = None
    size: int = 0
    features: frozenset[Feature] = frozenset()
    # For each thing that a search tries to make smaller, how small it is here.
    scores: dict[Feature, float] = {}
    gaps: dict[int, float] = {}

    @property
    def goals(self) -> set[int]:
        """What it makes the reference's conditions do."""
        return {goal for kind, goal, *_ in self.features if kind == "event" and isinstance(goal, int)}


class Observer:
    def __init__(self, reference: Reference, smallest: list[Test]) -> None:
        self.reference, self.probes = reference, Probes(with_measures=True)
        self.module = reference.rewritten_module(self.probes)
        self.solution = reference.entry_in(self.module, vars(self.module))
        name = reference.problem.precondition
        self.precondition = reference.as_precondition(getattr(self.module, name)) if name else None
        own = clues([*reference.statements, *reference.needed_by(name)], every_number=True)
        self.clues = Clues(own.thresholds, reference.clues.letters, own.words)
        self._named = {*own.letters, *own.words}
        self.library_cost = self._library_cost(smallest)
        # A valid input on which the reference fails, which is the instructor's to mend.
        self.failing_input = b""

    def _library_cost(self, tests: list[Test]) -> int:
        reference, costs = self.reference, [0]
        for test in tests:
            values = unpack_arguments(test.arguments)
            with reference.watched(test.arguments, patience=10):
                cost = library_cost(lambda v=values: reference.run(reference.solution, v), reference.path.__eq__)  # type: ignore[misc]
            costs.append(cost)
        seconds = statistics.median([0, *(reference.seconds[hash(test.arguments)] for test in tests)])
        counted = statistics.median_high(costs)
        return SLOW_COST if seconds > SLOW_SECONDS and counted < SLOW_COST / 10 else counted

    def observe(self, candidate: Candidate) -> Observation:
        """One with no scores is of no use: it takes too long, or has no answer that anyone could be held to."""
        reference, packed = self.reference, candidate.packed
        recording = self.probes.recorder.begin(MAX_STEPS)
        lengths = lengths_of(reference.signature, candidate.values, candidate.sizes)
        seen = Observation(candidate, 0, size=max(lengths.values(), default=0))
        try:
            with time_limit(reference.problem.limits.seconds / 2):
                if self.precondition and not self.precondition(*reference.for_a_hook(packed)):
                    seen.scores = {("almost valid", _bucket(seen.size)): _how_far_from_valid(recording)}
                else:
                    recording.last_return = -1
                    self._describe(seen, recording, reference.run(self.solution, unpack_arguments(packed)), lengths)
        except (TooLong, Endless, GradeError, Exception):
            seen.scores = {}
        seen.cost = cost_of(recording.steps, packed, self.library_cost)
        return seen

    def _describe(self, seen: Observation, recording: Recording, answer: Any, lengths: dict[str, int]) -> None:
        reference, flat = self.reference, leaves(answer)
        if isinstance(answer, Raises) and set(answer.kinds).isdisjoint(reference.problem.raises):
            self.failing_input = min(filter(None, (self.failing_input, seen.candidate.packed)), key=len)
            return
        if not is_finite(reference, answer, seen.candidate.packed) or any(isinstance(leaf, Opaque) for leaf in flat):
            return
        seen.answer, seen.answer_class, seen.gaps = pack_answer(answer), answer_class(answer), recording.gaps
        # Deep nesting tests little unless the answer is also True, so much is sought for each outcome apart.
        outcome = recording.last_return, _broad_class(answer)
        features: list[Feature] = [("outcome", outcome), ("size", outcome, _bucket(seen.size))]
        for goal, count in recording.hits.items():
            features += [("event", goal), ("count", outcome, goal, _bucket(count))]
            if goal % EVENTS == events.NEAR:  # a tie on paper, which only some inputs make a student's sums break
                features.append(("near", goal, seen.size))
        for site, keys in recording.keys.items():
            features += [("entry", site, key) for key in keys if key in self.probes.recorder.tables.get(site, ())]
        features += [("texts", outcome, *each) for each in recording.texts.items() if self._named.issuperset(each[1])]
        if len(recording.endings) <= FEW_DECISIONS:
            features.append(("ending", outcome, *sorted(recording.endings.values())))
        features += [("prefix", outcome, site, _bucket(length)) for site, length in recording.prefixes.items()]
        features += (
            [("skew", _bucket(seen.size), *each) for each in _skews(seen.candidate.packed)] if seen.size >= 16 else []
        )
        outputs = answer if reference.problem.has_several_outputs and isinstance(answer, list) else [answer]
        peaks: dict[Hashable, float] = dict([*recording.peaks.items(), *lengths.items()])
        peaks.update((f"prefix {site}", length) for site, length in recording.prefixes.items())
        for index, output in enumerate(outputs):
            features += [("answer", index, each) for each in _answer_features(output)]
            peaks.update(((index, name), value) for name, value in _answer_peaks(output))
        seen.features = frozenset(features)
        seen.scores = {("peak", outcome, key): -float(value) for key, value in peaks.items()}
        seen.scores["almost valid", _bucket(seen.size)] = -math.inf
        self._add_distances(seen.scores, recording)

    def _add_distances(self, scores: dict[Feature, float], recording: Recording) -> None:
        """For each way that a decision could go, how far it was from that; minus infinity where it went so."""
        for place in {goal - goal % EVENTS for goal in recording.hits}:
            gap = recording.gaps.get(place + events.EQUAL)
            wanted = _WITH_A_GAP if gap is not None else (events.TRUE, events.FALSE)
            for event in wanted + (_OF_AN_ARRAY if self.probes.sites[events.site_of(place)].gathered_by else ()):
                own = recording.gaps.get(place + event, gap)
                scores["reach", place + event] = (
                    -math.inf if place + event in recording.hits else 1e9 if own is None else abs(own)
                )

    def decisions_not_taken(self, tests: list[Test]) -> Iterator[tuple[int, str, bool]]:
        """The line, text and truth of each way that a condition in the solution never went."""
        taken: set[tuple[int, int]] = set()
        for test in tests:
            recording = self.probes.recorder.begin(math.inf)
            with self.reference.watched(test.arguments, patience=50):
                self.reference.run(self.solution, unpack_arguments(test.arguments))
            taken.update((events.site_of(goal), goal % EVENTS) for goal in recording.hits)
        for index, site in enumerate(self.probes.sites):
            ways = [(index, event) in taken for event in (events.TRUE, events.FALSE)]
            if site.kind in ("comparison", "condition") and ways[0] != ways[1] and site.line in self.reference.lines:
                yield site.line, self.reference.source.text_of(site.node), ways[1]


_WITH_A_GAP: tuple[int, ...] = (events.TRUE, events.FALSE, events.EQUAL, events.JUST_BELOW, events.JUST_ABOVE)
_OF_AN_ARRAY = (events.ALL_TRUE, events.ALL_FALSE)


def _bucket(count: int) -> int:
    """0, 1, 2, 3 and 4 are each their own; then 5 to 6, 7 to 9, 10 to 15, and so on."""
    return count if count < 5 else int(math.log(count, 1.5) + 1.4)


def _how_far_from_valid(recording: Recording) -> float:
    """The further into the precondition an input gets, and the nearer to passing its last test, the better."""
    gap = abs(next(reversed(recording.gaps.values()), 1.0))
    return gap / (1 + gap) - len(recording.hits)


def _broad_class(answer: Any) -> Hashable:
    if isinstance(answer, Raises):
        return answer.kinds[0]
    if isinstance(answer, Table) and not answer.rows:
        return "no rows"
    return repr(answer) if answer is None or isinstance(answer, bool) or answer in ([], "", {}, 0, 1, -1) else "other"


def _skews(packed: bytes) -> Iterator[tuple[Hashable, ...]]:
    """For each long argument that is nearly all one item: whether that is a zero, and whether it is all."""
    for index, items in enumerate(plain(unpack(packed))):
        if isinstance(items, list | str) and len(items) >= 16:
            times, commonest = max(((items.count(each), each) for each in items[:3]), key=lambda pair: pair[0])
            if times > 0.85 * len(items):
                yield index, commonest == 0, times == len(items)


def _answer_features(output: Any) -> Iterator[Hashable]:
    if isinstance(output, list | str | dict | set):
        yield "length", _bucket(len(output))
    if isinstance(output, Table):
        yield "length", _bucket(len(output.rows)), None in leaves(output)
    flat = leaves(output)[:20]
    if (
        len(flat) == 1
        and (type(output) in (str, bool) or output is None)
        and len(str(output)) < 12
        and " " not in str(output)
    ):
        yield "word", str(output)[:3]
    sizes = [abs(leaf) for leaf in flat if is_number(leaf) and abs(leaf) < 1e300]
    if sizes:
        yield "signs", min(filter(is_number, flat)) < 0, 0 in sizes, max(filter(is_number, flat)) > 0
        yield "least", max(-5, math.floor(math.log10(min(filter(None, sizes), default=1))))
    if len(sizes) > 1 and all(type(size) is int and size > 0 for size in sizes):
        yield "spread", *(min(4, math.floor(2 * math.log10(end(sizes)))) for end in (min, max))


def _answer_peaks(output: Any) -> Iterator[tuple[str, float]]:
    flat = leaves(output)
    if numbers := [leaf for leaf in flat if type(leaf) is int and abs(leaf) < 1e300]:
        yield from (("highest", max(0, *numbers)), ("lowest", -min(0, *numbers)))
    if texts := [len(leaf) for leaf in flat if isinstance(leaf, str)]:
        yield "longest", max(texts)
    yield "items", len(flat)
