"""Calls the solution, and sees how that went. Work is counted in lines run, so a draft is the same anywhere."""

import copy
import inspect
import math
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, Literal

from msgspec import Struct

from grader.authoring.drafting.solution import Solution
from grader.calling.special import SPECIAL
from grader.values import LEFT_OUT, leaves, plain

# The file name under which the solution is compiled.
FILE = "<solution>"
TRIAL_STEPS, EXAMPLE_STEPS = 150_000, 3_000_000
Arguments = dict[str, Any]


class TooSlow(BaseException):
    """Not an Exception, which the solution might catch."""


class Outcome(Struct, frozen=True):
    # It is `refused` by a `raise` of the solution's own, and has `failed` with any other exception.
    kind: Literal["answer", "not_finite", "refused", "failed", "slow"]
    answer: Any = None
    error: str = ""
    lines: frozenset[int] = frozenset()

    @property
    def has_returned(self) -> bool:
        return self.kind in ("answer", "not_finite")


@contextmanager
def traced(most_steps: int) -> Iterator[set[int]]:
    """Gives the solution's lines that have run, and raises TooSlow after that many."""
    lines, steps = set[int](), 0

    def on_line(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal steps
        steps += 1
        if steps > most_steps:
            raise TooSlow
        lines.add(frame.f_lineno)
        return on_line

    sys.settrace(lambda frame, *_: on_line if frame.f_code.co_filename == FILE else None)
    try:
        yield lines
    finally:
        sys.settrace(None)


def call(function: Callable[..., Any], arguments: Arguments) -> Any:
    """With copies of the arguments, by name where they can be."""
    given = {name: copy.deepcopy(value) for name, value in arguments.items() if value is not LEFT_OUT}
    places = [
        name for name, each in inspect.signature(function).parameters.items() if each.kind is each.POSITIONAL_ONLY
    ]
    return function(*[given.pop(name) for name in places if name in given], **given)


def call_method(target: Any, name: str, arguments: Arguments) -> Any:
    """Or reads the attribute of that name."""
    if name in SPECIAL:
        return SPECIAL[name].function(target, *arguments.values())
    member = getattr(target, name)
    return call(member, arguments) if inspect.isroutine(member) else member


class Runner:
    def __init__(self, solution: Solution, exercise: Any) -> None:
        """`exercise` is the function or the class."""
        self.solution, self.exercise = solution, exercise

    def run(self, arguments: Arguments, steps: int = TRIAL_STEPS) -> Outcome:
        return self.outcome(lambda: call(self.exercise, arguments), steps)

    def outcome(self, action: Callable[[], Any], steps: int = TRIAL_STEPS) -> Outcome:
        try:
            with traced(steps) as lines:
                answer = plain(action())
        except TooSlow:
            return Outcome("slow")
        except (Exception, SystemExit) as error:
            frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
            is_meant = frame.f_code.co_filename == FILE and line in self.solution.raise_lines
            return Outcome("refused" if is_meant else "failed", None, type(error).__name__, frozenset(lines))
        is_finite = all(_is_finite(leaf) for leaf in leaves(answer))
        return Outcome("answer" if is_finite else "not_finite", answer, "", frozenset(lines))


def _is_finite(leaf: Any) -> bool:
    return not isinstance(leaf, complex) and (not isinstance(leaf, float) or math.isfinite(leaf))
