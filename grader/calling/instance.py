"""A class is graded by making an object and calling its methods in turn. The answer is what each call gave."""

import math
from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import islice
from typing import Any

from grader.calling.base import WayOfCalling, as_answer, call_with, keep_answers
from grader.calling.special import SPECIAL
from grader.errors import nearest
from grader.records.interface import AN_OBJECT, ANOTHER_OBJECT, ITSELF, OTHER_OBJECT, Method, with_objects
from grader.records.suite import Instructions
from grader.values import LEFT_OUT, ArrayData, Raises, TooBig, pack_answer, unpacker
from grader.values.data import Either

MOST_YIELDED = 100_000
# Objects and iterators are looked for this deep in the lists and dicts that a call returns.
DEPTH = 3
_SCALARS = {type(None), bool, int, float, str}
# Keeps both readings of a value that has two, for the judge to choose from.
_unpack = unpacker(ArrayData, Either)


class UnfitMember(Exception):
    """The class lacks a method or attribute, or has the one in place of the other. The message says which."""


class OnAnInstance(WayOfCalling):
    """The last input is the list of calls, and the others are the constructor's."""

    @staticmethod
    def applies_to(instructions: Instructions) -> bool:
        return instructions.interface is not None

    def entry(self, objects: list[Any], helpers: dict[str, Any]) -> Callable[..., Any]:
        return objects[0]  # type: ignore[no-any-return]

    def caller(self, entry: Callable[..., Any]) -> Callable[[tuple[Any, ...]], Any]:
        return _Calls(entry, self.instructions).answers

    def call_text(self, arguments: list[str]) -> str:
        return f"{self.instructions.functions[0]}({', '.join(arguments)})"


class _Calls:
    def __init__(self, kind: Any, instructions: Instructions) -> None:
        assert instructions.interface
        self.kind, self.name, self.interface = kind, instructions.functions[0], instructions.interface
        self.max_values = instructions.max_values or math.inf
        # A subclass, such as a known mistake, may inherit a method that returns an object of its base.
        bases = getattr(kind, "__mro__", ())
        self.own_classes = tuple(each for each in bases if each.__module__ == kind.__module__ != "builtins")

    def answers(self, arguments: tuple[Any, ...]) -> list[Any]:
        """An exception that is not an answer ends the calls, and takes the answers so far with it."""
        *given, calls = arguments
        # The first object may keep and change what it is given.
        again = deepcopy(given) if [OTHER_OBJECT] in calls else given
        made, answers = [self._new(given)], list[Any]()
        try:
            for current, (name, *values) in with_objects(calls):
                if current == len(made):
                    made.append(self._new(again))
                if name == ANOTHER_OBJECT:
                    answers.append(self._make_another(values))
                else:
                    answers.append(None if name == OTHER_OBJECT else self._answer(made[current], name, values))
        except BaseException as error:
            keep_answers(error, answers)
            raise
        return answers

    def _new(self, given: list[Any]) -> Any:
        constructor = self.interface.constructor
        return call_with(self.kind, given, constructor.parameters, constructor.by_position)

    def _make_another(self, given: list[Any]) -> Raises | None:
        try:
            self._new(given)
        except Exception as error:
            if refusal := self._refusal(error):
                return refusal
            raise
        return None

    def _refusal(self, error: Exception) -> Raises | None:
        """The exception as a call's answer, if it is one."""
        named = tuple(kind for kind in as_answer(error).kinds if kind in self.interface.raises)
        return Raises(named) if named else None

    def _with_objects(self, method: Method, values: list[Any]) -> list[Any]:
        return [self._new(value[1:]) if place in method.objects else value for place, value in enumerate(values)]

    def _answer(self, target: Any, name: str, values: list[Any], *, is_a_view: bool = False) -> Any:
        method = self.interface.methods[name]
        try:
            value = self._call(target, method, self._with_objects(method, values) if method.objects else values)
            if type(value) in _SCALARS:
                return value
            if value is target and (method.kind == "silent" or method.makes_new):
                return ITSELF
            value = self._opened(value, DEPTH, is_a_view=is_a_view)
        except (UnfitMember, TooBig, MemoryError):
            raise
        except Exception as error:
            if refusal := self._refusal(error):
                return refusal
            raise
        # A copy, since later calls may change what was returned.
        return _unpack(pack_answer(value, max_values=self.max_values))

    def _call(self, target: Any, method: Method, values: list[Any]) -> Any:
        if special := SPECIAL.get(method.name):
            return special.function(target, *values)
        if method.kind == "attribute" and values and values[0] is not LEFT_OUT:
            return setattr(target, method.name, values[0])
        member = self._member(target, method)
        if method.kind == "attribute":
            return member
        return call_with(member, values, method.parameters, method.by_position)

    def _member(self, target: Any, method: Method) -> Any:
        name, is_attribute = method.name, method.kind == "attribute"
        try:
            member = getattr(target, name)
        except AttributeError:
            if hasattr(type(target), name):  # a property that went wrong
                raise
            near = nearest(name, [each for each in dir(target) if each not in self.interface.methods], likeness=0.75)
            advice = f"; the nearest name is `{near}`" if near else ""
            noun = "attribute" if is_attribute else "method"
            raise UnfitMember(f"`{self.name}` has no {noun} `{name}`{advice}") from None
        if is_attribute and callable(member) and not isinstance(member, self.own_classes):
            raise UnfitMember(f"`{name}` is a method, but should be an attribute or a property, read without ()")
        if not is_attribute and not callable(member):
            if callable(getattr(type(target), name, None)):
                raise UnfitMember(f"the method `{name}` is hidden by an attribute `self.{name}`; rename the attribute")
            raise UnfitMember(f"`{name}` is an attribute or a property, but should be a method, called with ()")
        return member

    def _opened(self, value: Any, depth: int, *, is_a_view: bool) -> Any:
        """The value with each iterator as its items, and each object of the class as what it shows."""
        if isinstance(value, self.own_classes) and not isinstance(value, Iterator):
            return self._looked_at(value, is_a_view=is_a_view)
        if isinstance(value, Iterator):
            value = list(islice(value, MOST_YIELDED + 1))
            if len(value) > MOST_YIELDED:
                raise TooBig(f"an iterator of over {MOST_YIELDED:,} items")
        if depth and type(value) in (list, tuple) and not set(map(type, value)) <= _SCALARS:
            return [self._opened(item, depth - 1, is_a_view=is_a_view) for item in value]
        if depth and type(value) is dict:
            return {key: self._opened(item, depth - 1, is_a_view=is_a_view) for key, item in value.items()}
        return value

    def _looked_at(self, target: Any, *, is_a_view: bool) -> dict[str, Any]:
        """What a view returns is not looked into in its turn, or there would be no end."""
        views = [] if is_a_view else [self.interface.methods[name] for name in self.interface.views]
        return {
            AN_OBJECT: {
                view.name: self._answer(target, view.name, [LEFT_OUT for _ in view.parameters], is_a_view=True)
                for view in views
            }
        }
