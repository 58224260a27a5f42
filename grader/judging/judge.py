"""Replies to verdicts. This happens outside the worker, where the answers are."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from msgspec import MsgspecError, Struct
from msgspec.structs import replace

from grader.judging.mismatch import Mismatch, find_mismatch
from grader.judging.outputs import Outputs
from grader.oracle.client import Oracle
from grader.oracle.messages import Check, Checked
from grader.records.suite import Suite, Test
from grader.sandbox.messages import Raised, Returned
from grader.sandbox.runner import CallEnding
from grader.sandbox.stops import StopKind, Stopped
from grader.values import Raises, TooBig, compare, pack_answer, plain, unpack, unpack_like
from grader.values.printed import Printed

UNREADABLE = (MsgspecError, ValueError, TypeError, RecursionError, OverflowError, TooBig)


class Outcome(Struct):
    """`got` is the plain answer if there was one, and `Raises` for an exception."""

    test: Test
    # For a wrong answer that is too large to keep, only how it differs.
    reply: CallEnding | Mismatch
    passed: bool
    got: Any = None
    # For a wrong answer that is too large to keep, the indices of its outputs that are right.
    right_outputs: frozenset[int] = frozenset()

    @property
    def returned(self) -> bool:
        return isinstance(self.reply, Returned)

    @property
    def timed_out(self) -> bool:
        return isinstance(self.reply, Stopped) and self.reply.timed_out

    @property
    def answered(self) -> bool:
        return isinstance(self.reply, Returned | Raised)


def judge(suite: Suite, oracle: Oracle | None, tests: list[Test], replies: Iterable[CallEnding]) -> list[Outcome]:
    if not suite.has_checker:
        oracle = None
    elif oracle:
        replies = list(replies)  # so that a slow checker keeps no worker waiting
    return [_outcome(suite, oracle, test, reply) for reply, test in zip(replies, tests)]


def _outcome(suite: Suite, oracle: Oracle | None, test: Test, reply: CallEnding) -> Outcome:
    if not isinstance(reply, Returned | Raised):
        return Outcome(test, reply, False)
    if isinstance(reply, Returned) and reply.value == test.expected:
        return Outcome(test, reply, True, unpack(test.expected))
    band = unpack(test.band)
    try:
        got = Raises(reply.kinds) if isinstance(reply, Raised) else unpack_like(reply.value, band[0])
        if not suite.order and compare.accepts(got, *band):
            return Outcome(test, reply, True, got)
        # It is looked into further, so it must be within the limits of an honest answer.
        got = suite.arrangement.arranged(plain(got), band)
        if compare.is_right(got, band, partial(_ask_checker, oracle, test) if oracle else None):
            return Outcome(test, reply, True, got)
    except UNREADABLE:
        return Outcome(test, Stopped(StopKind.GARBLED), False)
    if isinstance(reply, Returned) and len(reply.value) > (kept := 10 * len(test.expected) + 5000):
        if isinstance(got, Printed):  # its start shows where it goes wrong
            return Outcome(test, replace(reply, value=b""), False, Printed(got[:kept]))
        return Outcome(test, find_mismatch(suite, test, got), False, None, Outputs.of(suite).right_in(got, band))
    return Outcome(test, reply, False, got)


def _ask_checker(oracle: Oracle, test: Test, got: Any) -> bool:
    return oracle.ask(Check(test.arguments, pack_answer(got), test.expected), Checked).is_approved
