"""The inputs and cases of a function."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.authoring.drafting.declaring import declared_inputs
from grader.authoring.drafting.draft import Draft, Place
from grader.authoring.drafting.examples import Example
from grader.authoring.drafting.inventing import candidates, invented
from grader.authoring.drafting.parameters import Parameter, cells_of, parameters_of, written
from grader.authoring.drafting.running import EXAMPLE_STEPS, Arguments, Runner
from grader.authoring.drafting.sizing import Sizer
from grader.authoring.drafting.solution import Solution
from grader.values import is_number

MOST_CASES, MOST_REFUSALS = 5, 6
MOST_CELLS = 2000
INVENTED = "the file has no example call to learn from, so the inputs are guesses; add one and draft again"


def add_function(draft: Draft, runner: Runner, recorded: list[Example]) -> dict[Place, list[Arguments]]:
    """Gives the examples that the inputs were declared from."""
    solution, parameters = runner.solution, parameters_of(runner.exercise)
    known = {parameter.name for parameter in parameters}
    calls = [{name: value for name, value in each.arguments.items() if name in known} for each in recorded]
    calls = list({repr(written(each)): each for each in calls if len(list(cells_of(each))) <= MOST_CELLS}.values())
    examples = [each for each in calls[: 3 * MOST_CASES] if runner.run(each, EXAMPLE_STEPS).kind == "answer"]
    # One whose sizes are meant not to match would hide which sizes go together.
    examples = [each for each in examples if not runner.run(each, EXAMPLE_STEPS).lines & solution.mismatch_lines]
    if not examples:
        required = [parameter for parameter in parameters if not parameter.is_optional]
        examples = [invented(solution, required, runner.run)]
        for parameter in required:
            parameter.is_invented = True
        if required:
            draft.doubt(("inputs",), INVENTED)
    spare = _spare_values(runner, parameters, examples)
    inputs = declared_inputs(solution, parameters, examples, spare)
    draft.spec["dimensions"] = Sizer(runner, inputs, [*examples, examples[0] | spare]).dimensions()
    draft.spec["inputs"] = inputs
    for parameter in parameters:
        for doubt in parameter.doubts:
            draft.doubt(("inputs", parameter.name), doubt)
    draft.spec["cases"] = [
        {"name": case_name("example", place), "args": _as_declared(each, inputs)}
        for place, each in enumerate(examples[:MOST_CASES])
    ]
    draft.spec["cases"] += _refusals(runner, calls, examples[0], parameters)
    return {("inputs",): examples}


def case_name(stem: str, place: int) -> str:
    return f"{stem} {place + 1}" if place else stem


def _as_declared(example: Arguments, inputs: dict[str, Any]) -> Arguments:
    """An example that was made up is put in order where the inputs are."""
    return {name: sorted(x) if inputs[name].get("sorted") else x for name, x in written(example).items()}


def _spare_values(runner: Runner, parameters: list[Parameter], examples: list[Arguments]) -> Arguments:
    """A value for each parameter that the examples leave empty, or leave out though it is annotated."""
    spare = {}
    for turn, parameter in enumerate(parameters):
        given = [each[parameter.name] for each in examples if parameter.name in each]
        is_wanted = given or (parameter.annotation and parameter.default is None)
        if is_wanted and not list(cells_of(given)):
            for value in candidates(runner.solution, parameter, turn):
                is_alike = not given or type(value) is type(given[0])
                if is_alike and runner.run(examples[0] | {parameter.name: value}).kind == "answer":
                    spare[parameter.name] = value
                    break
    return spare


def _refusals(runner: Runner, calls: list[Arguments], example: Arguments, parameters: list[Parameter]) -> list[Any]:
    """Cases for the solution's own `raise` statements. Such a case may be outside the declared inputs."""
    if not runner.solution.raise_lines:
        return []
    values = {each.name: each.default for each in parameters if each.is_optional} | example
    spoilt = [example | {name: other} for name, value in values.items() for other in _spoilt(value, runner.solution)]
    by_route: dict[frozenset[int], list[dict[str, Any]]] = {}
    for arguments in {repr(written(each)): each for each in (*calls, *spoilt)}.values():
        if (outcome := runner.run(arguments)).kind == "refused":
            route = outcome.lines & runner.solution.raise_lines
            by_route.setdefault(route, []).append({"args": written(arguments), "raises": outcome.error})
    found = [case for cases in by_route.values() for case in cases[: max(2, MOST_REFUSALS // len(by_route))]]
    return [{"name": case_name("refused", place)} | case | {"exact": True} for place, case in enumerate(found)]


def _spoilt(value: Any, solution: Solution) -> Iterator[Any]:
    if is_number(value):
        yield from map(
            type(value), (0, -1, *(each + 1 for each in solution.clues.thresholds[-1:]), 10 * abs(value) + 10)
        )
    elif isinstance(value, str):
        yield from ("", value[:-1], value + "?")
    elif isinstance(value, np.ndarray) and value.ndim:
        yield from (value[:-1], value[..., :-1], value * 0, -value)
        if value.ndim == 1:
            yield value[:0]
    elif isinstance(value, list | tuple):
        yield from (value[:0], value[:-1], value[:1])
        if value and all(map(is_number, value)):
            yield type(value)(0 * each for each in value)
            if solution.has(r"<=? 0\b"):
                yield type(value)([-value[0], *value[1:]])
