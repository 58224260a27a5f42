"""Recognises a forbidden module, function or method by the object itself, whatever it is called where it is found."""

import builtins
import sys
from collections.abc import Callable
from contextlib import suppress
from types import BuiltinMethodType, FunctionType, MethodType, ModuleType
from typing import Any

from grader.source.forbidden.names import is_within, last_word

# How many allowed objects are remembered, and so kept alive.
MAX_REMEMBERED = 256


class Recogniser:
    """It runs none of a student's code, and imports nothing."""

    def __init__(self, banned: list[str], is_own_file: Callable[[str], bool]) -> None:
        """`is_own_file` says whether code is the student's or the course's."""
        self.banned, self.is_own_file = banned, is_own_file
        self._allowed: dict[object, object] = {}

    def is_own(self, function: object) -> bool:
        return type(function) is FunctionType and self.is_own_file(function.__code__.co_filename)

    def rule_broken_by(self, value: Any) -> str | None:
        function = value.__func__ if type(value) is MethodType else value
        if self.is_own(function):
            return None
        # A bound method is a new object each time.
        key: object = id(value)
        if type(value) in (BuiltinMethodType, MethodType) and not isinstance(value.__self__, ModuleType | None):
            key = type(value.__self__), getattr(value, "__name__", None)
        if key in self._allowed or not isinstance(name := _peek(function, "__name__"), str):
            return None
        if rule := next((rule for rule in self.banned if self._breaks(rule, value, function, name)), None):
            return rule
        if len(self._allowed) >= MAX_REMEMBERED:
            self._allowed.clear()
        self._allowed[key] = None if isinstance(key, tuple) else value
        return None

    def _breaks(self, rule: str, value: object, function: object, name: str) -> bool:
        if rule.startswith("."):
            return rule == f".{name}" and callable(value) and self._is_a_librarys_method(function, name)
        target = _named(rule)
        if target is value:
            return True
        if target is function:  # a method of a class, which other classes may share
            kind = _named(rule.rpartition(".")[0])
            return isinstance(kind, type) and isinstance(_peek(value, "__self__"), kind)
        if isinstance(value, ModuleType):
            return _is_part_of(name, rule)
        # What a forbidden module only imports from another is not forbidden.
        origin = _peek(function, "__module__") or rule
        if not isinstance(origin, str) or not _is_part_of(origin, rule):
            return False
        return any(_member(sys.modules.get(home), name) is value for home in (origin, rule))

    def _is_a_librarys_method(self, function: object, name: str) -> bool:
        """As when the code is read, `.sum` forbids `numpy.sum` but not the built-in."""
        code = _peek(_peek(function, "__wrapped__") or function, "__code__")
        if isinstance(function, type) or function is vars(builtins).get(name):
            return False
        return code is None or not self.is_own_file(code.co_filename)


def is_among(value: object, rule: str, words: set[str]) -> bool:
    """Whether a value that breaks the rule goes by one of these names."""
    if isinstance(value, ModuleType):
        return False
    home = _named(rule)
    if isinstance(home, ModuleType):
        return _peek(value, "__name__") in words or any(_member(home, word) is value for word in words)
    return last_word(rule) in words or _peek(value, "__name__") in words


def _is_part_of(module: str, rule: str) -> bool:
    """`_heapq` is the compiled part of `heapq`."""
    return is_within(module, rule) or module == f"_{rule}"


def _named(rule: str) -> object:
    """What a rule names, if that has been loaded."""
    first, *rest = rule.split(".")
    found = sys.modules.get(first) if rest else vars(builtins).get(first, sys.modules.get(first))
    for count, name in enumerate(rest, 2):
        member = _member(found, name)
        found = sys.modules.get(".".join([first, *rest][:count])) if member is None else member
    return found


def _member(owner: object, name: str) -> object:
    """Of a module or a class, without the imports and warnings that `getattr` may set off."""
    homes = owner.__mro__ if isinstance(owner, type) else [owner]
    return next((vars(home)[name] for home in homes if name in getattr(home, "__dict__", ())), None)


def _peek(value: object, name: str) -> Any:
    """An attribute or None, without asking any `__getattr__`."""
    with suppress(Exception):
        return type.__getattribute__(value, name) if isinstance(value, type) else object.__getattribute__(value, name)
    return None
