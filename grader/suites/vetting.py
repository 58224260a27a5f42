"""Decides what an input that a worker has proposed is worth. The worker may have sent anything."""

from contextlib import suppress
from typing import Any

from msgspec import MsgspecError

from grader.errors import GradeError
from grader.inputs.expressions import Outside
from grader.inputs.profiles import Profile
from grader.inputs.randomness import SearchRandomness
from grader.records.suite import Test
from grader.reference.reference import Reference
from grader.source.rewriting import Endless
from grader.suites.answers import Dropped, generated_answer, make_found_test, make_test, valid_sizes
from grader.suites.reals import with_real_band
from grader.suites.time_limit import time_limit
from grader.values import pack_arguments, plain, unpack, unpacker
from grader.values.arrays import make_array, unpack_arguments

_UNREADABLE = (MsgspecError, ValueError, TypeError, LookupError, RecursionError, OverflowError, AttributeError)


def vet(reference: Reference, arguments: bytes, origin: bytes, answer: bytes) -> tuple[bool, Test | None]:
    """Whether the input is valid; and its test, if it is also stable and the answer looks wrong."""
    with suppress(Outside, Dropped, GradeError, Endless, *_UNREADABLE):
        values = _declared_values(reference, arguments, origin)
        arguments = pack_arguments(values)
        with time_limit(reference.problem.limits.seconds / 2):
            sizes = valid_sizes(reference, values, arguments)
            expected = generated_answer(reference, arguments)
        got = plain(unpack(answer))
        if reference.is_hidden(values) or reference.agrees(got, expected, reference.problem.decimals):
            return True, None
        # An ill-conditioned input accounts for a small error, and not for a gross one.
        make = make_found_test if reference.agrees(got, expected, reference.problem.decimals - 3) else make_test
        test = with_real_band(reference.problem, make(reference, arguments, sizes, expected))
        return True, None if reference.is_right(test, got) else test
    return False, None


def _plain_array(dtype: str, shape: tuple[int, ...], items: Any) -> Any:
    if dtype[1:] not in ("i4", "i8", "f4", "f8", "b1"):
        raise Outside("is not an array of numbers")
    return make_array(dtype, shape, items)


def _declared_values(reference: Reference, arguments: bytes, origin: bytes) -> list[Any]:
    """Raises Outside unless a search could have made it from the suite's own input."""
    signature, values, originals = reference.signature, unpacker(_plain_array)(arguments), unpack_arguments(origin)
    if type(values) is not list or len(values) != len(originals):
        raise Outside("is not a list of arguments")
    sizes, fixed = signature.check(values), reference.search_space().fixed
    now, before = signature.known_from(values, sizes), signature.known_from(originals, signature.check(originals))
    if any(pack_arguments([now.get(name)]) != pack_arguments([before.get(name)]) for name in fixed):
        raise Outside("has changed what only a strategy can draw")
    fitted = signature.fit(values, sizes, reference.drawing(SearchRandomness("vetting"), Profile.TINY))
    if plain(fitted) != plain(values):
        raise Outside("is not one that could be generated")
    return fitted
