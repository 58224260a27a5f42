"""A spec's named cases as tests, checked against the reference."""

from typing import Any

from grader.errors import GradeError
from grader.inputs.node import Node
from grader.records.suite import Case, Test
from grader.reference.reference import Reference
from grader.spec.model import NoAnswer, Problem
from grader.spec.reader import stated_answer
from grader.suites.answers import Dropped, make_test, valid_sizes
from grader.suites.classes import stated_answers
from grader.values import Raises, compare, pack_arguments, unpack
from grader.values.literals import abridged
from grader.values.printed import Printed
from grader.values.tables import with_labels_as_columns, with_tables, without_labels


def named_case(reference: Reference, index: int) -> Case:
    problem, case = reference.problem, reference.problem.cases[index]
    values = list(case.args.values())
    arguments = pack_arguments(values)
    with reference.watched(arguments):
        answer = reference.answer(arguments, may_raise=[case.raises] if case.raises else problem.raises)
    # Of a class, it is the last call that raises.
    last = answer[-1] if case.calls and isinstance(answer, list) else answer
    if case.raises and not (isinstance(last, Raises) and case.raises in last.kinds):
        does = abridged(last) if isinstance(last, Raises) else f"returns {abridged(last)}"
        message = f"says that it raises {case.raises}, but the reference {does}"
        raise _error(reference, index, message, "raises")
    try:
        sizes = {} if case.raises else valid_sizes(reference, values, arguments)
        test = make_test(reference, arguments, sizes, answer, case)
    except Dropped as dropped:
        raise _error(reference, index, f"is {dropped}{dropped.advice}") from None
    if (
        reference.checker
        and not isinstance(answer, Raises)
        and not reference.checker_approves(arguments, answer, answer)
    ):
        message = "has an answer from the reference that the checker refuses; it takes (got, expected, *inputs)"
        raise _error(reference, index, message)
    if not isinstance(case.answer, NoAnswer):
        _check_stated_answer(reference, index, test, answer)
    return Case(case.name, case.points, test)


def _error(reference: Reference, index: int, message: str, *place: str) -> GradeError:
    return reference.spec.error(f"case `{reference.problem.cases[index].name}` {message}", "cases", index, *place)


def _check_stated_answer(reference: Reference, index: int, test: Test, answer: Any) -> None:
    problem, node = reference.problem, reference.spec.root.child("cases", index, "answer")
    is_by_name = problem.has_several_outputs and isinstance(node.value, dict) and isinstance(answer, list)
    if is_by_name and node.value.keys() != set(problem.outputs):
        raise _error(reference, index, f"should state each of {', '.join(problem.outputs)}", "answer")
    stated: Any
    if isinstance(answer, Printed):
        stated = _stated_output(reference, index, node)
    elif is_by_name:
        stated = [stated_answer(node.value[name], like) for name, like in zip(problem.outputs, answer)]
    elif problem.class_ and isinstance(answer, list):
        readings = list(stated_answers(node, answer))
        stated = next((each for each in readings if _is_as_stated(reference, test, each)), readings[0])
    else:
        stated = stated_answer(_unwrapped(node, problem, answer), answer)
    if not _is_as_stated(reference, test, stated):
        shown = abridged(answer, decimals=problem.decimals)
        raise _error(
            reference, index, f"states the answer {abridged(stated)}, but the reference gives {shown}", "answer"
        )


def _stated_output(reference: Reference, index: int, node: Node) -> Printed:
    """What a program prints is stated as text, or as a list of its lines."""
    lines = [each.text for each in (node.value if isinstance(node.value, list) else [node])]
    if None in lines:
        message = "should state what is printed as text, or as a list of lines; quote a line that holds a colon"
        raise _error(reference, index, message, "answer")
    return Printed.of("\n".join(map(str, lines)))


def _is_as_stated(reference: Reference, test: Test, stated: Any) -> bool:
    """A table may be stated without its row labels, or with named ones as columns."""
    if reference.is_right(test, stated):
        return True
    band = unpack(test.band)
    forms = ([with_tables(end, change) for end in band] for change in (without_labels, with_labels_as_columns))
    return any(compare.accepts(reference.arrangement.arranged(stated, form), *form) for form in forms)


def _unwrapped(node: Node, problem: Problem, answer: Any) -> Node:
    """A single output may be stated under its name too."""
    is_named = (
        isinstance(node.value, dict) and list(node.value) == list(problem.outputs) and not isinstance(answer, dict)
    )
    return node.child(*problem.outputs) if is_named else node
