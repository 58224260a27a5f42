"""Replies to verdicts. This happens outside the worker, where the answers are."""

from collections.abc import Iterable
from typing import Any

from msgspec import MsgspecError, Struct

from grader.judging.mismatch import mismatch
from grader.oracle import messages
from grader.oracle.client import Oracle
from grader.records.suite import Suite, Test
from grader.sandbox.messages import Oversized, Raised, Returned
from grader.sandbox.runner import CallEnding
from grader.sandbox.stops import StopKind, Stopped
from grader.values import Raises, TooBig, compare, pack_answer, plain, unpack, unpack_like


class Outcome(Struct):
    """`got` is the plain answer if there was one, and `Raises` for an exception."""

    test: Test
    reply: CallEnding
    passed: bool
    got: Any = None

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
    outcomes = [_outcome(suite, test, reply) for reply, test in zip(replies, tests)]
    doubtful = [outcome for outcome in outcomes if not outcome.passed and outcome.returned]
    if suite.has_checker and oracle and doubtful:
        answers = [(each.test.arguments, pack_answer(each.got), each.test.expected) for each in doubtful]
        for outcome, verdict in zip(doubtful, oracle.ask(messages.Check(answers)).verdicts):
            outcome.passed = verdict
    return outcomes


def _outcome(suite: Suite, test: Test, reply: CallEnding) -> Outcome:
    if isinstance(reply, Raised):
        got = Raises(reply.kinds)
        return Outcome(test, reply, compare.accepts(got, *unpack(test.band)), got)
    if not isinstance(reply, Returned):
        return Outcome(test, reply, False)
    try:
        low, high = unpack(test.band)
        got = unpack_like(reply.value, low)
        if compare.accepts(got, low, high):
            return Outcome(test, reply, True, got)
        got = plain(got)  # a wrong answer is looked into further, so it must be as tame as an honest one
    except (MsgspecError, ValueError, TypeError, RecursionError, OverflowError, TooBig):
        return Outcome(test, Stopped(StopKind.GARBLED), False)
    if len(reply.value) > 10 * len(test.expected) + 5000 and not suite.has_checker:
        return Outcome(test, Oversized(mismatch(suite, test, got)), False)  # too much to keep
    return Outcome(test, reply, False, got)
