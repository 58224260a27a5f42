"""A problem's place in an assignment. It is part of a kit's format."""

from msgspec import Struct


class Part(Struct, frozen=True):
    """A problem's assignment: its id, title and statement, its parts' ids in order, and its written questions."""

    assignment: str
    title: str
    statement: str
    ids: list[str]
    questions: list[str]
