"""What comparing a class's code came to. It names classmates, so it is for staff and is never part of a result."""

from msgspec import Struct


class Person(Struct, frozen=True):
    name: str
    id: str


class Passage(Struct, frozen=True):
    """Some of a file or cell. Each line has its number, its text and whether it is shared."""

    file: str
    lines: list[tuple[int, str, bool]]
    # How many more there are than can be shown.
    left_off: int


class Side(Struct, frozen=True):
    # More than one for a group's submission.
    people: list[Person]
    submission: str
    # Empty for a pair that is too far down the list to be shown.
    passages: list[Passage] = []

    @property
    def label(self) -> str:
        return " + ".join(f"{each.name} ({each.id})" if each.id else each.name for each in self.people)


class Pair(Struct, frozen=True):
    problem: str
    sides: tuple[Side, Side]
    # The share of the shorter one's unusual steps that the other has too, and how many those are.
    similarity: float
    shared_steps: int
    same_wrong_answers: bool


class LeftOut(Struct, frozen=True):
    """Work that could not be compared, in whole or in part."""

    problem: str
    student: str
    submission: str
    reason: str


class Coverage(Struct, frozen=True):
    """For one problem: how many submissions were compared, and how many of those were too short to tell apart."""

    problem: str
    compared: int
    too_short: int
    # The most who have just the same long code, if they are so many that it was left out as common.
    all_alike: int


class Comparison(Struct, frozen=True):
    pairs: list[Pair]
    left_out: list[LeftOut]
    coverage: list[Coverage]
