"""Adds to the verdicts what a student is told: the failing input, the line, hints and notes."""

from msgspec.structs import replace

from grader.feedback.behaviour import behaviour
from grader.feedback.counterexample import finder_for
from grader.feedback.excerpt import excerpt
from grader.feedback.explain import Explainer
from grader.feedback.hints import hints
from grader.grading.suspecting import find_mending, with_suspect
from grader.judging.judge import Outcome
from grader.oracle.client import Oracle
from grader.records.exercise import Exercise
from grader.records.result import Result
from grader.sandbox.runner import Runner


def with_explanation(
    verdicts: Result,
    exercise: Exercise,
    runner: Runner,
    oracle: Oracle | None,
    explainer: Explainer,
    visible: list[Outcome],
) -> Result:
    suite, workers, passed = exercise.suite, runner.workers, verdicts.status == "passed"
    finder = finder_for(suite, runner, oracle)
    finder.warm_up(visible)
    mending = find_mending(exercise, workers, oracle, visible)
    found = finder.find(visible)
    example, definition = found and finder.described(found, explainer), explainer.locate(workers.definition)
    explained = replace(
        verdicts,
        location=example.traceback[-1] if example and example.traceback else definition,
        message=verdicts.message or ("" if passed or example else explainer.of_hidden_value(definition)),
        counterexample=example,
        hints=hints(suite, visible, found) if found else [],
        notes=explainer.notes(found.outcome.reply if found else None, passed=passed),
        behaviour="" if passed else explainer.of_hidden_value(None) or behaviour(suite, visible),
        excerpt=None if passed else excerpt(workers.submission, definition),
    )
    return with_suspect(explained, mending, suite, workers.submission)
