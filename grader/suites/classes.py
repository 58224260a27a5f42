"""What building a suite does only for a class, whose last input is a list of calls."""

from collections.abc import Iterator
from typing import Any

from grader.inputs.node import Node
from grader.records.interface import ITSELF, OBJECT_STEPS, shows_a_value
from grader.records.suite import Test
from grader.records.traits import Trait
from grader.reference.reference import Reference
from grader.spec.reader import stated_answer
from grader.values import Raises, pack_arguments, unpack


def with_admitted_calls(reference: Reference, values: list[Any]) -> list[Any]:
    """Without each call that the precondition refuses, since few long lists would pass it by chance."""
    *given, calls = values
    if not reference.precondition or reference.admits(pack_arguments(values)):
        return values
    kept: list[Any] = []
    for call in calls:
        if reference.admits(pack_arguments([*given, [*kept, call]])):
            kept.append(call)
    return [*given, kept or calls]


def stated_answers(node: Node, answers: list[Any]) -> Iterator[list[Any]]:
    """The ways to read a case's `answer`: an item for each call, or else the last call's alone."""
    if isinstance(node.value, list) and len(node.value) == len(answers):
        yield list(map(_stated, node.value, answers))
    yield [*answers[:-1], _stated(node, answers[-1])]


def _stated(node: Node, like: Any) -> Any:
    if isinstance(like, Raises) and isinstance(node.value, str):
        return Raises((node.value.removeprefix("raises").strip(),))
    return ITSELF if like == ITSELF and node.text == "self" else stated_answer(node, like)


def call_traits(test: Test) -> Iterator[Trait]:
    calls, answers = unpack(test.arguments)[-1], unpack(test.expected)
    if isinstance(answers, Raises):
        return iter([Trait(f"the constructor should raise {answers.kinds[0]}")])
    refused = {(call[0], each.kinds[0]) for call, each in zip(calls, answers) if isinstance(each, Raises)}
    return (Trait(f"`{method}` should raise {kind}") for method, kind in sorted(refused) if method not in OBJECT_STEPS)


def refuse_if_nothing_shows(reference: Reference, tests: list[Test]) -> None:
    answers = [unpack(test.expected) for test in tests]
    if not any(shows_a_value(each) for each in answers if not isinstance(each, Raises)):
        raise reference.spec.error(
            "no call ever returns a value or raises, so a class that does nothing would pass; "
            "add a method or attribute that shows the object's state",
            "methods",
        )
