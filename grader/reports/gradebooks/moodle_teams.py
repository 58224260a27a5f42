"""Finds a team's rows in a Moodle worksheet, from what the download has left of its name."""

import re
import unicodedata

from grader.reports.gradebooks.base import Match, Obstacle
from grader.reports.gradebooks.names import words_of
from grader.reports.gradebooks.people import Index, Person


class Teams:
    def __init__(self, people: list[Person], column: int) -> None:
        self._column = column
        self._exactly = Index(people, lambda person: map(_as_file_name, _spellings(person.row[column])))
        self._loosely = Index(people, lambda person: map(_letters, _spellings(person.row[column])))

    def members(self, name: str) -> Match | None:
        """The rows of the team with this name; None if there is no such team."""
        people = self._exactly[_as_file_name(name)] or self._loosely[_letters(name)]
        if len({person.row[self._column] for person in people}) > 1:
            return Obstacle.SEVERAL_ROWS
        return [person.row for person in people] or None


def _spellings(team: str) -> list[str]:
    """Moodle escapes a team's name as HTML before it makes a file name of it."""
    return [team, team.replace("&", "&amp;")]


def _as_file_name(team: str) -> str:
    kept = re.sub(r"""[&<>"`|':\\/]""", "", unicodedata.normalize("NFC", team))
    return " ".join(kept.replace("_", " ").split())


def _letters(team: str) -> str:
    """For a name that unpacking or a spreadsheet has changed further."""
    return " ".join(words_of(_as_file_name(team)))
