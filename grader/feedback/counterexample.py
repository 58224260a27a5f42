"""Finds the simplest failing input, and makes sure that it fails in a fresh worker."""

import math
from itertools import takewhile
from keyword import iskeyword
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.calling import way_of_calling
from grader.errors import GradeError
from grader.feedback.explain import Explainer
from grader.feedback.failures import main_failures, was_run
from grader.feedback.rows import rows
from grader.feedback.tables import answer_tables, input_tables
from grader.feedback.wording import size_words
from grader.judging.judge import Outcome, judge
from grader.judging.mismatch import is_faint
from grader.oracle.client import Oracle
from grader.records.failure import Counterexample
from grader.records.suite import Instructions, Suite, Test
from grader.sandbox.host import HostFault, Unavailable
from grader.sandbox.messages import Raised, Returned
from grader.sandbox.runner import NOT_RUN, Runner
from grader.suites.simplicity import is_nearly_simplest, is_plain, lengths, rank
from grader.values import LEFT_OUT, ArrayData, Raises, pack_answer, unpack
from grader.values.literals import as_json, literal

# Up to this many numbers, a call is written out in full.
PASTEABLE = 120
SHOWN_VALUES = 12
EARLIER_CALLS = 3
# So many of the simplest failures are looked through for one that is clearly wrong.
RANKED = 40
# Code that uses its whole time on an input of up to this bulk is taken to be in an endless loop.
SMALL = 30
_IMPORTS = {"pandas": "import pandas as pd", "torch": "import torch"}


class FailingInput(Struct, frozen=True):
    outcome: Outcome
    # The conditions that a shrunk input meets, which the suite cannot know.
    traits: list[str] | None = None
    stateful: bool = False
    # For a stateful function, the calls to make first, if a few are enough.
    after: list[Test] = []
    # For a time-out: whether the call had less than the limit, since an earlier one had used it all.
    was_hurried: bool = False
    # For a class: whether each object's calls are right when the other's are left out.
    needs_two_objects: bool = False


def finder_for(suite: Suite, runner: Runner, oracle: Oracle | None) -> "FailingInputFinder":
    if suite.instructions.interface:
        from grader.feedback.failing_calls import FailingCallsFinder

        return FailingCallsFinder(suite, runner, oracle)
    return FailingInputFinder(suite, runner, oracle)


class FailingInputFinder:
    def __init__(self, suite: Suite, runner: Runner, oracle: Oracle | None) -> None:
        self.suite, self.runner, self.oracle = suite, runner, oracle

    def find(self, outcomes: list[Outcome]) -> FailingInput | None:
        """None if nothing fails. `outcomes` are the visible ones, in the order in which they were run."""
        failures = [outcome for outcome in outcomes if not outcome.passed and outcome.reply != NOT_RUN]
        if not failures:
            return None
        simplest = self._simplest(failures)
        if simplest.timed_out:
            return _slow_input([each for each in failures if each.timed_out])
        again = self._fresh(simplest.test)
        if again.passed:
            return self._stateful(simplest, outcomes)
        if again.reply == NOT_RUN or again.timed_out:
            return FailingInput(simplest)
        return self._shrunk(again) or FailingInput(again)

    def warm_up(self, outcomes: list[Outcome]) -> None:
        """Starts the oracle, without waiting for it, if `find` is going to shrink."""
        failures = [outcome for outcome in outcomes if not outcome.passed and outcome.reply != NOT_RUN]
        if self.oracle and failures and self._can_be_shrunk(self._simplest(failures)):
            self.oracle.start()

    def described(self, found: FailingInput, explainer: Explainer) -> Counterexample:
        return describe(found, self.suite, explainer)

    def _simplest(self, failures: list[Outcome]) -> Outcome:
        """Of those that show the main mistake."""
        main = main_failures([each for each in failures if was_run(each)] or failures)
        if main[0].timed_out:
            return main[0]
        ranked = sorted(main, key=lambda each: rank(each.test))
        # A plain difference teaches more than one in the last decimals.
        short = [each for each in ranked[:RANKED] if each.test.by_hand]
        clear = [each for each in short if not is_faint(self.suite, each.test, each.got)]
        return next((each for each in clear if is_plain(each.test)), (clear or ranked)[0])

    def _can_be_shrunk(self, failure: Outcome) -> bool:
        return failure.answered and not is_nearly_simplest(failure.test, self.suite.generated)

    def _shrunk(self, failure: Outcome) -> FailingInput | None:
        if not self.oracle or not self._can_be_shrunk(failure):
            return None
        try:
            shrunk = self.oracle.shrink(failure.test, self._ask)
            if shrunk.test != failure.test and not (small := self._fresh(shrunk.test)).passed and small.answered:
                return FailingInput(small, shrunk.traits)
        except (HostFault, Unavailable):
            raise
        except GradeError:  # the oracle failed, and a larger counterexample is still one
            pass
        return None

    def _fresh(self, *tests: Test) -> Outcome:
        reply = self.runner.run_fresh([test.arguments for test in tests])
        return judge(self.suite, self.oracle, [tests[-1]], [reply])[0]

    def _ask(self, arguments: bytes) -> bytes:
        (reply,) = self.runner.run([arguments])
        if isinstance(reply, Raised):
            return pack_answer(Raises(reply.kinds))
        return reply.value if isinstance(reply, Returned) else b""

    def _stateful(self, failure: Outcome, outcomes: list[Outcome]) -> FailingInput:
        """Halves the calls that came before for as long as the failure stays."""
        earlier = [each.test for each in takewhile(lambda each: each is not failure, outcomes) if each.answered]
        found, choices = FailingInput(failure, stateful=True), [[failure.test], earlier]
        while choices:
            calls = choices.pop(0)
            if calls and not (last := self._fresh(*calls, failure.test)).passed and last.answered:
                if len(calls) <= EARLIER_CALLS and all(test.bulk <= PASTEABLE for test in calls):
                    found = FailingInput(last, stateful=True, after=calls)
                middle = len(calls) // 2
                choices = [calls[middle:], calls[:middle]] if middle else []
        return found


def _slow_input(slow: list[Outcome]) -> FailingInput:
    """Later calls had less time, so one of those is believed only if it is tiny and the first was small too."""
    first = slow[0]
    tiny = [each for each in slow if was_run(each) and is_plain(each.test)] if first.test.bulk <= SMALL else []
    simplest = min(main_failures(tiny), key=lambda each: rank(each.test)) if tiny else first
    return FailingInput(simplest, was_hurried=simplest is not first)


def argument_texts(test: Test, most: int | None = None) -> list[str | None]:
    """Each argument as Python, or None where it is left out."""
    return [None if value is LEFT_OUT else literal(value, most=most) for value in unpack(test.arguments)]


def imports(instructions: Instructions) -> list[str]:
    """The lines that a pasted table or tensor needs first."""
    return [_IMPORTS[library] for library in instructions.libraries]


def _variable(name: str, instructions: Instructions) -> str:
    """An input's name, unless Python keeps it for itself or the call needs it for something else."""
    needed = {"np", *(_IMPORTS[each].split()[-1] for each in instructions.libraries)}
    needed |= {*instructions.functions, *([instructions.driver.name] if instructions.driver else [])}
    if not iskeyword(name) and name not in needed:
        return name
    while name in instructions.parameters:
        name += "_"
    return name


def _assignment(name: str, value: Any, *, complete: bool) -> str:
    line = f"{name} = {literal(value, most=None if complete else SHOWN_VALUES)}"
    is_cut = not complete and math.prod(lengths(value)) > SHOWN_VALUES
    return f"{line}  # {size_words(value)}" if is_cut else line


def describe(found: FailingInput, suite: Suite, explainer: Explainer) -> Counterexample:
    outcome, instructions, way = found.outcome, suite.instructions, way_of_calling(suite.instructions)
    values = unpack(outcome.test.arguments)
    arguments = {name: value for name, value in zip(instructions.parameters, values) if value is not LEFT_OUT}
    complete = outcome.test.bulk <= PASTEABLE
    variables = {_variable(name, instructions): value for name, value in arguments.items()}
    lines = imports(instructions)
    if lines and any(isinstance(value, ArrayData) for value in values):
        lines.insert(0, "import numpy as np")
    lines += [way.set_up() + "\n"] if way.set_up() else []
    for test in found.after:
        lines.append(f"{way.example_call(argument_texts(test))}  # an earlier call")
    lines += [_assignment(name, value, complete=complete) for name, value in variables.items()]
    passed = [_variable(name, instructions) if name in arguments else None for name in instructions.parameters]
    lines.append(way.example_call(passed))
    failure = explainer.failure(outcome)
    reply, reason = outcome.reply, failure.reason
    if found.was_hurried:
        limit = instructions.limits.seconds
        reason += f". It had less time because an earlier call had used the whole limit ({limit:g} s)"
    example = Counterexample(
        arguments={name: as_json(value) for name, value in arguments.items()},
        expected=as_json(unpack(outcome.test.expected), decimals=suite.decimals),
        got=as_json(outcome.got) if outcome.returned else None,
        call="\n".join(lines),
        complete=complete,
        reason=reason,
        failure=failure.kind,
        summary=failure.summary,
        rows=rows(suite, outcome.test, outcome.got) if outcome.returned else [],
        traceback=explainer.traceback(outcome),
        printed=reply.printed if isinstance(reply, Returned | Raised) else "",
        depends_on_earlier_calls=found.stateful,
        tables=input_tables(variables) + (answer_tables(suite, outcome.test, outcome.got) if outcome.returned else []),
        row_labels={name: labels for name, value in arguments.items() if (labels := getattr(value, "labels", None))},
    )
    if instructions.program:
        from grader.feedback.transcript import transcript

        return replace(example, rows=[], transcript=transcript(outcome, has_checker=suite.has_checker))
    return example
