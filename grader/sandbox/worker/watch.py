"""What a student's code calls as it runs, in a problem with rules. It says what is used, and what is not allowed."""

import os
import sys
from collections.abc import Callable
from functools import partial
from operator import attrgetter, methodcaller
from types import MethodType, ModuleType
from typing import Any, NoReturn

from msgspec import Struct

from grader.records.places import Spot
from grader.sandbox.messages import Rejected, Used, WorkerMessage
from grader.sandbox.worker.recognising import Recogniser, is_among
from grader.sandbox.worker.stack import recursing_call
from grader.source.forbidden.disguises import Way
from grader.source.forbidden.names import reason_for
from grader.source.forbidden.reading import Reading


class Site(Struct, frozen=True):
    """A place in the code that calls the watch."""

    spot: Spot
    # What is used or broken by reaching it, or else how the code came by the value that is checked there.
    rule: str = ""
    way: Way = Way.HELD
    # At the start of a function that may be recursive: how many earlier calls of it it takes to show that.
    repeats: int = 0
    # Whether reading shows that the graded functions use it, so that it is no part of a test.
    is_reached: bool = True


class Watch:
    """Each method that the code calls is given the index of a site. Only `checked` returns anything."""

    def __init__(self, reading: Reading, recogniser: Recogniser, send: Callable[[WorkerMessage], None]) -> None:
        self.reading, self.recogniser, self.send = reading, recogniser, send
        self.sites: list[Site] = []
        # For each site: whether its hook is still wanted, and for some, whether it is wanted this time.
        self.open: list[bool] = []
        self.due: dict[int, Callable[[], bool]] = {}
        # For each site, the last function that was allowed there.
        self.allowed: list[object] = []
        # False while top-level code runs that may be only a test.
        self.is_armed = False
        # The loops that have had a turn since they began, by site and frame, since a loop may recurse.
        self._turned: set[tuple[int, int]] = set()
        self._unsent = {construct: Used(construct) for construct in reading.instructions.require}

    def add(self, site: Site) -> int:
        self.sites.append(site)
        self.open.append(True)
        self.allowed.append(None)
        return len(self.sites) - 1

    def loop_begins(self, index: int) -> None:
        self._turned.discard((index, id(sys._getframe(1))))

    def loop_turns(self, index: int) -> None:
        loop = index, id(sys._getframe(1))
        if loop in self._turned:
            self.required(index)
        self._turned.add(loop)

    def required(self, index: int) -> None:
        site = self.sites[index]
        if (self.is_armed or site.is_reached) and (not site.repeats or recursing_call(sys._getframe(1), site.repeats)):
            self.open[:] = [is_open and each.rule != site.rule for is_open, each in zip(self.open, self.sites)]
            if used := self._unsent.pop(site.rule, None):  # once, even if two threads get here
                self.send(used)

    def forbidden(self, index: int) -> None:
        site = self.sites[index]
        if self.is_armed and not site.repeats:
            self._reject(site.rule, site.spot)
        if self.is_armed and (earlier := recursing_call(sys._getframe(1), site.repeats)):
            self._reject(site.rule, (site.spot[0], earlier.f_lineno or site.spot[1]))

    def spelled(self, index: int, value: object) -> None:
        self.checked(index, value)
        self.open[index] = not self.is_armed

    def checked(self, index: int, value: Any) -> Any:
        """The value, unless it is forbidden."""
        kind = type(value)
        if not callable(value) and kind is not ModuleType:
            return value
        if kind is MethodType and value.__func__ is self.allowed[index]:
            return value
        if kind is attrgetter or kind is methodcaller:
            return partial(self._applied, index, value)
        if not self.is_armed:
            return value
        if rule := self.recogniser.rule_broken_by(value):
            site = self.sites[index]
            if not self._was_given(value, rule, site.way):
                self._reject(rule, site.spot)
        is_own_method = kind is MethodType and self.recogniser.is_own(value.__func__)
        self.allowed[index] = value.__func__ if is_own_method else value
        return value

    def _was_given(self, value: object, rule: str, way: Way) -> bool:
        """Whether the code may hold it without having asked: from the course's code, or as `type(xs)`."""
        if way in (Way.SPELLED, Way.LOOKED_UP):
            return False
        is_a_values_type = way is Way.HELD and isinstance(value, type)
        return is_a_values_type or is_among(value, rule, self.reading.meanings.course.handed_on)

    def _applied(self, index: int, getter: Any, owner: object) -> Any:
        """What an `attrgetter` or a `methodcaller` finds is known only once it is applied."""
        if type(getter) is attrgetter:
            return self.checked(index, getter(owner))
        return getter(_Checking(lambda name: self.checked(index, getattr(owner, name))))

    def _reject(self, rule: str, spot: Spot) -> NoReturn:
        """It raises nothing, since the code could catch that."""
        self.send(Rejected(reason_for(rule, self.reading.instructions.forbid), spot))
        os._exit(0)


class _Checking:
    """Stands in for an object, to learn which attribute is asked of it."""

    def __init__(self, look_up: Callable[[str], Any]) -> None:
        self.look_up = look_up

    def __getattribute__(self, name: str) -> Any:
        return object.__getattribute__(self, "look_up")(name)
