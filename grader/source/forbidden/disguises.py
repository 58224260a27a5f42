"""Where a student's code could come by something forbidden without spelling it. A run checks the values there."""

import ast
from collections.abc import Iterator
from enum import Enum

from grader.source.forbidden.meanings import Meaning, Meanings, NotOwn, is_fixed
from grader.source.forbidden.names import last_word
from grader.source.forbidden.scopes import Module
from grader.source.needs.vocabulary import ONLY_READ
from grader.source.rewriting import called_name

# With these, code finds a thing by a name that it works out, or without one.
_TAKE_A_NAME = {"getattr", "attrgetter", "methodcaller"}
_REFLECTION = {
    *_TAKE_A_NAME,
    *("vars", "globals", "locals", "__dict__", "__getattribute__", "__getattr__", "__globals__", "__self__"),
    *("__builtins__", "f_builtins", "f_globals", "__subclasses__", "getmembers", "getattr_static", "getmodule"),
    *("locate", "resolve_name", "get_objects", "get_field", "modules"),
}
_ONLY_LOOK = ONLY_READ | {"callable", "hasattr", "id"}
_MAY_BE_A_FUNCTION = ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.IfExp | ast.BoolOp | ast.NamedExpr


class Way(Enum):
    """How the code came by a value."""

    # By a library's name for it, which means the same each time.
    SPELLED = 0
    # By reflection.
    LOOKED_UP = 1
    # As an attribute with a forbidden name.
    NAMED = 2
    # In some other way. It is about to be called, or handed on.
    HELD = 3


class Disguises:
    """Ordinary code has few such places. Code that uses reflection has one wherever it hands a value on."""

    def __init__(self, meanings: Meanings, reached: dict[ast.AST, Module], banned: list[str]) -> None:
        self.meanings, self.reached = meanings, reached
        self._words = set(map(last_word, banned))
        self._fields = {
            node.attr for node in reached if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        }
        self._reflection = {
            node for node, module in reached.items() if self._is_reflection(module, node) and not module.is_given(node)
        }
        self.uses_reflection = bool(self._reflection)
        self._may_hold_anything = any(not _is_about_self(reached[node], node) for node in self._reflection)

    def places(self) -> Iterator[tuple[ast.expr, Way]]:
        for node, module in self.reached.items():
            is_read = isinstance(node, _MAY_BE_A_FUNCTION) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
            if (
                is_read
                and isinstance(node, ast.expr)
                and not module.is_given(node)
                and (way := self._way(module, node))
            ):
                yield node, way

    def _way(self, module: Module, node: ast.expr) -> Way | None:
        meanings, parent = self.meanings.of(module, node), module.parent.get(node)
        if is_fixed(meanings) and _is_dotted(node):
            is_whole = not isinstance(parent, ast.Attribute)
            is_a_librarys = any(isinstance(each, NotOwn) and "." in each.dotted for each in meanings)
            return Way.SPELLED if is_whole and is_a_librarys else None
        if self._is_looked_up(node):
            return Way.LOOKED_UP
        if isinstance(node, ast.Attribute) and (node.attr in self._words or _has_a_librarys(meanings)):
            return Way.NAMED
        if isinstance(parent, ast.Call) and node is parent.func:
            return Way.HELD if not isinstance(node, ast.Attribute) or node.attr in self._fields else None
        return Way.HELD if self._may_hold_anything and _is_handed_on(module, node) else None

    def _is_looked_up(self, node: ast.AST) -> bool:
        """As are `getattr(np, name)`, `vars(np)[name]` and `np.__dict__.get(name)`."""
        for _ in range(3):
            inner = node.func if isinstance(node, ast.Call) else getattr(node, "value", None)
            if inner in self._reflection:
                return True
            if not isinstance(inner, ast.Call | ast.Attribute):
                break
            node = inner
        return False

    def _is_reflection(self, module: Module, node: ast.AST) -> bool:
        if not isinstance(node, ast.Name | ast.Attribute) or not isinstance(node.ctx, ast.Load):
            return False
        meanings = self.meanings.of(module, node)
        words = {last_word(each.dotted) for each in meanings if isinstance(each, NotOwn)}
        if isinstance(node, ast.Attribute) and not meanings:
            words.add(node.attr)
        call = module.parent.get(node)
        if words & _TAKE_A_NAME and isinstance(call, ast.Call) and call.func is node:
            names = call.args[1:2] if "getattr" in words else call.args
            return not names or not all(map(self._is_a_harmless_name, names))
        return not words.isdisjoint(_REFLECTION)

    def _is_a_harmless_name(self, name: ast.expr) -> bool:
        """As in `getattr(x, "shape", None)`."""
        if not isinstance(name, ast.Constant) or not isinstance(name.value, str):
            return False
        return not any(word in self._words or word in _REFLECTION for word in name.value.split("."))


def _has_a_librarys(meanings: list[Meaning]) -> bool:
    return any(isinstance(each, NotOwn) for each in meanings)


def _is_dotted(node: ast.AST) -> bool:
    while isinstance(node, ast.Attribute):
        node = node.value
    return isinstance(node, ast.Name)


def _is_about_self(module: Module, reflection: ast.AST) -> bool:
    """As are `self.__dict__` and `getattr(self, name)` in a method."""
    call = module.parent.get(reflection)
    subject = getattr(reflection, "value", None) or next(iter(getattr(call, "args", [])), None)
    bindings = module.reaching(subject) if isinstance(subject, ast.Name) else []
    return len(bindings) == 1 and isinstance(bindings[0].node, ast.arg) and bool(module.class_of_self(bindings[0].node))


def _is_handed_on(module: Module, node: ast.expr) -> bool:
    """Whether it is an argument, or the owner of a method that is called."""
    parent = module.parent.get(node)
    if isinstance(parent, ast.Call):
        return called_name(parent.func) not in _ONLY_LOOK
    return isinstance(parent, ast.keyword) or (
        isinstance(parent, ast.Attribute) and isinstance(module.parent.get(parent), ast.Call)
    )
