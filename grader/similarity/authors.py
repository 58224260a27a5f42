"""Who counts as one author: the members of a group, and a person who handed in twice."""

from collections.abc import Hashable

from grader.reports.text import person_key
from grader.submissions.entry import Entry


def groups_of(entries: list[Entry]) -> list[list[Entry]]:
    """The entries of each submission. A group's members have one each, with the same files."""
    groups: dict[Hashable, list[Entry]] = {}
    for entry in entries:
        groups.setdefault((entry.path, *map(entry.where, entry.files)), []).append(entry)
    return list(groups.values())


def authors_of(groups: list[list[Entry]]) -> list[int]:
    """A number for each, which is the same for those that have a person in common."""
    leaders = list(range(len(groups)))

    def leader_of(place: int) -> int:
        while leaders[place] != place:
            place = leaders[place]
        return place

    seen: dict[tuple[str, str], int] = {}
    for place, group in enumerate(groups):
        for entry in group:
            earlier = seen.setdefault(person_key(entry.student, entry.student_id, entry.id_system), place)
            leaders[leader_of(place)] = leader_of(earlier)
    return list(map(leader_of, range(len(groups))))
