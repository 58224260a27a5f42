"""Draws lists of calls that show an object's mistakes: arguments come again, and the last calls look at the state."""

from contextlib import suppress
from typing import Any

from grader.inputs.call import Call, NewObject
from grader.inputs.drawing import Drawing
from grader.inputs.expressions import Outside
from grader.inputs.profiles import Profile
from grader.inputs.types.integer import Integer
from grader.inputs.types.real import Real
from grader.records.interface import OTHER_OBJECT
from grader.values import LEFT_OUT, is_number

# A kind that is listed twice turns up twice as often.
_ORDERS = ("mixed", "mixed", "some methods", "some methods", "runs", "runs", "watched")
# Out of ten: how often an argument is one that has come before.
_REPEATS = (0, 2, 5, 5, 8)
# The last calls of one method try at most so many of the earlier arguments.
MOST_LOOKS = 4
# An object is filled to a size that its inputs or its code name only if that is at most this.
MOST_FILLED = 110


class Plan:
    """One list of calls as it grows. `observers` are the methods whose answers may show the object's state."""

    def __init__(self, methods: list[Call], observers: list[Call], drawing: Drawing, calls: list[list[Any]]) -> None:
        self.methods, self.observers, self.drawing, self.calls = methods, observers, drawing, list(calls)
        self.repeats = drawing.in_turn("repeats", _REPEATS)
        # The arguments so far, each with its parameter's name and declaration.
        self.arguments: list[tuple[str, Any, Any]] = []
        by_name = {method.name: method for method in methods}
        for call in calls:
            if call[0] in by_name:
                self._remember(by_name[call[0]], call)

    def _remember(self, method: Call, call: list[Any]) -> None:
        named = zip(method.parameters.items(), call[1:])
        self.arguments += [(name, declared, value) for (name, declared), value in named if value is not LEFT_OUT]

    def _earlier(self, method: Call, name: str) -> list[Any]:
        """Those for a parameter of that name and type, such as a key; or else for one that is declared alike."""
        declared = method.parameters[name]
        alike = [(other, value) for other, each, value in self.arguments if each == declared]
        named = [value for other, value in alike if other == name]
        if isinstance(declared, NewObject):  # one that equals the first
            named.append([declared.name, *(self.drawing.known.get(each, LEFT_OUT) for each in declared.parameters)])
        return named or [value for _, value in alike]

    def _total(self) -> float:
        """A sum of the first numbers and the arguments, as a balance is. Each method adds, subtracts or is ignored."""
        drawing = self.drawing
        signs = {method.name: drawing.one_of((1, 1, -1, -1, 0)) for method in self.methods}
        start = drawing.one_of([0, *filter(is_number, drawing.known.values())])
        steps = (signs.get(name, 0) * next(filter(is_number, values), 0) for name, *values in self.calls)
        return abs(round(start + sum(steps), 9))

    def add(self, method: Call, wanted: dict[str, Any] | None = None) -> None:
        """Nothing is added if the method's bounds leave no argument."""
        drawing, wanted = self.drawing, dict(wanted or {})
        for name, declared in method.parameters.items():
            chance = drawing.integer(0, 9)
            if chance < self.repeats and (earlier := self._earlier(method, name)):
                wanted.setdefault(name, drawing.one_of(earlier))
            elif chance == 9 and isinstance(declared, Integer | Real):
                wanted.setdefault(name, self._total())
        with suppress(Outside):
            self.calls.append(method.filled(wanted, drawing))
            self._remember(method, self.calls[-1])

    def add_many(self, count: int) -> None:
        drawing, end = self.drawing, len(self.calls) + count
        order, methods = drawing.in_turn("order", _ORDERS), self.methods
        if order == "some methods":  # without the ones that undo them, these reach states that a mixture does not
            methods = drawing.many(drawing.integer(1, max(1, len(methods) - 1)), lambda: drawing.one_of(self.methods))
        # The ones with arguments mostly fill an object, and the others read or empty it.
        methods = methods + [method for method in methods if method.parameters]
        watcher = drawing.one_of(self.observers)
        for _ in range(count):
            method = drawing.one_of(methods)
            run = drawing.integer(1, count) if order == "runs" else 1
            for _ in range(min(run, end - len(self.calls))):
                self.add(method)
            if len(self.calls) >= end:
                return
            if order == "watched" and method is not watcher:
                self.add(watcher)

    def fill(self) -> None:
        """Brings the object to what may be its capacity, disturbs it a little, and goes past."""
        drawing = self.drawing
        named = [each for each in drawing.known.values() if type(each) is int and 1 <= each <= MOST_FILLED]
        sizes = named * 4 + [int(each) for each in drawing.clues.thresholds_within(3, MOST_FILLED)]
        sizes.append(drawing.integer(2, 12))
        fillers = [method for method in self.methods if method not in self.observers] or self.methods
        filler, repeats = drawing.one_of(fillers), self.repeats
        disturbances, more = drawing.one_of((0, 1, 1, 1, 2)), drawing.one_of((0, 1, 1, 1, 2))
        for count, others in ((drawing.one_of(sizes), disturbances), (more, drawing.one_of((0, 0, 1)))):
            self.repeats = 0
            for _ in range(count):
                self._add_unlike_earlier(filler)
            self.repeats = 9
            for _ in range(others):
                method = drawing.one_of(self.methods)
                self.add(method, dict(self._looks(method)[:1]) if drawing.integer(0, 2) else {})
        self.repeats = repeats

    def _add_unlike_earlier(self, method: Call) -> None:
        """With a first argument that is new, if a few tries give one."""
        name = next(iter(method.parameters), "")
        earlier = set(map(repr, self._earlier(method, name))) if name else set()
        with suppress(Outside):
            tries = (method.draw(self.drawing) for _ in range(4))
            call = next((each for each in tries if not name or repr(each[1]) not in earlier), None)
            self.calls.append(call or method.draw(self.drawing))
            self._remember(method, self.calls[-1])

    def _looks(self, method: Call) -> list[tuple[str, Any]]:
        """Earlier values for its first parameter: the oldest and the newest, which a limited size tells apart."""
        name = next(iter(method.parameters), "")
        earlier = list({repr(each): each for each in self._earlier(method, name)}.values()) if name else []
        return [(name, value) for value in earlier[: MOST_LOOKS - 1] + earlier[MOST_LOOKS - 1 :][-1:]]

    def look(self) -> None:
        """Calls the observers, with earlier arguments. Some also change the object, so the order varies."""
        drawing, waiting = self.drawing, list(self.observers)
        is_brief = drawing.profile is Profile.TINY
        for _ in range(1 if is_brief else len(waiting)):
            method = waiting.pop(drawing.integer(0, len(waiting) - 1))
            if not (looks := self._looks(method)):
                self.add(method)
            for name, value in looks[: 1 if is_brief else MOST_LOOKS]:
                self.add(method, {name: value})

    def turn_to_other_object(self) -> None:
        self.calls.append([OTHER_OBJECT])
