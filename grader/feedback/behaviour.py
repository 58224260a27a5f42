"""A sentence that is the same for submissions that give the same wrong answers, and for no others."""

from typing import Any

from grader.feedback.counterexample import PASTEABLE, argument_texts
from grader.feedback.failures import main_failures, was_run
from grader.judging.judge import Outcome
from grader.judging.mismatch import is_faint
from grader.records.result import Result
from grader.records.suite import Suite
from grader.system.digest import sha256
from grader.values import Raises, Table, unpack
from grader.values.literals import literal

# So many wrong answers are compared. With more, rounding error would part students who made one mistake.
COMPARED = 16
_HIDDEN = "Fails only hidden cases."
_ENDLESS, _SLOW = "Runs out of time, even on small inputs.", "Runs out of time on larger inputs."


def behaviour(suite: Suite, visible: list[Outcome]) -> str:
    """It ends with a short hash of which inputs fail and of the answers to them."""
    if all(each.passed for each in visible):
        return _HIDDEN
    failing = [each for each in visible if not each.passed and was_run(each)]
    main = main_failures(failing) if failing else []
    if not main or main[0].timed_out:  # which inputs do depends on the clock
        is_small = any(each.test.by_hand for each in main)
        return _ENDLESS if is_small else _SLOW
    telling = _telling(suite, [each for each in failing if not each.timed_out])
    compared = [*telling[: COMPARED // 2], *telling[:: 1 + 2 * len(telling) // COMPARED]]
    answers = "\n".join(_answer(suite, each, most=40) for each in compared)
    digest = sha256(b"".join(each.test.arguments for each in telling) + answers.encode(errors="replace")).hex()
    shown = min(main_failures(compared), key=lambda each: each.test.simplicity)
    arguments = ", ".join(filter(None, argument_texts(shown.test, most=6)))
    right = literal(_coarse(unpack(shown.test.expected), suite.decimals), most=6)
    return f"On ({arguments}) it {_answer(suite, shown, most=6)}; expected: {right}. [{digest[:6]}]"


def is_particular(result: Result) -> bool:
    """Whether its behaviour stands for certain wrong answers, and not just for a way of failing."""
    example = result.counterexample
    gives_answers = example is not None and example.failure not in ("raises", "too_large", "stopped")
    return gives_answers and result.behaviour not in (_HIDDEN, _ENDLESS, _SLOW)


def _telling(suite: Suite, failing: list[Outcome]) -> list[Outcome]:
    """The failures on small inputs that rounding could not turn into passes, if there are any."""
    small = [each for each in failing if each.test.bulk <= PASTEABLE] or failing
    return [each for each in small if not (each.returned and is_faint(suite, each.test, each.got))] or small


def _answer(suite: Suite, outcome: Outcome, *, most: int) -> str:
    if isinstance(outcome.got, Raises):
        return literal(outcome.got)
    if outcome.returned:
        verb = "prints" if suite.instructions.program else "returns"
        return f"{verb} {literal(_coarse(outcome.got, suite.decimals), most=most)}"
    return "gives no answer that can be shown"


def _coarse(value: Any, decimals: int) -> Any:
    """Without what may differ between two programs that work out the same thing."""
    if isinstance(value, float):
        # The factor moves a short decimal off the tie that it may be on.
        rounded = round(value * (1 + 1e-11), max(decimals - 3, 2))
        return int(rounded) if abs(rounded) < 1e9 and rounded.is_integer() else float(f"{rounded:.5g}")
    if isinstance(value, list):
        return [_coarse(item, decimals) for item in value]
    if isinstance(value, dict):
        return {key: _coarse(value[key], decimals) for key in sorted(value, key=literal)}
    if isinstance(value, Table):
        return Table(value.columns, value.levels, _coarse(value.rows, decimals))
    return value
