"""What a function that works nothing out would get right: a common answer, zeros, or an argument unchanged."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct

from grader.judging.outputs import Outputs
from grader.records.suite import Suite
from grader.values import compare, is_number, leaves, pack_answer, unpack, unpacker
from grader.values.arranging import Arrangement
from grader.values.data import LibraryArgument

# An answer is common if this share of the generated inputs have it.
COMMON = 0.05


class Stubs(Struct, frozen=True):
    """For one output. Inputs are named by their packed arguments."""

    # How many generated inputs the best stub gets right.
    best: int
    # The inputs, named or generated, that any stub gets right.
    guessable: frozenset[bytes]


def stubs_of(suite: Suite) -> list[Stubs]:
    """For each output. They depend on the suite alone, so a class works them out once."""
    tests = tuple((test.arguments, test.expected, test.band) for test in suite.all_tests)
    generated = frozenset(test.arguments for test in suite.generated)
    return _stubs(Outputs.of(suite), suite.arrangement, tests, generated)


@lru_cache(maxsize=16)
def _stubs(
    outputs: Outputs, arrangement: Arrangement, tests: tuple[tuple[bytes, ...], ...], generated: frozenset[bytes]
) -> list[Stubs]:
    answers = [outputs.split(unpack(expected)) for arguments, expected, _ in tests if arguments in generated]
    common = [_common([answer[index] for answer in answers]) for index in outputs.indices]
    of_one_output = Arrangement(arrangement.order, False, arrangement.has_missing_values)
    passes: list[dict[int, set[bytes]]] = [{} for _ in outputs.indices]
    for arguments, _, band in tests:
        unchanged = as_answers(arguments)
        for index, ends in enumerate(zip(*map(outputs.split, unpack(band)))):
            guesses = [*common[index], *unchanged]
            verdicts = [_is_zeros(ends), *(_is_right(guess, ends, of_one_output) for guess in guesses)]
            for stub, is_right in enumerate(verdicts):
                if is_right:
                    passes[index].setdefault(stub, set()).add(arguments)
    return [
        Stubs(max((len(inputs & generated) for inputs in each.values()), default=0), frozenset().union(*each.values()))
        for each in passes
    ]


def _common(answers: list[Any]) -> list[Any]:
    """The commonest answer, unless none comes twice, and the other common ones."""
    packed = list(map(pack_answer, answers))
    values, counts = dict(zip(packed, answers)), Counter(packed)
    least = max(2, min(COMMON * len(answers), max(counts.values(), default=0)))
    return [values[answer] for answer, count in counts.items() if count >= least]


def _is_right(guess: Any, band: Sequence[Any], arrangement: Arrangement) -> bool:
    return compare.accepts(arrangement.arranged(guess, band) if arrangement.order else guess, *band)


def _is_zeros(band: Sequence[Any]) -> bool:
    return all(is_number(low) and low <= 0 <= high for low, high in zip(*map(leaves, band)))


def _nested(dtype: str, shape: tuple[int, ...], items: Any) -> Any:
    flat = leaves(items)
    if len(shape) < 2:
        return flat if shape else flat[0]
    step = math.prod(shape[1:])
    return [_nested(dtype, shape[1:], flat[row * step : (row + 1) * step]) for row in range(shape[0])]


_unpack_with_lists = unpacker(_nested)


def as_answers(arguments: bytes) -> list[Any]:
    """Each argument as it would be judged if it were returned."""
    return list(map(_as_answer, _unpack_with_lists(arguments)))


def _as_answer(value: Any) -> Any:
    if isinstance(value, LibraryArgument):
        return _as_answer(value.contents)
    if isinstance(value, list | tuple):
        return list(map(_as_answer, value))
    if isinstance(value, dict):
        return {key: _as_answer(item) for key, item in value.items()}
    return set(value) if isinstance(value, frozenset) else value
