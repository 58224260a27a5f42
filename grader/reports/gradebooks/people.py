"""Finds a student among the people in a gradebook. An id is looked up only among the ids of its own system."""

import re
from collections.abc import Callable, Iterable

from msgspec import Struct

from grader.records.result import Result
from grader.reports.gradebooks.names import agree, keys_of, name_key, unaccented, words_of
from grader.reports.gradebooks.sheet import Row
from grader.reports.text import folded

# A shorter word is as likely to be someone's one name: liang need not be Li Ang.
_MIN_JOINED_LETTERS = 6


class Person(Struct, eq=False):
    row: Row
    name: str
    # Canvas's user id, or Moodle's participant number.
    lms_id: str
    institution_ids: list[str]
    # User names and email addresses.
    logins: list[str]


def id_key(text: str) -> str:
    """A spreadsheet may have dropped a number's leading zeros, or given it decimals."""
    number = re.fullmatch(r"0*(\d+)([.,]0{1,2})?", folded(text))
    return number[1] if number else folded(text)


class Index:
    """People by each of their keys."""

    def __init__(self, people: list[Person], keys: Callable[[Person], Iterable[str]]) -> None:
        self._people: dict[str, list[Person]] = {}
        for person in people:
            for key in set(keys(person)) - {""}:
                self._people.setdefault(key, []).append(person)

    def __getitem__(self, key: str) -> list[Person]:
        return self._people.get(key, [])


class People:
    def __init__(self, people: list[Person]) -> None:
        self.everyone = people
        self._by_lms_id = Index(people, lambda person: [id_key(person.lms_id)])
        self._by_institution_id = Index(people, lambda person: map(id_key, person.institution_ids + person.logins))
        self._by_login = Index(people, lambda person: map(folded, person.logins))
        self._by_name = Index(people, lambda person: keys_of(person.name))
        self._by_unaccented_name = Index(people, lambda person: keys_of(unaccented(person.name)))
        self._by_word = Index(people, lambda person: words_of(unaccented(person.name)))
        self._by_label = Index(people, _labels)

    def with_lms_id(self, number: str) -> list[Person]:
        return self._by_lms_id[id_key(number)]

    def from_elsewhere(self, student: Result) -> list[Person]:
        """Everyone who could be a student that this LMS has not given an id."""
        if student.id_system in ("institution", "email"):
            return self._with_institution_id_or_email(student)
        named, key = self._with_name(student.student), name_key(unaccented(student.student))
        if not student.id_system and key.isascii() and key.isalpha() and len(key) < _MIN_JOINED_LETTERS:
            named = [person for person in named if len(words_of(person.name)) == 1]
        if named:  # leeann may be Lee, Ann, or anyone called Leeann
            named = list(dict.fromkeys(named + self._by_word[key]))
        if student.id_system:
            return named
        # A file may be called after a name, a login or a student number.
        found = named + self._by_label[folded(student.student)] + self._by_label[name_key(student.student)]
        if found:
            found += self.with_lms_id(student.student)  # the number could as well be this person's
        return list(dict.fromkeys(found))

    def _with_name(self, name: str) -> list[Person]:
        """Failing the very name, one side may lack the accents. Other accents make another name."""
        key = name_key(name)
        return self._by_name[key] or self._by_unaccented_name[key] or self._by_name[name_key(unaccented(name))]

    def _with_institution_id_or_email(self, student: Result) -> list[Person]:
        number = student.student_id if student.id_system == "institution" else ""
        email = folded(student.email)
        by_id, by_email = self._by_institution_id[id_key(number)], self._by_login[email]
        by_user = self._by_login[email.partition("@")[0]]
        # Two ids that agree need no name, so that Bob is found as Robert.
        if both := [person for person in by_id if person in by_email + by_user]:
            return both
        if by_id or by_email:
            found = dict.fromkeys(by_id + by_email)
            return [
                person for person in found if student.student == student.email or agree(student.student, person.name)
            ]

        def is_someone_else(person: Person) -> bool:
            if number and any(person.institution_ids):
                return True
            return bool(email) and any("@" in login for login in person.logins)

        confirmed = [person for person in by_user if agree(student.student, person.name)]
        return [person for person in confirmed or self._with_name(student.student) if not is_someone_else(person)]


def _labels(person: Person) -> list[str]:
    users = [login.partition("@")[0] for login in person.logins]
    # ann_lee.py is the work of the login ann.lee.
    return [*map(folded, person.institution_ids + person.logins + users), *map(name_key, users)]
