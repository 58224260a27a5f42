"""Finds the line to suspect in a submission that has failed. Nothing is claimed that a fresh worker has not shown."""

from msgspec import Struct
from msgspec.structs import replace

from grader.feedback.excerpt import excerpt
from grader.feedback.explain import Explainer
from grader.judging.judge import Outcome, judge
from grader.judging.score import with_near_miss
from grader.oracle.client import Oracle
from grader.records.edits import Edit, EditKind
from grader.records.exercise import Exercise
from grader.records.failure import Location
from grader.records.result import Result
from grader.records.submission import Submission
from grader.records.suite import Suite, Test
from grader.sandbox import limits
from grader.sandbox.loading import Workers
from grader.sandbox.mending import ask_for_edits
from grader.sandbox.messages import Edited, Mend, Returned
from grader.sandbox.parts import MENDING
from grader.sandbox.runner import NOT_RUN, Runner
from grader.search.cost import MAX_BYTES
from grader.system.digest import sha256

# In the units of `worker/trying.py`. An endless loop has cost its limit already, and gets less.
BUDGET, ENDLESS_BUDGET = 400_000, 40_000
# How many finds are checked, how many inputs a search gets, and how large one that fails may be.
MAX_CHECKS, MAX_INPUTS, MAX_WRONG_BYTES = 3, 300, 30_000


class Mending(Struct, frozen=True):
    """A change that makes every visible test pass."""

    lines: list[Location]
    key: str
    is_near_miss: bool


def find_mending(exercise: Exercise, workers: Workers, oracle: Oracle | None, visible: list[Outcome]) -> Mending | None:
    """None if nothing visible fails, or no change is found. `workers` must have ended theirs."""
    suite = exercise.suite
    if not (suite.hints or suite.near_miss) or all(outcome.passed for outcome in visible):
        return None
    workers = workers.apart()  # these may see the reference
    try:
        search = _Search(exercise, Runner(workers), oracle, visible)
        if not (edits := search.verified_edits()):
            return None
        parsed = workers.parsed
        is_own = len(edits) == 1 and not edits[0].kind.is_borrowed
        is_near_miss = bool(suite.near_miss) and is_own and search.passes_hidden_cases()
    finally:
        workers.end()
    if workers.unused:  # the change would not be enough
        return None
    places = map(Explainer(suite, workers.submission, [], parsed).locate, parsed.edited_at)
    key = sha256(repr(parsed.edit_words).encode()).hex()[:12]
    return Mending(list(dict.fromkeys(filter(None, places))), key, is_near_miss)


def with_suspect(result: Result, mending: Mending | None, suite: Suite, submission: Submission) -> Result:
    example = result.counterexample
    if mending and mending.is_near_miss:
        result = with_near_miss(result, suite)
    if suite.hints and mending and mending.lines:
        line = mending.lines[0]
        shown = excerpt(submission, line)
        return replace(result, suspect=line, changed_lines=mending.lines, change_key=mending.key, excerpt=shown)
    if suite.hints and example and example.failure == "raises" and example.traceback:
        return replace(result, suspect=example.traceback[-1])
    return result


class _Search:
    def __init__(self, exercise: Exercise, runner: Runner, oracle: Oracle | None, visible: list[Outcome]) -> None:
        self.exercise, self.suite, self.runner, self.oracle = exercise, exercise.suite, runner, oracle
        self.visible = [outcome.test for outcome in visible]
        ranked = sorted(visible, key=lambda outcome: outcome.test.simplicity)
        failed = [each for each in ranked if not each.passed and each.reply != NOT_RUN]
        # Nearly any edit gives the right answer to an empty input, so that makes a poor first test.
        failed.sort(key=lambda each: (each.timed_out, each.test.bulk <= 1))
        self.is_endless = all(each.timed_out for each in failed)
        self.wrong = [each.test for each in failed if len(each.test.arguments) <= MAX_WRONG_BYTES][:MAX_INPUTS]
        others = (each.test for each in ranked if each.passed or each.reply == NOT_RUN)
        self.others = [test for test in others if len(test.arguments) <= MAX_BYTES][:MAX_INPUTS]

    def verified_edits(self) -> list[Edit]:
        """If there are any, the runner's worker is left with them made."""
        workers, refuted = self.runner.workers, list[list[Edit]]()
        workers.request = replace(workers.request, parts=[*workers.request.parts, MENDING])
        while self.wrong and len(refuted) < MAX_CHECKS and not workers.has_stopped_a_statement:
            workers.end()
            workers.edited = None
            if not (edits := self._found(refuted)):
                break
            is_borrowed = any(edit.kind.is_borrowed for edit in edits)
            workers.edited = Edited(edits, self.exercise.solution_source if is_borrowed else "")
            # A tighter limit than the student's claims less, and an edit that hangs then costs little.
            self.runner.limit_calls(limits.LATER_SHARE)
            if (refuser := self._first_failure(self.visible)) is None:
                return edits
            refuted.append(edits)
            if refuser not in self.wrong and refuser not in self.others and len(refuser.arguments) <= MAX_WRONG_BYTES:
                self.others.insert(0, refuser)
        return []

    def _found(self, refuted: list[list[Edit]]) -> list[Edit]:
        tests, source = self.wrong + self.others, self.exercise.solution_source if self.suite.hints else ""
        kinds = [kind for kind in EditKind if source or not kind.is_borrowed]
        budget = (ENDLESS_BUDGET if self.is_endless else BUDGET) >> len(refuted)
        inputs = [test.arguments for test in tests]

        def is_right(index: int, answer: bytes) -> bool:
            return judge(self.suite, self.oracle, [tests[index]], [Returned(answer, "")])[0].passed

        is_confined = self.runner.workers.hosts.kind.confined
        request = Mend(inputs, len(self.wrong), self.is_endless, kinds, source, budget, refuted, is_confined)
        return ask_for_edits(self.runner, request, is_right)

    def _first_failure(self, tests: list[Test]) -> Test | None:
        replies = self.runner.run([test.arguments for test in tests])
        outcomes = (judge(self.suite, self.oracle, [test], [reply])[0] for reply, test in zip(replies, tests))
        return next((outcome.test for outcome in outcomes if not outcome.passed), None)

    def passes_hidden_cases(self) -> bool:
        return self._first_failure([case.test for case in self.suite.hidden]) is None
