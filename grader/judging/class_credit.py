"""Partial credit for a class, method by method. docs/classes.md explains the rules."""

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import lru_cache
from statistics import fmean
from typing import Any

from msgspec import Struct, field

from grader.judging.calls import CONSTRUCTOR, wrong_calls
from grader.judging.credit import BEYOND_LUCK, ENOUGH_INPUTS
from grader.judging.judge import Outcome
from grader.judging.stubs import as_answers
from grader.records.interface import OBJECT_STEPS, shows_a_value
from grader.records.suite import Suite, Test
from grader.values import Raises, pack_answer, unpack

# A method must be seen to beat a stub on so many calls before it has made all its progress.
ENOUGH_CALLS = 3


class _Call(Struct, frozen=True):
    method: str
    # The stubs that would get it right.
    stubs: tuple[Hashable, ...]


class _Tally(Struct):
    """One method's calls."""

    total: int = 0
    right: int = 0
    stubs: Counter[Hashable] = field(default_factory=Counter)

    def add(self, call: _Call, *, is_right: bool) -> None:
        self.total += 1
        self.right += is_right
        self.stubs.update(call.stubs)

    @property
    def by_stub(self) -> int:
        return max(self.stubs.values(), default=0)

    @property
    def has_one_answer(self) -> bool:
        return any(count == self.total for stub, count in self.stubs.items() if isinstance(stub, bytes))


class ClassCredit:
    """The share of its points that each row earns. Hidden cases have no say in any row but their own."""

    def __init__(self, suite: Suite, public: list[Outcome], generated: list[Outcome]) -> None:
        self.suite, self.has_enough = suite, len(suite.generated) >= ENOUGH_INPUTS
        self.has_all_generated = all(outcome.passed for outcome in generated)
        self.has_shown_a_value = any(outcome.passed and _shows_a_value(outcome.test) for outcome in public + generated)
        # Over all the calls, and over those that can be judged.
        whole, self.judged = dict[str, _Tally](), dict[str, _Tally]()
        for outcome in generated:
            calls = _calls(outcome.test.arguments, outcome.test.expected)
            for call in calls:
                whole.setdefault(call.method, _Tally()).add(call, is_right=True)
            for call, is_right in self._verdicts(outcome, calls):
                self.judged.setdefault(call.method, _Tally()).add(call, is_right=is_right)
        self.methods = list(whole)
        # The methods whose answers take some work, or else those that merely hand back an argument.
        working = [name for name, tally in whole.items() if tally.by_stub < tally.total]
        handing_back = [name for name, tally in whole.items() if not tally.has_one_answer]
        self.progress = {name: self._progress(name, whole[name]) for name in working}
        self.progress = self.progress or {name: self._share_right(name) for name in handing_back}

    def _verdicts(self, outcome: Outcome, calls: list[_Call]) -> Iterator[tuple[_Call, bool]]:
        """Once a method has gone wrong, another's wrong answer may be a consequence, so judging stops there."""
        if outcome.passed:
            yield from ((call, True) for call in calls)
            return
        wrong = {each.index - CONSTRUCTOR: each for each in wrong_calls(self.suite, outcome)}
        if not wrong:  # it is not known where, so each method that was to be called has one call wrong
            yield from ((call, False) for call in {call.method: call for call in calls}.values())
            return
        blamed = calls[min(wrong)].method
        for place, call in enumerate(calls):
            if place in wrong and call.method != blamed:
                return
            yield call, place not in wrong
            if place in wrong and wrong[place].has_crashed:
                return

    def _share_right(self, name: str) -> float:
        tally = self.judged.get(name)
        return tally.right / tally.total if tally else 0

    def _progress(self, name: str, whole: _Tally) -> float:
        """From 0 for what the best stub gets right to 1 for everything."""
        tally = self.judged.get(name, _Tally())
        to_beat = max(tally.total - tally.by_stub, min(ENOUGH_CALLS, whole.total - whole.by_stub))
        return max(0, tally.right - tally.by_stub) / to_beat

    def of_generated(self) -> float:
        if self.has_all_generated:
            return 1
        # A method that shows nothing itself has done its work only as far as the others show.
        shown = fmean(map(_credit, self.progress.values())) if self.progress else 0
        return fmean(
            _credit(self.progress[name]) if name in self.progress else shown * _credit(self._share_right(name))
            for name in self.methods
        )

    def of_case(self, outcome: Outcome, *, is_public: bool) -> float:
        if not outcome.passed:
            return 0
        if self.has_enough:
            return float(self.has_all_generated or max(self.progress.values(), default=0) >= BEYOND_LUCK)
        return float(self.has_shown_a_value or _shows_a_value(outcome.test))


def _credit(progress: float) -> float:
    """Half is for being right on every call, and half grows with progress."""
    return 1 if progress == 1 else progress / 2


def _shows_a_value(test: Test) -> bool:
    expected = unpack(test.expected)
    return isinstance(expected, Raises) or shows_a_value(expected)


@lru_cache(maxsize=4096)
def _calls(arguments: bytes, expected: bytes) -> list[_Call]:
    """The constructor's, and then each call. They depend on the suite alone, so a class works them out once."""
    *given, calls = as_answers(arguments)
    answers = unpack(expected)
    if isinstance(answers, Raises):
        return [_call("__init__", answers, [], [])]
    made = (
        _call("__init__" if name in OBJECT_STEPS else name, answer, given, values)
        for (name, *values), answer in zip(calls, answers)
    )
    return [_call("__init__", None, [], []), *made]


def _call(method: str, answer: Any, given: list[Any], values: list[Any]) -> _Call:
    """A stub gives one answer always, or one of the constructor's arguments, or one of its own."""
    echoes = [place for place, value in enumerate([*given, *values]) if value == answer]
    # So that 0 and 0.0 are one answer.
    constant = int(answer) if type(answer) is float and answer.is_integer() else answer
    return _Call(method, (pack_answer(constant), *echoes))
