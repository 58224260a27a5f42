"""How a graded class is used: its constructor and methods, and the form of a list of calls.

The calls are a problem's last input. Each is a list of a method's name and its arguments, and the answer has an item
for each.
"""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

# Stands in a list of calls where they turn to a second object, or back. It is made as the first one was.
OTHER_OBJECT = "other object"
# Stands in a list of calls, with the constructor's arguments, where an object is made and left alone.
ANOTHER_OBJECT = "another object"
# The steps in a list of calls that are no method's.
OBJECT_STEPS = (OTHER_OBJECT, ANOTHER_OBJECT)
# The answer of a silent method that returns the object itself.
ITSELF = "<self>"
# The one key of the answer that stands for an object of the class. Under it is what each of `Interface.views` gives.
AN_OBJECT = "<object>"


class Method(Struct, frozen=True):
    name: str
    parameters: list[str]
    # The parameters after so many are passed by name.
    by_position: int
    # A `silent` method returns nothing, or `self`. An attribute is read, or assigned its one argument.
    kind: Literal["method", "silent", "attribute"] = "method"
    # The places of the parameters that take an object of the class. Each is given as a call of the constructor.
    objects: list[int] = []
    # Whether it must return a new object of the class, and not the one that it is called on.
    makes_new: bool = False


class Interface(Struct, frozen=True):
    constructor: Method
    methods: dict[str, Method]
    # The exceptions that count as a call's answer.
    raises: list[str]
    # The methods that need no argument and give a value. An object that a call returns is looked at through these.
    views: list[str]


def with_objects(calls: list[list[Any]]) -> Iterator[tuple[int, list[Any]]]:
    """Each call with its object, which is 0 or 1."""
    current = 0
    for call in calls:
        if call[0] == OTHER_OBJECT:
            current = 1 - current
        yield current, call


def has_two_objects(calls: list[list[Any]]) -> bool:
    return any(call[0] in OBJECT_STEPS for call in calls)


def shows_a_value(answers: list[Any]) -> bool:
    """Whether any of the calls gives what a method that does nothing would not."""
    return any(answer not in (None, ITSELF) for answer in answers)
