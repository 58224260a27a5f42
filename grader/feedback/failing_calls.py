"""Finds the shortest calls on an object that go wrong, and shows them as code to paste."""

from typing import Any

from msgspec.structs import replace

from grader.calling.base import SEEDING
from grader.feedback.call_code import SHOWN_VALUES, CallWriter, viewed
from grader.feedback.counterexample import PASTEABLE, FailingInput, FailingInputFinder, imports
from grader.feedback.explain import Explainer
from grader.feedback.failures import main_failures, was_run
from grader.feedback.rows import marked_row
from grader.feedback.wrong_call import difference, duty
from grader.judging.calls import CONSTRUCTOR, calls_of, first_wrong_call, last_object_alone, up_to
from grader.judging.judge import Outcome
from grader.records.failure import Counterexample
from grader.records.interface import ITSELF, has_two_objects
from grader.records.suite import Suite
from grader.suites.simplicity import rank
from grader.values import LEFT_OUT, ArrayData, Raises, leaves, unpack
from grader.values.literals import as_json

# So many failures with two objects are tried in a fresh worker, where earlier calls have left something behind.
TRIED_AFRESH = 12


class FailingCallsFinder(FailingInputFinder):
    is_asked_afresh = False

    def described(self, found: FailingInput, explainer: Explainer) -> Counterexample:
        return _as_calls(super().described(found, explainer), found, self.suite)

    def _simplest(self, failures: list[Outcome]) -> Outcome:
        """The one that goes wrong soonest."""
        main = main_failures([each for each in failures if was_run(each)] or failures)
        placed = [(wrong.index, each) for each in main if (wrong := first_wrong_call(self.suite, each))]
        if not placed:
            return super()._simplest(failures)
        soonest = min(index for index, _ in placed)
        return min((each for index, each in placed if index == soonest), key=lambda each: rank(each.test))

    def _can_be_shrunk(self, failure: Outcome) -> bool:
        return failure.answered

    def _cut(self, failure: Outcome) -> Outcome:
        """Without the calls after the first wrong one. This needs no reference, so a kit can do it too."""
        wrong = first_wrong_call(self.suite, failure)
        if wrong is None or wrong.index == len(calls_of(failure.test)) - 1:
            return failure
        shorter = self._fresh(up_to(failure.test, wrong.index))
        return shorter if shorter.answered and not shorter.passed else failure

    def _shrunk(self, failure: Outcome) -> FailingInput:
        failure = self._cut(failure)
        # If objects share their state, then each try would leave something behind for the next.
        self.is_asked_afresh = has_two_objects(calls_of(failure.test))
        found = super()._shrunk(failure) or FailingInput(failure)
        outcome = self._cut(found.outcome)
        if not has_two_objects(calls_of(outcome.test)):
            return replace(found, outcome=outcome)
        if (alone := self._fresh(last_object_alone(outcome.test))).passed or not alone.answered:
            return replace(found, outcome=outcome, needs_two_objects=alone.passed)
        return FailingInput(self._cut(alone))

    def _ask(self, arguments: bytes) -> bytes:
        if self.is_asked_afresh:
            self.runner.workers.end()
        return super()._ask(arguments)

    def _stateful(self, failure: Outcome, outcomes: list[Outcome]) -> FailingInput:
        """Two objects side by side show shared state best."""
        paired = [each.test for each in outcomes if not each.passed and has_two_objects(calls_of(each.test))]
        for test in sorted(paired, key=rank)[:TRIED_AFRESH]:
            if not (again := self._fresh(test)).passed and again.answered:
                return self._shrunk(again)
        return super()._stateful(failure, outcomes)


def _as_calls(usual: Counterexample, found: FailingInput, suite: Suite) -> Counterexample:
    outcome, instructions = found.outcome, suite.instructions
    *given, calls = unpack(outcome.test.arguments)
    values = [*given, *(value for call in calls for value in call[1:])]
    complete = len(leaves(values)) <= 4 * PASTEABLE
    writer = CallWriter(suite, None if complete else SHOWN_VALUES)
    lines = ["import numpy as np"] if any(isinstance(value, ArrayData) for value in values) else []
    lines += imports(instructions)
    seeding = [SEEDING] if instructions.seeded else []
    for test in found.after:
        lines += ["# An earlier object:", *seeding, *writer.script(writer.steps(test)), "# And then:"]
    lines += seeding
    rows = []
    if wrong := first_wrong_call(suite, outcome):
        differing = difference(writer, outcome, wrong)
        code, expected = differing.step.code, differing.step.answer
        has_raised = isinstance(differing.got, Raises)
        remark = "fails here" if has_raised and expected is None else f"should {duty(writer, expected)}"
        lines += [*writer.script(differing.before), f"{code}  # <-- {remark}"]
        if wrong.index != CONSTRUCTOR and all(map(_is_a_value, (expected, differing.got))):
            rows = [marked_row(code, expected, differing.got, differing.band, suite.decimals)]
    else:
        lines += writer.script(writer.steps(outcome.test))
    arguments = usual.arguments | {instructions.parameters[-1]: as_json(list(map(_as_written, calls)))}
    return replace(usual, call="\n".join(lines).strip(), complete=complete, rows=rows, arguments=arguments)


def _is_a_value(answer: Any) -> bool:
    return not isinstance(answer, Raises) and viewed(answer) is None and answer != ITSELF


def _as_written(call: list[Any]) -> list[Any]:
    """As in a case, which stops at the last argument that is given."""
    while call and call[-1] is LEFT_OUT:
        call = call[:-1]
    return [_as_written(each) if type(each) is list else "<left out>" if each is LEFT_OUT else each for each in call]
