"""Tells a student's own `.sort` from a list's, where the student has something of that name."""

import ast
import re
from collections.abc import Iterator
from enum import IntEnum

from grader.source.forbidden.meanings import Meanings, NotOwn, OwnModule, OwnName
from grader.source.forbidden.scopes import Function, Module

MAX_STEPS = 100
_DISPLAYS = ast.List | ast.ListComp | ast.Dict | ast.DictComp | ast.Set | ast.SetComp | ast.Tuple | ast.JoinedStr
_CONTAINERS = ("list", "dict", "set", "tuple", "str", "sorted", "numpy", "pandas", "array", "collections")
_CONTAINER_HINT = re.compile(r"(\w+\.)?(list|dict|set|tuple|str|ndarray)\b", re.IGNORECASE)
_RECORDS = ("namedtuple", "NamedTuple", "SimpleNamespace", "make_dataclass")


class Origin(IntEnum):
    """Where an object comes from. Of several possible origins, the least counts."""

    MAYBE_OWN = 0
    LIBRARY = 1
    # An argument of the graded function, or a part of one, whose own parts are not the student's either.
    INPUT = 2


class Methods:
    """Judges the owner of one attribute, `name`. `has_inputs` says that the functions get plain data."""

    def __init__(self, meanings: Meanings, name: str, *, has_inputs: bool) -> None:
        self.meanings, self.name, self.has_inputs = meanings, name, has_inputs
        self._steps = 0
        self._open: set[ast.AST] = set()

    def is_own(self, module: Module, owner: ast.expr | None) -> bool:
        """Whether `owner.name` may be the student's: they define one, and the owner is not plainly something else."""
        self._steps = 0
        if not any(self._defines(each, node) for each, node in self._nodes()):
            return False
        return owner is None or self._origin(module, owner) is Origin.MAYBE_OWN

    def _nodes(self) -> Iterator[tuple[Module, ast.AST]]:
        for module in self.meanings.known_modules():
            yield from ((module, node) for node in module.scope)

    def _defines(self, module: Module, node: ast.AST) -> bool:
        match node:
            case ast.ClassDef():
                return bool(module.bound(self.name, node))
            case ast.Attribute(attr=name, ctx=ast.Store()):
                return name == self.name
            case ast.Call(func=ast.Name(id=maker) | ast.Attribute(attr=maker)) if maker in _RECORDS:
                return self.name in re.findall(r"\w+", ast.unparse(node))
        return False

    def _origin(self, module: Module, node: ast.AST) -> Origin:
        self._steps += 1
        if node in self._open:  # as in `xs = xs[1:]`, which is whatever xs was
            return Origin.INPUT
        if self._steps > MAX_STEPS:
            return Origin.MAYBE_OWN
        self._open.add(node)
        origin = self._first_origin(module, node)
        self._open.remove(node)
        return origin

    def _least(self, expressions: list[tuple[Module, ast.AST]]) -> Origin:
        return min((self._origin(*each) for each in expressions), default=Origin.MAYBE_OWN)

    def _first_origin(self, module: Module, node: ast.AST) -> Origin:
        match node:
            case ast.Name() | ast.Attribute() if meanings := self.meanings.of(module, node):
                return min(self._named(each) if isinstance(each, OwnName) else Origin.LIBRARY for each in meanings)
            case ast.Attribute(attr=name):
                return self._field(name)
            case ast.Subscript(value=whole, slice=ast.Slice()):
                return self._origin(module, whole)
            case ast.Subscript(value=whole):
                return self._part_of(module, whole)
            case ast.BinOp(left=first, right=second) | ast.IfExp(body=first, orelse=second):
                return self._least([(module, first), (module, second)])
            case ast.Call():
                return self._result(module, node)
        return Origin.LIBRARY if isinstance(node, _DISPLAYS | ast.Constant) and _is_filled(node) else Origin.MAYBE_OWN

    def _field(self, name: str) -> Origin:
        """By all that is assigned to an attribute of this name, or else by a dataclass's type hint for it."""
        values: list[tuple[Module, ast.AST]] = []
        for module, node in self._nodes():
            match node:
                case ast.Attribute(attr=field, ctx=ast.Store()) if field == name:
                    if not isinstance(module.parent[node], ast.AugAssign):
                        values.append((module, module.assigned_to(node) or ast.Pass()))
                case ast.AnnAssign(target=ast.Name(id=field), annotation=hint) if field == name:
                    if isinstance(module.scope[node], ast.ClassDef) and _CONTAINER_HINT.match(ast.unparse(hint)):
                        values.append((module, ast.List([], ast.Load())))
        return self._least(values)

    def _part_of(self, module: Module, whole: ast.AST) -> Origin:
        return Origin.INPUT if self._origin(module, whole) is Origin.INPUT else Origin.MAYBE_OWN

    def _named(self, name: OwnName) -> Origin:
        module, node = name.module, name.binding.node
        parent = module.parent.get(node)
        if isinstance(node, ast.ClassDef):
            return self._instance(module, node)
        if isinstance(node, ast.arg):
            return self._parameter(module, node)
        if isinstance(parent, ast.For | ast.comprehension):
            return self._part_of(module, parent.iter)
        if isinstance(parent, ast.AugAssign):
            return Origin.INPUT  # it stays what its other bindings made it
        value = module.value_of(name.binding)
        return self._origin(module, value) if value else Origin.MAYBE_OWN

    def _parameter(self, module: Module, parameter: ast.arg) -> Origin:
        function = module.scope[parameter]
        assert isinstance(function, Function)
        owner, name = module.scope[function], getattr(function, "name", None)
        positional = [*function.args.posonlyargs, *function.args.args]
        if kind := module.class_of_self(parameter):
            return self._instance(module, kind)
        own = [each for each in positional[:1] if module.class_of_self(each)]
        if self.has_inputs and owner is None and name in self.meanings.functions:
            return Origin.INPUT
        if isinstance(owner, ast.ClassDef) and name == "__init__":
            name = owner.name
        given: list[tuple[Module, ast.AST]] = []
        for caller, call in self._nodes():
            if isinstance(call, ast.Call) and name and name == getattr(call.func, "id", getattr(call.func, "attr", "")):
                # `Pile.sort(pile, xs)` gives the object too.
                filled = positional if len(call.args) >= len(positional) else positional[len(own) :]
                given += [(caller, value) for each, value in zip(filled, call.args) if each is parameter]
                given += [(caller, keyword.value) for keyword in call.keywords if keyword.arg == parameter.arg]
        return self._least(given)

    def _instance(self, module: Module, kind: ast.ClassDef) -> Origin:
        """A class that extends list has the list's method, unless it has its own."""
        if any(self._defines(module, node) for node in ast.walk(kind)):
            return Origin.MAYBE_OWN
        return self._inherited(module, kind)

    def _inherited(self, module: Module, kind: ast.ClassDef) -> Origin:
        bases = [meaning for base in kind.bases for meaning in self.meanings.of(module, base)]
        if any(isinstance(base, OwnName) for base in bases):
            return self._least([(module, base) for base in kind.bases])
        return Origin.LIBRARY if any(map(_is_container, bases)) else Origin.MAYBE_OWN

    def _result(self, module: Module, call: ast.Call) -> Origin:
        meanings = self.meanings.of(module, call.func)
        if meanings == [NotOwn("super")]:
            kind = module.scope.get(module.scope[call] or call)
            return self._inherited(module, kind) if isinstance(kind, ast.ClassDef) else Origin.MAYBE_OWN
        if meanings and all(map(_is_container, meanings)):
            return Origin.LIBRARY
        if meanings in ([NotOwn("copy.copy")], [NotOwn("copy.deepcopy")]):
            return self._least([(module, argument) for argument in call.args[:1]])
        if not meanings and isinstance(call.func, ast.Attribute):
            if call.func.attr in ("copy", "tolist", "split", "flatten", "ravel"):
                return self._origin(module, call.func.value)
            methods = [(m, n) for m, n in self._nodes() if isinstance(n, ast.FunctionDef) and n.name == call.func.attr]
            return min((self._returned(*each) for each in methods), default=Origin.MAYBE_OWN)
        made = (
            self._returned(m.module, m.binding.node) if isinstance(m, OwnName) else Origin.MAYBE_OWN for m in meanings
        )
        return min(made, default=Origin.MAYBE_OWN)

    def _returned(self, module: Module, callee: ast.AST) -> Origin:
        if isinstance(callee, ast.ClassDef):
            return self._instance(module, callee)
        returns = [node for node in ast.walk(callee) if isinstance(node, ast.Return) and module.scope[node] is callee]
        return self._least([(module, each.value) for each in returns if each.value])


def _is_filled(node: ast.AST) -> bool:
    """None holds a place for something else."""
    return not (isinstance(node, ast.Constant) and node.value is None)


def _is_container(meaning: NotOwn | OwnModule | OwnName) -> bool:
    """Whether calling it, or extending it, gives one of Python's or a library's containers."""
    if not isinstance(meaning, NotOwn):
        return False
    parts = meaning.dotted.split(".")
    return parts[0] in _CONTAINERS and parts[-1] not in _RECORDS and "abc" not in parts
