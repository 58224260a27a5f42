"""Builds a problem's suite: the named cases, checked, and the generated inputs."""

import math
import random
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from grader.records import suite
from grader.records.suite import Case, Instructions, Mistake, Suite, Test, Trait
from grader.reference.reference import Reference
from grader.source import definitions
from grader.spec import model
from grader.spec.reader import stated_answer
from grader.suites.answers import Dropped, make_test, traits_of, valid_sizes
from grader.suites.generate import Generator
from grader.suites.reals import with_real_bands
from grader.values import Raises, compare, pack_answer, pack_arguments, unpack
from grader.values.arrays import unpack_arguments
from grader.values.literals import abridged

MISTAKE_SAMPLES = 30
# Larger inputs are used only if the smaller ones give too few samples.
MISTAKE_EFFORT = 400


def _case(reference: Reference, index: int) -> Case:
    problem, case = reference.problem, reference.problem.cases[index]

    def error(message: str, *place: str) -> Exception:
        return reference.spec.error(f"case `{case.name}` {message}", "cases", index, *place)

    values = list(case.args.values())
    arguments = pack_arguments(values)
    with reference.watched(arguments):
        answer = reference.answer(arguments, may_raise=[case.raises] if case.raises else problem.raises)
    if case.raises and not isinstance(answer, Raises):
        raise error(f"says that it raises {case.raises}, but the reference returns {abridged(answer)}", "raises")
    try:
        sizes = {} if case.raises else valid_sizes(reference, values, arguments)
        test = make_test(reference, arguments, sizes, answer, case)
    except Dropped as dropped:
        raise error(f"is {dropped}{dropped.advice}") from None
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
            wrong = not isinstance(got, Raises) and not compare.accepts(got, *unpack(test.band))
            if wrong and not reference.approves(test.arguments, got, unpack(test.expected)):
                bands[place] = pack_answer(compare.bounds([got], reference.problem.decimals))
            if len(bands) == MISTAKE_SAMPLES:
                break
        yield Mistake(known.hint.strip(), bands)


def _prove_driver(reference: Reference, tests: list[Test]) -> None:
    """The answers come from the driver in its own module. The copy that students get must give them too."""
    sent = reference.through_sent_driver()
    for test in tests:
        with reference.watched(test.arguments):
            got = reference.run(sent, unpack_arguments(test.arguments))
        expected = unpack(test.expected)
        if not compare.accepts(got, *unpack(test.band)) and not reference.approves(test.arguments, got, expected):
            raise reference.spec.error(
                f"the copy of the driver that students get gives {abridged(got)}, where yours gives "
                f"{abridged(expected)}. Set up all that it uses inside the driver itself"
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


def build(reference: Reference, seed: int, *, practice: bool) -> tuple[Suite, Counter[str]]:
    """The suite, and how many inputs were dropped for each reason."""
    problem = reference.problem
    cases = [_case(reference, index) for index in range(len(problem.cases))]
    generator = Generator(reference, str(seed), {case.test.arguments for case in cases})
    generated = generator.run()
    points = problem.generated.points
    points = sum(case.points for case in cases) if points is None else points
    if practice:
        generator = Generator(reference, f"practice {seed}", generator.taken)
        generated = generator.run()
    tests = with_real_bands(problem, [case.test for case in cases] + generated)
    if reference.driver:
        _prove_driver(reference, tests)
    cases, generated = [replace(case, test=test) for case, test in zip(cases, tests)], tests[len(cases) :]
    public = [case for case, stated in zip(cases, problem.cases) if not stated.hidden]
    hidden = [case for case, stated in zip(cases, problem.cases) if stated.hidden and not practice]
    visible = [case.test for case in public] + generated
    largest = max(len(test.expected) for test in tests)
    limits = problem.limits
    if (seconds := sum(reference.seconds[hash(test.arguments)] for test in tests)) > limits.total_seconds / 2:
        advice = "raise `limits: {total_seconds: ...}`"
        raise reference.spec.error(
            f"the reference takes {seconds:.2g} s in all, over half of what students get; {advice}", "limits"
        )
    instructions = Instructions(
        functions=model.as_list(problem.function),
        parameters=list(problem.inputs),
        starter=problem.starter or definitions.outline(reference.tree, model.as_list(problem.function)),
        driver=reference.driver,
        forbid=problem.forbid,
        limits=suite.Limits(limits.seconds, max(limits.total_seconds, limits.seconds), limits.memory_mb),
        max_values=10 ** max(5, math.ceil(math.log10(2 * largest))),
    )
    traits = _traits(reference, visible) if problem.hints else {}
    built = Suite(
        id=problem.id,
        title=problem.title,
        statement=problem.statement,
        instructions=instructions,
        outputs=problem.outputs,
        decimals=problem.decimals,
        seed=seed,
        public=public,
        hidden=hidden,
        generated=generated,
        generated_points=points if generated else 0,
        hints=problem.hints,
        traits={trait.words: bits for trait, bits in traits.items()},
        trait_kinds={trait.words: trait.kind for trait in traits if trait.kind != "input"},
        mistakes=list(_mistakes(reference, visible)) if problem.hints else [],
        has_checker=bool(problem.checker),
        practice=practice,
    )
    if not built.max_score and not practice:
        raise reference.spec.error("the problem is worth no points; give some to a case", "cases")
    return built, generator.dropped
