"""Builds a problem's suite: the named cases, checked, and the generated inputs."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Any

from grader import compare, suite
from grader.arrays import unpack_arguments
from grader.literals import abridged
from grader.oracle import stability
from grader.oracle.dealer import Dealer, Tier
from grader.oracle.kinds import Maker
from grader.oracle.reference import Reference
from grader.oracle.traits import traits
from grader.spec import domain, model
from grader.spec.reader import stated_answer
from grader.suite import Brief, Case, Mistake, Suite, Test
from grader.values import Raises, is_number, leaves, pack_answer, pack_arguments, unpack

HYPOTHESIS_SHARE = 0.12
MISTAKE_SAMPLES = 30
# Tries at one input of a tier, before a larger tier takes its place.
TRIES = 12
MAX_BYTES = 400_000_000


class Dropped(Exception):
    """An input is not fit to judge anyone by. The message says why."""


def make_test(
    reference: Reference, arguments: bytes, sizes: dict[str, int], answer: Any, *, exact: bool = False
) -> Test:
    try:
        band = stability.band(reference, arguments, answer, exact=exact)
    except compare.Unstable:
        if not reference.checker:
            raise Dropped("numerically unstable") from None
        band = compare.bounds([answer], reference.problem.decimals)  # the checker judges the other answers
    return Test(arguments, pack_answer(answer), pack_answer(band), sizes, *weigh(reference.problem, arguments))


def weigh(problem: model.Problem, arguments: bytes) -> tuple[int, int]:
    """An input's bulk and effort; see `Test`."""
    bulk = effort = 0
    for declared, value in zip(problem.inputs.values(), unpack(arguments)):
        items = [] if isinstance(declared, model.Choice | model.Boolean) else leaves(value)
        numbers = [item for item in items if is_number(item)]
        letters = sum(len(item) for item in items if isinstance(item, str))
        bulk += len(items) + letters // 2
        sample = [len(repr(min(abs(number), 10**20 - 1)).strip("0.")) or 1 for number in numbers[:200]]
        effort += letters + sum(sample) * len(numbers) // max(len(sample), 1)
        effort += value if isinstance(declared, model.Count) and type(value) is int else 0
    return bulk, effort


def valid_sizes(reference: Reference, values: list[Any], arguments: bytes) -> dict[str, int]:
    try:
        sizes = domain.measure(reference.problem, values)
    except domain.Outside:
        raise Dropped("outside the declared inputs") from None
    if not reference.admits(arguments):
        raise Dropped("refused by the precondition")
    return sizes


def generated_answer(reference: Reference, arguments: bytes) -> Any:
    with reference.watched():
        answer = reference.answer(arguments, may_raise=reference.problem.raises)
    if not stability.is_finite(reference.problem, answer):
        raise Dropped("answer not finite")
    return answer


def _case(reference: Reference, index: int) -> Case:
    problem, case = reference.problem, reference.problem.cases[index]

    def error(message: str, *place: str) -> Exception:
        return reference.spec.error(f"case `{case.name}` {message}", "cases", index, *place)

    values = list(case.args.values())
    arguments = pack_arguments(values)
    with reference.watched():
        answer = reference.answer(arguments, may_raise=[case.raises] if case.raises else problem.raises)
    if case.raises and not isinstance(answer, Raises):
        raise error(f"says that it raises {case.raises}, but the reference returns {abridged(answer)}", "raises")
    try:
        sizes = {} if case.raises else valid_sizes(reference, values, arguments)
        test = make_test(reference, arguments, sizes, answer, exact=case.exact)
    except Dropped as dropped:
        advice = "; right programs could disagree on it. Change it, or if it tests an exact boundary, add `exact: true`"
        raise error(f"is {dropped}{advice * ('unstable' in str(dropped))}") from None
    if reference.checker and not isinstance(answer, Raises) and not reference.approves(arguments, answer, answer):
        raise error("has an answer from the reference that the checker refuses; it takes (got, expected, *inputs)")
    if not isinstance(case.answer, model.NoAnswer):
        node = reference.spec.root.child("cases", index, "answer")
        if len(problem.outputs) > 1 and isinstance(node.value, dict) and isinstance(answer, list):
            if node.value.keys() != set(problem.outputs):
                raise error(f"should state each of {', '.join(problem.outputs)}", "answer")
            stated = [stated_answer(node.value[name], like) for name, like in zip(problem.outputs, answer)]
        elif isinstance(node.value, dict) and list(node.value) == problem.outputs and not isinstance(answer, dict):
            stated = stated_answer(node.value[problem.outputs[0]], answer)
        else:
            stated = stated_answer(node, answer)
        if not compare.accepts(stated, *unpack(test.band)) and not reference.approves(arguments, stated, answer):
            shown = abridged(answer, decimals=problem.decimals)
            raise error(f"states the answer {abridged(stated)}, but the reference gives {shown}", "answer")
    return Case(case.name, case.points, test)


class Generator:
    def __init__(self, reference: Reference, label: str, taken: set[bytes]) -> None:
        self.reference, self.label, self.taken = reference, label, set(taken)
        self.tests: list[Test] = []
        self.dropped: Counter[str] = Counter()
        self.bytes = 0

    def run(self) -> list[Test]:
        from grader.oracle import strategies  # Hypothesis is slow to import

        reference, count = self.reference, self.reference.problem.generated.count

        def draw(share: float, *, by_kind: bool, until: float) -> None:
            if len(self.tests) < until:
                with reference.guarded("drawing inputs", patience=20):
                    strategy = strategies.inputs(reference, by_kind=by_kind)
                    drawn = strategies.examples(strategy, math.ceil(count * share), f"{self.label} {share}")
                for values in drawn:
                    if len(self.tests) < until:
                        self._offer(values)

        draw(HYPOTHESIS_SHARE, by_kind=False, until=count * HYPOTHESIS_SHARE)
        if reference.strategies:
            for share in (1, 2, 4):
                draw(share, by_kind=True, until=count)
        else:
            self._by_kind(count)
        unfit = sum(self.dropped.values())
        if len(self.tests) < min(count / 4, unfit / 20):
            reasons = ", ".join(f"{times} {why}" for why, times in self.dropped.most_common())
            advice = "narrow the declarations, or draw valid inputs with a `custom` strategy"
            raise reference.spec.error(f"only {len(self.tests)} inputs are usable ({reasons}); {advice}", "inputs")
        return sorted(self.tests, key=lambda test: test.simplicity)

    def _by_kind(self, count: int) -> None:
        problem, dealer, thresholds = self.reference.problem, Dealer(self.label), self.reference.thresholds()
        # The costly tiers grow far more slowly than the suite.
        rare = (Tier.FULL, Tier.MARATHON, Tier.STEPS, Tier.LONG)
        plan = [tier for tier in rare for _ in range(math.ceil(tier.value * math.sqrt(count / 200)))]
        usual = [tier for tier in Tier if tier not in rare for _ in range(tier.value)]
        plan = plan[: count // 3] + [dealer.deal("tier", usual) for _ in range(4 * count)]
        for tier in plan:
            if len(self.tests) >= count:
                return
            for attempt in range(TRIES):
                larger = Tier.SMALL if tier is Tier.TINY and attempt > TRIES // 2 else tier
                try:
                    if self._offer(Maker(problem, dealer, larger, thresholds).arguments()):
                        break
                except domain.Outside:
                    self.dropped["outside the declared inputs"] += 1

    def _offer(self, values: list[Any]) -> bool:
        arguments = pack_arguments(values)
        if arguments in self.taken:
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


def _mistakes(reference: Reference, visible: list[Test]) -> Iterator[Mistake]:
    for index, known in enumerate(reference.problem.mistakes):
        function = reference.entry(known.function, "mistakes", index, "function")
        bands: dict[int, bytes] = {}
        for place, test in enumerate(visible):
            with reference.watched():
                got = reference.run(function, unpack_arguments(test.arguments))
            wrong = not isinstance(got, Raises) and not compare.accepts(got, *unpack(test.band))
            if wrong and not reference.approves(test.arguments, got, unpack(test.expected)):
                bands[place] = pack_answer(compare.bounds([got], reference.problem.decimals))
            if len(bands) == MISTAKE_SAMPLES:
                break
        yield Mistake(known.hint.strip(), bands)


def _traits(problem: model.Problem, visible: list[Test]) -> dict[str, bytes]:
    members: dict[str, int] = {}
    for index, test in enumerate(visible):
        for trait in traits(problem, test):
            members[trait] = members.get(trait, 0) | 1 << index
    size = len(visible) // 8 + 1
    return {trait: bits.to_bytes(size, "little") for trait, bits in members.items() if bits.bit_count() < len(visible)}


def build(reference: Reference, seed: int, *, practice: bool) -> tuple[Suite, Counter[str]]:
    """The suite, and how many inputs were dropped for each reason."""
    problem = reference.problem
    cases = [_case(reference, index) for index in range(len(problem.cases))]
    public = [case for case, stated in zip(cases, problem.cases) if not stated.hidden]
    hidden = [case for case, stated in zip(cases, problem.cases) if stated.hidden]
    generator = Generator(reference, str(seed), {case.test.arguments for case in cases})
    generated = generator.run()
    points = problem.generated.points
    points = sum(case.points for case in cases) if points is None else points
    if practice:
        generator = Generator(reference, f"practice {seed}", generator.taken)
        generated, hidden = generator.run(), []
    visible = [case.test for case in public] + generated
    largest = max((len(test.expected) for test in chain(visible, (case.test for case in hidden))), default=1)
    limits = problem.limits
    brief = Brief(
        functions=model.as_list(problem.function),
        parameters=list(problem.inputs),
        starter=problem.starter,
        driver=reference.driver,
        forbid=problem.forbid,
        limits=suite.Limits(limits.seconds, max(limits.total_seconds, limits.seconds), limits.memory_mb),
        room=10 ** max(5, math.ceil(math.log10(2 * largest))),
    )
    built = Suite(
        id=problem.id,
        title=problem.title,
        statement=problem.statement,
        brief=brief,
        outputs=problem.outputs,
        decimals=problem.decimals,
        seed=seed,
        public=public,
        hidden=hidden,
        generated=generated,
        generated_points=points if generated else 0,
        hints=problem.hints,
        traits=_traits(problem, visible) if problem.hints else {},
        mistakes=list(_mistakes(reference, visible)) if problem.hints else [],
        has_checker=bool(problem.checker),
        practice=practice,
    )
    if not built.max_score and not practice:
        raise reference.spec.error("the problem is worth no points; give some to a case", "cases")
    return built, generator.dropped
