"""Fills a suite with generated inputs: some from Hypothesis value by value, and the rest by kind."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from grader import compare
from grader.arrays import unpack_arguments
from grader.oracle.answers import Dropped, generated_answer, make_test, valid_sizes
from grader.oracle.dealer import Dealer, Tier
from grader.oracle.kinds import Maker
from grader.oracle.reference import Reference
from grader.spec import domain, model
from grader.suite import Test
from grader.values import is_number, leaves, pack_arguments

HYPOTHESIS_SHARE = 0.1
# Tries at one input of a tier, before the next takes its place.
TRIES = 12
SCOUTS = 100
MAX_BYTES = 400_000_000
# How many of each tier a suite of 200 has. These take time, so they grow far more slowly than the suite.
_RARE = {Tier.FULL: 1, Tier.MARATHON: 3, Tier.STEPS: 4, Tier.LONG: 13, Tier.FAMILY: 2}
_USUAL = [Tier.TINY] * 13 + [Tier.SMALL] * 14 + [Tier.MEDIUM] * 2 + [Tier.EXTREME] * 8


class Generator:
    def __init__(self, reference: Reference, label: str, taken: set[bytes]) -> None:
        self.reference, self.problem, self.label, self.taken = reference, reference.problem, label, set(taken)
        self.count = self.problem.generated.count
        self.dealer = Dealer(label)
        self.tests: list[Test] = []
        self.dropped: Counter[str] = Counter()
        self.bytes = 0

    def run(self) -> list[Test]:
        if self.reference.strategies:
            tiers = [*_USUAL * 4, *(tier for tier, count in _RARE.items() for _ in range(count))]
            for share, chosen in ((HYPOTHESIS_SHARE, []), (1, tiers), (2, tiers), (4, tiers)):
                self._offer_all(self._draw(share, chosen) if len(self.tests) < self.count else [])
        elif self.count:
            plan = self._plan()
            self._add_largest()
            self._deal(plan, until=self.count * (1 - HYPOTHESIS_SHARE))
            self._offer_all(self._draw(HYPOTHESIS_SHARE, []))
            self._deal(plan, until=self.count)
        if len(self.tests) < min(self.count / 4, sum(self.dropped.values()) / 20):
            reasons = ", ".join(f"{times} {why}" for why, times in self.dropped.most_common())
            advice = "narrow the declarations, or draw valid inputs with a `custom` strategy"
            raise self.reference.spec.error(f"only {len(self.tests)} inputs are usable ({reasons}); {advice}", "inputs")
        return sorted(self.tests, key=lambda test: test.simplicity)

    def _draw(self, share: float, tiers: list[Tier]) -> list[bytes]:
        from grader.oracle import strategies

        with self.reference.guarded("drawing inputs", patience=20):
            strategy = strategies.inputs(self.reference, tiers)
            drawn = strategies.examples(strategy, math.ceil(self.count * share), f"{self.label} {share}")
        return list(map(pack_arguments, drawn))

    def _offer_all(self, drawn: list[bytes]) -> None:
        for arguments in drawn:
            self._offer(unpack_arguments(arguments))

    def _deal(self, tiers: Iterator[Tier], until: float) -> None:
        while len(self.tests) < until and (tier := next(tiers, None)):
            self.dealer.made[tier] += any(self._try(tier, early=attempt < TRIES // 2) for attempt in range(TRIES))

    def _plan(self) -> Iterator[Tier]:
        rare = [tier for tier, count in _RARE.items() for _ in range(math.ceil(count * math.sqrt(self.count / 200)))]
        yield from rare[: self.count // 3]
        yield from (self.dealer.deal("tier", _USUAL) for _ in range(4 * self.count))

    def _try(self, tier: Tier, *, early: bool) -> bool:
        if tier is Tier.TINY and not early:  # tiny inputs soon run out in a small domain
            tier = Tier.SMALL
        try:
            maker = Maker(self.problem, self.dealer, tier, self.reference.clues)
            values = maker.arguments()
            if (tier is Tier.MARATHON and early and self._has_settled(values)) or not self._offer(values):
                return False
            if tier is Tier.FAMILY:
                self._add_siblings(maker, values)
        except domain.Outside:
            self.dropped["outside the declared inputs"] += 1
            return False
        return True

    def _add_largest(self) -> None:
        """The extreme input that makes each output largest, since caps and overflows lie there."""
        largest: dict[int, tuple[float, Maker, list[Any]]] = {}
        names, tries = list(self.problem.inputs), min(self.count // 2, SCOUTS)
        for attempt in range(tries if names else 0):
            with suppress(domain.Outside, Dropped):
                if attempt < tries // 3 or not largest:
                    maker = Maker(self.problem, self.dealer, Tier.EXTREME, self.reference.clues)
                    values = maker.arguments()
                else:  # climb from the best so far, by drawing some of its arguments again
                    _, maker, best = self.dealer.random.choice(list(largest.values()))
                    values = maker.varied(best, self.dealer.random.choices(names, k=2))
                for index, size in enumerate(self._sizes_of_outputs(values)):
                    if size > largest.get(index, (0,))[0]:
                        largest[index] = size, maker, values
        for _, _, values in largest.values():
            self._offer(values)

    def _sizes_of_outputs(self, values: list[Any]) -> list[float]:
        valid_sizes(self.reference, values, arguments := pack_arguments(values))
        answer = generated_answer(self.reference, arguments)
        outputs = answer if isinstance(answer, list) and self.problem.outputs[1:] else [answer]
        return [max((abs(leaf) for leaf in leaves(output) if is_number(leaf)), default=0) for output in outputs]

    def _add_siblings(self, maker: Maker, values: list[Any]) -> None:
        """The same call but for one argument, which a cache that overlooks the argument gets wrong."""
        for name in self.problem.inputs:
            any(self._offer(maker.varied(values, [name])) for _ in range(4))

    def _has_settled(self, values: list[Any]) -> bool:
        """A long run tests nothing more than a short one unless its last steps still change the answer."""
        declarations = self.problem.inputs.values()
        # An even number fewer, since some answers swing between two values for ever.
        fewer = [v - 2 * (v // 20) if isinstance(d, model.Count) else v for d, v in zip(declarations, values)]
        if not any(isinstance(declared, model.Count) for declared in declarations):
            return False
        try:
            valid_sizes(self.reference, fewer, pack_arguments(fewer))
            early, late = (generated_answer(self.reference, pack_arguments(each)) for each in (fewer, values))
        except Dropped:
            return False
        return compare.agrees(early, late, self.problem.decimals - 1)

    def _offer(self, values: list[Any]) -> bool:
        arguments = pack_arguments(values)
        if arguments in self.taken or len(self.tests) == self.count or self.reference.is_hidden(values):
            return False
        self.taken.add(arguments)
        try:
            sizes = valid_sizes(self.reference, values, arguments)
            test = make_test(self.reference, arguments, sizes, generated_answer(self.reference, arguments))
        except Dropped as dropped:
            self.dropped[str(dropped)] += 1
            return False
        self.tests.append(test)
        self.bytes += len(arguments) + len(test.expected) + len(test.band)
        if self.bytes > MAX_BYTES:
            message = f"the generated inputs and answers pass {MAX_BYTES // 10**6} MB; lower the count or the sizes"
            raise self.reference.spec.error(message, "generated")
        return True
