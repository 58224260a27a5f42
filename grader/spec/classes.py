"""Completes a `class` into an ordinary problem: its last input is a list of calls."""

from typing import Any

from msgspec.structs import replace

from grader.calling.special import SPECIAL
from grader.inputs.base import Input
from grader.inputs.call import NewObject, check_parameter
from grader.inputs.expressions import BadDeclaration, Outside
from grader.inputs.node import Node, SpecError
from grader.inputs.signature import Signature
from grader.inputs.sizes import Measure, with_derived
from grader.inputs.types.calls import Calls
from grader.spec.model import NamedCase, Problem


def as_function(problem: Problem, root: Node) -> Problem:
    """So far it has only the constructor's inputs, which are checked as a function's are."""
    assert problem.class_
    for key in ("outputs", "checker"):
        if getattr(problem, key):
            advice = "each call's answer is judged by itself. For that, name the class as `function`, with a `driver`"
            raise SpecError(root.child(key).line, f"`{key}` does not go with `class`, where {advice}")
    if not problem.methods:
        raise SpecError(root.child("methods").line, "`methods` is empty; give at least one")
    return replace(problem, function=problem.class_)


def with_calls(problem: Problem, root: Node) -> Problem:
    methods = {
        method: {name: _declared(each, problem, root.child("methods", method, name)) for name, each in own.items()}
        for method, own in problem.methods.items()
    }
    _check_methods(methods, problem, root.child("methods"))
    name = "calls"
    while name in problem.inputs or name in problem.dimensions:
        name += "_"
    declared = Calls(methods=methods, two_objects=True, constructor=_for_another_object(problem))
    problem = replace(problem, inputs=problem.inputs | {name: declared})
    cases = [
        replace(case, args=case.args | {name: _calls(case, root.child("cases", index), problem, declared)})
        for index, case in enumerate(problem.cases)
    ]
    return replace(problem, cases=cases)


def _for_another_object(problem: Problem) -> dict[str, Input]:
    """The constructor's inputs, unless one can only be a whole input, and so cannot stand in a list of calls."""
    try:
        for declared in problem.inputs.values():
            replace(declared, optional=False).check_as_part()
    except BadDeclaration:
        return {}
    return problem.inputs


def _declared(parameter: Input | str, problem: Problem, node: Node) -> Input:
    if not isinstance(parameter, str):
        return parameter
    if parameter != problem.class_:
        wanted = f"a mapping such as {{type: int}}, or `{problem.class_}` for another such object"
        raise SpecError(node.line, f"a parameter should be {wanted}, not `{parameter[:60]}`")
    return NewObject(name=parameter, parameters=problem.inputs)


def _check_methods(methods: dict[str, dict[str, Input]], problem: Problem, node: Node) -> None:
    known = list(with_derived(problem.dimensions, {}))
    for name, declared in problem.inputs.items():
        declared.check_declaration(problem.dimensions, known)
        known.append(name)
    for method, parameters in methods.items():
        _check_special(method, list(parameters), node.child(method).line)
        names = list(known)
        for name, declared in parameters.items():
            try:
                if name in problem.dimensions:
                    raise BadDeclaration(f"`{name}` is both a dimension and a parameter; rename the dimension")
                if declared.optional and method in SPECIAL:
                    raise BadDeclaration(f"Python always gives `{method}` its arguments, so none can be `optional`")
                check_parameter(declared, problem.dimensions, names)
            except BadDeclaration as error:
                raise SpecError(node.child(method, name).line, str(error)) from None
            names.append(name)


def _check_special(method: str, parameters: list[str], line: int) -> None:
    if method in ("__init__", "__new__"):
        raise SpecError(line, "the constructor is not one of the `methods`; its parameters are the `inputs`")
    if (special := SPECIAL.get(method)) and len(parameters) != special.parameter_count:
        code = special.code.format("x", "a", "b")
        count = f"{special.parameter_count} {'parameter' if special.parameter_count == 1 else 'parameters'}"
        raise SpecError(line, f"`{method}` is used as `{code}`, so it has {count} besides `self`")


def _calls(case: NamedCase, node: Node, problem: Problem, declared: Calls) -> Any:
    if not case.calls:
        if case.raises:  # then it is the constructor that raises
            return []
        raise SpecError(node.line, f"case `{case.name}` needs `calls`, or `raises` if the constructor refuses it")
    if case.raises and case.raises not in problem.raises:
        message = f"a call may raise only what the problem's own `raises` lists; add {case.raises} there"
        raise SpecError(node.child("raises").line, message)
    calls = declared.read(node.child("calls"))
    if not case.raises:  # one that is meant to be refused may break the declarations
        _check_calls(case, calls, node.child("calls"), problem, declared)
    return calls


def _check_calls(case: NamedCase, calls: list[Any], node: Node, problem: Problem, declared: Calls) -> None:
    if len(calls) > declared.length.max:
        raise SpecError(node.line, f"case `{case.name}` has over {declared.length.max} calls")
    signature = Signature(problem.dimensions, problem.inputs, {})
    measure = Measure(problem.dimensions, signature.direct)
    for name, each, value in signature.given(list(case.args.values())):
        each.check(value, measure)
        measure.known[name] = value
    for call, written in zip(calls, node.value):
        try:
            declared.call(call[0]).check(call, measure)
        except Outside as error:
            raise SpecError(written.line, f"case `{case.name}` {error}") from None
