"""Which of the calls on an object went wrong, and the same test with fewer calls."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.judging.judge import UNREADABLE, Outcome
from grader.records.interface import ANOTHER_OBJECT, OBJECT_STEPS, with_objects
from grader.records.suite import Suite, Test
from grader.sandbox.messages import Raised
from grader.values import Raises, compare, pack_answer, pack_arguments, plain, unpack, unpack_like

CONSTRUCTOR = -1


class WrongCall(Struct, frozen=True):
    # Among the calls, or CONSTRUCTOR.
    index: int
    got: Any = None
    # Whether it ended the calls with an exception.
    has_crashed: bool = False


def calls_of(test: Test) -> list[list[Any]]:
    return unpack(test.arguments)[-1]  # type: ignore[no-any-return]


def wrong_calls(suite: Suite, outcome: Outcome) -> Iterator[WrongCall]:
    """For a failure, in order. There are none if they cannot be told, as after a time-out."""
    reply, band = outcome.reply, unpack(outcome.test.band)
    if isinstance(reply, Raised) and not reply.answers:
        yield WrongCall(CONSTRUCTOR, outcome.got, has_crashed=True)
    elif outcome.answered and isinstance(band[0], Raises):
        yield WrongCall(CONSTRUCTOR)
    elif outcome.answered:
        with suppress(*UNREADABLE):
            answers = plain(unpack_like(reply.answers, band[0])) if isinstance(reply, Raised) else outcome.got
            for index, (got, low, high) in enumerate(zip(answers, *band)):
                (got,) = suite.arrangement.arranged([got], ([low], [high]))
                if not compare.accepts(got, low, high):
                    yield WrongCall(index, got)
            if isinstance(reply, Raised) and len(answers) < len(band[0]):
                yield WrongCall(len(answers), outcome.got, has_crashed=True)


def first_wrong_call(suite: Suite, outcome: Outcome) -> WrongCall | None:
    return next(wrong_calls(suite, outcome), None)


def up_to(test: Test, index: int) -> Test:
    """The test without the calls after that one."""
    return _with_only(test, list(range(index + 1)))


def last_object_alone(test: Test) -> Test:
    """The test with only the calls on the object of its last call."""
    placed = list(with_objects(calls_of(test)))
    last, last_call = placed[-1]
    if last_call[0] == ANOTHER_OBJECT:
        return _with_only(test, [len(placed) - 1])
    return _with_only(test, [i for i, (own, call) in enumerate(placed) if own == last and call[0] not in OBJECT_STEPS])


def _with_only(test: Test, kept: list[int]) -> Test:
    """The right answers to these calls must not depend on the others. Bulk and effort stay as they were."""
    *given, calls = unpack(test.arguments)
    arguments, expected = pack_arguments([*given, [calls[index] for index in kept]]), unpack(test.expected)
    if isinstance(expected, Raises):
        return replace(test, arguments=arguments)
    expected, *band = ([answers[index] for index in kept] for answers in (expected, *unpack(test.band)))
    return replace(test, arguments=arguments, expected=pack_answer(expected), band=pack_answer(band))
