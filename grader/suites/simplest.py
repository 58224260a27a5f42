"""The very simplest inputs of a problem. With them in the suite, most failing inputs need no shrinking."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest

from grader.errors import GradeError
from grader.inputs.expressions import Outside
from grader.inputs.profiles import Profile
from grader.inputs.randomness import SearchRandomness
from grader.inputs.relabelling import at_random
from grader.records.suite import Test
from grader.reference.reference import Reference
from grader.source.rewriting import Endless
from grader.suites.answers import Dropped, generated_answer, valid_sizes
from grader.suites.simplicity import empty_arguments, weight
from grader.suites.time_limit import time_limit
from grader.values import leaves, pack_answer, pack_arguments, unpack
from grader.values.arrays import unpack_arguments

# So many drawn inputs lend their shapes, and each is filled in from each of these ranges; the smallest, four times.
STARTS, SMALLEST = 50, 10
RANGES = ((0, 1), (0, 1), (0, 2), (1, 2), (1, 3), (-1, 1), (-2, 3), (0, 9))
# The smallest few sizes are used, and for each the reference is called on so many inputs.
SIZES, CALLS = 4, 20


def simplest_inputs(reference: Reference, drawn: list[Test], taken: set[bytes], count: int) -> list[bytes]:
    """Of each small size in turn, the lightest, as far as their answers vary."""
    starts = sorted((test for test in drawn if test.by_hand), key=lambda test: test.simplicity)[:STARTS]
    by_size: dict[int, list[bytes]] = {}
    for packed in sorted(set(_filled_in(reference, starts)) - taken, key=lambda each: (weight(each), each)):
        by_size.setdefault(_size(packed), []).append(packed)
    sizes = sorted(by_size)
    # One size is spent on inputs with an empty argument, since they show little.
    chosen = [size for size in sizes if size >= 0][:SIZES] + [size for size in sizes if size < 0]
    turns = zip_longest(*(_varied(reference, by_size[size][: CALLS if size >= 0 else 2]) for size in chosen))
    return [packed for turn in turns for packed in turn if packed][:count]


def _size(packed: bytes) -> int:
    """How many numbers and letters it has; -1 if an argument is empty."""
    if empty_arguments(packed):
        return -1
    return sum(len(leaf) if isinstance(leaf, str) else 1 for leaf in leaves(unpack(packed)))


def _filled_in(reference: Reference, starts: list[Test]) -> Iterator[bytes]:
    signature, randomness = reference.signature, SearchRandomness("simplest")
    drawing = reference.drawing(randomness, Profile.TINY)
    for test in starts + starts[:SMALLEST] * 3:
        values = unpack_arguments(test.arguments)
        for lowest, highest in RANGES if signature.symbols(values) else ():
            with suppress(Outside):
                changed = signature.relabelled(values, at_random(randomness, lowest, highest))
                yield pack_arguments(signature.fit(changed, test.sizes, drawing))


def _varied(reference: Reference, inputs: list[bytes]) -> list[bytes]:
    """The valid ones, with those put off whose answer has come twice."""
    answers, ranked = Counter[bytes](), []
    for place, packed in enumerate(inputs):
        with suppress(Dropped, GradeError, Endless), time_limit(reference.problem.limits.seconds / 2):
            valid_sizes(reference, unpack_arguments(packed), packed)
            answer = pack_answer(generated_answer(reference, packed))
            ranked.append((answers[answer] // 2, place, packed))
            answers[answer] += 1
    return [packed for *_, packed in sorted(ranked)]
