"""The instructor's code that students get a copy of. It is part of a kit's format."""

from msgspec import Struct


class Driver(Struct, frozen=True):
    """The function that calls a solution, with all that it uses."""

    name: str
    source: str


class Checker(Driver, frozen=True):
    """A kit's copy of the checker. `defaults` is one packed argument: the optional inputs' defaults, by place."""

    defaults: bytes
