"""How a checker is called. The instructor's own and a kit's copy are called in the same way."""

import faulthandler
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from grader.records.suite import Instructions
from grader.values import LEFT_OUT
from grader.values.arrays import unpack_arguments
from grader.values.delivery import delivered
from grader.values.tables import without_tables

# What a checker raises on an answer that it cannot even read.
_MALFORMED = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError, AssertionError)


def hook_arguments(arguments: bytes, defaults: dict[int, Any], instructions: Instructions) -> list[Any]:
    """As a precondition or a checker gets them. `defaults` has one for each optional input, by its place."""
    values = unpack_arguments(arguments)
    values = delivered(values) if instructions.libraries else values
    return [defaults.get(place, value) if value is LEFT_OUT else value for place, value in enumerate(values)]


def approves(checker: Callable[..., Any], got: Any, expected: Any, inputs: list[Any]) -> bool:
    """An answer that the checker cannot read is wrong. Any other exception is the instructor's to mend."""
    try:
        return bool(checker(without_tables(got), without_tables(expected), *inputs))
    except _MALFORMED:
        return False


@contextmanager
def ended_if_stuck(call_seconds: float, alarm: int, patience: int = 1) -> Iterator[None]:
    """Ends this process if the instructor's code inside hangs, and writes its stack to the descriptor."""
    faulthandler.dump_traceback_later(patience * max(6, 3 * call_seconds), exit=True, file=alarm)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()
