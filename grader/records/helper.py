from msgspec import Struct


class Helper(Struct, frozen=True):
    """The reference's version of one part, to stand in for a student's wrong one when a later part is graded."""

    problem: str
    names: list[str]
    # It defines no other part. A kit has none.
    source: str = ""
    # The names of other parts that it uses.
    reads: list[str] = []
    # The student's passes with a wrong part of theirs, which it may be making up for.
    has_passed: bool = False
