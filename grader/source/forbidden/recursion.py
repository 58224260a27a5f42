"""Which of a student's functions call themselves: surely, by reading, or perhaps, which only a run can tell."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from grader.source.forbidden.cycles import components
from grader.source.forbidden.meanings import Meanings, OwnName, is_fixed
from grader.source.forbidden.scopes import Definition, Function, Module
from grader.source.rewriting import called_name

# These call the function that is their first argument, or bind it for calling.
_CALL_THEIR_FIRST = {"map", "filter", "reduce", "starmap", "partial"}


class Calls:
    """The calls among the functions that are reached."""

    def __init__(self, meanings: Meanings, reached: dict[ast.AST, Module]) -> None:
        self.meanings, self.reached = meanings, reached
        self._methods: dict[str, list[ast.AST]] = defaultdict(list)
        self._fields = {node.attr for node in reached if isinstance(node, ast.Attribute) and _is_stored(node)}
        for node, module in reached.items():
            if isinstance(node, ast.FunctionDef) and isinstance(module.scope[node], ast.ClassDef):
                self._methods[node.name].append(node)
        # From a function to those that it surely calls; and from a function or variable to all that it mentions.
        self._sure: dict[ast.AST, set[ast.AST]] = defaultdict(set)
        self._mentioned: dict[ast.AST, set[ast.AST]] = defaultdict(set)
        self._sites: list[tuple[ast.Call, ast.AST, ast.AST]] = []
        self._call_anything: set[ast.AST] = set()
        for node, module in reached.items():
            self._read(module, node)

    def recursive(self) -> list[ast.Call]:
        """The calls that surely lead back to the function that makes them."""
        group = components(self._sure)
        return list(dict.fromkeys(call for call, caller, callee in self._sites if group[caller] is group[callee]))

    def possible(self) -> Iterator[tuple[ast.AST, bool]]:
        """Each function that might recurse, and whether a second call of it inside the first would leave a doubt.

        One that calls what it is given can be inside itself with no recursion, as a decorator's wrapper is.
        """
        group = components(self._mentioned)
        for node, module in self.reached.items():
            if not isinstance(node, Function):
                continue
            is_in_a_cycle = any(group[each] is group[node] for each in self._mentioned.get(node, ()))
            # `left == right` calls a method without naming it.
            is_special = isinstance(module.scope[node], ast.ClassDef) and getattr(node, "name", "").endswith("__")
            if is_in_a_cycle or is_special or node in self._call_anything:
                yield node, not is_in_a_cycle and node in self._call_anything

    def _read(self, module: Module, node: ast.AST) -> None:
        if not isinstance(node, ast.Call | ast.Lambda | ast.Name | ast.Attribute) or _is_stored(node):
            return
        caller = module.function_around(node)
        if not isinstance(node, ast.Call):
            self._mentioned[caller or module.statement[node]].update(self._mentions(module, node))
        if caller and isinstance(node, ast.Lambda):
            self._sure[caller].add(node)
        if caller and isinstance(node, ast.Call):
            for function in _called_by(node):
                callees = self._callees(module, function, set())
                self._sure[caller].update(callees)
                self._sites += [(node, caller, callee) for callee in callees]
                if self._is_unknown(module, function):
                    self._call_anything.add(caller)

    def _mentions(self, module: Module, node: ast.AST) -> Iterator[ast.AST]:
        """The functions that it may stand for, and the top-level statements that make the variable that it is."""
        if isinstance(node, ast.Lambda):
            yield node
        meanings = self.meanings.of(module, node)
        for own in (each for each in meanings if isinstance(each, OwnName)):
            bound = own.binding.node
            if isinstance(bound, Definition):
                yield from () if _is_for_an_attribute(module, node) else _entries(own.module, bound)
            elif own.module.scope[bound] is None:
                yield own.module.statement[bound]
        if isinstance(node, ast.Attribute) and not meanings:
            yield from self._methods.get(node.attr, [])

    def _callees(self, module: Module, function: ast.AST, followed: set[ast.AST]) -> list[ast.AST]:
        """The student's functions that surely run when this is called."""
        if isinstance(function, ast.Lambda):
            return [function]
        found = self._method(module, function) if isinstance(function, ast.Attribute) else []
        for own in self.meanings.of(module, function):
            if isinstance(own, OwnName) and (bound := own.binding.node) not in followed:
                followed.add(bound)
                value = own.module.value_of(own.binding)
                if isinstance(bound, Definition):
                    found += _entries(own.module, bound)
                elif isinstance(value, ast.Lambda):
                    found.append(value)
                elif isinstance(value, ast.Call) and value.args:  # as in `fib = cache(fib)`
                    wrapped = self._callees(own.module, value.args[0], followed)
                    found += [each for each in wrapped if getattr(each, "name", "") == getattr(bound, "id", None)]
        return found

    def _method(self, module: Module, function: ast.Attribute) -> list[ast.AST]:
        """For `Tree.size`, and for `self.size` if no other class or field could take its place."""
        found: list[ast.AST] = []
        for own in self.meanings.of(module, function.value):
            if isinstance(own, OwnName):
                kind: ast.AST | None = own.binding.node
                if isinstance(kind, ast.arg):
                    is_alone = len(self._methods.get(function.attr, [])) == 1 and function.attr not in self._fields
                    kind = own.module.class_of_self(kind) if is_alone else None
                if isinstance(kind, ast.ClassDef):
                    found += [each.node for each in own.module.bound(function.attr, kind)]
        return found

    def _is_unknown(self, module: Module, function: ast.expr) -> bool:
        """Whether it could be any function at all."""
        meanings = self.meanings.of(module, function)
        if isinstance(function, ast.Attribute) and not meanings:
            return function.attr in self._fields
        return not isinstance(function, ast.Lambda) and not is_fixed(meanings)


def _is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)


def _is_for_an_attribute(module: Module, mention: ast.AST) -> bool:
    """As in `wrapper.calls += 1`."""
    parent = module.parent.get(mention)
    if isinstance(parent, ast.Call):
        return called_name(parent.func) in ("hasattr", "getattr", "setattr")
    return isinstance(parent, ast.Attribute) and parent.attr not in ("__call__", "__wrapped__")


def _called_by(call: ast.Call) -> list[ast.expr]:
    """Its function, and the one that `map` or a `key` is given."""
    handed = call.args[:1] if called_name(call.func) in _CALL_THEIR_FIRST else []
    return [call.func, *handed, *(keyword.value for keyword in call.keywords if keyword.arg == "key")]


def _entries(module: Module, definition: ast.AST) -> list[ast.AST]:
    """What runs when a function or class is called."""
    if isinstance(definition, ast.ClassDef):
        return [each.node for each in module.bound("__init__", definition)]
    return [definition]
