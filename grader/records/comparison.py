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
    # How many unusual lines are the same text, if they are enough to list it. `similarity` may then be of those.
    same_lines: int


class Crowd(Struct, frozen=True):
    """Those who share long code, and are so many that it is not unusual. Only the first two have passages."""

    problem: str
    sides: list[Side]


class LeftOut(Struct, frozen=True):
    """Work that could not be compared, in whole or in part."""

    problem: str
    student: str
    submission: str
    reason: str


class Coverage(Struct, frozen=True):
    """For one problem: how many submissions were compared, and which of those were too short to tell apart."""

    problem: str
    compared: int
    too_short: list[Side]
    # For the parts of an assignment, taken together.
    is_whole: bool


class Comparison(Struct, frozen=True):
    pairs: list[Pair]
    crowds: list[Crowd]
    left_out: list[LeftOut]
    coverage: list[Coverage]
