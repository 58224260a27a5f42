"""Builds a problem's suite: the named cases, checked, and the generated inputs."""

import math
import random
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from grader.records.suite import Suite, Test
from grader.records.traits import Mistake, Trait
from grader.reference.reference import Reference
from grader.suites.answers import least_band, traits_of
from grader.suites.cases import named_case
from grader.suites.classes import refuse_if_nothing_shows
from grader.suites.generating import Generator
from grader.suites.output_keys import output_keys
from grader.suites.points import scaled
from grader.suites.reals import with_real_bands
from grader.suites.repeatability import refuse_if_order_matters
from grader.suites.sharing import shareable, shared_inputs
from grader.suites.simplicity import rank
from grader.values import Raises, pack_answer, unpack
from grader.values.arrays import unpack_arguments
from grader.values.literals import abridged

MISTAKE_SAMPLES = 30
# Larger inputs are used only if the smaller ones give too few samples.
MISTAKE_EFFORT = 400


def _mistakes(reference: Reference, visible: list[Test]) -> Iterator[Mistake]:
    # Not the smallest first: on those, different mistakes agree, as N and N/(N-1) do when N is 2.
    mixed = random.Random(0).sample(list(enumerate(visible)), len(visible))
    mixed.sort(key=lambda pair: pair[1].effort > MISTAKE_EFFORT)
    for index, known in enumerate(reference.problem.mistakes):
        function = reference.entry(known.function, "mistakes", index, "function")
        bands: dict[int, bytes] = {}
        for place, test in mixed:
            with reference.watched(test.arguments):
                got = reference.run(function, unpack_arguments(test.arguments))
            if not isinstance(got, Raises) and not reference.is_right(test, got):
                got = reference.arrangement.arranged(got, unpack(test.band))
                bands[place] = pack_answer(least_band(reference, test.arguments, got))
            if len(bands) == MISTAKE_SAMPLES:
                break
        yield Mistake(known.hint.strip(), bands)


def _prove_driver(reference: Reference, tests: list[Test]) -> None:
    """The answers come from the driver in its own module. The copy that students get must give them too."""
    with reference.guarded("the students' copy of the driver"):
        sent = reference.entry_in(reference.module, reference.way.run_set_up())
    for test in tests:
        with reference.watched(test.arguments):
            got = reference.run(sent, unpack_arguments(test.arguments))
        if not reference.is_right(test, got):
            raise reference.spec.error(
                f"the copy of the driver that students get gives {abridged(got)}, where yours gives "
                f"{abridged(unpack(test.expected))}. Set up all that it uses inside the driver itself"
                + reference.quoted(test.arguments),
                "driver",
            )


def _traits(reference: Reference, visible: list[Test]) -> dict[Trait, bytes]:
    """Each trait that tells some tests from others, with those that have it as bits."""
    members: dict[Trait, int] = {}
    for index, test in enumerate(visible):
        for trait in traits_of(reference, test):
            members[trait] = members.get(trait, 0) | 1 << index
    size = len(visible) // 8 + 1
    return {trait: bits.to_bytes(size, "little") for trait, bits in members.items() if bits.bit_count() < len(visible)}


def _refuse_if_slow(reference: Reference, tests: list[Test]) -> None:
    seconds = sum(reference.seconds[hash(test.arguments)] for test in tests)
    if seconds > reference.problem.limits.total_seconds / 2:
        message = f"the reference takes {seconds:.2g} s in all, over half of what students get"
        raise reference.spec.error(f"{message}; raise `limits: {{total_seconds: ...}}`", "limits")


def _for_practice(own: Generator, tests: list[Test], examples: list[Test]) -> tuple[list[Test], Generator]:
    """A kit's inputs: others than the instructor's `tests`, and a few of those."""
    taken = own.taken | {test.arguments for test in tests}
    generator = Generator(own.reference, f"practice {own.label}", taken, own.advance)
    others = generator.run(examples)
    return sorted(others + shared_inputs(tests, own.goals, generator.goals), key=rank), generator


def build(
    reference: Reference, seed: int, advance: Callable[[float], None], *, practice: bool
) -> tuple[Suite, Generator]:
    """The suite, and the generator, which knows what was left out. `advance` is told each share of the work."""
    problem = reference.problem
    checker = reference.checker_for_a_kit() if practice else None
    cases = [named_case(reference, index) for index in range(len(problem.cases))]
    # A hidden case must not come back slightly changed, and one that is meant to raise need not be valid.
    examples = [case.test for case, stated in zip(cases, problem.cases) if not stated.hidden and not stated.raises]
    taken = {case.test.arguments for case in cases}
    generator = Generator(reference, str(seed), taken, lambda share: advance(share / 2 if practice else share))
    generated = generator.run(examples)
    if practice:
        generated, generator = _for_practice(generator, generated, examples)
    points = problem.generated.points
    points = sum(case.points for case in cases) if points is None else points
    *worths, points = scaled([*(case.points for case in cases), points if generated else 0], problem.points)
    cases = [replace(case, points=worth) for case, worth in zip(cases, worths)]
    tests = with_real_bands(problem, [case.test for case in cases] + generated)
    refuse_if_order_matters(reference, tests)
    if reference.graded_class and not practice:
        refuse_if_nothing_shows(reference, tests)
    if reference.way.set_up():
        _prove_driver(reference, tests)
    cases, generated = [replace(case, test=test) for case, test in zip(cases, tests)], tests[len(cases) :]
    public = [case for case, stated in zip(cases, problem.cases) if not stated.hidden]
    hidden = [case for case, stated in zip(cases, problem.cases) if stated.hidden and not practice]
    visible = [case.test for case in public] + generated
    _refuse_if_slow(reference, tests)
    # A power of ten, so that it says little about any answer.
    max_values = 10 ** max(5, math.ceil(math.log10(2 * max(len(test.expected) for test in tests))))
    traits = _traits(reference, visible) if problem.hints else {}
    keys = output_keys(reference, tests)
    built = Suite(
        id=problem.id,
        title=problem.title,
        statement=problem.statement,
        instructions=replace(reference.instructions, max_values=max_values),
        outputs=[] if keys else list(problem.outputs),
        output_keys=keys,
        weights=problem.weights,
        decimals=problem.decimals,
        relative=problem.relative,
        order=problem.order,
        near_miss=problem.near_miss,
        seed=seed,
        public=public,
        hidden=hidden,
        generated=generated,
        generated_points=points,
        hints=problem.hints,
        traits={trait.words: bits for trait, bits in traits.items()},
        trait_kinds={trait.words: trait.kind for trait in traits if trait.kind != "input"},
        mistakes=list(_mistakes(reference, visible)) if problem.hints else [],
        has_checker=bool(problem.checker),
        checker=checker,
        practice=practice,
        shareable=[] if practice else shareable(generated, generator.goals),
        part=reference.spec.part,
        unmarked_points=sum(worths) if practice and problem.variable and not public else 0,
    )
    if not built.max_score and not practice:
        raise reference.spec.error("the problem is worth no points; give some to a case", "cases")
    return built, generator
