"""Tells which result of one run is which of another."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from grader.reports.text import folded


class Owned(Protocol):
    @property
    def problem(self) -> str: ...
    @property
    def student(self) -> str: ...
    @property
    def student_id(self) -> str: ...
    @property
    def submission(self) -> str: ...


def keys_of(results: Sequence[Owned]) -> list[str]:
    """A student goes by their id, or else their name. Two who share that are told apart by their files."""
    keys = [f"{each.problem}\t{each.student_id or folded(each.student)}" for each in results]
    uses = Counter(keys)
    return [key if uses[key] == 1 else f"{key}\t{each.submission}" for key, each in zip(keys, results)]
