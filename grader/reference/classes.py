"""The reference's class: how each of the spec's `methods` is called, and whether they fit it."""

import ast
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from grader.calling.special import SPECIAL
from grader.errors import suggestion
from grader.inputs.base import Input
from grader.inputs.call import NewObject
from grader.inputs.types.calls import Calls
from grader.records.interface import ANOTHER_OBJECT, OTHER_OBJECT, Interface, Method, with_objects
from grader.spec.reader import Spec
from grader.values import LEFT_OUT

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
# Python makes these from other methods, so a class need not define them.
_DERIVED = {"__bool__", "__contains__", "__iter__", "__reversed__", "__ne__", "__int__", "__float__"}


class GradedClass:
    def __init__(self, spec: Spec, kind: Any, statements: list[ast.stmt]) -> None:
        """`statements` are those that the class needs."""
        self.spec, self.problem, self.kind = spec, spec.problem, kind
        self.nodes = [node for statement in statements for node in ast.walk(statement)]
        if not inspect.isclass(kind):
            raise spec.error(f"`{self.problem.class_}` is not a class; name a function as `function`", "class")
        *names, self.calls_name = self.problem.inputs
        calls = self.problem.inputs[self.calls_name]
        assert isinstance(calls, Calls)
        self.calls, self.declared = calls, calls.methods
        constructor = self._checked("__init__", {name: self.problem.inputs[name] for name in names}, "inputs")
        methods = {name: self._method(name) for name in self.declared}
        views = [
            name
            for name, parameters in self.declared.items()
            if name not in self.silent and all(each.optional for each in parameters.values())
        ]
        self.interface = Interface(constructor, methods, self.problem.raises, views)

    @property
    def inputs(self) -> dict[str, Input]:
        """The problem's, now that it is known which methods show nothing."""
        return self.problem.inputs | {self.calls_name: replace(self.calls, silent=self.silent)}

    def is_attribute(self, name: str) -> bool:
        member = getattr(self.kind, name, None)
        return name not in SPECIAL and (isinstance(member, cached_property) or not inspect.isroutine(member))

    def signature(self, name: str) -> inspect.Signature | None:
        """Without `self`. None where it cannot be told, as for a method that is inherited from `list`."""
        with suppress(TypeError, ValueError, AttributeError):
            if name == "__init__":
                return inspect.signature(self.kind)
            found = inspect.signature(member := getattr(self.kind, name))
            if inspect.ismethod(member) or isinstance(inspect.getattr_static(self.kind, name), staticmethod):
                return found
            return found.replace(parameters=list(found.parameters.values())[1:])
        return None

    def _method(self, name: str) -> Method:
        parameters = self.declared[name]
        if name not in self._members and name not in _DERIVED:
            advice = suggestion(name, sorted(each for each in self._members if each in SPECIAL or each[0] != "_"))
            raise self.spec.error(f"`{self.problem.class_}` has no `{name}`; {advice}", "methods", name)
        objects = [place for place, each in enumerate(parameters.values()) if isinstance(each, NewObject)]
        if self.is_attribute(name):
            if len(parameters) > 1:
                message = f"`{name}` is an attribute, so it takes no parameter, or one for the value to assign"
                raise self.spec.error(message, "methods", name)
            return Method(name, list(parameters), len(parameters), "attribute", objects)
        method = self._checked(name, parameters, "methods", name)
        if name in self.silent:
            return replace(method, kind="silent", objects=objects)
        return replace(method, objects=objects, makes_new=self._makes_new(name))

    def _makes_new(self, name: str) -> bool:
        """Whether it returns only calls of the constructor. That matters only if some method changes an object."""
        returned = [ast.parse(code, mode="eval").body for code in self._returns(name) or ()]
        makers = {ast.unparse(each.func) if isinstance(each, ast.Call) else "" for each in returned}
        return bool(self.silent and makers) and makers <= {self.problem.class_, "type(self)", "self.__class__"}

    @cached_property
    def _members(self) -> set[str]:
        own = [each for each in self.kind.__mro__ if each is not object]
        names = {name for each in own for name in [*vars(each), *inspect.get_annotations(each)]}
        stored = [node for node in self.nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)]
        names |= {node.attr for node in stored}
        return names | {"__str__"} if "__repr__" in names else names

    def _checked(self, name: str, parameters: dict[str, Input], *place: str) -> Method:
        names, signature = list(parameters), self.signature(name)
        if signature is None or name in SPECIAL:
            return Method(name, names, len(names))
        takes, owner = signature.parameters, self.problem.class_ if name == "__init__" else name
        kinds = [each.kind for each in takes.values()]
        positional = sum(kind <= inspect.Parameter.POSITIONAL_OR_KEYWORD for kind in kinds)
        gap = len(names) if inspect.Parameter.VAR_POSITIONAL in kinds else min(positional, len(names))
        try:
            signature.bind(*names[:gap], **dict.fromkeys(names[gap:]))
            # Other names are fine; the same name in another place is not.
            fits = all(taken == given or given not in takes for taken, given in zip(takes, names[:gap]))
        except TypeError:
            fits = False
        if not fits:
            message = f"`{place[-1]}` has ({', '.join(names)}), but `{owner}` takes ({', '.join(takes)})"
            raise self.spec.error(f"{message}; list them in its order", *place)
        for parameter, default in zip(names, self._defaults(name, names)):
            if parameters[parameter].optional and default is inspect.Parameter.empty:
                message = f"`{parameter}` is optional, but `{owner}` has no default for it"
                raise self.spec.error(message, *place, parameter)
        return Method(name, names, gap)

    def _defaults(self, name: str, names: list[str]) -> list[Any]:
        signature = self.signature(name)
        takes = signature.parameters if signature else {}
        by_place = dict(enumerate(takes.values()))
        found = [takes.get(each) or by_place.get(place) for place, each in enumerate(names)]
        return [parameter.default if parameter else None for parameter in found]

    def _returns(self, name: str) -> set[str] | None:
        """The code of each value that a method returns or yields, less None. None if its code is not to be seen."""
        found = [node for node in self.nodes if isinstance(node, ast.FunctionDef) and node.name == name]
        if not found or not inspect.isfunction(getattr(self.kind, name, None)):
            return None
        return {value for function in found for value in _given_back(function)} - {"None"}

    @cached_property
    def silent(self) -> list[str]:
        """The methods that give no value of their own."""
        assigned = [
            name
            for name, parameters in self.declared.items()
            if self.is_attribute(name) and any(not each.optional for each in parameters.values())
        ]
        return assigned + [name for name in self.declared if self._returns(name) in (set(), {"self"})]

    def for_each_object(self, precondition: Callable[..., Any]) -> Callable[..., Any]:
        """The instructor's precondition is given one object's calls at a time, with the reference's defaults."""
        constructor, methods = self.interface.constructor, self.interface.methods

        def holds(*arguments: Any) -> bool:
            *given, calls = arguments
            lists: dict[int, list[Any]] = {0: []}
            passed = []  # the objects that are arguments
            for current, (name, *values) in with_objects(calls):
                if name == ANOTHER_OBJECT:
                    passed.append((values, list[Any]()))
                elif name != OTHER_OBJECT:
                    lists.setdefault(current, []).append([name, *self._filled(methods[name], values)])
                    passed += [(values[place][1:], list[Any]()) for place in methods[name].objects]
            objects = [*passed, *((given, own) for own in lists.values())]
            return all(precondition(*self._filled(constructor, inputs), own) for inputs, own in objects)

        return holds

    def _filled(self, method: Method, values: list[Any]) -> list[Any]:
        constructor = self.interface.constructor
        values = [self._filled(constructor, each[1:]) if i in method.objects else each for i, each in enumerate(values)]
        if not any(value is LEFT_OUT for value in values):
            return values
        if method.kind == "attribute":
            return []
        defaults = self._defaults(method.name, method.parameters)
        return [default if value is LEFT_OUT else value for value, default in zip(values, defaults)]


def _given_back(node: ast.AST) -> Iterator[str]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return):
            yield ast.unparse(child.value) if child.value else "None"
        elif isinstance(child, ast.Yield | ast.YieldFrom):
            yield ast.unparse(child)
        elif not isinstance(child, _FUNCTIONS):
            yield from _given_back(child)
