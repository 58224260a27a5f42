"""The starter for a class: its exceptions, constructor and graded methods, and nothing of how they work."""

import ast
import builtins
import inspect
from typing import Any

from grader.records.interface import Method
from grader.reference.classes import GradedClass
from grader.source.definitions import bound_names

_UNWRITTEN = "        raise NotImplementedError\n"


def class_outline(graded: GradedClass, namespace: dict[str, Any], given_code: ast.Module) -> str:
    given = {name for statement in given_code.body for name in bound_names(statement)}
    interface = graded.interface
    own = [name for name in interface.raises if name not in given and not hasattr(builtins, name)]
    exceptions = [
        f"class {name}({_base(namespace[name])}):\n    pass\n"
        for name in own
        if inspect.isclass(namespace.get(name)) and namespace[name].__module__ == graded.kind.__module__
    ]
    attributes = [method.name for method in interface.methods.values() if method.kind == "attribute"]
    remark = f"    # Give it these attributes or properties: {', '.join(attributes)}.\n\n" if attributes else ""
    methods = [interface.constructor, *(method for method in interface.methods.values() if method.kind != "attribute")]
    body = "\n".join(f"    def {method.name}({_parameters(graded, method)}):\n{_UNWRITTEN}" for method in methods)
    return "\n\n".join([*exceptions, f"class {graded.problem.class_}:\n{remark}{body}"])


def _base(exception: type) -> str:
    return next(each.__name__ for each in exception.__mro__ if each.__module__ == "builtins")


def _parameters(graded: GradedClass, method: Method) -> str:
    signature = graded.signature(method.name)
    if signature is None:
        return ", ".join(["self", *method.parameters])
    bare = [each.replace(annotation=each.empty, default=_default(each)) for each in signature.parameters.values()]
    return f"self, {str(inspect.Signature(bare))[1:-1]}".removesuffix(", ")


def _default(parameter: inspect.Parameter) -> Any:
    """None stands for one that cannot be written down, such as a dataclass's factory."""
    try:
        ast.literal_eval(repr(parameter.default))
    except (SyntaxError, ValueError):
        return parameter.empty if parameter.default is parameter.empty else None
    return parameter.default
