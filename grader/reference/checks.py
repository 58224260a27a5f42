"""Refuses a spec that does not fit its reference."""

import inspect
from collections.abc import Callable
from typing import Any

from grader.calling.base import taken_by_position
from grader.errors import suggestion
from grader.spec.model import as_list
from grader.spec.reader import Spec
from grader.system.signatures import signature_of


def check_signature(spec: Spec, solution: Callable[..., Any]) -> None:
    name, inputs = as_list(spec.problem.function)[0], list(spec.problem.inputs)
    if inspect.isclass(solution):
        raise spec.error(
            f"`{name}` is a class, so name it as `class`, with its `methods`, or add a `driver` that uses it",
            "function",
        )
    if not inspect.isfunction(solution):
        return
    signature = signature_of(solution)
    takes, gap = list(signature.parameters), taken_by_position(solution, len(inputs))
    try:
        signature.bind(*inputs[:gap], **dict.fromkeys(inputs[gap:]))
        # Other names are fine; the same name in another place is not.
        fits = all(taken == given or given not in takes for taken, given in zip(takes[:gap], inputs))
    except TypeError:
        fits = False
    if not fits:
        message = f"`inputs` has ({', '.join(inputs)}), but `{name}` takes ({', '.join(takes)}); list them in its order"
        raise spec.error(message, "inputs")


def check_defaults(spec: Spec, solution: Callable[..., Any]) -> None:
    optional = [name for name, declared in spec.problem.inputs.items() if declared.optional]
    parameters = signature_of(solution).parameters.values() if optional else ()
    for name, parameter in zip(spec.problem.inputs, parameters):
        if name in optional and parameter.default is parameter.empty:
            owner = spec.problem.driver or spec.problem.function
            raise spec.error(f"`{name}` is optional, but `{owner}` has no default for it", "inputs", name)


def check_exceptions(spec: Spec) -> None:
    """Call it once the reference is imported, since that may define exceptions."""
    kinds: list[type] = [Exception]
    for kind in kinds:
        kinds += kind.__subclasses__()
    names = {kind.__name__ for kind in kinds}
    for name in set(spec.problem.raises) - names:
        raise spec.error(f"there is no exception `{name}`; {suggestion(name, names)[:200]}", "raises")
